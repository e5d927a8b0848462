"""How well a phrase explains an utterance, beside its near neighbours and beside free talk."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from narrator.hearing.audio import RATE
from narrator.hearing.gate import LEAD_S, Utterance
from narrator.hearing.verifier.adaptation import Adaptation
from narrator.hearing.verifier.features import COSINES, HOP, Matrix, bands, loudness, streams
from narrator.hearing.verifier.model import STATES, Model, Word
from narrator.hearing.verifier.search import Strings

_FLOOR = 10**-4.5
"""Of the speech's own power. The model has never met digital silence."""
_TALK_WEIGHT = 6.0
"""Of a word's rarity against the sound, as a language model's weight is in any recogniser."""
_HOPELESS_FIT = -5.5
_BACKGROUND_FIT = -3.0
"""The least score, outside the phrase, of a frame that is no louder than the table."""
_BACKGROUND_DB = (-24, -14)
"""The range, from the host's peak, of the level that still counts as the table."""
_BREATH_DB = 6
_EDGE_FRAMES = 5
"""A breath, and the room ringing at the phrase's edges, are not left-over speech."""
_MOST_WAYS = 12


@dataclass(frozen=True)
class Sound:
    cepstra: Matrix
    noise: Matrix
    channel: Matrix
    cleaned: Matrix
    """The cepstra without the channel and the noise."""
    above_table: Matrix
    """By how many dB each frame is too loud to be the talk behind the host."""


class Evidence(NamedTuple):
    """Scores are natural logarithms of likelihoods. Free talk is the best string of decoys."""

    lead: float
    """Over free talk, which pays for each word by its rarity."""
    lead_by_phone: float
    """The same with no such cost, for a frame of the mean phone: a long vowel cannot hide a missing consonant."""
    fit_by_phone: float
    """Against the best that any sound could do."""
    same_words: float
    """1 if free talk comes out as the very phrase."""
    left_over: float
    """Grows with the host's speech before and after the phrase."""
    rushed: float
    """The share of phones that last no longer than they must, as those do that were never said."""
    doubt: float = 0
    """Moonshine's, where it is installed."""


@dataclass(frozen=True)
class BestPhrase:
    phrase: str
    evidence: Evidence
    scores: Mapping[str, float]
    """Of every phrase that was weighed."""


class Verifier:
    def __init__(self, folder: Path, pronunciations: Callable[[str], list[str]], decoys: Iterable[str]) -> None:
        """`decoys` are words, the most common first."""
        ranked = [(rank, word, way) for rank, word in enumerate(decoys, 1) for way in pronunciations(word)]
        self._model = model = Model(folder, [way for *_, way in ranked])
        self._adaptation = Adaptation(model)
        self._ways: Callable[[str], list[Word]] = cache(lambda word: list(map(model.word, pronunciations(word))))
        self._decoy_words = [word for _, word, _ in ranked]
        self._decoys = [model.word(way) for *_, way in ranked]
        # Zipf's law.
        self._costs = np.array(_TALK_WEIGHT * np.log([10 * (rank + 2) for rank, *_ in ranked]), np.float32)
        self._talk = Strings(model, [[way] for way in self._decoys], loose=True)

    def prepare(self, utterance: Utterance) -> Sound:
        powers, table = bands(utterance.gain * utterance.samples), bands(utterance.gain * utterance.table)
        spoken = slice(
            *(round(at * RATE / HOP) for at in (LEAD_S - 0.04, LEAD_S + utterance.ended - utterance.began + 0.04))
        )
        floor = _FLOOR * powers[spoken].mean(axis=0)
        cepstra, noise = np.log(powers + floor) @ COSINES, np.log(table + floor) @ COSINES
        levels = loudness(powers)
        peak = np.percentile(levels[spoken], 85)
        background = peak + np.clip(np.percentile(loudness(table), 95) + 6 - peak, *_BACKGROUND_DB)
        above_table = np.maximum(levels - background, 0).astype(np.float32)
        return Sound(cepstra, noise, *self._adaptation.channel(cepstra, spoken, noise), above_table)

    def weigh(self, sound: Sound, phrases: Sequence[str]) -> BestPhrase | None:
        """The best of the phrases; None if even that is nothing like the sound."""
        scores = self._model.score(streams(sound.cepstra), self._adaptation.gaussians(sound.channel, sound.noise))
        silence = np.maximum(scores[:, self._model.silence].max(axis=1), _BACKGROUND_FIT - sound.above_table)
        ways = [
            (phrase, way)
            for phrase in phrases
            for way in itertools.islice(itertools.product(*map(self._ways, phrase.split())), _MOST_WAYS)
        ]
        totals, said = Strings(self._model, [way for _, way in ways]).align(scores, silence)
        inside = said.phones >= 0
        if not inside.any() or said.fit[inside].mean() < _HOPELESS_FIT:
            return None
        words = self._talk.loop(scores, silence, self._costs)
        if not words:
            return None
        # The loop did not know each word's neighbours. Now that they are known, talk is scored as the phrase was.
        [talk_total], talk = Strings(self._model, [[self._decoys[word] for word in words]]).align(scores, silence)

        durations = np.bincount(said.phones[inside])
        around = np.convolve(inside, np.ones(2 * _EDGE_FRAMES + 1), "same") > 0

        def by_phone(fit: Matrix) -> float:
            return float(np.mean(np.bincount(said.phones[inside], fit[inside]) / durations))

        phrase = ways[said.string][0]
        evidence = Evidence(
            lead=float(totals.max() - talk_total + self._costs[words].sum()),
            lead_by_phone=by_phone(said.fit - talk.fit),
            fit_by_phone=by_phone(said.fit),
            same_words=float([self._decoy_words[word] for word in words] == phrase.split()),
            left_over=float(np.sqrt((sound.above_table[~around] - _BREATH_DB).clip(0).sum())),
            rushed=float(np.mean(durations == STATES)),
        )
        return BestPhrase(phrase, evidence, {ways[way][0]: float(totals[way]) for way in totals.argsort()})
