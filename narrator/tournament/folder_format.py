"""The files of a tournament's folder.

No file ever changes, and files that differ have different names. So copying one folder over another loses nothing.
"""

import hashlib
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from narrator.errors import Worded
from narrator.game.ruleset import Ruleset

FORMAT = "narrator-tournament"
VERSION = 1
SEATS = 10
MAX_PLAYERS = 200
MAX_GAMES = 50
"""For each player, and for the final."""
MAX_PAIRS = 1000
MAX_BYTES = 2_000_000
PLANS, CHANGES, JOURNALS = "tournament-*.json", "**/changes/*.json", "**/*.jsonl"
"""A copy that was dropped inside the folder, and not over it, is merged all the same."""

T = TypeVar("T")
Seated = Annotated[tuple[str, ...], Meta(min_length=SEATS, max_length=SEATS)]
"""A game's names in seat order."""
Tables = Annotated[tuple[Seated, ...], Meta(min_length=1, max_length=MAX_PLAYERS // SEATS)]


class _FileStamp(Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION


class Plan(_FileStamp, frozen=True, kw_only=True):
    """What `narrator tournament new` decides."""

    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
    title: str
    seed: int
    apart: tuple[tuple[str, str], ...]
    rules: Ruleset
    rounds: Annotated[tuple[Tables, ...], Meta(min_length=1)]


class _Change(_FileStamp, frozen=True, kw_only=True, tag_field="kind"):
    tournament: str
    """The plan's id, since another tournament's files may be copied in by mistake."""
    number: int
    """One more than the highest in the copy where it was made. No clock is trusted to order the changes."""


class Substitution(_Change, frozen=True, kw_only=True, tag="substitution"):
    leaves: str
    enters: str
    first_round: Annotated[int, Meta(ge=1)]


class Final(_Change, frozen=True, kw_only=True, tag="final"):
    games: Annotated[tuple[Seated, ...], Meta(min_length=1, max_length=MAX_GAMES)]


class Reopening(_Change, frozen=True, kw_only=True, tag="reopening"):
    """An undo has taken back a game's end. It counts again once a journal with that undo is over."""

    game: str
    moves: int
    """The number of the journal's commands, up to and with the undo."""


Change = Substitution | Final | Reopening


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def encoded(stored: Plan | Change) -> bytes:
    return msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n"


def files(folder: Path, pattern: str) -> list[Path]:
    # macOS leaves a hidden twin beside each file on a USB stick.
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith(".") and path.is_file())


def content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Worded("tournament.problems.unreadable", path=str(path), cause=str(error.strerror)) from error
    if len(content) > MAX_BYTES:
        raise Worded("tournament.problems.too_large", path=str(path), most=MAX_BYTES // 1_000_000)
    return content


def decoded(path: Path, decoder: msgspec.json.Decoder[T]) -> T:
    content = content_of(path).removeprefix(b"\xef\xbb\xbf")
    try:
        if (version := msgspec.json.decode(content, type=_FileStamp).version) != VERSION:
            raise Worded("tournament.problems.newer", path=str(path), found=str(version), known=VERSION)
        return decoder.decode(content)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Worded("tournament.problems.damaged", path=str(path)) from error


PLAN = msgspec.json.Decoder(Plan)
CHANGE: msgspec.json.Decoder[Change] = msgspec.json.Decoder(Change)
