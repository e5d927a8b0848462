"""Cuts whole utterances at one speaker's level out of the sound of the table."""

from collections import deque
from dataclasses import dataclass
from itertools import islice

import numpy as np

from narrator.hearing.audio import FRAME, FRAME_S, LEVEL_DBFS, SILENCE_DBFS, Samples, dbfs, frames, variance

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
KEPT = frames(10)
"""Frames that can still be cut out."""
_HUSH = np.random.default_rng(0).normal(0, 0.01, frames(0.4) * FRAME).astype(np.float32)
"""Stands in for a neighbour's words, 40 dB below the speaker."""

# In dB from the speaker's level.
_OPENS = -5.0
_HOLDS = (-22.0, -4.0)
"""As low as the table allows: the "s" of "six" comes late and soft."""
_LOUD_TABLE = (-14.0, -4.0)
_LEAST_PEAK = -2.5
_ABOVE_TABLE = 4.0


@dataclass(frozen=True, eq=False)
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
    def table_level(self) -> float:
        return dbfs(variance(self.table))

    @property
    def gain(self) -> float:
        """Brings it to the level at which the hearing's weights were fitted."""
        return 10 ** ((LEVEL_DBFS - self.level) / 20)


class Gate:
    """Frames are numbered from 0. The gate is open for a stretch of speech, which may hold several people's turns."""

    def __init__(self, level: float, close_s: float = CLOSE_S) -> None:
        self.level = level
        self.last_spoke = -np.inf
        """When the last utterance ended."""
        self.count = 0
        """Frames so far."""
        self.holds = SILENCE_DBFS
        """The level below which the open stretch pauses."""
        self._now = 0.0
        self._sound: deque[Samples] = deque([np.zeros(FRAME, np.float32)] * KEPT, maxlen=KEPT)
        self._powers: deque[float] = deque([0.0] * KEPT, maxlen=KEPT)
        self._table: deque[float] = deque([0.0], maxlen=frames(3))
        self._room: deque[Samples] = deque(maxlen=frames(_ROOM_S + LEAD_S))
        self._length = 0
        self._quiet = 0
        self._pause = 0
        self._unmuted = 0
        self._close = frames(close_s)

    @property
    def open(self) -> bool:
        return self._length > 0

    @property
    def spoken(self) -> range:
        """The open stretch, from its first loud frame to its last."""
        return range(self.count - self._length, self.count - self._quiet)

    @property
    def quiet_s(self) -> float:
        """How long the open stretch has paused."""
        return self._quiet * FRAME_S

    @property
    def paused(self) -> bool:
        """True for one frame, when the quiet is long enough for what came before it to be read."""
        return self.open and self._quiet == self._pause

    def sound(self, start: int, stop: int) -> Samples:
        return np.concatenate(list(islice(self._sound, start - self.count + KEPT, stop - self.count + KEPT)))

    def powers(self, start: int, stop: int) -> Samples:
        return np.fromiter(islice(self._powers, start - self.count + KEPT, stop - self.count + KEPT), np.float32)

    def time(self, frame: int) -> float:
        return self._now - (self.count - frame) * FRAME_S

    def so_far(self) -> Samples | None:
        """The open utterance, from the same first sample as when it is returned. None once it is too long."""
        if not 0 < self._length <= frames(LONGEST_S):
            return None
        return self.sound(self.spoken.start - frames(LEAD_S), self.count)

    def close(self) -> None:
        self._length = self._quiet = 0

    def step(self, frame: Samples, now: float, *, muted: bool = False) -> None:
        """Take the frame that ends at `now`."""
        power = variance(frame)
        level = SILENCE_DBFS if muted else dbfs((power + self._powers[-1]) / 2)
        self._unmuted = 0 if muted else self._unmuted + 1
        self._sound.append(frame)
        self._powers.append(power)
        self.count, self._now = self.count + 1, now
        if self.open:
            self._length += 1
            self._quiet = 0 if level > self.holds else self._quiet + 1
            if self._quiet >= self._close:
                self.close()
        elif level <= self.level + _OPENS or not self._begin(level):
            self._table.append(power)
            self._room.append(frame)

    def _begin(self, level: float) -> bool:
        low, high = (self.level + offset for offset in _HOLDS)
        table = sorted(self._table)[int(0.95 * len(self._table))]
        self.holds = min(max(dbfs(table) + _ABOVE_TABLE, low), high)
        if level <= self.holds:
            return False
        self._pause = frames(float(np.interp(self.holds - self.level, _LOUD_TABLE, PAUSE_S)))
        # A soft first syllable belongs to the utterance too.
        self._length = 1
        for back, power in enumerate(islice(reversed(self._powers), min(frames(0.4), self._unmuted)), 1):
            if dbfs(power) > self.holds and back - self._length <= frames(0.16):
                self._length = back
        return True

    def whole(self) -> Utterance | None:
        """The stretch, each time that it pauses. One that goes on is returned again, longer."""
        return self.cut(self.spoken) if self.paused else None

    def cut(self, spoken: range, after: int = -KEPT, before: int | None = None) -> Utterance | None:
        """None if it is too short, long or faint. The frames up to `after`, and from `before`, are another voice's."""
        if not frames(SHORTEST_S) <= len(spoken) <= frames(LONGEST_S):
            return None
        powers = self.powers(spoken.start, spoken.stop)
        if dbfs(np.sort(powers)[-frames(0.1) :].mean()) < self.level + _LEAST_PEAK:
            return None
        start, stop = spoken.start - frames(LEAD_S), min(spoken.stop + self._pause, self.count)
        samples, level = self.sound(start, stop), dbfs(powers.mean())
        for neighbour in (samples[: max(after - start, 0) * FRAME], samples[((before or stop) - start) * FRAME :]):
            neighbour[:] = _HUSH[: len(neighbour)] * 10 ** (level / 20)
        table = np.concatenate([*list(self._room)[: -frames(LEAD_S)], samples[: frames(0.1) * FRAME]])
        self.last_spoke = self.time(spoken.stop)
        return Utterance(samples, self.time(spoken.start), self.last_spoke, level, table)
