"""Moonshine, a small neural model of English, as a second opinion on the phrases that pocketsphinx picks.

Left to write freely it gets only half of these short phrases right. But it errs in other places than pocketsphinx, so
it is asked how likely each candidate is, and never what it heard.
"""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from narrator.hearing.gate import Utterance
from narrator.hearing.models import ENCODER, SCORER, TOKENS
from narrator.hearing.recogniser import Unusable

_SPACE = "▁"
_ENDINGS = ("</s>", ".", ",", "!", "?")


class Opinion(NamedTuple):
    score: float
    """The phrase's log likelihood."""
    doubt: float
    """How much likelier the model's own choice is than the phrase's, summed over the phrase's tokens."""


class _Pieces(msgspec.Struct):
    vocab: dict[str, int]


class _Tokenizer(msgspec.Struct):
    model: _Pieces


class Moonshine:
    def __init__(self, folder: Path) -> None:
        try:
            self._ids = msgspec.json.decode((folder / TOKENS).read_bytes(), type=_Tokenizer).model.vocab
            self._endings = [self._ids[ending] for ending in _ENDINGS]
            self._encoder, self._scorer = _session(folder / ENCODER), _session(folder / SCORER)
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise Unusable("damaged_model", f"{folder} is damaged. Run `narrator install en` again.") from error

    def weigh(self, utterance: Utterance, phrases: Iterable[str]) -> dict[str, Opinion]:
        samples = (utterance.samples * utterance.gain).astype(np.float32)
        [sound] = self._encoder.run(None, {"input_values": samples[None]})
        return {phrase: self._opinion(sound, self.tokens(phrase.capitalize())) for phrase in phrases}

    def _opinion(self, sound: Any, tokens: list[int]) -> Opinion:
        start, stop, end = (self._ids[piece] for piece in ("<s>", ".", "</s>"))
        asked = {"input_ids": np.array([[start, *tokens, stop]], np.int64), "encoder_hidden_states": sound}
        [[logits]] = self._scorer.run(None, asked)
        logits -= logits.max(axis=1, keepdims=True)
        # It closes a phrase with any mark, a comma too. What counts is that nothing more follows.
        behind = logits[range(len(tokens)), tokens].sum() + logits[-2, self._endings].max() + logits[-1, end]
        return Opinion(float(behind - np.log(np.exp(logits).sum(axis=1)).sum()), -float(behind))

    def tokens(self, text: str) -> list[int]:
        """Byte-pair encoding. The pieces are numbered in the order of their merging."""
        pieces = list(f" {text}".replace(" ", _SPACE))
        while merges := [(self._ids[a + b], at) for at, (a, b) in enumerate(pairwise(pieces)) if a + b in self._ids]:
            at = min(merges)[1]
            pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
        return [self._ids.get(piece, self._ids["<unk>"]) for piece in pieces]


def _session(file: Path) -> Any:
    import onnxruntime  # pocketsphinx alone is spared its memory.

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # More threads would only spin, and an arena would keep the memory of the longest utterance for good.
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
