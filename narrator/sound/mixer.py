"""Turns cues into samples. It has no device, thread or clock: the speaker and a recording both drive it."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from narrator.language.cues import Cue, Line, Music, Rest, Tone
from narrator.sound.backdrop import Backdrop, Fader
from narrator.sound.reports import Finished, Speaking
from narrator.sound.samples import Samples, ramp, silence, soften
from narrator.sound.tones import chime

BREATH_SECONDS = 0.25
"""The least pause between two lines."""
_CUT_SECONDS = 0.012
_DIP_HOLD_SECONDS = 0.5


@dataclass(slots=True)
class _Entry:
    ticket: int
    cue: Cue | None
    """None marks the ticket's end."""
    rest: Samples | None = None
    """What is left of a line or a tone. None while a line is being rendered."""
    played: int = 0


def _gain(percent: int) -> float:
    return (min(max(percent, 0), 100) / 100) ** 2  # Squared, equal steps sound about equal.


class Mixer:
    def __init__(self, rate: int, deliver: Callable[[Speaking | Finished], None]) -> None:
        self.rate = rate
        self._deliver = deliver
        self._backdrop = Backdrop(rate)
        self._chimes = {tone: chime(tone, rate) for tone in Tone}
        self._volume = Fader(rate, 1.0)
        self._queue: deque[_Entry] = deque()
        self._over: list[tuple[Samples, int | None]] = []
        """Sounds outside the queue, each with its ticket: lone tones, and the fading end of a cut line."""
        self._cut: list[int] = []
        self._frame = 0
        self._line_ended = -rate * 60

    @property
    def busy(self) -> bool:
        return bool(self._queue or self._over or self._cut)

    def play(self, ticket: int, cues: Sequence[Cue]) -> None:
        """Queue the cues. Each line holds the queue up until `supply` gives its sound."""
        if len(cues) == 1 and isinstance(cues[0], Tone):
            self._over.append((self._chimes[cues[0]], ticket))
            return
        for cue in (*cues, None):
            self._queue.append(_Entry(ticket, cue, self._chimes[cue] if isinstance(cue, Tone) else None))

    def supply(self, ticket: int, text: str, samples: Samples) -> None:
        for entry in self._queue:
            if entry.ticket == ticket and entry.cue == Line(text) and entry.rest is None:
                entry.rest = samples

    def cut(self) -> None:
        for entry in self._queue:
            if entry.cue is None:
                self._cut.append(entry.ticket)
            elif isinstance(entry.cue, Music):
                self._backdrop.on = entry.cue.on
            elif entry.played and entry.rest is not None:
                tail = entry.rest[: round(self.rate * _CUT_SECONDS)]
                self._over.append((tail * ramp(1, 0, len(tail)), None))
        self._queue.clear()

    def set_volumes(self, voice: int, music: int) -> None:
        seconds = 0.05 if self._frame else 0
        self._volume.aim(_gain(voice), seconds)
        self._backdrop.volume.aim(_gain(music), seconds)

    def set_music(self, blocks: Iterator[Samples]) -> None:
        self._backdrop.set_music(blocks)

    def render(self, frames: int, at: float) -> Samples:
        """The next block, whose first sample will be audible at the time `at`."""
        block = silence(frames)
        for ticket in self._cut:
            self._deliver(Finished(ticket, at + _CUT_SECONDS, cut=True))
        self._cut.clear()
        spoke = self._play_queue(block, at)
        self._play_over(block, at)
        block *= self._volume.advance(frames)
        self._frame += frames
        self._backdrop.add_to(block, dip=spoke or self._frame - self._line_ended < self.rate * _DIP_HOLD_SECONDS)
        return soften(block)

    def _play_queue(self, block: Samples, at: float) -> bool:
        filled, spoke = 0, False
        while self._queue and filled < len(block):
            entry, room = self._queue[0], len(block) - filled
            if entry.cue is None:
                self._deliver(Finished(entry.ticket, at + filled / self.rate, cut=False))
            elif isinstance(entry.cue, Music):
                self._backdrop.on = entry.cue.on
            elif isinstance(entry.cue, Rest):
                left = max(round(entry.cue.seconds * self.rate) - entry.played, 0)
                entry.played += room
                filled += left
                if left > room:
                    break
            elif entry.rest is None:
                break
            else:
                if isinstance(entry.cue, Line) and not entry.played:
                    filled = max(filled, self._line_ended + round(BREATH_SECONDS * self.rate) - self._frame)
                    if filled >= len(block):
                        break
                    began = at + filled / self.rate
                    self._deliver(Speaking(entry.cue.text, began, began + len(entry.rest) / self.rate))
                part = entry.rest[: len(block) - filled]
                block[filled : filled + len(part)] = part
                entry.rest, entry.played = entry.rest[len(part) :], entry.played + len(part)
                filled += len(part)
                spoke |= isinstance(entry.cue, Line)
                if len(entry.rest):
                    break
                if isinstance(entry.cue, Line):
                    self._line_ended = self._frame + filled
            self._queue.popleft()
        return spoke

    def _play_over(self, block: Samples, at: float) -> None:
        sounding, self._over = self._over, []
        for sound, ticket in sounding:
            block[: len(sound)] += sound[: len(block)]
            if len(sound) > len(block):
                self._over.append((sound[len(block) :], ticket))
            elif ticket is not None:
                self._deliver(Finished(ticket, at + len(sound) / self.rate, cut=False))
