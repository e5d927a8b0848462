"""A screen as plain data. The window and a browser paint it, send back what a touch `gives`, and decide nothing.

`msgspec.json.encode` writes any of it, and leaves out the fields that have their default.
"""

from typing import Literal

from msgspec import Struct

from narrator.screen.inputs import Touch

Tone = Literal["plain", "muted", "strong", "alarm", "calm"]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class Part(Struct, frozen=True, omit_defaults=True):
    pass


class Words(Part, frozen=True):
    text: str = ""
    tone: Tone = "plain"


class Button(Part, frozen=True):
    label: str
    gives: Touch | None = None
    """None greys it out; with `strong` it is then a value to read."""
    key: str = ""
    """Its twin on the number pad."""
    strong: bool = False
    hold: bool = False
    """It acts while it is held: send `gives` as the finger comes down, and `Release` as it lifts."""


class Tile(Part, frozen=True):
    """A seat, or a count of votes."""

    figure: str
    gives: Touch | None = None
    name: str = ""
    note: Words = Words()
    """Such as "voted out"."""
    marks: str = ""
    """The seat's counters, as one sign for each."""
    badge: str = ""
    tone: Tone = "plain"
    """`strong` has the floor, and `muted` is out of the game."""
    picked: bool = False


class Row(Part, frozen=True):
    label: str
    gives: Touch | None = None
    figure: str = ""
    """The number that stands before it."""
    cells: tuple[Words, ...] = ()
    """A menu's value; or a seat's role, extra points and total."""
    less: Touch | None = None
    more: Touch | None = None
    ticked: bool | None = None
    """None if it is no tick box."""
    tone: Tone = "plain"
    picked: bool = False


class Tiles(Part, tag="tiles", frozen=True):
    tiles: tuple[Tile, ...]
    caption: str = ""
    """Only counts have one."""


class Listing(Part, tag="listing", frozen=True):
    """Numbered rows that are all in view at once: the codes under More, the roles, the results."""

    rows: tuple[Row, ...]
    heads: tuple[str, ...] = ()
    """Of the rows' cells."""
    secret: bool = False


class Menu(Part, tag="menu", frozen=True):
    rows: tuple[Row, ...]
    note: str = ""
    meter: bool = False
    """Show the microphone's level large."""
    code: tuple[tuple[bool, ...], ...] = ()
    """A QR code, by rows; True is dark."""


class Card(Part, tag="card", frozen=True):
    """One message on the whole screen."""

    headline: str
    sign: str = ""
    above: str = ""
    detail: str = ""
    gives: Touch | None = None
    hold: bool = False
    secret: bool = False
    is_alarm: bool = False


class Field(Part, tag="field", frozen=True):
    """A device with a keyboard of its own leaves out `keys` and `note`, and sends the whole text as `Typed`."""

    text: str
    note: str
    keys: tuple[tuple[Button, ...], ...]
    erase: Button
    done: Button


class Clock(Part, frozen=True):
    caption: str = ""
    time: str = ""
    """Such as `0:42`. While it is empty, `words` stand in its place."""
    words: Words = Words()
    share: float = 0.0
    """How much of the step is left, from 1 to 0."""
    tone: Tone = "plain"
    """`muted` while paused, and `alarm` in a speech's last seconds."""


class Panel(Part, frozen=True):
    """What the host is told or asked. At night it holds all that may depend on a secret."""

    headline: str = ""
    large: str = ""
    """A number being typed, or the gesture to make."""
    detail: str = ""
    cancel: Button | None = None
    answer: Button | None = None
    tone: Tone = "plain"
    """`strong` asks a question."""
    secret: bool = False


class Screen(Part, frozen=True):
    """A part that is `secret` must give off the same light whatever it says."""

    stamp: str
    """A touch that comes late is dropped if this has changed since."""
    language: str
    title: str
    body: Tiles | Listing | Menu | Card | Field
    rtl: bool = False
    dark: bool = False
    back: Button | None = None
    menu: Button | None = None
    heard: Words = Words()
    talk: Button | None = None
    level: float | None = None
    """The microphone's, from 0 to 1, where the host's usual voice is 0.75. None when nothing listens."""
    clock: Clock | None = None
    panel: Panel | None = None
    offers: tuple[Button, ...] = ()
    """What can be done to the seat that has just been touched."""
    strip: Words = Words()
    """One line: a warning, or advice."""
    bar: tuple[Button | None, ...] = ()
    """None is a gap, so that a double tap does not meet another button."""
