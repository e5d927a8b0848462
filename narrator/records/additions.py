"""The format of the notes that add to a game's record."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

VERSION = 1
MAX_POINTS = 100


class _Addition(msgspec.Struct, frozen=True, tag_field="kind"):
    pass


class Names(_Addition, frozen=True, tag="names"):
    names: tuple[str | None, ...]
    """By seat; None for a seat with no name."""
    sat_out: tuple[str, ...] = ()


class Extra(_Addition, frozen=True, tag="points"):
    seat: int
    points: Annotated[float, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]
    why: str = ""


class Roles(_Addition, frozen=True, tag="roles"):
    roles: tuple[str, ...]
    """By seat."""


class Result(_Addition, frozen=True, tag="result"):
    winner: str
    why: str = ""


class Rated(_Addition, frozen=True, tag="rated"):
    rated: bool
    why: str = ""


Addition = Names | Extra | Roles | Result | Rated
_KINDS = ("names", "points", "roles", "result", "rated")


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
