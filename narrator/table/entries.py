"""The journal's format: a header line, then one JSON line for each accepted command."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from narrator.errors import Worded
from narrator.game import public, secret, state
from narrator.game.events import KINDS, Event, Secret
from narrator.game.ruleset import Players, Ruleset

FORMAT = "narrator-journal"
VERSION = state.VERSION
"""Each has more commands and events than the one before. `State.version` marks where the rules differ."""
MAX_BYTES = 20_000_000
"""An ordinary game takes about 50 kB."""
_USUAL_BYTES = 100_000
NOTE = "note"
_OF_ROLES = (secret.RoleEntered.kind, secret.Seated.kind, secret.Swapped.kind)


class _Stamp(Struct, frozen=True):
    format: str
    version: int


class Header(_Stamp, frozen=True, omit_defaults=True):
    game: str
    """A random id, which copies of the journal share."""
    started: str
    """ISO 8601 local time with its offset. A Pi has no clock battery, so it may be wrong."""
    players: Players
    rules: Ruleset
    no_host: bool = False
    language: str = ""
    """The code of the language that it is hosted in. Before version 3 there is none."""


class _Outline(_Stamp, frozen=True):
    """A header whose rules are not yet read."""

    game: str
    started: str
    players: Players
    rules: msgspec.Raw
    no_host: bool = False
    language: str = ""


class StoredEvent(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: str
    day: int
    facts: dict[str, Any] = {}
    secret: bool = False


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    n: int
    """Counted from 1, so that a lost line shows."""
    command: str
    """The short form, or `note`."""
    left: float | None = None
    """Seconds on the timer as the command came."""
    events: tuple[StoredEvent, ...] = ()
    undoes: int | None = None
    """Events from this entry on are void. The undo's own events are those of the timer expiries that still stand."""
    note: dict[str, Any] | None = None
    """An addition to the record that is no move in the game, such as the players' names."""


@dataclass(frozen=True)
class Contents:
    header: Header
    entries: list[Entry]
    """All of them, or those before the damage."""
    size: int
    """Bytes up to the end of the last entry."""
    damage: str | None


_STAMP = msgspec.json.Decoder(_Stamp)
_OUTLINE = msgspec.json.Decoder(_Outline)
_ENTRY = msgspec.json.Decoder(Entry)
_OPENING = msgspec.json.encode({"format": FORMAT})[:-1]
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def stored(events: Iterable[Event]) -> tuple[StoredEvent, ...]:
    return tuple(StoredEvent(it.kind, it.day, dict(it.facts), isinstance(it, Secret)) for it in events)


def typed(event: StoredEvent) -> Event:
    """A stored event as an object of its class. Raises `msgspec.ValidationError` if its kind or facts are damaged."""
    if (event.kind, event.secret) not in KINDS:
        raise msgspec.ValidationError(f"no event is called {event.kind!r}")
    made: Event = msgspec.convert(event.facts, KINDS[event.kind, event.secret], str_keys=True)
    return made.on(event.day)


def line(record: Header | Entry) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that no undo has cancelled. Their events, in order, are the game as it stands."""
    kept: list[Entry] = []
    for entry in entries:
        if entry.note is None:
            while entry.undoes and kept and kept[-1].n >= entry.undoes:
                kept.pop()
            kept.append(entry)
    for index, entry in enumerate(kept):
        if entry.events and entry.events[0].kind == public.ShotMended.kind:
            _void_morning(kept, index)
    return kept


def _void_morning(kept: list[Entry], before: int) -> None:
    """Drop the events that a mended shot tells again. What was entered about the roles stands."""
    for index in reversed(range(before)):
        events = kept[index].events
        kinds = [event.kind for event in events]
        start = kinds.index(secret.NightEnded.kind) if secret.NightEnded.kind in kinds else None
        roles = (it for it in events[start:] if it.kind in _OF_ROLES)
        kept[index] = msgspec.structs.replace(kept[index], events=(*events[: start or 0], *roles))
        if start is not None:
            return


def read(path: Path) -> Contents | None:
    """None if the file holds no game yet."""
    try:
        with path.open("rb") as file:
            return read_from(file, path)
    except OSError as error:
        raise Worded("problems.journal.unreadable", path=str(path), cause=str(error.strerror)) from error


def read_from(file: BinaryIO, path: Path) -> Contents | None:
    # Asking for the limit at once would map that much memory for each journal.
    raw = file.read(_USUAL_BYTES)
    if len(raw) == _USUAL_BYTES:
        raw += file.read(MAX_BYTES + 1 - _USUAL_BYTES)
    if len(raw) > MAX_BYTES:
        raise Worded("problems.journal.too_large", path=str(path), limit=f"{MAX_BYTES:,}")
    text = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    first, newline, rest = text.partition(b"\n")
    # A torn header is written over, so a whole game with other line ends must not pass for one.
    if not newline and b"\r" not in first and _OPENING.startswith(first.rstrip(b"\0")[: len(_OPENING)]):
        return None
    header, entries = _header(first, path), list[Entry]()
    position = len(raw) - len(rest)
    size = position - len(newline)
    lines = rest.split(b"\n")
    for index, one in enumerate(lines):
        if one.strip():
            try:
                entry = _ENTRY.decode(one)
            except _UNREADABLE:
                # Only the last line can lack its newline: a power cut tore it before its command took effect.
                torn = index == len(lines) - 1
                return Contents(header, entries, size, None if torn else f"entry {len(entries) + 1} is unreadable")
            if entry.n != len(entries) + 1:
                return Contents(header, entries, size, f"entry {len(entries) + 1} is missing or out of order")
            entries.append(entry)
            size = position + len(one)
        position += len(one) + 1
    return Contents(header, entries, size, None)


@lru_cache(maxsize=32)
def _rules(text: bytes) -> Ruleset:
    """A club's thousands of games share a handful of rulesets."""
    rules = msgspec.json.decode(text, type=Ruleset)
    if not all(it.sets and None not in map(rules.value_at, it.sets) for it in rules.decisions.values()):
        raise msgspec.DecodeError("a decision names no setting")
    return rules


def _header(first: bytes, path: Path) -> Header:
    try:
        stamp = _STAMP.decode(first)
        if stamp.format != FORMAT:
            raise msgspec.DecodeError(stamp.format)
        if stamp.version > VERSION:
            raise Worded("problems.journal.newer", path=str(path), found=f"{stamp.version}"[:20], version=VERSION)
        outline = _OUTLINE.decode(first)
        fields: dict[str, Any] = {**msgspec.structs.asdict(outline), "rules": _rules(bytes(outline.rules))}
        return Header(**fields)
    except _UNREADABLE as error:
        raise Worded("problems.journal.no_header", path=str(path)) from error
