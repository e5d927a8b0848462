"""The one sound format of the hearing: mono float32 at 16 kHz, taken in frames of 20 ms."""

import math

import numpy as np
from numpy.typing import NDArray

RATE = 16000
FRAME = 320
FRAME_S = FRAME / RATE
SILENCE_DBFS = -100.0

Samples = NDArray[np.float32]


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
