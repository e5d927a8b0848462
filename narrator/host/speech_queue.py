"""The one way to the speaker: what has been handed to it, and how far it has got."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import Protocol

from narrator.language.cues import Cue, Line, Music, Rest
from narrator.sound.reports import Finished, Speaking


class Output(Protocol):
    def play(self, cues: Sequence[Cue]) -> int: ...

    def cut(self) -> None: ...


@dataclass
class _Speech:
    rest: list[Cue]
    """From the line now sounding to the end."""
    then: Callable[[float], None] | None
    is_news: bool
    ends: float | None = None


class SpeechQueue:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._speeches: dict[int, _Speech] = {}
        self.music_on = False

    @property
    def busy(self) -> bool:
        return bool(self._speeches)

    def say(self, cues: Sequence[Cue], then: Callable[[float], None] | None = None, *, is_news: bool = False) -> None:
        """`then` is given the moment when the last sound left the speaker, or was cut."""
        self.music_on = next((cue.on for cue in reversed(cues) if isinstance(cue, Music)), self.music_on)
        if cues or then:
            self._speeches[self._output.play(cues or [Rest(0)])] = _Speech(list(cues), then, is_news)

    def say_now(self, cues: Sequence[Cue]) -> None:
        """In place of whatever is being said."""
        self.cut()
        self.say(cues)

    def unfinished(self) -> list[Cue]:
        """What is left of the game's news."""
        return [cue for it in self._speeches.values() if it.is_news and it.ends is None for cue in it.rest]

    def cut(self) -> None:
        for speech in self._speeches.values():
            speech.rest = []
        self._output.cut()

    def take(self, report: Speaking | Finished) -> None:
        if isinstance(report, Finished):
            if speech := self._speeches.get(report.ticket):
                speech.ends = report.at
            return
        line = Line(report.text)
        if speech := next((it for it in self._speeches.values() if it.ends is None and line in it.rest), None):
            speech.rest = list(dropwhile(lambda cue: cue != line, speech.rest))

    def tick(self, now: float) -> None:
        # A report comes ahead of its sound, by the device's latency.
        for ticket, speech in list(self._speeches.items()):
            if speech.ends is not None and speech.ends <= now:
                del self._speeches[ticket]
                if speech.then:
                    speech.then(speech.ends)
