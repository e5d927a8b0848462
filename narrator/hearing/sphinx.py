"""English with no download, on the model and the dictionary that come with pocketsphinx.

Where Moonshine is installed, it gives a second opinion.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from heapq import nlargest
from pathlib import Path

import numpy as np
import pocketsphinx

from narrator.hearing.audio import dbfs
from narrator.hearing.gate import Utterance
from narrator.hearing.moonshine import Moonshine
from narrator.hearing.recogniser import Grammar, Reading
from narrator.hearing.verifier.dictionary import Dictionary
from narrator.hearing.verifier.evidence import BestPhrase, Evidence, Verifier
from narrator.hearing.verifier.features import Matrix

# Printed by scripts/fit_verifier.py.
WEIGHTS_ALONE = Evidence(0.0392, 0.162, 0.371, 2.87, -0.235, -2.75, 0.0)
BIAS_ALONE = 0.63
WEIGHTS_SECONDED = Evidence(0.0436, -0.157, -0.207, 1.9, -0.224, -1.44, -0.49)
BIAS_SECONDED = 0.72

_NEAR_MISS_ODDS = 2.5
"""The weights give log odds. A phrase counts above 0, and a near miss reaches this far below."""
_HOPELESS_ODDS = -6
"""By pocketsphinx alone. Moonshine is not asked about anything worse."""
_TABLE_BELOW_DB = (14, 18)
_CLEAR_LEAD_ALONE = (56, 32)
"""Of the best command's score over the next one's. At a loud table a player's syllable can pass for the host's."""
_CLEAR_LEAD_SECONDED = 45
_MOONSHINE_WEIGHT = 6
"""pocketsphinx counts each of its overlapping frames as fresh evidence, so its scores are inflated."""
_CANDIDATES, _CANDIDATE_LEAD = 3, 80
"""Moonshine weighs the best few phrases that lie this close."""
_MANY_PHRASES = 40
"""A verb with more, such as the best move, is first searched by the decoder. The verifier weighs the rest whole."""
_FINAL = 1


class Sphinx:
    def __init__(self, decoys: Iterable[str], second: Moonshine | None = None) -> None:
        self.name = "pocketsphinx (checked by Moonshine)" if second else "pocketsphinx"
        self._second = second
        # With its usual beams the decoder often loses the phrase's end in a loud room.
        beams = {"beam": 1e-70, "pbeam": 1e-70, "wbeam": 1e-50}
        self._decoder = decoder = pocketsphinx.Decoder(lm=None, dict=None, loglevel="FATAL", bestpath=False, **beams)
        decoder.config["cmn"] = "none"  # The verifier has already taken out the channel.
        decoder.reinit_feat()
        self._pronunciations = cache(Dictionary(Path(pocketsphinx.Config()["dict"])).pronunciations)
        words = dict.fromkeys(word for decoy in decoys for word in decoy.lower().split() if self.spelling(word))
        self._verifier = Verifier(Path(decoder.config["hmm"]), self._pronunciations, words or ["the"])
        self._compiled = lru_cache(maxsize=1)(self._compile)

    def spelling(self, word: str) -> str | None:
        return word if self._pronunciations(word) else None

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        finding = self.examine(utterance, grammar)
        if not finding or (odds := np.dot(WEIGHTS_ALONE, finding.evidence) + BIAS_ALONE) < _HOPELESS_ODDS:
            return None
        if self._second:
            finding, lead = seconded(finding, self._second, utterance), float(_CLEAR_LEAD_SECONDED)
            odds = np.dot(WEIGHTS_SECONDED, finding.evidence) + BIAS_SECONDED
        else:
            above_table = utterance.level - dbfs(float(utterance.table.var()))
            lead = float(np.interp(above_table, _TABLE_BELOW_DB, _CLEAR_LEAD_ALONE))
        confidence = float(odds) / _NEAR_MISS_ODDS
        command, least = grammar.phrases[finding.phrase], finding.scores[finding.phrase] - lead
        rivals = {grammar.phrases[phrase] for phrase, score in finding.scores.items() if score > least} - {command}
        another_verb = any((rival.verb, rival.words) != (command.verb, command.words) for rival in rivals)
        if another_verb or finding.evidence.lead <= 0:
            confidence = min(confidence, 0)
        return Reading(finding.phrase, confidence, clear=not rivals)

    def examine(self, utterance: Utterance, grammar: Grammar) -> BestPhrase | None:
        sound = self._verifier.prepare(utterance)
        few, many = self._compiled(grammar)
        found = self._decode(sound.cleaned) if many else []
        near = [" ".join(words) for words in many if len(words) == len(found) and _differences(words, found) <= 1]
        return self._verifier.weigh(sound, few + near) if few or near else None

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
        for word in {word for *_, word in arcs if not self._decoder.lookup_word(word)}:
            for number, phones in enumerate(self._pronunciations(word), 1):
                self._decoder.add_word(f"{word}({number})" if number > 1 else word, phones, update=False)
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


def seconded(finding: BestPhrase, second: Moonshine, utterance: Utterance) -> BestPhrase:
    """The phrase stays pocketsphinx's. Where Moonshine prefers another, neither is clear."""
    first = finding.scores
    close = [phrase for phrase in first if first[phrase] > first[finding.phrase] - _CANDIDATE_LEAD]
    opinions = second.weigh(utterance, {finding.phrase, *nlargest(_CANDIDATES, close, first.__getitem__)})
    scores = {phrase: first[phrase] + _MOONSHINE_WEIGHT * opinion.score for phrase, opinion in opinions.items()}
    return BestPhrase(finding.phrase, finding.evidence._replace(doubt=opinions[finding.phrase].doubt), scores)


def _differences(words: Sequence[str], others: Sequence[str]) -> int:
    return sum(word != other for word, other in zip(words, others, strict=True))
