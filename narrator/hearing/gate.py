"""Cuts whole utterances at one speaker's level out of the sound of the table."""

from collections import deque
from dataclasses import dataclass
from itertools import islice

import numpy as np

from narrator.hearing.audio import FRAME, FRAME_S, SILENCE_DBFS, Samples, dbfs, frames, variance

LONGEST_S = 3.6
SHORTEST_S = 0.08
LEAD_S = 0.24
"""Sound kept before the first loud frame: an "f" or a "th" is far below the gate."""
PAUSE_S = (0.24, 0.36)
"""After this much quiet an utterance is read. A loud table hides a phrase's soft end, so there it waits longer."""
CLOSE_S = 0.5
"""Speech that goes on sooner than this is the same utterance."""
HESITATION_S = 0.8
"""The same, for a recogniser that can pass over a pause."""
_ROOM_S = 1.0
_FITTED_DBFS = -26

# In dB from the speaker's level.
_OPENS = -5.0
_HOLDS = (-22.0, -4.0)
"""As low as the table allows: the "s" of "six" comes late and soft."""
_LOUD_TABLE = (-14.0, -4.0)
_LEAST_PEAK = -2.5
_ABOVE_TABLE = 4.0


@dataclass(frozen=True)
class Utterance:
    samples: Samples
    """With `LEAD_S` before the speech and `PAUSE_S` after it."""
    began: float
    ended: float
    level: float
    """dBFS, RMS from the first loud frame to the last."""
    table: Samples
    """The room, shortly before."""

    @property
    def gain(self) -> float:
        """Brings it to the level at which the hearing's weights were fitted."""
        return 10 ** ((_FITTED_DBFS - self.level) / 20)


class Gate:
    def __init__(self, level: float, close_s: float = CLOSE_S) -> None:
        self.level = level
        self.last_spoke = -np.inf
        """When the last utterance ended."""
        self.quiet_s = 0.0
        """How long the open utterance has paused."""
        silence = [np.zeros(FRAME, np.float32)] * frames(LEAD_S)
        self._sound: deque[Samples] = deque(silence, maxlen=frames(LEAD_S + LONGEST_S + PAUSE_S[1]))
        self._powers: deque[float] = deque([0.0], maxlen=self._sound.maxlen)
        self._table: deque[float] = deque([0.0], maxlen=frames(3))
        self._room: deque[Samples] = deque(maxlen=frames(_ROOM_S + LEAD_S))
        self._length = 0
        self._quiet = 0
        self._holds = SILENCE_DBFS
        self._pause = 0
        self._unmuted = 0
        self._close = frames(close_s)

    @property
    def open(self) -> bool:
        return self._length > 0

    def so_far(self) -> Samples | None:
        """The open utterance, from the same first sample as when it is returned. None once it is too long."""
        if not 0 < self._length <= frames(LONGEST_S):
            return None
        return np.concatenate(list(self._sound)[-self._length - frames(LEAD_S) :])

    def close(self) -> None:
        self._length = self._quiet = 0

    def step(self, frame: Samples, now: float, *, muted: bool = False) -> Utterance | None:
        """Take the frame that ends at `now`. An utterance that pauses and goes on is returned again, longer."""
        power = variance(frame)
        level = SILENCE_DBFS if muted else dbfs((power + self._powers[-1]) / 2)
        self._unmuted = 0 if muted else self._unmuted + 1
        self._sound.append(frame)
        self._powers.append(power)
        if not self.open:
            if level <= self.level + _OPENS or not self._begin(level):
                self._table.append(power)
                self._room.append(frame)
            return None
        self._length += 1
        self._quiet = 0 if level > self._holds else self._quiet + 1
        self.quiet_s = self._quiet * FRAME_S
        if self._quiet >= self._close:
            self.close()
        return self._utterance(now) if self._quiet == self._pause else None

    def _begin(self, level: float) -> bool:
        low, high = (self.level + offset for offset in _HOLDS)
        table = sorted(self._table)[int(0.95 * len(self._table))]
        self._holds = min(max(dbfs(table) + _ABOVE_TABLE, low), high)
        if level <= self._holds:
            return False
        self._pause = frames(float(np.interp(self._holds - self.level, _LOUD_TABLE, PAUSE_S)))
        # A soft first syllable belongs to the utterance too.
        self._length, self.quiet_s = 1, 0.0
        for back, power in enumerate(islice(reversed(self._powers), min(frames(0.4), self._unmuted)), 1):
            if dbfs(power) > self._holds and back - self._length <= frames(0.16):
                self._length = back
        return True

    def _utterance(self, now: float) -> Utterance | None:
        spoken = self._length - self._quiet
        if not frames(SHORTEST_S) <= spoken <= frames(LONGEST_S):
            return None
        powers = np.array(self._powers)[-self._length : -self._quiet]
        if dbfs(np.sort(powers)[-frames(0.1) :].mean()) < self.level + _LEAST_PEAK:
            return None
        samples = np.concatenate(list(self._sound)[-self._length - frames(LEAD_S) :])
        table = np.concatenate([*list(self._room)[: -frames(LEAD_S)], samples[: frames(0.1) * FRAME]])
        self.last_spoke = now - self.quiet_s
        return Utterance(samples, now - self._length * FRAME_S, self.last_spoke, dbfs(powers.mean()), table)
