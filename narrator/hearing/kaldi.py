"""Vosk: the step's phrases compete with decoys in one search, and must win it clearly."""

import json
import os
import shutil
import tempfile
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import vosk

from narrator.hearing.audio import RATE, Samples, pcm
from narrator.hearing.gate import Utterance
from narrator.hearing.models import damaged
from narrator.hearing.recogniser import Grammar, Reading, Unusable

_ALTERNATIVES = 12
_BEAM, _NARROW_BEAM = 6.0, 2.0
"""Vosk drops every reading that is this far behind the best, in log likelihood. The small models ask for 2."""
_LEAD = 1.0
"""By this much a command must beat any other reading."""
_CERTAIN_LEAD = 7.0
_UNKNOWN_WORD = ("[unk]", "<unk>", "<UNK>", "[UNK]")
_ARTICLES = frozenset({"the", "der", "die", "das", "den"})
_SHORTEST_STEM = 4
_PHRASE_WEIGHT = 6
"""A phrase counts as this many decoys, or "pass" could never lead "past"."""
_INTERCHANGEABLE = {"ё": "её", "ß": ("ß", "ss"), "ة": "ةه", "ى": "ىي", **dict.fromkeys("اأإآ", "اأإآ")}
_MOST_SPELLINGS = 256


class _Search:
    """One grammar's recogniser, and the sound that it has had of the present utterance."""

    def __init__(self, model: Any, sentences: list[str]) -> None:
        # `SetGrammar` aborts the process once a recogniser has had audio, so each grammar gets its own.
        self._recogniser = vosk.KaldiRecognizer(model, RATE, json.dumps(sentences, ensure_ascii=False))
        self._recogniser.SetMaxAlternatives(_ALTERNATIVES)
        self._fed = b""

    def feed(self, sound: Samples) -> None:
        data = pcm(sound)
        if not data.startswith(self._fed):
            self.finish()  # `Reset` would carry the last frames into the next utterance.
        self._recogniser.AcceptWaveform(data[len(self._fed) :])
        self._fed = data

    def finish(self) -> list[tuple[str, float]]:
        self._fed = b""
        found = json.loads(self._recogniser.FinalResult()).get("alternatives", [])
        return [(one["text"].strip(), one["confidence"]) for one in found]


class Vosk:
    name = "vosk"

    def __init__(self, folder: Path, decoys: Iterable[str]) -> None:
        flat = not (folder / "am" / "final.mdl").exists()
        if (folder / ("HCLG.fst" if flat else "graph/HCLG.fst")).exists():
            # Vosk prefers this static graph, and then drops any grammar with only a line in its log.
            raise Unusable("no_grammar", f"The model in {folder} ignores grammars. Use one of Vosk's small models.")
        vosk.SetLogLevel(-2)
        try:
            # The old, flat layout has no options file, and always gets a beam of 6.
            self._model, self._beam = (vosk.Model(str(folder)), _BEAM) if flat else _with_wide_beam(folder)
            # A broken graph passes the line above. It raises here, but would crash a recogniser with a grammar.
            vosk.KaldiRecognizer(self._model, RATE)
        except Exception as error:  # Vosk raises nothing more exact.
            raise Unusable("damaged_model", damaged(folder)) from error
        spelt = ([self.spelling(word) for word in decoy.lower().split()] for decoy in decoys)
        self._decoys = [" ".join(filter(None, words)) for words in spelt if words and all(words)]
        self._decoys += filter(self.spelling, _UNKNOWN_WORD)
        self._search = lru_cache(maxsize=4)(self._compile)

    def spelling(self, word: str) -> str | None:
        return next((one for one in spellings(word) if self._model.vosk_model_find_word(one) >= 0), None)

    def follow(self, sound: Samples, grammar: Grammar) -> None:
        self._search(grammar).feed(sound)

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        search = self._search(grammar)
        search.feed(utterance.samples)
        return weigh(search.finish(), grammar, self._beam)

    def _compile(self, grammar: Grammar) -> _Search:
        return _Search(self._model, [*covering(grammar.phrases) * _PHRASE_WEIGHT, *self._decoys, *grammar.other_words])


def _with_wide_beam(folder: Path) -> tuple[Any, float]:
    """Vosk reads its options only from the model's folder, so it is given a folder of links with other options."""
    try:
        with tempfile.TemporaryDirectory() as links:
            shutil.copytree(folder.absolute(), links, copy_function=os.symlink, dirs_exist_ok=True)
            options = Path(links, "conf", "model.conf")
            usual = options.read_bytes()
            options.parent.chmod(0o700)
            options.unlink()
            options.write_bytes(usual + f"\n--lattice-beam={_BEAM}\n".encode())
            return vosk.Model(links), _BEAM
    except OSError:  # A full disk, or Windows, where links need a privilege.
        return vosk.Model(str(folder)), _NARROW_BEAM


def weigh(readings: Sequence[tuple[str, float]], grammar: Grammar, beam: float) -> Reading | None:
    """`readings` are Vosk's texts and their scores, the best first."""
    # Vosk recombines a grammar's words freely, so a reading need not be one of its phrases.
    phrase = next((text for text, _ in readings if text in grammar.phrases), None)
    if not phrase:
        return None
    command = grammar.phrases[phrase]
    words = {word for one in grammar.phrases for word in one.split()}
    # A rival that is not listed may lie just past the beam, or just past the end of a full list.
    unlisted = readings[-1][1] if len(readings) == _ALTERNATIVES else readings[0][1] - beam
    same, numbers, talk = [], [unlisted], [unlisted]
    for text, score in readings:
        rival = grammar.phrases.get(text)
        if rival == command or (not rival and words.issuperset(text.split()) and _is_near_form(text, phrase)):
            same.append(score)
        else:
            (numbers if rival and rival.verb is command.verb else talk).append(score)
    if (lead := same[0] - max(talk)) < -_LEAD:
        return None
    confidence = float(np.interp(lead, (-_LEAD, _LEAD, _CERTAIN_LEAD), (-1, 0, 1)))
    return Reading(phrase, confidence, clear=same[0] - max(numbers) >= _LEAD)


def _is_near_form(text: str, phrase: str) -> bool:
    """Whether they differ only in articles, and in the last letters of words.

    Vosk's bigram model favours such forms: a word that many phrases use is a cheap reading on its own.
    """
    said, meant = ([word for word in one.split() if word not in _ARTICLES] for one in (text, phrase))
    return len(said) == len(meant) and all(map(_same_stem, said, meant))


def _same_stem(word: str, other: str) -> bool:
    stem = max(len(word) - 1, len(other) - 1, _SHORTEST_STEM)
    return word[:stem] == other[:stem]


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
