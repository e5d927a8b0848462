"""Recorded people, whose phrases are spliced from single words.

A folder holds `language.toml`, and for each person `host-NN.ogg` with `host-NN.json`, which gives the sample ranges of
each word's takes at 16 kHz. The first three takes of a word are for the lesson, and the others for the game.
"""

import itertools
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile

from hearing_bench.voices import Sound

LESSON, GAME = slice(3), slice(3, None)


def in_folder(folder: Path) -> list[Path]:
    return sorted(folder.glob("host-*.json"))


class Person:
    def __init__(self, path: Path, takes: slice) -> None:
        self._sound, _ = soundfile.read(path.with_suffix(".ogg"), dtype="float32")
        self._spans = {word: itertools.cycle(each[takes]) for word, each in json.loads(path.read_bytes()).items()}

    @property
    def words(self) -> Iterable[str]:
        return self._spans.keys()

    def say(self, text: str) -> Sound:
        """With the next take of each word."""
        return np.concatenate([self._sound[slice(*next(self._spans[word]))] for word in text.split()])
