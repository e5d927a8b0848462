"""The speaker's mixer, writing to a sound file as fast as it can."""

from collections.abc import Callable, Sequence
from pathlib import Path

import soundfile

from narrator.errors import Problem
from narrator.language.cues import Cue, Line
from narrator.sound import music
from narrator.sound.mixer import Mixer
from narrator.sound.reports import Notice, Report
from narrator.sound.settings import SoundSettings
from narrator.sound.voice import Voice

RATE = 24000
_BLOCK = RATE // 20
_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")


class Recording:
    """Its reports count time from the start of the file. The same cues and seed give the same samples."""

    def __init__(
        self,
        path: Path,
        voice: Voice,
        settings: SoundSettings,
        deliver: Callable[[Report], None] = lambda report: None,
        seed: int = 0,
    ) -> None:
        if path.suffix.lower() not in _SUFFIXES:
            raise Problem(f"cannot write {path}: its name must end in one of {', '.join(_SUFFIXES)}")
        try:
            path.open("wb").close()  # libsndfile would only say "System error".
        except OSError as error:
            raise Problem(f"cannot write {path}: {error.strerror}") from error
        self._path = path
        try:
            self._file = soundfile.SoundFile(path, "w", RATE, 1)
        except soundfile.LibsndfileError as error:
            raise self._unwritable() from error
        self._voice = voice
        voice.deliver = deliver
        self._mixer = Mixer(RATE, deliver)
        self._mixer.set_volumes(settings.voice_volume, settings.music_volume)
        self._mixer.set_music(music.play(settings.music, RATE, seed, lambda it: deliver(Notice(str(it), it))))
        self._frames = self._ticket = 0

    @property
    def seconds(self) -> float:
        return self._frames / RATE

    def play(self, cues: Sequence[Cue]) -> int:
        """Write the cues to their end."""
        self._ticket += 1
        self._mixer.play(self._ticket, cues)
        for cue in cues:
            if isinstance(cue, Line):
                self._mixer.supply(self._ticket, cue.text, self._voice.request(cue.text).result().samples(RATE))
        while self._mixer.busy:
            self._write(_BLOCK)
        return self._ticket

    def wait(self, seconds: float) -> None:
        end = self._frames + round(seconds * RATE)
        while self._frames < end:
            self._write(min(_BLOCK, end - self._frames))

    def close(self) -> None:
        self._file.close()

    def _write(self, frames: int) -> None:
        block = self._mixer.render(frames, self.seconds)
        try:
            self._file.write(block)
        except (soundfile.LibsndfileError, AssertionError) as error:  # soundfile asserts that all was written.
            raise self._unwritable() from error
        self._frames += frames

    def _unwritable(self) -> Problem:
        return Problem(f"cannot write {self._path}: is the disk full?")
