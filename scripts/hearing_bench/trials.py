"""What the learned recogniser's decision is fitted on: each tuning host's lesson, and then that host's utterances."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from hearing_bench import lessons, people, scenes
from hearing_bench.voices import RATE, Sound, Studio, at_level
from narrator import language, rulesets
from narrator.hearing.audio import FRAME, FRAME_S
from narrator.hearing.gate import HESITATION_S, Gate, Utterance
from narrator.hearing.learned import fitting
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.plan import plan
from narrator.hearing.learned.recogniser import load_encoder
from narrator.hearing.learned.templates import Templates
from narrator.hearing.recording import daytime_commands
from narrator.language import Language, fold

WAYS = ("as it is", "narrow", "elsewhere")
"""Of using a recorded person. In the last, the game has another microphone, room and pitch than the lesson had."""
_EDGE_S = 0.5
"""How far the gate's start or end of an utterance may be from the true one."""


@dataclass(frozen=True)
class Trial:
    kind: str
    """One of `command`, `near` (like a command, but none), `noise` and `player` (a command in another voice)."""
    room: str
    said: str
    """A command's short form, and otherwise the words."""
    utterance: Utterance | None
    """None if the gate did not find the whole of it."""


@dataclass(frozen=True)
class Host:
    group: str
    name: str
    language: str
    templates: Templates
    trials: list[Trial]


def _narrowed(sound: Sound) -> Sound:
    """As through a Bluetooth headset."""
    return soxr.resample(soxr.resample(sound, RATE, RATE // 2), RATE // 2, RATE).astype(np.float32)


def _templates(words: Language, takes: Iterable[tuple[str, Sound]]) -> Templates:
    lesson, encoder = Lesson("fitting", words), load_encoder()
    for text, sound in takes:
        lesson.add(text, sound)
    whole = {fold(phrase) for phrase, command in words.phrases(15).items() if not command.numbers}
    return fitting.fit(list(fitting.examples(lesson.takes, whole, encoder)), fitting.encoded_noises(encoder))


def _trials(sound: Sound, room: str, labels: Iterable[tuple[str, scenes.Label]]) -> Iterator[Trial]:
    gate = Gate(scenes.HOST_DBFS, HESITATION_S)
    frames = sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME)
    found = [one for number, frame in enumerate(frames, 1) if (one := gate.step(frame, number * FRAME_S))]
    for kind, (start, end, said) in labels:
        whole = [one for one in found if abs(one.began - start) < _EDGE_S and abs(one.ended - end) < _EDGE_S]
        yield Trial(kind, room, said, whole[-1] if whole else None)


def _exchanged(phrase: str, others: Sequence[str], chance: random.Random) -> str:
    words = phrase.split()
    words[chance.randrange(len(words))] = chance.choice(others)
    return " ".join(words)


def synthetic(studio: Studio, voice: str, *, narrow: bool) -> Host:
    """Running speech, with another microphone and room in each scene."""
    english, channel = language.load("en"), _narrowed if narrow else np.asarray
    lines = plan(english, rulesets.load("sport"))
    takes = lessons.recordings(scenes.Stage(studio, "tuning", voice, 8 + 10 * narrow), lines)
    templates = _templates(english, ((text, channel(sound)) for text, sound in takes))
    chatter, trials = scenes.TALK["chatter"][::2], []
    for number, room in enumerate(scenes.ROOMS):
        stage = scenes.Stage(studio, "tuning", voice, number + 10 * narrow)
        other = scenes.Stage(studio, "tuning", stage.random.choice(_other_voices(voice)), number)
        for kind, scene in (
            ("command", stage.scene(room, stage.commands(54), room)),
            ("near", stage.scene(room, [(text, "") for text in chatter], room)),
            ("player", other.scene(room, other.commands(10), room)),
            ("noise", stage.noises(10)),
        ):
            labels = [(kind, label) for label in (*scene.labels, *scene.remarks)]
            trials += _trials(channel(scene.sound), room, labels)
    return Host("synthetic" + ", narrow" * narrow, voice, "en", templates, trials)


def _other_voices(voice: str) -> list[str]:
    return [it for it in scenes.HOSTS["tuning"] if it.partition("/")[0] != voice.partition("/")[0]]


def recorded(studio: Studio, path: Path, table: Sequence[Path], talk: Sound, way: str) -> Host:
    """`table` are the other people, `talk` is what the players say, and `way` is one of `WAYS`."""
    file, channel = str(path.with_name("language.toml")), _narrowed if way == "narrow" else np.asarray
    words, chance = language.load(file), random.Random(f"{path.stem} {way}")
    noise = np.random.default_rng(chance.getrandbits(32))

    def with_hiss(sound: Sound) -> Sound:
        return channel(sound + at_level(noise.standard_normal(len(sound)), -66))

    learner, host = people.Person(path, people.LESSON), people.Person(path, people.GAME)
    lines = [it.text for it in plan(words, rulesets.load("sport")) if set(it.text.split()) <= set(host.words)]
    templates = _templates(words, ((text, with_hiss(np.pad(learner.say(text), RATE // 2))) for text in lines))
    allowed = daytime_commands(words)
    commands = [(line, str(it)) for line, it in words.phrases(10).items() if it in allowed]
    commands = [(line, command) for line, command in commands if set(line.split()) <= set(host.words)]
    unused = sorted(set(host.words) - {word for line, _ in commands for word in line.split()})
    trials: list[Trial] = []
    for room, (talkers, below_db) in scenes.ROOMS.items():
        player = people.Person(chance.choice(table), people.GAME)
        said = [("command", command, host.say(line)) for line, command in commands]
        near = [*(_exchanged(chance.choice(commands)[0], unused, chance) for _ in range(24)), *chance.sample(unused, 8)]
        said += [("near", line, host.say(line)) for line in near]
        said += [("player", command, player.say(line)) for line, command in chance.sample(commands, 6)]
        if way == "elsewhere":
            stage = scenes.Stage(studio, "tuning", path.stem, talkers)
            said = [(kind, text, stage.rerecorded(sound)) for kind, text, sound in said]
        sound, labels = _in_a_row(said, chance.uniform)
        if talkers:
            voices = sum(np.resize(np.roll(talk, chance.randrange(len(talk))), len(sound)) for _ in range(talkers))
            sound += at_level(voices, scenes.HOST_DBFS - below_db)
        trials += _trials(with_hiss(sound), room, labels)
    return Host(f"recorded, {way}", path.stem, file, templates, trials)


def _in_a_row(
    said: Sequence[tuple[str, str, Sound]], between: Callable[[float, float], float]
) -> tuple[Sound, list[tuple[str, scenes.Label]]]:
    parts, labels = [np.zeros(3 * RATE, np.float32)], []
    for kind, text, sound in said:
        start = sum(map(len, parts)) / RATE
        labels.append((kind, (start, start + len(sound) / RATE, text)))
        parts += [at_level(sound, scenes.HOST_DBFS + between(-2, 2)), np.zeros(int(between(1.5, 2) * RATE), np.float32)]
    return np.concatenate(parts), labels
