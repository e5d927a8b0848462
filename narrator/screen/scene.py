"""What the person at one screen may know, and what their keys can ask for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from narrator.game.commands import Command, Verb
from narrator.game.events import Secret
from narrator.language import Language, notes
from narrator.screen.dealing import Passed, Round
from narrator.screen.inputs import MenuKey, Quit, Touched, Typed
from narrator.table.door import Sender
from narrator.table.table import Table
from narrator.table.view import HostView, View


@dataclass(frozen=True, slots=True)
class Item:
    label: str
    value: str = ""
    adjustable: bool = False
    """Left and right change its value."""
    ticked: bool | None = None
    """None if it is no tick box."""


@dataclass(frozen=True, slots=True)
class Page:
    """A menu, drawn in place of the table. Its owner keeps the cursor, since with no screen it is spoken."""

    title: str
    items: tuple[Item, ...] = ()
    cursor: int = 0
    note: str = ""
    """A few sentences about the page or the item under the cursor."""
    asks_text: bool = False
    """The page is a text field, which gives `Typed`."""
    meter: bool = False
    """Show the microphone's level large."""
    code: tuple[tuple[bool, ...], ...] = ()
    """A QR code to show beside the items, by rows; True is dark."""
    dark: bool = False
    """The table is masked."""
    pairs: bool = False
    """Digits are a remote's code here, and do not steer."""


@dataclass(frozen=True, slots=True)
class Late:
    """A number that is begun now was meant for the step before."""

    step: int
    speaker: int | None = None
    """Whose speech that was, while a nomination still counts for them."""


@dataclass(frozen=True, slots=True)
class Asked:
    """The table's open question to this device."""

    text: str
    verb: Verb
    may_confirm: bool = True
    """False while a table with no host still has its time to object."""

    @classmethod
    def at(cls, table: Table, sender: Sender, language: Language) -> "Asked | None":
        if not (question := table.question(sender)):
            return None
        return cls(notes.question(language, question), question.command.verb, table.may_confirm(sender))


@dataclass(frozen=True, slots=True)
class SeatResult:
    seat: int
    role: str | None
    """None in a game played with cards only."""
    extra: float
    """The referee's own points."""
    total: float
    worst_move: bool | None = None
    """None if the rules have no such mark."""
    is_large: Callable[[float], bool] = field(default=lambda _: False, compare=False)
    """Whether so many extra points are more than a win is worth."""


@dataclass(frozen=True, slots=True)
class Scene:
    language: Language
    """Already `within` the ruleset's vocabulary."""
    view: View
    host: HostView
    page: Page | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    secrets: tuple[Secret, ...] = ()
    """The host's news in this step, oldest first: check answers, a hidden foul, what an undo or a swap did."""
    refusal: str = ""
    """Why the latest command was refused; it lasts a few seconds."""
    heard: str = ""
    """The last phrase heard."""
    question: Asked | None = None
    warnings: tuple[str, ...] = ()
    """Lasting faults, such as a lost microphone or a full disk."""
    level: float | None = None
    """The microphone's level from 0 to 1, where the host's usual voice is 0.75. None when nothing listens."""
    push_to_talk: bool = False
    round: Round | None = None
    """Set while the keypad is with a player. `host` then holds that player's role and no other."""
    late: Late | None = None
    early: bool = False
    """The step is still being announced, so it cannot be ended yet."""
    results: tuple[SeatResult, ...] = ()
    """Once the game is over."""
    placing: str = ""
    """In a tournament: the round and the table. Its next round then takes the rematch's place."""
    offer: tuple[str, str] | None = None
    """The label and the note of the menu's first row, while that is worth a button of its own."""
    pairs: bool = False
    """Four digits and Enter let a remote in."""
    handheld: bool = False

    def advice(self, key: str, /, **facts: object) -> str:
        """A line of the screen that speaks of keys, or its twin for a device that has none."""
        twin = f"screen.by_touch.{key.replace('.', '_')}"
        return self.language.text(twin if self.handheld and self.language.has(twin) else f"screen.{key}", **facts)


@dataclass(frozen=True, slots=True)
class Awarded:
    seat: int
    extra: float
    """The referee's own points for this seat, in all."""
    worst_move: bool | None = None


@dataclass(frozen=True, slots=True)
class Talk:
    held: bool


@dataclass(frozen=True, slots=True)
class Paired:
    code: str


@dataclass(frozen=True, slots=True)
class Declined:
    """The open question is not confirmed."""


Action = Command | Declined | MenuKey | Touched | Typed | Talk | Quit | Passed | Awarded | Paired
