"""Keeping a table in step with the folder that it opened, which other machines may add to at any time."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from narrator.errors import Problem, Worded
from narrator.records import additions, amendments, notes
from narrator.records.additions import Placing
from narrator.records.notes import Note
from narrator.records.record import Record, record_of
from narrator.table.entries import Entry
from narrator.table.journal import Journal
from narrator.tournament import fixtures, merging, results, storage
from narrator.tournament.fixtures import Fixture
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import Start

LOOK_SECONDS = 1.0


@dataclass(frozen=True)
class News:
    notes: Sequence[Note] = ()
    """For the journal in hand: amendments from other copies, or new seats for a game that has not begun."""
    reseated: Fixture | None = None
    problem: Worded | None = None


class Follower:
    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._due = 0.0
        self._found: tuple[Journal, int, News | Exception] | None = None
        self._seen: object = None
        self._started: Journal | None = None
        self._trouble: tuple[str, float] | None = None
        """What is wrong with the folder, and when to tell."""

    def news(self, journal: Journal) -> News:
        """Returns at once, since a slow stick or network must not hold up a timer. A thread of its own looks."""
        if self._thread and self._thread.is_alive():
            return News()
        found, self._found = self._found, None
        if found and isinstance(found[2], Exception):
            raise found[2]
        if found and isinstance(found[2], News) and found[2] != News():
            if found[:2] == (journal, len(journal.entries)):
                return found[2]
            self._seen = None
        if (now := time.monotonic()) >= self._due and fixtures.is_placed(journal.entries):
            self._due = now + LOOK_SECONDS
            look = partial(self._look_aside, journal, list(journal.entries))
            self._thread = threading.Thread(target=look, name="tournament", daemon=True)
            self._thread.start()
        return News()

    def _look_aside(self, journal: Journal, written: Sequence[Entry]) -> None:
        try:
            self._found = journal, len(written), self._look(journal, written)
        except Exception as bug:  # It is raised again where bugs are reported.
            self._found, self._due = (journal, len(written), bug), time.monotonic() + storage.ARRIVING_SECONDS

    def look(self, journal: Journal) -> News:
        """The same at once, for a table with no real timer."""
        return self._look(journal, journal.entries) if fixtures.is_placed(journal.entries) else News()

    def _look(self, journal: Journal, written: Sequence[Entry]) -> News:
        try:
            record = record_of(journal.header, written)
            assert record.placing
            own = merging.own_copies() / record.placing.tournament
            if not storage.ids_in(own):
                return News()
            is_running = record.begun and not record.finished
            if is_running and self._started is not journal:
                _tell_of_start(Tournament(own), record.placing)
                self._started = journal
            notice = merging.catch_up(own)
            if is_running:
                return News()
            if notice and notice.key != merging.OUT_OF_REACH:
                return self._told_once(notice)
            known = results.current(own)
            if self._seen == (seen := (known, journal, len(written))):
                return News()
            news = _amended(known, record, written) if record.finished else reseated(known, record)
        except (Problem, OSError) as problem:
            return self._told_once(merging.behind(problem))
        self._seen, self._trouble = seen, None
        return news

    def _told_once(self, problem: Worded) -> News:
        """Only when it has lasted, since a file may be on its way."""
        if not self._trouble or self._trouble[0] != str(problem):
            self._trouble = str(problem), time.monotonic() + storage.ARRIVING_SECONDS
        if time.monotonic() < self._trouble[1]:
            return News()
        self._trouble = str(problem), float("inf")
        return News(problem=problem)


def _tell_of_start(tournament: Tournament, placing: Placing) -> None:
    start = Start(tournament=placing.tournament, number=0, round=placing.round, table=placing.table)
    if start not in tournament.changes:
        tournament.store(start)


def _amended(known: results.Results, record: Record, written: Sequence[Entry]) -> News:
    assert record.placing
    rivals = results.rivals_among(known.copies.get((record.placing.round, record.placing.table), []))
    copies = (copy.game().contents.entries for it in rivals if it.id == record.header.game for copy in it.copies)
    return News(tuple(amendments.missing(written, [it for it in copies if amendments.continues(written, it)])))


def reseated(known: results.Results, record: Record) -> News:
    """For a game that has not begun, after a substitution, an exchange or a new draw."""
    assert record.placing
    fixture = fixtures.fixture_at(known, record.placing.table, record.placing.round, record.placing.referee)
    moved = [additions.stored(fixture.placing)] if fixture.placing.stage != record.placing.stage else []
    if fixture.names == record.names:
        return News(tuple(moved))
    return News((*moved, notes.names(record, fixture.names)), fixture)
