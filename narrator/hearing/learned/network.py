"""Time warping of an utterance against many phrases at once.

A word's template is a row of states. Each frame stays in its state, moves on by one, or skips one. A gap state lies
before, between and after the words, and may be skipped between them. Phrases that begin alike share their first words.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from narrator.hearing.audio import Matrix

Indices = NDArray[np.intp]

GAP = 0
"""The column of the gap state in a matrix of likenesses."""
_SKIP_COST = 0.15
_NEVER = -1e4


class Network:
    def __init__(self, phrases: Sequence[Sequence[str]], columns: Mapping[str, range]) -> None:
        """`columns` gives each word's states, as columns in a matrix of likenesses."""
        states, steps, skips, costs = [GAP], [0], [0], [0.0]
        gaps: dict[tuple[int, str], int] = {}
        ends = []
        for phrase in phrases:
            gap = 0
            for word in phrase:
                if (gap, word) not in gaps:
                    first, count = len(states), len(columns[word])
                    states += [*columns[word], GAP]
                    steps += [gap, *range(first, first + count)]
                    skips += [max(gap - 1, 0), gap, *range(first, first + count - 1)]
                    costs += [0.0] + [_SKIP_COST] * count
                    gaps[gap, word] = first + count
                gap = gaps[gap, word]
            ends.append(gap)
        self.states, self._steps, self._skips, self._ends = map(np.array, (states, steps, skips, ends))
        self._costs = np.array(costs, np.float32)

    def scores(self, likeness: Matrix, history: list[Matrix] | None = None) -> Matrix:
        """For each phrase, the summed likeness along its best path through all the frames."""
        best = np.full(len(self.states), _NEVER, np.float32)
        best[0] = 0
        for frame in likeness:
            if history is not None:
                history.append(best)
            moved = best.take(self._skips)
            moved -= self._costs
            np.maximum(moved, best.take(self._steps), out=moved)
            best = np.maximum(moved, best, out=moved)
            best += frame.take(self.states)
        ended: Matrix = best[self._ends]
        return ended

    def path(self, likeness: Matrix) -> Indices | None:
        """The first phrase's place in `states` at each frame. None if there are too few frames for it."""
        history: list[Matrix] = []
        if self.scores(likeness, history)[0] < _NEVER / 2:
            return None
        place, places = int(self._ends[0]), []
        steps, skips, costs = self._steps.tolist(), self._skips.tolist(), self._costs.tolist()
        for before in reversed(history):
            places.append(place)
            step, skip = steps[place], skips[place]
            place = max((before[place], place), (before[step], step), (before[skip] - costs[place], skip))[1]
        return np.array(places[::-1])

    def spans(self, path: Indices) -> list[range]:
        """The frames of each word along a path."""
        gaps = np.flatnonzero(self.states == GAP)
        return list(map(range, np.searchsorted(path, gaps[:-1], "right"), np.searchsorted(path, gaps[1:])))
