"""Vosk: the step's phrases compete with decoys in one search, and must win it clearly."""

import json
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import islice, pairwise, product
from pathlib import Path
from typing import Any

import vosk

from narrator.hearing.audio import RATE, pcm
from narrator.hearing.gate import Utterance
from narrator.hearing.models import damaged
from narrator.hearing.recogniser import Grammar, Reading, Unusable

_ALTERNATIVES = 6
_LEAD = 1.0
"""The log likelihood by which a command must beat any other reading. Vosk keeps rivals only within its lattice
beam, which is 2 in some models."""
_PHRASE_WEIGHT = 6
"""A phrase counts as this many decoys, or "pass" could never lead "past"."""
_INTERCHANGEABLE = {"ё": "её", "ß": ("ß", "ss"), "ة": "ةه", "ى": "ىي", **dict.fromkeys("اأإآ", "اأإآ")}
_MOST_SPELLINGS = 256


class Vosk:
    name = "vosk"

    def __init__(self, folder: Path, decoys: Iterable[str]) -> None:
        graph = folder / "graph"
        if (graph / "HCLG.fst").exists():
            # Vosk prefers this static graph, and then drops any grammar with only a line in its log.
            raise Unusable("no_grammar", f"The model in {folder} ignores grammars. Use one of Vosk's small models.")
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(folder))
            # A broken graph passes the line above. It raises here, but would crash a recogniser with a grammar.
            vosk.KaldiRecognizer(self._model, RATE)
        except Exception as error:  # Vosk raises nothing more exact.
            raise Unusable("damaged_model", damaged(folder)) from error
        spelt = ([self.spelling(word) for word in decoy.lower().split()] for decoy in (*decoys, "[unk]"))
        self._decoys = [" ".join(filter(None, words)) for words in spelt if words and all(words)]
        self._recogniser = lru_cache(maxsize=4)(self._compile)

    def spelling(self, word: str) -> str | None:
        return next((one for one in spellings(word) if self._model.vosk_model_find_word(one) >= 0), None)

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        recogniser = self._recogniser(grammar)
        recogniser.AcceptWaveform(pcm(utterance.samples))
        found = json.loads(recogniser.FinalResult()).get("alternatives", [])
        readings = [(one["text"].strip(), one["confidence"]) for one in found]
        # Vosk recombines a grammar's words freely, so a reading need not be one of its phrases.
        phrase, score = next((reading for reading in readings if reading[0] in grammar.phrases), ("", 0))
        if not phrase:
            return None
        command = grammar.phrases[phrase]
        talk, numbers = [3 * _LEAD], [3 * _LEAD]
        for text, other in readings:
            rival = grammar.phrases.get(text)
            if rival != command:
                (numbers if rival and rival.verb is command.verb else talk).append(score - other)
        return Reading(phrase, (min(talk) / _LEAD - 1) / 2, clear=min(numbers) >= _LEAD)

    def _compile(self, grammar: Grammar) -> Any:
        # `SetGrammar` aborts the process once a recogniser has had audio, so each grammar gets its own.
        sentences = [*covering(grammar.phrases) * _PHRASE_WEIGHT, *self._decoys, *grammar.other_words]
        recogniser = vosk.KaldiRecognizer(self._model, RATE, json.dumps(sentences, ensure_ascii=False))
        recogniser.SetMaxAlternatives(_ALTERNATIVES)
        return recogniser


def spellings(word: str) -> list[str]:
    """The ways in which a model may write a word, the given one first."""
    bare = "".join(letter for letter in unicodedata.normalize("NFC", word) if unicodedata.category(letter) != "Mn")
    variants = map("".join, product(*(_INTERCHANGEABLE.get(letter, letter) for letter in bare)))
    return [word, bare, *islice(variants, _MOST_SPELLINGS)]


def covering(phrases: Collection[str]) -> list[str]:
    """Few phrases that hold every pair of words.

    Vosk counts its grammar into a bigram model, in which 720 best moves would drown one "pass".
    """
    seen: set[tuple[str, str]] = set()
    kept = []
    for phrase in phrases:
        pairs = set(pairwise(["", *phrase.split(), ""]))
        if not pairs <= seen:
            seen |= pairs
            kept.append(phrase)
    return kept
