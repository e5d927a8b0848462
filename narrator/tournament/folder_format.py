"""What the files of a tournament's folder hold.

No file ever changes, and files that differ have different names. So copying one folder over another loses nothing.
"""

from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from narrator.game.ruleset import Ruleset
from narrator.records.additions import MAX_POINTS, Stage

FORMAT = "narrator-tournament"
VERSION = 2
"""Version 1 has no teams or tie-breaks, and only substitutions, finals and reopenings."""
SEATS = 10
MAX_PLAYERS = 200
MAX_GAMES = 50
"""For each player, and for the final."""
MAX_PAIRS = 1000
MAX_WEIGHT = 10

Seated = Annotated[tuple[str, ...], Meta(min_length=SEATS, max_length=SEATS)]
"""A game's names in seat order."""
Tables = Annotated[tuple[Seated, ...], Meta(min_length=1, max_length=MAX_PLAYERS // SEATS)]
Round = Annotated[int, Meta(ge=1)]
Factor = Annotated[float, Meta(ge=0, le=MAX_WEIGHT)]
TieBreak = Literal["extra", "wins", "don_or_sheriff_wins", "first_victim"]
TIE_BREAKS: tuple[TieBreak, ...] = get_args(TieBreak)


class FileStamp(Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION


class Plan(FileStamp, frozen=True, kw_only=True):
    """What `narrator tournament new` decides."""

    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
    title: str
    seed: int
    apart: tuple[tuple[str, str], ...]
    teams: dict[str, tuple[str, ...]] = {}
    tie_breaks: tuple[TieBreak, ...] = TIE_BREAKS
    rules: Ruleset
    rounds: Annotated[tuple[Tables, ...], Meta(min_length=1)]


class _Change(FileStamp, frozen=True, kw_only=True, tag_field="kind"):
    tournament: str
    """The plan's id, since another tournament's files may be copied in by mistake."""
    number: int
    """One more than the highest in the copy where it was made. No clock is trusted to order the changes."""


class Substitution(_Change, frozen=True, kw_only=True, tag="substitution"):
    leaves: str
    enters: str
    first_round: Round


class Withdrawal(_Change, frozen=True, kw_only=True, tag="withdrawal"):
    name: str
    first_round: Round
    disqualified: bool = False


class Return(_Change, frozen=True, kw_only=True, tag="return"):
    """It takes a withdrawal back."""

    name: str


class Exchange(_Change, frozen=True, kw_only=True, tag="exchange"):
    one: str
    other: str
    rounds: tuple[Round, ...]
    """If one of them rests in the first, the game is given back in a second."""


class Redraw(_Change, frozen=True, kw_only=True, tag="redraw"):
    first_round: Round
    rounds: Annotated[tuple[Tables, ...], Meta(min_length=1)]
    latecomers: tuple[str, ...] = ()
    teams: tuple[tuple[str, str], ...] = ()
    """A team, and a latecomer who joins it."""


class Final(_Change, frozen=True, kw_only=True, tag="final"):
    games: Annotated[tuple[Seated, ...], Meta(min_length=1, max_length=MAX_GAMES)]
    carry: Factor = 1.0
    weight: Factor = 1.0
    without: tuple[str, ...] = ()


class Penalty(_Change, frozen=True, kw_only=True, tag="penalty"):
    name: str
    points: Annotated[float, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]
    """Below zero. Above, it gives points back."""
    note: str
    stage: Stage
    repeat: int = 0
    """How many equal penalties the copy held already. The same penalty on two copies is one."""


class Nicknames(_Change, frozen=True, kw_only=True, tag="nicknames"):
    """Who is one person by a machine's roster, so that every copy adds up the same games."""

    machine: str
    people: tuple[tuple[str, ...], ...]


class Reopening(_Change, frozen=True, kw_only=True, tag="reopening"):
    """An undo has taken back a game's end. It counts again once a journal with that undo is over."""

    game: str
    moves: int
    """The number of the journal's commands, up to and with the undo."""


class Start(_Change, frozen=True, kw_only=True, tag="start"):
    """A game has begun, so by default no change touches its seats."""

    round: Round
    table: int


class Upgrade(_Change, frozen=True, kw_only=True, tag="upgrade"):
    """It comes before a new journal in a folder of version 1. An older narrator stops at it, and does not miscount."""


_OfTheOrganiser = Substitution | Withdrawal | Return | Exchange | Redraw | Final | Penalty
Change = _OfTheOrganiser | Nicknames | Reopening | Start | Upgrade


def encoded(stored: Plan | Change) -> bytes:
    return msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n"


PLAN = msgspec.json.Decoder(Plan)
CHANGE: msgspec.json.Decoder[Change] = msgspec.json.Decoder(Change)
