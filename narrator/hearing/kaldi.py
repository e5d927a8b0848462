"""Vosk: the step's phrases compete with decoys, and the model's full vocabulary has a veto."""

import json
import unicodedata
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import vosk

from narrator.hearing.audio import RATE, Samples
from narrator.hearing.recogniser import Grammar, Reading, Unusable, damaged
from narrator.language import fold

_ALTERNATIVES = 6
_LEAD = 1.0
"""The log likelihood by which a command must beat any other reading."""
_LEAST_LIKENESS = 0.6
"""Between the command's letters and the free reading's: "for boats" passes for "four votes"."""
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
        bare = "".join(letter for letter in unicodedata.normalize("NFC", word) if unicodedata.category(letter) != "Mn")
        variants = map("".join, product(*(_INTERCHANGEABLE.get(letter, letter) for letter in bare)))
        tries = [word, bare, *(variant for variant, _ in zip(variants, range(_MOST_SPELLINGS), strict=False))]
        return next((one for one in tries if self._model.vosk_model_find_word(one) >= 0), None)

    def read(self, samples: Samples, grammar: Grammar) -> Reading | None:
        pcm = (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
        found = _decode(self._recogniser(grammar), pcm).get("alternatives", [])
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
        confidence = max(min(talk) / _LEAD - 1, -1) / 2
        if confidence > 0:
            # A new recogniser each time: one that is kept caches ever more of the model's whole graph.
            free = _decode(vosk.KaldiRecognizer(self._model, RATE), pcm).get("text", "")
            confidence = min(confidence, (likeness(phrase, free) - _LEAST_LIKENESS) / 0.2)
        return Reading(phrase, confidence, clear=min(numbers) >= _LEAD)

    def _compile(self, grammar: Grammar) -> Any:
        # `SetGrammar` aborts the process once a recogniser has had audio, so each grammar gets its own.
        sentences = json.dumps([*covering(grammar.phrases), *self._decoys], ensure_ascii=False)
        recogniser = vosk.KaldiRecognizer(self._model, RATE, sentences)
        recogniser.SetMaxAlternatives(_ALTERNATIVES)
        return recogniser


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


def likeness(phrase: str, free: str) -> float:
    said, heard = (unicodedata.normalize("NFD", fold(text)).replace(" ", "") for text in (phrase, free))
    return SequenceMatcher(None, said, heard).ratio()


def _decode(recogniser: Any, pcm: bytes) -> dict[str, Any]:
    recogniser.AcceptWaveform(pcm)
    result: dict[str, Any] = json.loads(recogniser.FinalResult())
    return result
