"""The keypad's way round the table. It is told aloud, so that the table notices a player who cheats with it."""

from collections.abc import Sequence

from narrator.game.commands import Command, Verb
from narrator.host.announcer import Announcer
from narrator.host.speech_queue import SpeechQueue
from narrator.language.cues import Cue
from narrator.screen.dealing import Passed, round_at
from narrator.table.view import Phase


class Deal:
    def __init__(self, speech: SpeechQueue) -> None:
        self._speech = speech
        self._was_dealt = False

    def pass_on(self, game: Announcer, passed: Passed) -> None:
        table = game.table
        was, no_host = round_at(table), table.state.no_host
        if no_host and not was:
            return
        if no_host and was and passed.seat is None and not was.is_done:
            # Some have not seen their roles, and nobody can show them later.
            table.submit(Command(Verb.SET, words=table.state.cast))
        table.journal.add_note(passed.note())
        if passed.seat is None:
            self._say([] if no_host else game.language.aloud("host", "deal.returned"))
        elif no_host and not passed.seen:
            self.call_next_player(game)

    def call_next_player(self, game: Announcer) -> None:
        if passing := round_at(game.table):
            key = "deal.to_the_middle" if passing.is_done else "deal.pass_to"
            self._say(game.language.aloud("host", key, seat=passing.seat))

    def tell_cancelled(self, game: Announcer) -> None:
        self._speech.cut()
        self._speech.say(game.language.aloud("host", "deal.cancelled"), is_news=True)

    def watch(self, game: Announcer) -> None:
        """With no host, a player might throw away a role that they did not like, by any way that drops the roles."""
        state = game.table.state
        if self._was_dealt and state.phase is Phase.SETUP and not state.roles:
            self.tell_cancelled(game)
        self._was_dealt = state.no_host and state.phase is Phase.SETUP and bool(state.roles)

    def _say(self, lines: Sequence[Cue]) -> None:
        """In place of the last call, but never of the news that a deal was cancelled."""
        news = self._speech.unfinished()
        self._speech.cut()
        self._speech.say(news, is_news=True)
        self._speech.say(lines)
