"""Measures how well an utterance fits the phrase that it was matched with."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from narrator.hearing.audio import Matrix, decibels, powers, unit_length
from narrator.hearing.gate import Utterance
from narrator.hearing.learned.network import GAP, Indices
from narrator.hearing.learned.templates import Templates
from narrator.hearing.voices.host_voice import shares


class Signs(NamedTuple):
    """Most are of the worst word or the worst stretch, since one wrong sound makes another phrase."""

    likeness: float
    """Of a word's frames to their states."""
    whole_likeness: float
    """Of a word's mean frame to its mean state."""
    lead: float
    """Of a word's states over the best state of any other word."""
    above_usual: float
    """A word's likeness, less what its states had in the lesson."""
    faintest_state: float
    """As `above_usual`, for the two states in a row that any frame fits least. The warping may have skipped them."""
    dip: float
    """As `above_usual`, over 100 ms."""
    shortfall: float
    """How much better some other state fits, over 160 ms."""
    offset: float
    """The mean difference between the frames and their states. Another voice moves every frame the same way."""
    quietness: float
    """From 0 at a loud table to 1. More is expected in a quiet room."""
    steadiness: float
    """The usual likeness of the phrase's states. More is expected of words that the host always says alike."""
    length: float
    """The logarithm of the frames. A long phrase has more chances of one bad stretch."""
    left_over: float
    """The logarithm of the loud frames that belong to no word."""


class Sound:
    """An utterance, frame by frame, beside the host's templates."""

    def __init__(self, utterance: Utterance, encoded: Matrix, templates: Templates) -> None:
        self.templates = templates
        self.projected = templates.project(encoded)
        self.timbres, self.shares = templates.voice.timbres(encoded), shares(utterance.samples * utterance.gain)
        self.likeness = templates.likeness(self.projected)
        self._best = self.likeness.max(axis=1)
        # Both are in dB from the utterance's level.
        self._levels = decibels(powers(utterance.samples)) - utterance.level
        self._table = utterance.table_level - utterance.level
        # A faint frame may be the table's, whatever it sounds like.
        faint = 1 - self._above(max(self._table - 2, -30), over_db=6)
        self.likeness[:, GAP] += 0.7 * faint * (self._best - self.likeness[:, GAP])

    def signs(self, states: Indices, words: Sequence[tuple[range, range]]) -> Signs:
        """`states` has each frame's state, and `words` each word's columns and frames."""
        own = self.likeness[np.arange(len(states)), states]
        # What the table's talk may have covered counts for little.
        audible = np.maximum(self._above(max(self._table, -30), over_db=10), 0.15)
        usual, spoken = self.templates.usual, states != GAP
        each_word = []
        for columns, frames in words:
            others = np.delete(self.likeness[frames], [GAP, *columns], axis=1).max(axis=1, initial=0)
            heard, taught = self.projected[frames].mean(axis=0), self.templates.states[states[frames]].mean(axis=0)
            nearby = self.likeness[max(frames.start - 2, 0) : frames.stop + 2, columns]
            each_word.append(
                (
                    np.average(own[frames], weights=audible[frames]),
                    unit_length(heard) @ unit_length(taught),
                    np.average(own[frames] - others, weights=audible[frames]),
                    np.mean(own[frames] - usual[states[frames]]),
                    _means(nearby.max(axis=0) - usual[columns], 2).min(),
                )
            )
        likeness, whole_likeness, lead, above_usual, faintest_state = map(float, np.min(each_word, axis=0))
        loud = self._above(max(self._table + 5, -14), over_db=8)
        expected = self.templates.states[states] * usual[states, None]
        return Signs(
            likeness,
            whole_likeness,
            lead,
            above_usual,
            faintest_state,
            dip=float(_means((own - usual[states]) * spoken * audible, 5).min()),
            shortfall=float(_means((self._best - own) * audible, 8).max()),
            offset=float(np.linalg.norm(np.average(self.projected - expected, axis=0, weights=spoken * audible))),
            quietness=float(np.interp(self._table, (-28, -12), (1, 0))),
            steadiness=float(usual[states[spoken]].mean()),
            length=math.log(np.count_nonzero(spoken)),
            left_over=math.log1p(max(float(loud[~spoken].sum()) - 1.5, 0)),
        )

    def _above(self, floor_db: float, over_db: float) -> Matrix:
        """For each frame, from 0 at the floor to 1 at `over_db` above it."""
        shares: Matrix = np.clip((self._levels - floor_db) / over_db, 0, 1)
        return shares


def _means(values: Matrix, width: int) -> Matrix:
    """Of each stretch of this width."""
    means: Matrix = sliding_window_view(values, min(width, len(values))).mean(axis=1)
    return means
