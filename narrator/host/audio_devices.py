"""The sound devices and the recogniser, kept to the settings in force. Their reports all land in one queue."""

import queue
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from narrator import hearing
from narrator.game.commands import Command
from narrator.hearing.audio import Samples
from narrator.hearing.ear import Ear
from narrator.hearing.learned.store import with_own_words
from narrator.language import Language
from narrator.language.cues import Cue, Tone
from narrator.settings import Settings
from narrator.sound import reports
from narrator.sound.microphone import Microphone
from narrator.sound.speaker import Speaker
from narrator.sound.voice import Voice

Report = reports.Report | hearing.Report

_TICKETS_PER_SPEAKER = 10**9
_METER_DB = 48


class AudioDevices:
    def __init__(self, language: Language, settings: Settings) -> None:
        self.inbox: queue.SimpleQueue[Report] = queue.SimpleQueue()
        self.tap: Callable[[Samples], None] | None = None
        """While set, the microphone goes here and no command is heard."""
        self.voice = Voice.load(language, settings.sound.voice)
        self._language, self._settings = language, settings
        self._speakers = 0
        self._sounding: reports.Speaking | None = None
        self._commands: Collection[Command] = ()
        self.ear = self._open_ear()
        self._speaker = self._open_speaker()
        self._microphone = Microphone(settings.sound.microphone, self._samples, self.inbox.put)
        self.play([Tone.OPENING])

    def _open_ear(self) -> Ear:
        settings = self._settings.hearing
        ear = Ear(with_own_words(self._language, settings.host), settings, self.inbox.put)
        ear.listen_for(self._commands)
        return ear

    def reopen_ear(self) -> None:
        """For a lesson that has changed on the disk."""
        self.ear.close()
        self.ear = self._open_ear()
        self.play([Tone.OPENING])

    def _open_speaker(self) -> Speaker:
        self._speakers += 1
        deliver = partial(self._from_speaker, self._speakers * _TICKETS_PER_SPEAKER)
        return Speaker(self.voice, self._settings.sound, deliver, lambda block, at: self.ear.speaker_played(block, at))

    def _from_speaker(self, first_ticket: int, report: reports.Report) -> None:
        if isinstance(report, reports.Finished):
            report = replace(report, ticket=first_ticket + report.ticket)
        elif isinstance(report, reports.Speaking):
            # Straight to the ear: were the loop busy, the line's echo could get there first.
            self._sounding = report
            self.ear.narrator_says(report.text, report.began, report.ended)
        self.inbox.put(report)

    def _samples(self, block: Samples, at: float) -> None:
        self.ear.feed(block, at)
        if tap := self.tap:
            tap(block)

    def play(self, cues: Sequence[Cue]) -> int:
        return self._speakers * _TICKETS_PER_SPEAKER + self._speaker.play(cues)

    def cut(self) -> None:
        self._speaker.cut()
        if (line := self._sounding) and line.ended > (silent := time.monotonic() + 0.2):
            self.ear.narrator_says(line.text, line.began, silent)

    def listen_for(self, commands: Collection[Command]) -> None:
        self._commands = commands
        self.ear.listen_for(commands)

    @property
    def level(self) -> float:
        """From 0 to 1, with the host's usual voice at three quarters."""
        return min(1.0, max(0.0, 0.75 + (self.ear.level - self._settings.hearing.host_level) / _METER_DB))

    def follow(self, language: Language, settings: Settings) -> None:
        """Reopen only what the change touches."""
        old, sound = self._settings, settings.sound
        if language is not self._language or sound.voice != old.sound.voice:
            spent, self.voice = self.voice, Voice.load(language, sound.voice)
            self._speaker.set_voice(self.voice)
            spent.close()
        hears_anew = language is not self._language or settings.hearing != old.hearing
        self._language, self._settings = language, settings
        if hears_anew:
            self.reopen_ear()
        if sound.speaker != old.sound.speaker:
            self._speaker.close()
            self._speaker = self._open_speaker()
        if sound.microphone != old.sound.microphone:
            self._microphone.close()
            self._microphone = Microphone(sound.microphone, self._samples, self.inbox.put)
        self._speaker.set_volumes(sound.voice_volume, sound.music_volume)
        self._speaker.set_music(sound.music)

    def close(self) -> None:
        for part in (self._microphone, self._speaker, self.ear, self.voice):
            part.close()
