"""Finds the phrase that fits an utterance best, and weighs the evidence that it was really said."""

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
from narrator.hearing.learned.templates import Templates, split


class Signs(NamedTuple):
    """A frame's shortfall is how much better than its own state the best state of any word fits it."""

    stretch_shortfall: float
    word_shortfall: float
    word_lead: float
    margin: float
    left_over: float


_WEIGHTS = Signs(-23.5, -18.0, 18.0, 0.4, -0.5)
_BIAS = -0.3
_ODDS_SCALE = 4.0
_MOST_MARGIN = 6.0
_CLEAR_MARGIN = 0.5


@dataclass(frozen=True)
class Match:
    phrase: str
    signs: Signs
    projected: Matrix
    states: Indices
    """For each frame."""

    @property
    def confidence(self) -> float:
        """As in `Reading`."""
        return (float(np.dot(_WEIGHTS, self.signs)) + _BIAS) / _ODDS_SCALE

    @property
    def clear(self) -> bool:
        return self.signs.margin > _CLEAR_MARGIN


class Matcher:
    def __init__(self, phrases: Mapping[str, Command], columns: Mapping[str, range]) -> None:
        """A phrase that the templates cannot make up is left out."""
        units = {phrase: split(phrase, columns) for phrase in phrases}
        self._units = {phrase: each for phrase, each in units.items() if all(unit in columns for unit in each)}
        self._phrases = list(self._units)
        numbered: dict[Command, int] = {}
        self._commands = np.array([numbered.setdefault(phrases[phrase], len(numbered)) for phrase in self._phrases])
        self._network = Network(list(self._units.values()), columns)
        self._words = list(columns)
        self._word_network = Network([[unit] for unit in columns], columns)

    def match(self, utterance: Utterance, encoded: Matrix, templates: Templates) -> Match | None:
        if not self._phrases:
            return None
        projected = templates.project(encoded)
        likeness = templates.likeness(projected)
        decibels = 10 * np.log10(powers(utterance.samples) + 1e-10) - utterance.level
        table = dbfs(float(utterance.table.var())) - utterance.level
        best = likeness.max(axis=1)
        # A faint frame may be the table's, whatever it sounds like.
        likeness[:, GAP] += 0.7 * np.clip((max(table + 4, -24) - decibels) / 6, 0, 1) * (best - likeness[:, GAP])

        scores = self._network.scores(likeness)
        winner = int(scores.argmax())
        units = self._units[self._phrases[winner]]
        alone = Network([units], templates.columns)
        if (path := alone.path(likeness)) is None:
            return None
        states, spans = alone.states[path], alone.spans(path)
        shortfall = best - likeness[np.arange(len(states)), states]
        audible = np.clip((decibels - max(table, -30)) / 10, 0.15, 1)
        rival = scores[self._commands != self._commands[winner]].max(initial=-np.inf)
        signs = Signs(
            stretch_shortfall=_worst_stretch(shortfall * audible, 8),
            word_shortfall=max(float(shortfall[span].mean()) for span in spans),
            word_lead=self._least_lead(likeness, units, spans),
            margin=min(float(scores[winner] - rival), _MOST_MARGIN),
            left_over=float(np.clip((decibels[states == GAP] - max(table + 5, -14)) / 8, 0, 1).sum() ** 0.5),
        )
        return Match(self._phrases[winner], signs, projected, states)

    def _least_lead(self, likeness: Matrix, units: Sequence[str], spans: Sequence[range]) -> float:
        leads = []
        for unit, span in zip(units, spans, strict=True):
            frames = likeness[max(span.start - 1, 0) : span.stop + 1]
            scores, at = self._word_network.scores(frames), self._words.index(unit)
            leads.append((scores[at] - np.delete(scores, at).max(initial=0)) / len(frames))
        return float(min(leads))


def _worst_stretch(values: Matrix, frames: int) -> float:
    return float(np.convolve(values, np.ones(frames) / frames).max())
