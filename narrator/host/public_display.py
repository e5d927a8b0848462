"""Joins the public display to a table and to the club's records, for the console and the live loop alike."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from narrator import records, tournament
from narrator.display import Content, FinalScore, LeaderRow, Leaders
from narrator.errors import Problem
from narrator.host.game_end import GameEnd
from narrator.language import Language
from narrator.records import ratings
from narrator.records.record import rounded
from narrator.serving import Address, Link, address
from narrator.table.journal import Journal
from narrator.table.table import Table
from narrator.table.timer import Clock
from narrator.table.view import Phase

if TYPE_CHECKING:
    from narrator.display.server import Server

MAX_LEADERS = 10
LEADERS_SECONDS = 2
"""Between games they are read again this often, since a merge or an appeal may come at any time."""


class PublicDisplay:
    """It is off, and costs nothing, until it is opened."""

    def __init__(self, virtual_clock: Clock | None = None) -> None:
        """On a virtual clock the timer stands between calls, and `/state` holds nothing back."""
        self.address: Address | None = None
        self._is_live, self._clock = virtual_clock is None, virtual_clock or time.monotonic
        self._server: Server | None = None
        self._shown: tuple[Journal, Content] | None = None
        self._read_at: object = None
        self._end = GameEnd(self._clock)
        self._leaders, self._leaders_due = Leaders(), 0.0
        self._coming: Future[Leaders] | None = None
        # A large tournament's standings take seconds, and the keypad must not wait for them.
        self._reader = ThreadPoolExecutor(1)

    def open(self, where: str, table: Table, language: Language) -> None:
        """`where` is `[ADDRESS:]PORT`, or empty for off. After a `Worded` problem the display is off."""
        self.close()
        if listener := address.listener_for("display", where):
            from narrator.display.server import Server

            self.address, self._server = Address.of(listener), Server(listener, self._content(table, language))

    def show(self, table: Table, language: Language, *, owes_news: bool = False, time_is_up: bool = False) -> None:
        """Call it whenever anything may have changed, and after a finished game is handed in to its tournament.

        `owes_news` holds the page while the narrator has not yet said what has happened.
        `time_is_up` shows zero for a speech that has ended aloud, while its step waits for a late nomination.
        """
        if not self._server:
            return
        content = self._content(table, language, owes_news)
        if time_is_up and content.view.phase is Phase.SPEECH:
            self._server.show(replace(content, view=replace(content.view, seconds=0)))
        else:
            self._server.show(content, table.deadline if self._is_live and content.view.seconds is not None else None)

    def link(self) -> Link | None:
        return self.address.link() if self.address else None

    def close(self) -> None:
        if self._server:
            self._server.close()
        self.address = self._server = self._shown = None

    def _content(self, table: Table, language: Language, owes_news: bool = False) -> Content:
        view, journal = table.view(), table.journal
        shown = self._shown[1] if self._shown and self._shown[0] is journal else None
        between_games = view.phase in (Phase.SETUP, Phase.OVER)
        # In play, the names change only with a note.
        latest = next((entry.n for entry in reversed(journal.entries) if entry.note or between_games), 0)
        if self._read_at != (moment := (journal, latest, between_games)):
            self._read_at, self._record = moment, records.record_of(journal.header, journal.entries)
            self._coming, self._leaders_due = None, 0.0
        record = self._record
        content = Content(
            language,
            view,
            record.names,
            _result(record) if view.winner else None,
            self._current_leaders(between_games),
            (record.placing.round, record.placing.table) if record.placing else None,
            stands=self._end.stands(table, is_announced=not owes_news),
        )
        content = content.after(shown, owes_news=owes_news) if shown else content
        self._shown = (journal, content)
        return content.for_the_room() if self._is_live else content

    def _current_leaders(self, between_games: bool) -> Leaders:
        if not between_games:
            self._leaders = Leaders()
        elif not self._is_live:
            self._leaders = _leaders(self._record)
        elif self._coming and self._coming.done():
            coming, self._coming, self._leaders_due = self._coming, None, self._clock() + LEADERS_SECONDS
            self._leaders = coming.result()
        elif not self._coming and self._clock() >= self._leaders_due:
            self._coming = self._reader.submit(_leaders, self._record)
        return self._leaders


def _result(record: records.Record) -> FinalScore:
    points = {seat: rounded(it) for seat, it in record.points.items()} if record.roles else {}
    return FinalScore(str(record.winner), dict(sorted(record.roles.items())), points)


def _leaders(record: records.Record) -> Leaders:
    """The tournament's, or else tonight's under these rules."""
    if record.placing:
        rows = (LeaderRow(it.place, it.name, it.points) for it in tournament.leaders(record, MAX_LEADERS))
        return Leaders(tuple(rows), record.placing.title)
    # A damaged roster or archive must not stop a game.
    with suppress(Problem, OSError):
        games = [it for it in records.Archive().tonight() if it.record.rules.name == record.rules.name]
        for ranking in ratings.rate(games, records.Roster.load()).rankings:
            best = ranking.standings[:MAX_LEADERS]
            return Leaders(tuple(LeaderRow(it.place, it.player.name, rounded(it.points)) for it in best))
    return Leaders()
