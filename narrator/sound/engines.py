"""The two speech engines. Each turns plain text into a raw clip, or raises `Problem`."""

import contextlib
import hashlib
import io
import re
import subprocess
import wave
from pathlib import Path

from narrator import folders
from narrator.child import Child, Lost
from narrator.errors import Problem
from narrator.sound.clip import SILENT, Clip

LONGEST_LINE = 2000
_PATIENCE_SECONDS = 40
"""For a Pi to load Piper; a long line gets more."""
_WAV_HEADER = 44
_MARKUP = re.compile("[][<>\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str) -> str:
    """Both engines read `[[...]]` as phonemes; espeak-ng also obeys control characters, and can obey tags."""
    return " ".join(_MARKUP.sub(" ", text[:LONGEST_LINE]).split())


def voice_file(name: str) -> Path:
    """Where the Piper voice of this name is kept once installed."""
    return folders.voices() / f"{name}.onnx"


def origin_note(installed: Path) -> Path:
    """Names a voice or model that was installed in place of the one that its language asks for."""
    return Path(f"{installed}.origin")


def true_name(installed: Path, usual: str) -> str:
    note = origin_note(installed)
    return note.read_text("utf-8", "replace") if note.is_file() else usual


class Piper:
    """Its process starts with the first line, so a warm cache never pays for it."""

    def __init__(self, file: Path, niceness: int = 10) -> None:
        self._niceness = niceness
        self.name = true_name(file, file.name.removesuffix(".onnx"))
        self._file = file.absolute()
        self._child: Child | None = None

    def render(self, text: str) -> Clip:
        try:
            child = self._child = self._child or Child("narrator.sound.synthesis", str(self._file), str(self._niceness))
            child.send(text)
            clip = child.receive(_PATIENCE_SECONDS + len(text) / 5)
        except Lost as lost:
            self.rest()
            raise Problem(
                f"the voice {self._file} is damaged, is not a Piper voice, or took too long: {lost}"
            ) from lost
        assert isinstance(clip, Clip)
        return clip

    def rest(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()

    def check(self) -> None:
        """Raise `Problem` unless it speaks. At full priority, or a busy machine would pass for a damaged voice."""
        trial = Piper(self._file, niceness=0)
        try:
            trial.render("1")
        finally:
            trial.rest()

    def identify(self) -> str:
        """The hash of the voice's files. They are read, and tried, only when they are new or have changed."""
        files = (self._file, Path(f"{self._file}.json"))
        for file in files:
            if not file.is_file():
                raise Problem(f"{file} is missing: a Piper voice is a .onnx file with its .onnx.json beside it")
        try:
            stamp = repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
            note = folders.cache() / "voices-1" / hashlib.sha256(stamp.encode()).hexdigest()[:32]
            with contextlib.suppress(OSError, ValueError):
                if re.fullmatch("[0-9a-f]{128}", known := note.read_text("ascii")):
                    return known
            digest = "".join(map(_digest, files))
        except OSError as error:
            raise Problem(f"cannot read the voice {self._file}: {error.strerror}") from error
        self.check()
        with contextlib.suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(digest, "ascii")
        return digest


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Espeak:
    name = "espeak-ng"

    def __init__(self, voice: str) -> None:
        self._voice = voice

    def render(self, text: str) -> Clip:
        # On standard input, text that starts with a dash is no option.
        command = ["espeak-ng", "-v", self._voice, "-s", "155", "-b", "1", "--stdin", "--stdout"]
        try:
            done = subprocess.run(command, input=f"{text}\n".encode(), capture_output=True, timeout=_PATIENCE_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Problem(
                "there is no voice to speak with: run `narrator install LANG`, or install the espeak-ng program"
            ) from error
        if done.returncode:
            raise Problem(f'espeak-ng cannot speak as "{self._voice}": {done.stderr.decode(errors="replace").strip()}')
        if len(done.stdout) <= _WAV_HEADER:
            return SILENT
        with wave.open(io.BytesIO(done.stdout)) as sound:
            return Clip(sound.readframes(len(done.stdout)), sound.getframerate())

    def rest(self) -> None:
        """Nothing runs between lines."""

    def identify(self) -> str:
        self.render("1")
        return f"espeak-ng {self._voice}"
