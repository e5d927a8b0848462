"""Finds the phrase that fits an utterance best, and gathers the evidence that it was really said."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from narrator.game.commands import Command
from narrator.hearing import scorer
from narrator.hearing.audio import unit_length
from narrator.hearing.learned.network import GAP, Network
from narrator.hearing.learned.signs import Signs, Sound
from narrator.hearing.learned.templates import split
from narrator.hearing.recogniser import Manner

_ODDS_SCALE = 3.5
"""The log odds that make a confidence of 1."""
CLEAR_MARGIN = 0.45


@dataclass(frozen=True)
class Match:
    phrase: str
    signs: Signs
    margin: float
    """Its score above the best phrase of another command."""
    manner: Manner

    @property
    def confidence(self) -> float:
        """As in `Reading`."""
        return float(scorer.odds("words", self.signs)) / _ODDS_SCALE

    @property
    def clear(self) -> bool:
        return self.margin > CLEAR_MARGIN


class Matcher:
    def __init__(self, phrases: Mapping[str, Command], columns: Mapping[str, range]) -> None:
        """A phrase that the templates cannot make up is left out."""
        units = {phrase: split(phrase, columns) for phrase in phrases}
        self._units = {phrase: each for phrase, each in units.items() if all(unit in columns for unit in each)}
        self._phrases = list(self._units)
        numbered: dict[Command, int] = {}
        self._commands = np.array([numbered.setdefault(phrases[phrase], len(numbered)) for phrase in self._phrases])
        self._network = Network(list(self._units.values()), columns)

    def matches(self, sound: Sound) -> Iterator[Match]:
        """The best phrase of each command, the best first."""
        scores = self._network.scores(sound.likeness) if self._phrases else np.zeros(0)
        while np.isfinite(best := scores.max(initial=-np.inf)):
            winner = int(scores.argmax())
            scores[self._commands == self._commands[winner]] = -np.inf
            if not (match := self._match(self._phrases[winner], sound, float(best - scores.max()))):
                return
            yield match

    def _match(self, phrase: str, sound: Sound, margin: float) -> Match | None:
        units, templates = self._units[phrase], sound.templates
        alone = Network([units], templates.columns)
        if (path := alone.path(sound.likeness)) is None:
            return None
        states = alone.states[path]
        words = [(templates.columns[unit], span) for unit, span in zip(units, alone.spans(path), strict=True)]
        signs = sound.signs(states, words)
        weights = sound.shares * (states != GAP) + 1e-6
        expected = templates.timbres[states]
        whole = np.average(expected, axis=0, weights=weights)
        each_word = [
            unit_length(weights[span] @ sound.timbres[span]) @ unit_length(weights[span] @ expected[span])
            for _, span in words
        ]
        by_frame = np.average((unit_length(sound.timbres) * unit_length(expected)).sum(axis=1), weights=weights)
        together = unit_length(weights @ sound.timbres) @ unit_length(whole)
        manner = Manner(
            whole, [float(together), float(min(each_word)), float(np.mean(each_word)), float(by_frame), *signs]
        )
        return Match(phrase, signs, margin, manner)
