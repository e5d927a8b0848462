"""A folder of journals as a list of games. Only first lines are read until a game is asked for."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from narrator import folders
from narrator.errors import Problem, Worded
from narrator.records import amendments
from narrator.records.amendments import Subject
from narrator.records.notes import Note
from narrator.records.record import Record, record_of
from narrator.table import entries
from narrator.table.entries import Contents, Entry, Header
from narrator.table.journal import serial
from narrator.table.opening import recovery_path

if TYPE_CHECKING:
    from narrator.tournament.verdicts import Verdicts

BREAK = timedelta(hours=6)
"""A longer gap between two starts ends an evening. An evening begun this soon after midnight is the day before's."""
LONGEST_EVENING = timedelta(hours=16)


@dataclass(slots=True)
class Listed:
    id: str
    started: datetime
    copies: list[Path]
    number: int = 0
    evening: date = date.min


@dataclass(frozen=True, slots=True)
class Game:
    number: int
    """0 for a journal from outside the folder, with no number in its name."""
    started: datetime
    evening: date
    path: Path
    contents: Contents
    """The journal at `path`, followed by the amendments that only other copies hold."""
    record: Record
    copied: tuple[Note, ...] = ()
    """Those amendments. Whoever adds to the journal stores them first, so that the new ones have the last word."""
    disputes: tuple[Subject, ...] = ()

    @property
    def dispute(self) -> Worded | None:
        if not self.disputes:
            return None
        return Worded("tournament.notices.game_disputed", path=str(self.path), what=disputed(self.disputes))

    @property
    def journal(self) -> bytes:
        """The whole game as one file."""
        return b"".join([entries.line(self.contents.header), *map(entries.line, self.contents.entries)])

    def with_notes(self, notes: Iterable[Note]) -> "Game":
        """In memory only."""
        numbered = enumerate(notes, len(self.contents.entries) + 1)
        if not (added := [Entry(number, entries.NOTE, note=note) for number, note in numbered]):
            return self
        contents = replace(self.contents, entries=[*self.contents.entries, *added])
        return replace(self, contents=contents, record=_record(self.path, contents))

    def read_again(self) -> "Game":
        """Its own file alone, with nothing from other copies."""
        return replace(game_at(self.path), number=self.number, evening=self.evening)


def _damaged(path: Path, cause: Problem | str) -> Worded:
    return Worded("pages.problems.damaged", path=str(path), cause=cause if isinstance(cause, Worded) else str(cause))


def _started(header: Header, path: Path) -> datetime:
    try:
        started = datetime.fromisoformat(header.started)
        (started - BREAK).timestamp()
    except (ValueError, OverflowError, OSError) as error:
        raise _damaged(path, Worded("pages.problems.start_time")) from error
    return started if started.tzinfo else started.astimezone()


def _header(path: Path) -> Header | None:
    try:
        with path.open("rb") as file:
            first = file.readline(entries.MAX_BYTES + 1)
    except OSError:
        first = b""
    contents = entries.read_from(io.BytesIO(first), path) or entries.read(path)
    return contents.header if contents else None


@contextmanager
def damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise _damaged(path, problem) from problem


def _record(path: Path, contents: Contents) -> Record:
    with damage_named(path):
        return record_of(contents.header, contents.entries)


def game_at(path: Path) -> Game:
    """One journal, or the copy in which its game went on. Of a damaged one, the part before the damage."""
    contents = entries.read(path)
    if contents and (successor := recovery_path(path)).is_file():
        header = _header(successor)
        if header and header.game == contents.header.game:
            return game_at(successor)
    if not contents:
        raise Worded("files.journal.no_game", path=str(path))
    return game_in(path, contents)


def game_in(path: Path, contents: Contents) -> Game:
    """A journal that has been read."""
    started = _started(contents.header, path)
    return Game(serial(path), started, (started - BREAK).date(), path, contents, _record(path, contents))


def fullest(copies: Sequence[Game]) -> Game:
    """The first of those in which the game went furthest."""
    return max(copies, key=lambda game: sum(entry.note is None for entry in game.contents.entries))


def united(copies: Sequence[Game]) -> Game:
    """The fullest copy of a game, with the amendments of all."""
    if len(copies) == 1:
        return copies[0]
    base, journals = fullest(copies), [it.contents.entries for it in copies]
    copied = amendments.missing(base.contents.entries, journals)
    return replace(base.with_notes(copied), copied=tuple(copied), disputes=tuple(amendments.disputes(journals)))


def disputed(subjects: Iterable[Subject]) -> list[Worded]:
    return [Worded(f"tournament.subjects.{it.kind}", seat=it.seat) for it in subjects]


