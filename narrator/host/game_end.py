"""An end may be a slip, and the game go on. So its roles reach the room and the tournament only once it has stood."""

import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from narrator import folders, tournament
from narrator.errors import Problem
from narrator.files import replace_file
from narrator.records import additions
from narrator.table import entries
from narrator.table.journal import Journal
from narrator.table.table import Table
from narrator.table.timer import Clock
from narrator.table.view import Phase
from narrator.tournament.fixtures import is_placed

STANDING_SECONDS = 60
"""An end that has been announced, and not taken back for this long, was no slip."""


class GameEnd:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._end: object = None
        self._stands_at = math.inf

    def stands(self, table: Table, *, is_announced: bool) -> bool:
        if table.state.phase is not Phase.OVER:
            return False
        if self._end != (end := (table.journal, table.step)):
            self._end, self._stands_at = end, math.inf
        if is_announced:
            self._stands_at = min(self._stands_at, self._clock() + STANDING_SECONDS)
        return self._clock() >= self._stands_at or table.roles_told or _has_points(table.journal)


def _has_points(journal: Journal) -> bool:
    """Whether the host has given points since the game ended."""
    since = takewhile(lambda entry: not entry.events, reversed(journal.entries))
    return any(isinstance(additions.read(entry.note or {}), additions.Extra) for entry in since)


def _reminder() -> Path:
    return folders.data() / "to-hand-in.json"


class HandIn:
    """Keeps a tournament up to date with the game in hand."""

    def __init__(self, on_problem: Callable[[Exception], None]) -> None:
        self._on_problem, self._end = on_problem, GameEnd(time.monotonic)
        self._owed: Journal | None = None
        self._may_go_on: Journal | None = None
        """The game that was last seen unfinished, until it is handed in as finished."""

    def changed(self, table: Table) -> None:
        journal = table.journal
        if not is_placed(journal.entries):
            return
        self._owed = journal
        if table.state.phase is not Phase.OVER:
            self.now()  # An undo may have to take an earlier end out of the folder.
            self._may_go_on = journal
        elif self._may_go_on is not journal:
            self.now()
        elif journal.path:
            with suppress(OSError):
                replace_file(_reminder(), json.dumps({"version": 1, "journal": str(journal.path.resolve())}).encode())

    def tick(self, table: Table, *, is_announced: bool) -> None:
        if self._owed and self._end.stands(table, is_announced=is_announced):
            self.now()

    def now(self) -> None:
        """Hand in what is waiting, since the host has moved on."""
        if journal := self._owed:
            self._owed = self._may_go_on = None
            if notice := tournament.hand_in(journal):
                self._on_problem(notice)
            with suppress(OSError):
                _reminder().unlink()

    def recover(self) -> None:
        """Hand in the game that was waiting when the last narrator was killed."""
        with suppress(OSError, ValueError, Problem):
            match json.loads(_reminder().read_bytes()):
                case {"version": 1, "journal": str(path)} if contents := entries.read(Path(path)):
                    self._owed = Journal(contents.header)
                    self._owed.entries = contents.entries
        self.now()
