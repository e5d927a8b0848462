"""The baseline: the same gate, then a recogniser with nothing but the grammar."""

import json
from collections.abc import Collection
from pathlib import Path

import pocketsphinx
import vosk

from narrator.hearing.audio import RATE, pcm
from narrator.hearing.gate import Utterance
from narrator.hearing.recogniser import Grammar, Reading, Recogniser


class PlainGrammar:
    """For one grammar only: the first that it is given."""

    def __init__(self, recogniser: Recogniser, folder: Path | None) -> None:
        self.name, self.spelling = recogniser.name, recogniser.spelling
        self._model = vosk.Model(str(folder)) if self.name == "vosk" else None
        self._decoder = None

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        decoder = self._decoder = self._decoder or self._compile(grammar.phrases)
        if self._model:
            decoder.AcceptWaveform(pcm(utterance.samples))
            text = json.loads(decoder.FinalResult())["text"]
        else:
            decoder.start_utt()
            decoder.process_raw(pcm(utterance.samples), full_utt=True)
            decoder.end_utt()
            text = decoder.hyp().hypstr if decoder.hyp() else ""
        return Reading(text, 1.0) if text in grammar.phrases else None

    def _compile(self, phrases: Collection[str]):
        if self._model:
            return vosk.KaldiRecognizer(self._model, RATE, json.dumps(list(phrases), ensure_ascii=False))
        decoder = pocketsphinx.Decoder(lm=None, loglevel="FATAL", bestpath=False)
        decoder.add_jsgf_string("plain", f"#JSGF V1.0; grammar plain; public <command> = {' | '.join(phrases)};")
        decoder.activate_search("plain")
        return decoder
