"""The people who sit at a simulated table: recorded ones, and synthetic voices.

A folder of recorded people holds `NAME-NN.ogg` for each, with `NAME-NN.json`, which gives the sample ranges of each
text's takes at 16 kHz. With a `language.toml` beside them the texts are single words, and phrases are spliced from
them: the first three takes of a word are for the lesson, and the others for the game.
"""

import itertools
import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from hearing_bench import acoustics, scenes
from hearing_bench.voices import RATE, Sound, Studio, at_level
from narrator.hearing.audio import FRAME, powers
from narrator.hearing.learned.rooms import resized
from narrator.hearing.recording import daytime_commands
from narrator.language import Language

LESSON, GAME = slice(3), slice(3, None)
_THIRD_OCTAVES = np.geomspace(100, 7000, 19)


@dataclass(frozen=True)
class Person:
    say: Callable[[str], Sound]
    talk: Callable[[], Sound]
    """A second or two that holds no command."""


@dataclass(frozen=True)
class Lines:
    """What can be said."""

    commands: Sequence[tuple[str, str]]
    """Each phrase, with its short form."""
    near: Sequence[str]
    """Like a command, but none."""


def in_folder(folder: Path) -> list[Path]:
    return sorted(folder.glob("*-[0-9][0-9].json"))


@cache
def takes(path: Path) -> dict[str, list[Sound]]:
    sound, _ = soundfile.read(path.with_suffix(".ogg"), dtype="float32")
    return {text: [sound[a:b] for a, b in spans] for text, spans in json.loads(path.read_bytes()).items()}


def all_said(path: Path) -> list[Sound]:
    return [take for each in takes(path).values() for take in each]


@cache
def _spectrum(path: Path) -> Sound:
    sound = np.concatenate(all_said(path))
    power = (abs(np.fft.rfft(sound[: len(sound) // 128 * 128].reshape(-1, 128) * np.hanning(128))) ** 2).mean(axis=0)
    return np.interp(_THIRD_OCTAVES, np.fft.rfftfreq(128, 1 / RATE), 10 * np.log10(power / power.sum()))


def same_device(path: Path, everybody: Sequence[Path]) -> Sound:
    """Each person was recorded on another device, which a table's one microphone would not give away."""
    usual = np.mean([_spectrum(other) for other in everybody], axis=0)
    return acoustics.equaliser(_THIRD_OCTAVES, (usual - _spectrum(path)).clip(-15, 15))


def spliced(path: Path, which: slice, words: Language, size: float = 1, device: Sound | None = None) -> Person:
    chance, turns = random.Random(path.stem), {word: itertools.cycle(it[which]) for word, it in takes(path).items()}
    others = _other_words(path, words)

    def say(text: str) -> Sound:
        sound = resized(np.concatenate([next(turns[word]) for word in text.split()]), size)
        return sound if device is None else signal.fftconvolve(sound, device, "same")

    return Person(say, lambda: say(" ".join(chance.choices(others, k=chance.randint(2, 4)))))


def spliced_lines(path: Path, words: Language, chance: random.Random) -> Lines:
    allowed, others = daytime_commands(words), _other_words(path, words)
    commands = [(line, str(it)) for line, it in words.phrases(10).items() if it in allowed and can_say(path, line)]
    near = chance.sample(others, 10)
    for line, _ in chance.choices(commands, k=60):
        said = line.split()
        at = chance.randrange(len(said))
        # A word is exchanged, added or left out. It may be one that another command has.
        said[at : at + chance.choice((1, 1, 1, 0))] = chance.sample(
            chance.choice((others, others, list(takes(path)))), 1
        )
        near.append(" ".join(said[chance.random() < 0.1 :] or said))
    return Lines(commands, [line for line in near if not words.phrasebook.readings(line)])


def can_say(path: Path, line: str) -> bool:
    return set(line.split()) <= set(takes(path))


def _other_words(path: Path, words: Language) -> list[str]:
    allowed = daytime_commands(words)
    used = {word for line, it in words.phrases(10).items() if it in allowed for word in line.split()}
    return sorted(set(takes(path)) - used - set(words.decoys))


def reader(path: Path, which: slice, size: float = 1) -> Person:
    """Somebody who was recorded saying whole sentences, and can say nothing else."""
    chance, sound = (
        random.Random(path.stem),
        resized(np.concatenate([at_level(it, -26) for it in all_said(path)[which]]), size),
    )
    loud = powers(sound) > 10 ** (-40 / 10)
    starts, ends = (np.flatnonzero(np.diff(loud.astype(int)) == step) + 1 for step in (1, -1))

    def talk(most_frames: int = 110) -> Sound:
        start = chance.choice(starts[starts < ends[-1] - 20])
        wanted = start + chance.randint(20, most_frames)
        return sound[start * FRAME : ends[min(np.searchsorted(ends, wanted), len(ends) - 1)] * FRAME]

    return Person(lambda _: talk(60), talk)


def synthetic(studio: Studio, voice: str, size: float = 1) -> Person:
    chance = random.Random(voice)
    sentences = [it for it in scenes.TALK["players"] if len(it.split()) > 4]
    remarks = {*sentences, *scenes.TALK["chatter"]}

    def say(text: str) -> Sound:
        if text in remarks:
            return resized(studio.say(voice, text), size)
        return resized(studio.say(voice, f"{text.capitalize()}.", chance.choice((0.85, 1.0, 1.15))), size)

    return Person(say, lambda: say(chance.choice(sentences)))


def english_lines(split: str, words: Language, chance: random.Random) -> Lines:
    numbered = [
        (phrase.format(word), command.format(number))
        for phrase, command in scenes.NUMBERED.items()
        for number, word in enumerate(scenes.NUMBERS, 1)
        if (phrase, number) != ("{} votes", 1)
    ]
    commands, near = (
        [*scenes.PLAIN.items(), *scenes.PLAIN.items(), *numbered],
        scenes.TALK["chatter"][split == "reporting" :: 2],
    )
    return Lines(commands, near + (_rhymes(commands, words, chance) if split == "tuning" else []))


def _rhymes(commands: Sequence[tuple[str, str]], words: Language, chance: random.Random) -> list[str]:
    """Commands in which one word has given way to a common one that is spelt much like it."""
    made = []
    for line, _ in chance.choices(commands, k=80):
        said = line.split()
        at = chance.randrange(len(said))
        said[at] = chance.choice(
            get_close_matches(said[at], [it for it in words.decoys if it[:4] != said[at][:4]], 6, 0)
        )
        made.append(" ".join(said))
    return [line for line in made if not words.phrasebook.readings(line)]
