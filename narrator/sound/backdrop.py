"""The night's music as the table hears it: faded, dipped under lines, and laid over a bed of soft noise."""

from collections.abc import Iterator

import numpy as np

from narrator.sound.samples import Samples, ramp, rms, silence

FADE_IN_SECONDS = 1.2
FADE_OUT_SECONDS = 2.5
DIP = 0.35
BED_LEVEL = 0.022
"""RMS at full volume: 15 dB below the music, where music has little of its own."""


class Fader:
    """A gain that moves in a straight line, since a jump would click."""

    def __init__(self, rate: int, value: float) -> None:
        self._rate = rate
        self.value = self._target = value
        self._step = 0.0

    def aim(self, target: float, seconds: float) -> None:
        """`seconds` is how long the whole way from 0 to 1 would take."""
        self._target = target
        if seconds:
            self._step = 1 / (seconds * self._rate)
        else:
            self.value = target

    def advance(self, frames: int) -> Samples | float:
        start, reach = self.value, self._step * frames
        if start == self._target:
            return start
        self.value = min(max(self._target, start - reach), start + reach)
        return ramp(start, self.value, frames)


def _bed(rate: int) -> Samples:
    """Like steady rain, in the band of a sleeve's rustle. Made from its spectrum, it loops with no seam."""
    frames = 1 << 19
    hertz = np.fft.rfftfreq(frames, 1 / rate).astype(np.float32)
    shape = hertz / (hertz + 300) / np.sqrt(hertz + 300) / np.sqrt(1 + (hertz / 8000) ** 4)
    spectrum = np.random.default_rng(0).standard_normal(2 * len(hertz), np.float32).view(np.complex64)
    noise = np.fft.irfft(spectrum * shape).astype(np.float32)
    noise *= BED_LEVEL / rms(noise)
    return noise


class Backdrop:
    def __init__(self, rate: int) -> None:
        self.on = False
        self.volume = Fader(rate, 1.0)
        self._fade = Fader(rate, 0.0)
        self._dip = Fader(rate, 1.0)
        self._bed = _bed(rate)
        self._bed_at = 0
        self._blocks: Iterator[Samples] = iter(())
        self._held = silence(0)

    def set_music(self, blocks: Iterator[Samples]) -> None:
        """An empty block means that no music is ready yet; the bed plays alone meanwhile."""
        self._blocks = blocks
        self._held = self._held * ramp(1, 0, len(self._held))

    def add_to(self, block: Samples, dip: bool) -> None:
        if not self.on and not self._fade.value:
            return
        frames = len(block)
        self._fade.aim(float(self.on), FADE_IN_SECONDS if self.on else FADE_OUT_SECONDS)
        self._dip.aim(DIP if dip else 1.0, 0.12 if dip else 1.2)
        while len(self._held) < frames and len(more := next(self._blocks, silence(0))):
            self._held = np.concatenate([self._held, more])
        if self._bed_at + frames > len(self._bed):
            self._bed, self._bed_at = np.roll(self._bed, -self._bed_at), 0
        music, self._held = self._held[:frames], self._held[frames:]
        if len(music) < frames:
            music = np.concatenate([music, silence(frames - len(music))])
        # The bed does not dip: a line has pauses, and a sleeve may move in one.
        sound = music * self._dip.advance(frames) + self._bed[self._bed_at : self._bed_at + frames]
        self._bed_at += frames
        block += sound * (self._fade.advance(frames) * self.volume.advance(frames))
