"""The format of the notes that add to a game's record."""

from datetime import datetime
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

VERSION = 1
MAX_POINTS = 100
Stage = Literal["main", "final"]


class _Addition(msgspec.Struct, frozen=True, tag_field="kind"):
    pass


class Names(_Addition, frozen=True, tag="names"):
    names: tuple[str | None, ...]
    """By seat; None for a seat with no name."""
    sat_out: tuple[str, ...] = ()


class Name(_Addition, frozen=True, tag="name"):
    """One seat of `Names`, as it is copied to another journal."""

    seat: int
    name: str | None


class SatOut(_Addition, frozen=True, tag="sat_out"):
    """The rest of `Names`, likewise."""

    names: tuple[str, ...]


class Extra(_Addition, frozen=True, tag="points"):
    seat: int
    points: Annotated[float, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]
    why: str = ""


class Roles(_Addition, frozen=True, tag="roles"):
    roles: tuple[str, ...]
    """By seat."""
    why: str = ""


class BestMove(_Addition, frozen=True, tag="best_move"):
    seat: int
    seats: tuple[int, ...]
    """Empty if the best move is struck out."""
    why: str = ""


class Removal(_Addition, frozen=True, tag="removal"):
    """Gives a seat the penalty of a removal, or lifts its penalty for a removal, a forfeit or walking out."""

    seat: int
    removed: bool
    why: str = ""


class Result(_Addition, frozen=True, tag="result"):
    winner: str
    why: str = ""


class Rated(_Addition, frozen=True, tag="rated"):
    rated: bool
    why: str = ""


class WorstMove(_Addition, frozen=True, tag="worst_move"):
    """The seat loses the points that everyone gets for playing."""

    seat: int
    marked: bool = True
    why: str = ""


class Placing(_Addition, frozen=True, tag="tournament"):
    """A game's place in a tournament."""

    tournament: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
    """The tournament's id."""
    title: str
    stage: Stage
    round: Annotated[int, Meta(ge=1, le=9999)]
    table: Annotated[int, Meta(ge=1, le=99)]
    referee: str = ""


class Ended(_Addition, frozen=True, tag="ended"):
    """The game has no clock, so whoever hosts it notes the time."""

    at: datetime


class Kept(_Addition, frozen=True, tag="kept"):
    """The organiser has chosen this journal for its round and table."""

    instead_of: tuple[str, ...] = ()
    """The digests of the journals that no longer count."""


class SetAside(_Addition, frozen=True, tag="set_aside"):
    """Its tournament does not count the game. This is stored only in a copy that leaves the tournament behind."""


Amendment = Extra | Roles | BestMove | Removal | Result | Rated | WorstMove
"""The referee's rulings, each with its reason."""
Addition = Amendment | Names | Name | SatOut | Placing | Ended | Kept | SetAside
_KINDS = tuple(kind.__struct_config__.tag for kind in get_args(Addition))


def stored(addition: Addition) -> dict[str, Any]:
    # Through JSON, so that the note in memory equals the note read back.
    return {"version": VERSION, **msgspec.json.decode(msgspec.json.encode(addition))}


def read(note: dict[str, Any]) -> Addition | None:
    """None for a note that is about something else."""
    if note.get("kind") not in _KINDS:
        return None
    if note.get("version") != VERSION:
        raise ValueError(f"a note has version {note.get('version')!r:.20}, and this narrator reads version {VERSION}")
    addition: Addition = msgspec.convert(note, Addition)
    return addition
