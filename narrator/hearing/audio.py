"""The one sound format of the hearing: mono float32 at 16 kHz, taken in frames of 20 ms."""

import math

import numpy as np
from numpy.typing import NDArray

RATE = 16000
FRAME = 320
FRAME_S = FRAME / RATE
SILENCE_DBFS = -100.0

LEVEL_DBFS = -26
"""Speech is brought to this level before it is measured, since the hearing's weights were fitted at it."""

Samples = NDArray[np.float32]
Matrix = NDArray[np.float32]


def dbfs(power: float) -> float:
    return max(10 * math.log10(power), SILENCE_DBFS) if power > 0 else SILENCE_DBFS


def frames(seconds: float) -> int:
    return round(seconds / FRAME_S)


def pcm(samples: Samples) -> bytes:
    return bytes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())


def variance(samples: Samples) -> float:
    """As `samples.var()`, which takes over twice as long on one frame."""
    centred = samples - samples.sum() / len(samples)
    return float(centred @ centred) / len(samples)


def powers(sound: Samples) -> Samples:
    """Of each whole frame."""
    each: Samples = sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME).var(axis=1)
    return each


def decibels(each_power: Samples) -> Samples:
    levels: Samples = 10 * np.log10(each_power + 10 ** (SILENCE_DBFS / 10))
    return levels


def levelled(sound: NDArray[np.floating], level: float, wanted: float = LEVEL_DBFS) -> Samples:
    return (sound * 10 ** ((wanted - level) / 20)).astype(np.float32)


def unit_length(rows: Matrix) -> Matrix:
    result: Matrix = rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-9)
    return result
