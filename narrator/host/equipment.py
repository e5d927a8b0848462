"""What outlasts a game: the settings, the language, the sound, the public display and the warnings."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from narrator import language
from narrator.errors import Problem
from narrator.game.state import State
from narrator.hearing.learned import store as lessons
from narrator.host import faults
from narrator.host.audio_devices import AudioDevices
from narrator.host.faults import PASSING_SECONDS, Faults
from narrator.host.hosting import Hosting
from narrator.host.public_display import PublicDisplay
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language
from narrator.language.prerender import game_lines, host_lines
from narrator.settings import Settings, Store, in_language, setting
from narrator.table.table import Table

if TYPE_CHECKING:
    from narrator.host.live_remote import LiveRemote


def _in_hosts_words(words: Language, settings: Settings) -> Language:
    return lessons.with_own_words(words, settings.hearing.host) if settings.hearing.host else words


class Equipment:
    def __init__(self, store: Store, words: Language, audio: AudioDevices, table: Table) -> None:
        self.store, self.audio = store, audio
        self.speech = SpeechQueue(audio)
        self.faults = Faults()
        self.display = PublicDisplay()
        self.remote: LiveRemote | None = None
        self.has_screen = False
        """At the table, or on a remote."""
        self.working: dict[str, bool] = {}
        """Of the speaker, the microphone and the recogniser, once each has reported."""
        self.is_appliance = False
        """It waits for missing devices, and shutting down powers the machine off."""
        self.usual_language = words
        """Without the host's own wordings, and in no ruleset's terms."""
        self._words = _in_hosts_words(words, store.now)
        self._rendered: object = None
        self.hosting = Hosting(table, self._words, self.speech, time.monotonic)

    @property
    def table(self) -> Table:
        return self.hosting.table

    @property
    def state(self) -> State:
        return self.table.state

    @property
    def language(self) -> Language:
        return self.hosting.language

    def open_display(self) -> None:
        try:
            self.display.open(str(self.store.now.display), self.table, self.language)
        except Problem as problem:
            self.note_problem(problem)

    def move_display(self, where: str) -> None:
        self.change(setting(display=where))
        self.open_display()

    def change(self, change: Callable[[Settings], Settings]) -> None:
        host = self.store.now.hearing.host
        self.store.change(change)
        if self.store.unsaved:
            self.passing("settings_unsaved", f"The settings are not saved: {self.store.unsaved}")
        if self.store.now.hearing.host != host:
            self._use_words()
        self.audio.follow(self.usual_language, self.store.now)

    def reload_hearing(self) -> None:
        """The host's lesson has changed on the disk."""
        self._use_words()
        self.audio.reopen_ear()

    def _use_words(self) -> None:
        self._words = _in_hosts_words(self.usual_language, self.store.now)
        self.hosting.language = self._words.within(self.state.rules.vocabulary)

    def speak_in(self, code: str) -> None:
        self.usual_language = language.load(code)
        self.change(in_language(code))
        self._use_words()
        self.prepare_lines()
        self.note_voice()

    def prepare_lines(self) -> None:
        rules = self.state.rules
        if self._rendered != (wanted := (self.audio.voice, rules)):
            self._rendered = wanted
            self.audio.voice.prepare([*game_lines(self._words, rules), *host_lines(self._words, rules)])

    def note_voice(self) -> None:
        if self.audio.voice.reason:
            self.passing("no_voice", f"{self.audio.voice.reason}, so espeak-ng speaks.", code=self._words.code)
        if missing := self._words.missing:
            self.passing("lines_missing", f"{len(missing)} lines are in English: see `narrator language check`.")

    def note_damage(self, warning: str | Exception) -> None:
        until, text = time.monotonic() + 6 * PASSING_SECONDS, faults.worded(warning, self.language)
        self.faults.raise_("damaged_game", "damaged_game", str(warning), until, text=text)

    def note_problem(self, text: str | Exception) -> None:
        self.passing("problem", str(text), text=faults.worded(text, self.language))

    def passing(self, key: str, detail: str, /, **facts: object) -> None:
        self.faults.raise_(key, key, detail, time.monotonic() + PASSING_SECONDS, **facts)