class Archive:
    def __init__(self, folder: Path | None = None) -> None:
        """The journals in a folder and below it; by default the narrator's own."""
        if folder and not folder.is_dir():
            raise Problem(f"There is no folder {folder}.")
        self.folder = folder or folders.games()
        self.problems: dict[Path, Problem] = {}
        """What is wrong with each damaged journal met so far."""
        self.notices: dict[str, Worded] = {}
        """By id, for each game met so far whose copies disagree."""
        self._verdicts: Verdicts | None = None
        self.listed = self._index()
        """Oldest first. Some may never have left setup."""

    def skip(self, path: Path, problem: Problem) -> None:
        self.problems[path] = problem

    def _index(self) -> list[Listed]:
        found: dict[str, Listed] = {}
        # macOS leaves a hidden twin beside each file on a USB stick, and Syncthing a hidden folder of old files.
        depth = len(self.folder.parts)
        visible = (it for it in self.folder.rglob("*.jsonl") if not any(part[0] == "." for part in it.parts[depth:]))
        paths = filter(Path.is_file, visible)
        for path in sorted(paths, key=str):
            try:
                if header := _header(path):
                    found.setdefault(header.game, Listed(header.game, _started(header, path), [])).copies.append(path)
            except Problem as problem:
                self.skip(path, problem)
        listed = list(found.values())
        for one in listed:
            one.number = max(map(serial, one.copies))
        if len({one.number for one in listed} - {0}) == len(listed):
            # One table's journals: their numbers give the order, whatever its clock said.
            listed.sort(key=lambda one: one.number)
        else:
            listed.sort(key=lambda one: (one.started, one.number))
            for number, one in enumerate(listed, 1):
                one.number = number
        _date_evenings(listed)
        return listed

    def load(self, listed: Listed) -> Game | None:
        """The game's one result, from all its sound copies. None if it never began, or has no sound copy."""
        copies = list(self._sound_copies(listed))
        if len(copies) > 1:
            whole = fullest(copies)
            for other in list(copies):
                if not amendments.continues(whole.contents.entries, other.contents.entries):
                    self.skip(other.path, Worded("tournament.notices.two_ways", path=str(other.path)))
                    copies.remove(other)
        if any(it.record.placing for it in copies):
            game = self._as_its_tournament_says(copies)
        else:
            game = united(copies) if copies else None
        if not (game and game.record.begun):
            return None
        if game.dispute:
            self.notices[listed.id] = game.dispute
        return replace(game, number=listed.number, evening=listed.evening)

    def _as_its_tournament_says(self, copies: Sequence[Game]) -> Game | None:
        from narrator.tournament.verdicts import Verdicts  # Not at the top: tournaments are built on the records.

        self._verdicts = self._verdicts or Verdicts(self.skip)
        return self._verdicts.on(copies)

    def _sound_copies(self, listed: Listed) -> Iterator[Game]:
        for path in listed.copies:
            if len(listed.copies) > 1 and recovery_path(path) in listed.copies:
                continue
            try:
                if contents := entries.read(path):
                    if contents.damage:
                        raise _damaged(path, Worded("pages.problems.bad_entry", entry=len(contents.entries) + 1))
                    yield Game(listed.number, listed.started, listed.evening, path, contents, _record(path, contents))
            except Problem as problem:
                self.skip(path, problem)

    def _games(self, listed: Iterable[Listed]) -> Iterator[Game]:
        return filter(None, map(self.load, listed))

    def games(self, first: date | None = None, last: date | None = None) -> Iterator[Game]:
        """Those of the evenings from `first` to `last`, read one at a time."""
        return self._games(it for it in self.listed if (first or date.min) <= it.evening <= (last or date.max))

    def latest(self) -> Game | None:
        return next(self._games(reversed(self.listed)), None)

    def last_evening(self) -> list[Game]:
        for _, evening in groupby(reversed(self.listed), key=lambda one: one.evening):
            if games := list(self._games(evening)):
                return games[::-1]
        return []

    def tonight(self, now: datetime | None = None) -> list[Game]:
        """The last evening, if it is still going on."""
        games = self.last_evening()
        return games if games and abs((now or datetime.now().astimezone()) - games[-1].started) <= BREAK else []

    def find(self, wanted: str | None = None) -> Game:
        """By its number in the list, the start of its id, or its journal's path or name; by default the latest."""
        if wanted is None:
            if game := self.latest():
                return game
            raise Problem(f"There are no games yet in {self.folder}.")
        matches = [it for it in self.listed if wanted.lstrip("0") == str(it.number)]
        if not matches and Path(wanted).is_file():
            return self._at(Path(wanted))
        matches = matches or [
            it
            for it in self.listed
            if (len(wanted) >= 6 and it.id.startswith(wanted.lower()))
            or any(wanted in (path.name, path.stem) for path in it.copies)
        ]
        if len(matches) != 1:
            count = "more than one" if matches else "no"
            raise Problem(f"There is {count} game or journal {wanted!r:.200}. `narrator games` lists the games.")
        return self.load(matches[0]) or game_at(matches[0].copies[0])

    def _at(self, path: Path) -> Game:
        """With the amendments of its copies, beside it and in the archive."""
        game = game_at(path)
        wanted = game.record.header.game
        others = [copy for it in self.listed if it.id == wanted for copy in it.copies]
        for other in sorted(path.parent.glob("*.jsonl")):
            with suppress(Problem):
                others += [other] if other.is_file() and (it := _header(other)) and it.game == wanted else []
        copies = list({it.resolve(): it for it in (game.path, *others)}.values())
        if game.contents.damage or not game.record.begun:
            return game
        if whole := self.load(Listed(wanted, game.started, copies, game.number, game.evening)):
            return whole
        raise Worded("tournament.problems.damaged", path=str(path))


def _date_evenings(listed: list[Listed]) -> None:
    """By the gaps between games, since an evening runs past midnight and a wrong clock moves midnight."""
    first = previous = None
    for one in listed:
        if not (
            first and previous and abs(one.started - previous) <= BREAK and abs(one.started - first) <= LONGEST_EVENING
        ):
            first = one.started
        one.evening, previous = (first - BREAK).date(), one.started
