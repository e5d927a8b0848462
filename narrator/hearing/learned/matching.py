"""Finds the phrase that fits an utterance best, and weighs the evidence that the host really said it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from narrator.game.commands import Command
from narrator.hearing.gate import Utterance
from narrator.hearing.learned.encoder import Matrix
from narrator.hearing.learned.network import Indices, Network
from narrator.hearing.learned.signs import Signs, Sound
from narrator.hearing.learned.templates import Templates, split

# From scripts/fit_learned.py. The signs overlap, so one weight alone says little.
_PHRASE_WEIGHTS = Signs(-19.12, -6.17, 33.56, 11.52, 5.93, 6.92, -21.12, -1.42, -0.47, 10.68, 3.0, -0.45)
_PHRASE_BIAS = 0.22
_VOICE_WEIGHTS = Signs(-2.29, -3.73, 18.89, 7.34, 2.28, 3.16, 5.06, -32.8, -3.68, -9.59, -3.49, -0.63)
_VOICE_BIAS = 42.48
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
        phrase = float(np.dot(_PHRASE_WEIGHTS, self.signs)) + _PHRASE_BIAS
        voice = float(np.dot(_VOICE_WEIGHTS, self.signs)) + _VOICE_BIAS
        # The voice can only refuse. It says nothing of how surely the words were heard.
        return (phrase if voice > 0 else min(phrase, voice)) / _ODDS_SCALE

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
        sound = Sound(utterance, encoded, templates)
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
