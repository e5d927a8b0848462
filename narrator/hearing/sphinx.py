"""English with no download, on the model and the dictionary that come with pocketsphinx."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path

import numpy as np
import pocketsphinx

from narrator.hearing.gate import Utterance
from narrator.hearing.recogniser import Grammar, Reading
from narrator.hearing.verifier.evidence import Evidence, Finding, Verifier
from narrator.hearing.verifier.features import Matrix

# Printed by scripts/fit_verifier.py. They give the log odds that a phrase was said.
WEIGHTS = Evidence(0.0367, 1.81, -2.03, 0.7, 3.33)
BIAS = -3.31

_LEAST_ODDS = 1.0
_NEAR_MISS_ODDS = 2.5
"""How far below the least odds a near miss reaches."""
_CLEAR_LEAD = 32.0
"""Of the best command's score over the next one's."""
_MANY_PHRASES = 40
"""A verb with more, such as the best move, is first searched by the decoder. The verifier weighs the rest whole."""
_FINAL = 1


class Sphinx:
    name = "pocketsphinx"

    def __init__(self, decoys: Iterable[str]) -> None:
        # With its usual beams the decoder often loses the phrase's end in a loud room.
        beams = {"beam": 1e-70, "pbeam": 1e-70, "wbeam": 1e-50}
        self._decoder = decoder = pocketsphinx.Decoder(lm=None, loglevel="FATAL", bestpath=False, **beams)
        decoder.config["cmn"] = "none"  # The verifier has already taken out the channel.
        decoder.reinit_feat()
        words = dict.fromkeys(word for decoy in decoys for word in decoy.lower().split() if self.spelling(word))
        self._verifier = Verifier(Path(decoder.config["hmm"]), self._pronunciations, words or ["the"])
        self._compiled = lru_cache(maxsize=1)(self._compile)

    def spelling(self, word: str) -> str | None:
        return word if self._decoder.lookup_word(word) else None

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        finding = self.examine(utterance, grammar)
        if not finding:
            return None
        confidence = (float(np.dot(WEIGHTS, finding.evidence)) + BIAS - _LEAST_ODDS) / _NEAR_MISS_ODDS
        command, least = grammar.phrases[finding.phrase], finding.scores[finding.phrase] - _CLEAR_LEAD
        rivals = {grammar.phrases[phrase] for phrase, score in finding.scores.items() if score > least} - {command}
        if any(rival.verb is not command.verb or rival.words != command.words for rival in rivals):
            confidence = min(confidence, 0)
        return Reading(finding.phrase, confidence, clear=not rivals)

    def examine(self, utterance: Utterance, grammar: Grammar) -> Finding | None:
        sound = self._verifier.prepare(utterance)
        few, many = self._compiled(grammar)
        found = self._decode(sound.cleaned) if many else []
        near = [" ".join(words) for words in many if len(words) == len(found) and _differences(words, found) <= 1]
        return self._verifier.weigh(sound, few + near) if few or near else None

    def _pronunciations(self, word: str) -> list[str]:
        entries = (f"{word}({number})" if number > 1 else word for number in count(1))
        return list(takewhile(bool, map(self._decoder.lookup_word, entries)))

    def _compile(self, grammar: Grammar) -> tuple[list[str], list[tuple[str, ...]]]:
        """Split the phrases into those of small verbs and those of large ones, and give the decoder the latter."""
        sizes = Counter(command.verb for command in grammar.phrases.values())
        few = [phrase for phrase, command in grammar.phrases.items() if sizes[command.verb] <= _MANY_PHRASES]
        many = [tuple(phrase.split()) for phrase, one in grammar.phrases.items() if sizes[one.verb] > _MANY_PHRASES]
        states: dict[tuple[str, ...], int] = {(): 0}
        arcs = set()
        for words in many:
            for end, word in enumerate(words, 1):
                target = _FINAL if end == len(words) else states.setdefault(words[:end], len(states) + 1)
                arcs.add((states[words[: end - 1]], target, 1.0, word))
        if arcs:
            self._decoder.add_fsg("step", self._decoder.create_fsg("step", 0, _FINAL, sorted(arcs)))
            self._decoder.activate_search("step")
        return few, many

    def _decode(self, cepstra: Matrix) -> list[str]:
        self._decoder.start_utt()
        self._decoder.process_cep(cepstra.astype(np.float32).tobytes(), full_utt=True)
        self._decoder.end_utt()
        best = self._decoder.hyp()
        return list(best.hypstr.split()) if best else []


def _differences(words: Sequence[str], others: Sequence[str]) -> int:
    return sum(word != other for word, other in zip(words, others, strict=True))
