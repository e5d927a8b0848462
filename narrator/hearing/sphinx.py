"""pocketsphinx: the step's grammar must fit the sound nearly as well as a free string of decoys."""

import math
import tempfile
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
import pocketsphinx

from narrator.hearing.audio import Samples
from narrator.hearing.features import COSINES, Matrix, bands
from narrator.hearing.recogniser import Grammar, Reading


class Sphinx:
    name = "pocketsphinx"

    def __init__(self, decoys: Iterable[str]) -> None:
        self._decoder = decoder = pocketsphinx.Decoder(
            lm=None, loglevel="FATAL", bestpath=False, fwdflat=False, compallsen=True
        )
        decoder.config["cmn"] = "none"
        decoder.reinit_feat()
        words = list(dict.fromkeys(word for decoy in decoys for word in decoy.split() if self.spelling(word)))
        unigrams = [f"{-math.log10(10 * (rank + 5)):.3f} {word}" for rank, word in enumerate(words)]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "decoys.lm")
            lines = ["\\data\\", f"ngram 1={len(words) + 2}", "", "\\1-grams:", "-99 <s>", "-1 </s>", *unigrams]
            path.write_text("\n".join([*lines, "", "\\end\\", ""]), encoding="utf-8")
            decoder.add_lm_file("decoys", str(path))
        self._search = lru_cache(maxsize=1)(self._compile)

    def spelling(self, word: str) -> str | None:
        return word if self._decoder.lookup_word(word) else None

    def read(self, samples: Samples, grammar: Grammar) -> Reading | None:
        cepstra = np.log(bands(samples)) @ COSINES
        cepstra -= cepstra[20:-20].mean(axis=0)
        phrase, score = self._decode(self._search(grammar), cepstra)
        if phrase not in grammar.phrases:
            return None
        margin = (score - self._decode("decoys", cepstra)[1] - 500) / max(len(cepstra) - 45, 20)
        return Reading(phrase, (margin + 8) / 8)

    def _compile(self, grammar: Grammar) -> str:
        states: dict[tuple[str, ...], int] = {(): 0}
        arcs = set()
        for phrase in grammar.phrases:
            words = tuple(phrase.split())
            for end, word in enumerate(words, 1):
                target = 1 if end == len(words) else states.setdefault(words[:end], len(states) + 1)
                arcs.add((states[words[: end - 1]], target, 1.0, word))
        self._decoder.add_fsg("step", self._decoder.create_fsg("step", 0, 1, sorted(arcs)))
        return "step"

    def _decode(self, search: str, cepstra: Matrix) -> tuple[str, float]:
        self._decoder.activate_search(search)
        self._decoder.start_utt()
        self._decoder.process_cep(cepstra.astype(np.float32).tobytes(), full_utt=True)
        self._decoder.end_utt()
        best = self._decoder.hyp()
        return (best.hypstr, math.log(best.score, 1.0001)) if best and best.score else ("", -math.inf)
