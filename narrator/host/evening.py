"""The evening as the menus see it: the settings, the language, the devices and the game in hand."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from narrator import language
from narrator.game.commands import Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.game.state import Phase
from narrator.host import games, listening
from narrator.host.audio_devices import AudioDevices
from narrator.host.faults import PASSING_SECONDS, Faults
from narrator.host.hosting import Hosting
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language
from narrator.language.prerender import game_lines, host_lines
from narrator.settings import Settings, Store, setting
from narrator.table.journal import Journal
from narrator.table.table import Table
from narrator.table.view import View


@lru_cache(maxsize=2)
def _spoken_commands(words: Language, players: int) -> tuple[Command, ...]:
    return tuple(dict.fromkeys(words.phrases(players).values()))


class Evening:
    def __init__(self, store: Store, words: Language, rig: AudioDevices, table: Table) -> None:
        self.store, self.audio = store, rig
        self.speech = SpeechQueue(rig)
        self.faults = Faults()
        self.closing = False
        self.is_appliance = False
        """It waits for missing devices, and shutting down powers the machine off."""
        self._left_unsaved: list[Journal] = []
        """Earlier games that the disk has not taken yet."""
        self._words = words
        self._listening: object = None
        self._prepared: object = None
        self.hosting = Hosting(table, words, self.speech, time.monotonic)

    @property
    def table(self) -> Table:
        return self.hosting.table

    @property
    def language(self) -> Language:
        return self.hosting.language

    @property
    def in_play(self) -> bool:
        return self.table.state.phase not in (Phase.SETUP, Phase.OVER)

    def view(self) -> View:
        """The table's view, in which a start after the game is the rematch."""
        view = self.table.view()
        return replace(view, verbs=view.verbs | {Verb.START}) if view.phase is Phase.OVER else view

    def prepare_lines(self) -> None:
        rules = self.table.state.rules
        if self._prepared != (wanted := (self.audio.voice, rules)):
            self._prepared = wanted
            self.audio.voice.prepare([*game_lines(self._words, rules), *host_lines(self._words, rules)])

    def seat(self, table: Table) -> None:
        """Put another game in hand. The old one's journal stays on the disk."""
        old = self.table.journal
        if table.journal is not old:
            if old.trouble and self.table.state.phase is not Phase.SETUP:
                self._left_unsaved.append(old)
            else:
                old.close()
        self.hosting = Hosting(table, self._words, self.speech, time.monotonic)
        self.prepare_lines()

    @property
    def unsaved(self) -> Journal | None:
        """A journal that is in memory only."""
        return next((it for it in (*self._left_unsaved, self.table.journal) if it.trouble), None)

    def save(self) -> None:
        """Offer the disk again the earlier games that it refused. The table's checkpoint sees to its own."""
        for journal in list(self._left_unsaved):
            journal.flush()
            if not journal.trouble:
                journal.close()
                self._left_unsaved.remove(journal)

    def new_game(self, rules: Ruleset | None = None, players: int | None = None) -> None:
        """With the same rules, the host's own set of roles carries over."""
        old, unsaved = self.table.state, self._left_unsaved[-1:]
        unsaved += [self.table.journal] if self.table.journal.trouble and old.phase is not Phase.SETUP else []
        self.seat(games.new_table(rules or old.rules, players or old.players, unsaved[-1].path if unsaved else None))
        new = self.table.state
        if old.cast and (new.rules.roles.keys(), new.players) == (old.rules.roles.keys(), old.players):
            self.table.submit(Command(Verb.SET, words=old.cast))

    def change(self, change: Callable[[Settings], Settings]) -> None:
        self.store.change(change)
        if self.store.unsaved:
            self.passing("settings_unsaved", f"The settings are not saved: {self.store.unsaved}")
        self.audio.follow(self._words, self.store.now)

    def speak_in(self, code: str) -> None:
        words = self._words = language.load(code)
        # A voice or a model of the user's own is for the language that it was chosen with.
        voice, model = setting("sound", voice=""), setting("hearing", model="", recogniser="auto")
        self.change(lambda old: setting(language=code)(voice(model(old))))
        self.hosting.language = words.within(self.table.state.rules.vocabulary)
        self.prepare_lines()
        self.note_voice()

    def note_voice(self) -> None:
        if self.audio.voice.reason:
            self.passing("no_voice", f"{self.audio.voice.reason}, so espeak-ng speaks.", code=self._words.code)
        if missing := self._words.missing:
            self.passing("lines_missing", f"{len(missing)} lines are in English: see `narrator language check`.")

    def note_damage(self, warning: str) -> None:
        self.faults.raise_(
            "damaged_game", "damaged_game", warning, time.monotonic() + 6 * PASSING_SECONDS, text=warning
        )

    def note_problem(self, text: str) -> None:
        self.passing("problem", text, text=text)

    def passing(self, key: str, detail: str, /, **facts: object) -> None:
        self.faults.raise_(key, key, detail, time.monotonic() + PASSING_SECONDS, **facts)

    def listen(self) -> None:
        """Tell the ear what this step allows, when that changes."""
        view = self.view()
        verbs = listening.verbs(view, asking=self.hosting.question is not None)
        if self.audio.tap:
            verbs = frozenset()
        if self._listening != (wanted := (verbs, self._words, view.players, view.rules.name)):
            self._listening = wanted
            commands = _spoken_commands(self._words, view.players)
            self.audio.listen_for([command for command in commands if listening.fits(command, view, verbs)])
