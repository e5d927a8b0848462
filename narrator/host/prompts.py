"""Between games, when the host has been silent for a while, the narrator says what comes next, once."""

from narrator.game.commands import Command, Verb
from narrator.host.evening import Evening
from narrator.language.cues import Spoken
from narrator.table.view import Phase

SILENCE_SECONDS = 30


def _next_step(evening: Evening) -> tuple[str, Command] | None:
    """The key of a line, and the command whose phrase follows it."""
    view = evening.hosting.view()
    if view.phase is Phase.SETUP:
        if view.has_roles or view.rules.cast.cards_only:
            return "start", Command(Verb.START)
        return ("deal", Command(Verb.DEAL)) if evening.has_screen else None
    if view.phase is not Phase.OVER:
        return None
    if Verb.WAS in view.verbs and evening.record().names and not evening.record().roles:
        return "roles", Command(Verb.WAS, (3,), (view.rules.night.order[0],))
    return "next_game", Command(Verb.NEXT_GAME)


class Prompts:
    def __init__(self, evening: Evening) -> None:
        self._evening = evening
        self._quiet_since: float | None = None
        self._given: set[tuple[object, str]] = set()

    def due(self, now: float, *, is_quiet: bool) -> list[Spoken]:
        """`is_quiet` is false while the host or the narrator is busy, or nothing listens."""
        if not is_quiet or self._quiet_since is None:
            self._quiet_since = now
        if now - self._quiet_since < SILENCE_SECONDS:
            return []
        self._quiet_since, language = now, self._evening.language
        if not (step := _next_step(self._evening)):
            return []
        key, command = step
        # By the last game played, so that a change of rules does not bring the same prompt again.
        given, phrase = (self._evening.games_ended, key), language.phrasebook.example(command)
        if given in self._given or not phrase:
            return []
        self._given.add(given)
        wake_word = f"{language.about.wake_word} " * self._evening.store.now.hearing.wake_word
        return language.aloud("host", f"voice.next.{key}", text=wake_word + phrase)
