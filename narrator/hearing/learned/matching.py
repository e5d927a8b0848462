"""Finds the phrase that fits an utterance best, and weighs the evidence that it was really said."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from narrator.game.commands import Command
from narrator.hearing.audio import dbfs
from narrator.hearing.gate import Utterance
from narrator.hearing.learned.encoder import Matrix
from narrator.hearing.learned.network import GAP, Indices, Network
from narrator.hearing.learned.takes import powers
from narrator.hearing.learned.templates import Templates, split, unit_length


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
    shortfall: float
    """How much better some other state fits, over 160 ms."""
    quietness: float
    """From 0 at a loud table to 1. More is expected in a quiet room."""
    steadiness: float
    """The usual likeness of this host. More is expected of a steady voice."""
    length: float
    """The logarithm of the frames. A long phrase has more chances of one bad stretch."""
    left_over: float
    """Loud frames that belong to no word."""


_WEIGHTS = Signs(-16.04, -5.42, 27.34, 26.14, -22.83, -0.46, 17.91, 1.37, -0.35)
"""From a logistic regression: docs/learning.md has the data. Likeness counts again in `lead` and `above_usual`."""
_BIAS = -0.3
_ODDS_SCALE = 3.5
"""The log odds that make a confidence of 1."""
_CLEAR_MARGIN = 0.45


@dataclass(frozen=True)
class Match:
    phrase: str
    signs: Signs
    margin: float
    """Its score above the best phrase of another command."""
    projected: Matrix
    states: Indices
    """For each frame."""

    @property
    def confidence(self) -> float:
        """As in `Reading`."""
        return (float(np.dot(_WEIGHTS, self.signs)) + _BIAS) / _ODDS_SCALE

    @property
    def clear(self) -> bool:
        return self.margin > _CLEAR_MARGIN


class Matcher:
    def __init__(self, phrases: Mapping[str, Command], columns: Mapping[str, range]) -> None:
        """A phrase that the templates cannot make up is left out."""
        units = {phrase: split(phrase, columns) for phrase in phrases}
        self._units = {phrase: each for phrase, each in units.items() if all(unit in columns for unit in each)}
        self._phrases = list(self._units)
        numbered: dict[Command, int] = {}
        self._commands = np.array([numbered.setdefault(phrases[phrase], len(numbered)) for phrase in self._phrases])
        self._network = Network(list(self._units.values()), columns)

    def match(self, utterance: Utterance, encoded: Matrix, templates: Templates) -> Match | None:
        if not self._phrases:
            return None
        sound = _Sound(utterance, encoded, templates)
        scores = self._network.scores(sound.likeness)
        winner = int(scores.argmax())
        units = self._units[self._phrases[winner]]
        alone = Network([units], templates.columns)
        if (path := alone.path(sound.likeness)) is None:
            return None
        states = alone.states[path]
        signs = sound.signs(
            states, [(templates.columns[unit], span) for unit, span in zip(units, alone.spans(path), strict=True)]
        )
        rival = scores[self._commands != self._commands[winner]].max(initial=-np.inf)
        return Match(self._phrases[winner], signs, float(scores[winner] - rival), sound.projected, states)


class _Sound:
    """An utterance, frame by frame, beside the host's templates."""

    def __init__(self, utterance: Utterance, encoded: Matrix, templates: Templates) -> None:
        self._templates = templates
        self.projected = templates.project(encoded)
        self.likeness = templates.likeness(self.projected)
        self._best = self.likeness.max(axis=1)
        # Both are in dB from the utterance's level.
        self._levels = 10 * np.log10(powers(utterance.samples) + 1e-10) - utterance.level
        self._table = dbfs(float(utterance.table.var())) - utterance.level
        # A faint frame may be the table's, whatever it sounds like.
        faint = 1 - self._above(max(self._table - 2, -30), over_db=6)
        self.likeness[:, GAP] += 0.7 * faint * (self._best - self.likeness[:, GAP])

    def signs(self, states: Indices, words: Sequence[tuple[range, range]]) -> Signs:
        """`states` has each frame's state, and `words` each word's columns and frames."""
        own = self.likeness[np.arange(len(states)), states]
        # What the table's talk may have covered counts for little.
        audible = np.maximum(self._above(max(self._table, -30), over_db=10), 0.15)
        shortfall, usual = (self._best - own) * audible, self._templates.usual
        each_word = []
        for columns, frames in words:
            others = np.delete(self.likeness[frames], [GAP, *columns], axis=1).max(axis=1, initial=0)
            heard, taught = self.projected[frames].mean(axis=0), self._templates.states[states[frames]].mean(axis=0)
            each_word.append(
                (
                    np.average(own[frames], weights=audible[frames]),
                    unit_length(heard) @ unit_length(taught),
                    np.average(own[frames] - others, weights=audible[frames]),
                    np.mean(own[frames] - usual[states[frames]]),
                )
            )
        likeness, whole_likeness, lead, above_usual = map(float, np.min(each_word, axis=0))
        loud = self._above(max(self._table + 5, -14), over_db=8)
        return Signs(
            likeness,
            whole_likeness,
            lead,
            above_usual,
            shortfall=float(np.convolve(shortfall, np.ones(8) / 8).max()),
            quietness=float(np.interp(self._table, (-28, -12), (1, 0))),
            steadiness=float(usual[GAP + 1 :].mean()),
            length=math.log(np.count_nonzero(states != GAP)),
            left_over=max(float(loud[states == GAP].sum()) - 1.5, 0),
        )

    def _above(self, floor_db: float, over_db: float) -> Matrix:
        """For each frame, from 0 at the floor to 1 at `over_db` above it."""
        shares: Matrix = np.clip((self._levels - floor_db) / over_db, 0, 1)
        return shares
