"""A take: the host saying one line, cut out of its recording."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from narrator.hearing.audio import FRAME, Samples, dbfs, frames, powers
from narrator.hearing.gate import HESITATION_S, LONGEST_S

MARGIN = frames(0.3)
"""Frames of the room that are kept before and after the speech."""
FULL_SCALE = 32767
_RANGE_DB = 27
_ABOVE_ROOM_DB = 8


@dataclass(frozen=True, eq=False)
class Take:
    text: str
    """Folded."""
    samples: Samples
    """Whole frames: the speech, with `MARGIN` at each end."""

    @property
    def speech(self) -> Samples:
        return self.samples[MARGIN * FRAME : -MARGIN * FRAME]

    @cached_property
    def level(self) -> float:
        """dBFS."""
        return dbfs(float(self.speech.var()))

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.text.encode() + self.pcm).digest()

    @property
    def pcm(self) -> bytes:
        return np.round(self.samples * FULL_SCALE).astype("<i2").tobytes()

    @property
    def too_long(self) -> bool:
        """For the gate, which would never pass it on."""
        return len(self.speech) > frames(LONGEST_S) * FRAME


def cut(text: str, sound: Samples) -> Take | None:
    """The loudest stretch of speech, with its short pauses. None if nothing rises above the room."""
    sound = np.nan_to_num(sound).clip(-1, 1).astype(np.float32)
    power = powers(sound)
    if len(power) < frames(0.1):
        return None
    peak, room = dbfs(float(np.sort(power)[-frames(0.1) :].mean())), dbfs(float(np.percentile(power, 10)))
    if peak < room + _ABOVE_ROOM_DB:
        return None
    # A file that is cut tight has no room in it, and its softest speech must not be taken for one.
    least = min(max(peak - _RANGE_DB, room + _ABOVE_ROOM_DB), peak - _ABOVE_ROOM_DB * 1.5)
    loud = np.flatnonzero(power > 10 ** (max(least, room + _ABOVE_ROOM_DB / 2) / 10))
    stretches = np.split(loud, np.flatnonzero(np.diff(loud) > frames(HESITATION_S)) + 1)
    best = max(stretches, key=lambda stretch: float(power[stretch].sum()))
    padded = np.pad(sound, MARGIN * FRAME)
    return Take(text, padded[best[0] * FRAME : (best[-1] + 1 + 2 * MARGIN) * FRAME].copy())
