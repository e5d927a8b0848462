"""Viterbi searches over strings of words laid end to end, with no pruning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from narrator.hearing.verifier.features import Matrix
from narrator.hearing.verifier.model import STATES, Indices, Model, Word

_NEVER = -1e9
_PAUSE_COST = 1.0
"""For each frame of silence between two words."""


@dataclass(frozen=True)
class Alignment:
    string: int
    phones: Indices
    """For each frame, the phone's position in the string; -1 outside it."""
    fit: Matrix
    """Each frame's score."""


class Strings:
    def __init__(self, model: Model, strings: Sequence[Sequence[Word]], *, loose: bool = False) -> None:
        self._senones, phones = model.senones(strings, loose=loose)
        states = np.arange(len(phones)) % STATES
        self._stay, self._leave = model.stay[phones, states], model.leave[phones, states]
        word_ends = np.cumsum([STATES * len(word) for words in strings for word in words]) - 1
        self._last = word_ends[np.cumsum([len(words) for words in strings]) - 1]
        self._first = np.append(0, self._last[:-1] + 1)
        self._joints = np.setdiff1d(word_ends, self._last)

    def align(self, scores: Matrix, silence: Matrix) -> tuple[Matrix, Alignment]:
        """Each string's score as the whole utterance, and the alignment of the best."""
        fits = scores[:, self._senones]
        fits[:, self._joints] = np.maximum(fits[:, self._joints], silence[:, None] - _PAUSE_COST)
        best, entering = np.full((2, len(self._senones)), _NEVER, np.float32)
        totals = np.full(len(self._last), _NEVER, np.float32)
        moved, ended = [], []
        for fit, quiet, before in zip(fits, silence, np.cumsum(silence) - silence, strict=True):
            entering[1:] = (best + self._leave)[:-1]
            entering[self._first] = before
            best += self._stay
            moved.append(entering > best)
            best = np.maximum(best, entering) + fit
            leaving = best[self._last] + self._leave[self._last]
            ended.append(leaving > totals + quiet)
            totals = np.maximum(totals + quiet, leaving)

        string = int(totals.argmax())
        phones, path_fit, state = np.full(len(fits), -1), silence.copy(), self._last[string]
        for frame in range(max((at for at, ends in enumerate(ended) if ends[string]), default=-1), -1, -1):
            phones[frame], path_fit[frame] = (state - self._first[string]) // STATES, fits[frame, state]
            state -= moved[frame][state]
            if state < self._first[string]:
                break
        return totals, Alignment(string, phones, path_fit)

    def loop(self, scores: Matrix, silence: Matrix, costs: Matrix) -> list[int]:
        """The best sequence of any of the strings, each at its cost."""
        best, entering = np.full((2, len(self._senones)), _NEVER, np.float32)
        leave_last = self._leave[self._last]
        between, winners = np.zeros(len(scores) + 1, np.float32), []
        for frame, fit in enumerate(scores):
            np.add(best[:-1], self._leave[:-1], out=entering[1:])
            entering[self._first] = between[frame] - costs
            best += self._stay
            np.maximum(best, entering, out=best)
            best += fit.take(self._senones)
            leaving = best[self._last] + leave_last
            winner = int(leaving.argmax())
            winners.append(winner if leaving[winner] > between[frame] + silence[frame] else -1)
            between[frame + 1] = max(leaving[winner], between[frame] + silence[frame])

        found, end = [], len(scores)
        while end:
            if (winner := winners[end - 1]) < 0:
                end -= 1
            else:
                found.append(winner)
                end = self._start_of(winner, scores[:end], between)
        return found[::-1]

    def _start_of(self, string: int, scores: Matrix, between: Matrix) -> int:
        """Searching one word backwards is far cheaper than keeping every state's origin on the way forwards."""
        states = slice(self._first[string], self._last[string] + 1)
        stay, leave, fits = self._stay[states], self._leave[states], scores[:, self._senones[states]]
        best = np.full(len(stay), _NEVER)
        best[-1] = 0
        totals = np.zeros(len(fits))
        for frame in reversed(range(len(fits))):
            best += fits[frame]
            totals[frame] = between[frame] + best[0]
            best = np.maximum(best + stay, np.append(best[1:], _NEVER) + leave)
        return int(totals.argmax())
