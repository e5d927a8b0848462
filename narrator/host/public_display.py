"""Joins the public display to a table and to the club's records, for the console and the live loop alike."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from narrator import records, tournament
from narrator.display import Address, Content, FinalScore, LeaderRow, Leaders, ViewersLink, address
from narrator.errors import Problem
from narrator.game.state import Phase
from narrator.language import Language
from narrator.records import ratings
from narrator.table.journal import Journal
from narrator.table.table import Table

if TYPE_CHECKING:
    from narrator.display.server import Server

MAX_LEADERS = 10


class PublicDisplay:
    """It is off, and costs nothing, until it is opened."""

    def __init__(self) -> None:
        self.address: Address | None = None
        self._server: Server | None = None
        self._shown: tuple[Journal, Content] | None = None
        self._read_at: object = None
        self._leaders = Leaders()
        self._coming: Future[Leaders] | None = None
        # A large tournament's standings take seconds, and the keypad must not wait for them.
        self._reader = ThreadPoolExecutor(1)

    def open(self, where: str, table: Table, language: Language) -> None:
        """`where` is `[ADDRESS:]PORT`, or empty for off; a port that systemd has passed is served in any case.
        After a `Worded` problem the display is off."""
        self.close()
        if address.is_passed():
            listener = address.passed_listener()
        elif where:
            listener = Address.parse(where).listen()
        else:
            return
        from narrator.display.server import Server

        self.address, self._server = Address.of(listener), Server(listener, self._content(table, language))

    def show(self, table: Table, language: Language, *, live: bool = True, time_is_up: bool = False) -> None:
        """Call it whenever anything may have changed, and after a finished game is handed in to its tournament.

        `live` is False for a table on a virtual clock: its timer stands between calls, and the leaders are awaited.
        `time_is_up` shows zero for a speech that has ended aloud, while its step waits for a late nomination.
        """
        if not self._server:
            return
        content = self._content(table, language, wait=not live)
        if time_is_up and content.view.phase is Phase.SPEECH:
            self._server.show(replace(content, view=replace(content.view, seconds=0)))
        else:
            self._server.show(content, table.deadline if live else None)

    def link(self) -> ViewersLink | None:
        return self.address.link() if self.address else None

    def close(self) -> None:
        if self._server:
            self._server.close()
        self.address = self._server = None

    def _content(self, table: Table, language: Language, *, wait: bool = False) -> Content:
        view, journal = table.view(), table.journal
        between_games = view.phase in (Phase.SETUP, Phase.OVER)
        # Names, points and leaders change only with a note, or as a game begins or ends.
        last_note = next((entry.n for entry in reversed(journal.entries) if entry.note), 0)
        if self._read_at != (moment := (journal, last_note, between_games, view.winner)):
            self._read_at = moment
            record = records.record_of(journal.header, journal.entries)
            self._names = record.names
            self._result = _result(record) if view.winner else None
            self._round_and_table = (record.placing.round, record.placing.table) if record.placing else None
            if self._coming:
                self._coming.cancel()
            self._coming = self._reader.submit(_leaders, record) if between_games else None
        if not between_games:
            self._leaders = Leaders()
        elif self._coming and (wait or self._coming.done()):
            coming, self._coming = self._coming, None
            self._leaders = coming.result()
        content = Content(language, view, self._names, self._result, self._leaders, self._round_and_table)
        if self._shown and self._shown[0] is journal:
            content = content.after(self._shown[1])
        self._shown = (journal, content)
        return content


def _result(record: records.Record) -> FinalScore:
    return FinalScore(str(record.winner), dict(sorted(record.roles.items())), record.points if record.roles else {})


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
            return Leaders(tuple(LeaderRow(it.place, it.player.name, it.points) for it in best))
    return Leaders()
