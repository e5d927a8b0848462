"""What a key or a finger gives. A `Touch` can be written as JSON, and read back with `msgspec`."""

from enum import StrEnum, auto

from msgspec import Struct

from narrator.game.commands import Verb


class Key(StrEnum):
    """The value is what the number pad has printed on it."""

    ZERO, ONE, TWO, THREE, FOUR = "0", "1", "2", "3", "4"
    FIVE, SIX, SEVEN, EIGHT, NINE = "5", "6", "7", "8", "9"
    ENTER = "Enter"
    BACK = "Backspace"
    NEXT = "+"
    FOUL = "-"
    PAUSE = "*"
    MORE = "/"
    DOT = "."

    # A keyboard, a clicker or a pedal has these.
    ROLES = "R"
    MENU = "M"
    PEDAL = "Space"
    PAGE_UP = "PageUp"
    PAGE_DOWN = "PageDown"
    ESCAPE = "Escape"
    UP, DOWN, LEFT, RIGHT = "Up", "Down", "Left", "Right"


class MenuKey(StrEnum):
    OPEN = auto()
    FIRST = auto()
    """Open the menu, and choose its first row."""
    UP = auto()
    DOWN = auto()
    LESS = auto()
    MORE = auto()
    CHOOSE = auto()
    BACK = auto()


class _Input(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Press(_Input, frozen=True):
    key: Key
    types: bool = False
    """The key also types a character, which is all that a text field wants of it."""


class Release(_Input, frozen=True):
    key: Key | None = None
    """None for every key: the finger has lifted, or the focus or the device has gone."""


class Pick(_Input, frozen=True):
    """A seat, a count or a numbered row."""

    number: int | None
    """None for the button that stands for seat 0."""


class Offer(_Input, frozen=True):
    """Do this to the seat that has just been touched. In a vote, it chooses between a count and the voters."""

    verb: Verb


class Touched(_Input, frozen=True):
    """A row of a menu."""

    item: int
    key: MenuKey = MenuKey.CHOOSE


class Letters(_Input, frozen=True):
    text: str
    on_screen: bool = False


class Typed(_Input, frozen=True):
    """A text field's whole text."""

    text: str


class Quit(_Input, frozen=True):
    pass


Touch = Press | Release | Pick | Offer | Touched | Letters | Typed | MenuKey
Input = Touch | Quit
