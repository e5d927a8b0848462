"""Takes from a folder of sound files, each named for what is said in it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from narrator.errors import Problem
from narrator.hearing.audio import RATE, Samples
from narrator.hearing.learned.lesson import MOST_TAKES
from narrator.hearing.recording import blocks
from narrator.language import Language, fold

_LONGEST_S = 30
_COPY_NUMBER = re.compile(r"\s*\(\d+\)$")
"""As a file manager or a recorder marks a second file of one name."""


def recordings(folder: Path, language: Language, note: Callable[[str], None]) -> Iterator[tuple[Path, str, Samples]]:
    """Each file with its words and its sound. One that cannot be used is named to `note`."""
    if not folder.is_dir():
        raise Problem(f"There is no folder {folder}.")
    files = sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith("."))
    if len(files) > 2 * MOST_TAKES:
        raise Problem(f"{folder} has {len(files)} files, and a lesson has at most {MOST_TAKES} takes.")
    for file in files:
        try:
            sound = _sound(file)
            yield file, _words(file, language), sound
        except (Problem, OSError) as problem:
            note(f"Left out: {problem}")


def _words(file: Path, language: Language) -> str:
    """A command with its numbers in figures stands for its first spoken phrase, if that has the same other words."""
    text = fold(_COPY_NUMBER.sub("", file.name.partition(".")[0]))
    words = [word for word in text.split() if not word.isdecimal()]
    if words and len(words) == len(text.split()):
        return text
    for command in language.phrasebook.readings(text):
        phrase = fold(language.phrasebook.example(command) or "")
        if len(phrase.split()) == len(text.split()) and [word for word in phrase.split() if word in words] == words:
            return phrase
    raise Problem(f"the name of {file} must be its words, with numbers spelt out, up to the first dot.")


def _sound(file: Path) -> Samples:
    parts, length = [np.zeros(0, np.float32)], 0
    for block in blocks(file):
        parts.append(block)
        if (length := length + len(block)) > _LONGEST_S * RATE:
            raise Problem(f"{file} is longer than {_LONGEST_S} seconds. Each line needs a file of its own.")
    return np.concatenate(parts)
