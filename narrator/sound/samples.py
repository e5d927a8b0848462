"""Mono float32 sound, and the few things that every part does to it."""

from collections.abc import Callable

import numpy as np
import soxr
from numpy.typing import NDArray

from narrator.sound.devices import HEARING_RATE, Block

Samples = NDArray[np.float32]
Listener = Callable[[Samples, float], None]
"""Takes a block at 16 kHz, and the `time.monotonic` of its last sample."""
_KNEE = 0.7


def silence(frames: int) -> Samples:
    return np.zeros(frames, np.float32)


def ramp(start: float, end: float, frames: int) -> Samples:
    return np.linspace(start, end, frames, dtype=np.float32)


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.mean(np.square(samples, dtype=np.float64))))


def soften(samples: Samples) -> Samples:
    """Round off peaks that would clip, in place."""
    if len(samples) and np.abs(samples).max() > _KNEE:
        over = np.abs(samples) > _KNEE
        peaks, room = samples[over], 0.99 - _KNEE
        samples[over] = np.sign(peaks) * (_KNEE + room * np.tanh((np.abs(peaks) - _KNEE) / room))
    return samples


class ForHearing:
    """Turns a device's blocks into what a listener takes."""

    def __init__(self, rate: int, channels: int, listener: Listener) -> None:
        self._channels = channels
        self._listener = listener
        # Higher qualities hold sound back for longer, and gain nothing below 7 kHz.
        self._resampler = soxr.ResampleStream(rate, HEARING_RATE, 1, quality="MQ")

    def feed(self, block: Block) -> None:
        mono = np.frombuffer(block.samples, np.float32).reshape(-1, self._channels).mean(axis=1)
        samples = self._resampler.resample_chunk(mono)
        if len(samples):
            self._listener(samples, block.at - self._resampler.delay() / HEARING_RATE)
