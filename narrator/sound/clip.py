"""A rendered line: trimmed, and as loud as every other."""

from dataclasses import dataclass

import numpy as np
import soxr

from narrator.sound.samples import Samples, ramp, rms, silence, soften

LEVEL = 0.11
"""RMS of a line's voiced parts: 19 dB below full scale."""
_FRAME_SECONDS = 0.01


@dataclass(frozen=True, slots=True)
class Clip:
    pcm: bytes
    """Mono, 16 bits, little-endian."""
    rate: int

    def samples(self, rate: int) -> Samples:
        samples = np.frombuffer(self.pcm, "<i2").astype(np.float32) / np.float32(32768)
        return samples if rate == self.rate or not self.pcm else np.asarray(soxr.resample(samples, self.rate, rate))


SILENT = Clip(b"", 22050)


def polish(raw: Clip) -> Clip:
    samples, frame = raw.samples(raw.rate), round(raw.rate * _FRAME_SECONDS)
    frames = np.concatenate([samples, silence(frame - len(samples) % frame)]).reshape(-1, frame)
    levels = np.sqrt(np.mean(frames**2, axis=1))
    if levels.max() < 1e-3:
        return SILENT
    # An "f" or a "th" at either end is some 35 dB below the vowels.
    audible = np.flatnonzero(levels > levels.max() / 150)
    line = frames[max(audible[0] - 1, 0) : audible[-1] + 3].ravel() * (LEVEL / rms(frames[levels > levels.max() / 10]))
    edge = ramp(0, 1, frame // 2)
    line[: len(edge)] *= edge
    line[-len(edge) :] *= edge[::-1]
    return Clip((soften(line) * 32767).astype("<i2").tobytes(), raw.rate)
