"""Simulated hosts: each takes a lesson, and then hosts several evenings."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hearing_bench import acoustics, evenings, people, scenes
from hearing_bench.evenings import Evening, Place, Said
from hearing_bench.people import Person
from hearing_bench.voices import Sound, Studio
from narrator import language, rulesets
from narrator.hearing.learned import fitting
from narrator.hearing.learned.encoder import Encoder
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.plan import plan
from narrator.hearing.learned.templates import Templates
from narrator.hearing.voices.host_voice import HostVoice
from narrator.language import Language

HEADSET, TABLE = (12, 25), (1, 6)
"""How far the direct sound is above the echoes, in dB."""
WAYS = ("headset", "table", "narrow")
_DIGITS = 'version = 1\n[phrases]\nfoul = ["{{seat}}"]\nnominate = ["{word} {{seat}}"]\n[slots.seat]\n{seats}'
_SOUND_CHECK = 12


@dataclass(frozen=True)
class Host:
    language: Language
    takes: Callable[[], list[tuple[str, Sound]]]
    evenings: Callable[[], Iterable[Evening]]
    lesson: bool = True
    """False if the takes are only a sound check's."""

    def taught(self, encoder: Encoder) -> Templates | HostVoice:
        lesson = Lesson("simulated", self.language)
        for text, sound in self.takes():
            lesson.add(text, sound)
        fit = fitting.fit if self.lesson else fitting.fit_voice
        return fit(lesson.examples(encoder), fitting.foils(lesson.takes, encoder))


def _lesson(words: Language) -> list[str]:
    return [line.text for line in plan(words, rulesets.load("sport"))]


def _narrowed(evening: Evening) -> Evening:
    return replace(evening, sound=acoustics.narrowed(evening.sound))


def _bare_numbers(words: Language, scratch: Path) -> Language:
    """Commands of one short word, which are the hardest to hear."""
    seats = "\n".join(f'{seat} = ["{said[0]}"]' for seat, said in words.tables["slots"]["seat"].items())
    (file := scratch / "numbers.toml").write_text(_DIGITS.format(word=words.decoys[0], seats=seats), "utf-8")
    return language.load(file)


def spliced(path: Path, everybody: Sequence[Path], talk: Sound, way: str, scratch: Path, *, sizes: float = 0) -> Host:
    """With `sizes`, everybody is made up to this share larger or smaller, which gives more people than there are."""
    seed, words = f"{path.stem} {way}", language.load(path.with_name("language.toml"))
    words, chance = _bare_numbers(words, scratch) if way == "narrow" else words, random.Random(seed)
    size = {it: 1 + chance.uniform(-sizes, sizes) for it in everybody}

    def person(who: Path, which: slice = people.GAME) -> Person:
        return people.spliced(who, which, words, size[who], people.same_device(who, everybody))

    def takes() -> list[tuple[str, Sound]]:
        place, learner = Place(seed, TABLE if way == "table" else HEADSET), person(path, people.LESSON)
        said = [
            (line, place.alone(learner, learner.say(line))) for line in _lesson(words) if people.can_say(path, line)
        ]
        return [(line, acoustics.narrowed(sound) if way == "narrow" else sound) for line, sound in said]

    def hosted() -> Iterator[Evening]:
        others = [person(it) for it in everybody if it != path]

        def evening(kind: Callable[..., Evening], name: str, room: str, **how: bool) -> Evening:
            place = Place(
                seed + name + room,
                HEADSET if kind is evenings.with_a_headset else TABLE,
                another_day="another day" in name,
            )
            lines = people.spliced_lines(path, words, chance)
            return kind(
                f"{name}, {room}",
                place,
                person(path),
                chance.sample(others, min(9, len(others))),
                lines,
                talk,
                room,
                **how,
            )

        if way == "table":
            yield evening(evenings.at_a_table, "table", "quiet", hasty=False)
            yield evening(evenings.at_a_table, "table, another day, hasty", "quiet", hasty=True)
            return
        for room in scenes.ROOMS:
            heard = evening(evenings.with_a_headset, way + chance.choice(("", ", another day")), room)
            yield _narrowed(heard) if way == "narrow" else heard
        if way == "headset":
            yield evening(evenings.at_a_table, "table after a headset", chance.choice(("quiet", "speech")), hasty=False)

    return Host(words, takes, hosted)


def synthetic(studio: Studio, split: str, voice: str, others: Sequence[str], talk: Sound, way: str) -> Host:
    """Running speech, with another microphone and room in each evening."""
    seed, words = f"{voice} {way}", language.load("en")
    host, channel = people.synthetic(studio, voice), acoustics.narrowed if way == "narrow" else np.asarray

    def takes() -> list[tuple[str, Sound]]:
        lines, place = _lesson(words), Place(seed, TABLE if way == "table" else HEADSET, another_day=True)
        # No pace is one of an evening's, so no sound of the lesson comes again.
        paces = [
            (0.93, 1.07, 0.97, 1.11, 0.89)[(lines.index(it) + lines[:at].count(it)) % 5] for at, it in enumerate(lines)
        ]
        said = [studio.say(voice, f"{line.capitalize()}.", pace) for line, pace in zip(lines, paces, strict=True)]
        return [(line, channel(place.alone(host, sound))) for line, sound in zip(lines, said, strict=True)]

    def hosted() -> Iterator[Evening]:
        lines, chance = people.english_lines(split, words, random.Random(0)), random.Random(seed)
        players = [people.synthetic(studio, it, chance.uniform(0.88, 1.12)) for it in (others * 9)[:9]]
        if way == "table":
            for hasty in (False, True):
                place = Place(f"{seed} {hasty}", TABLE, another_day=True)
                yield evenings.at_a_table(
                    "running speech, table" + ", hasty" * hasty, place, host, players, lines, talk, hasty=hasty
                )
            return
        for number, room in enumerate(scenes.ROOMS):
            stage, name = scenes.Stage(studio, split, voice, number + 10 * len(way)), f"running speech, {way}, {room}"
            heard = evenings.with_a_headset(
                name, Place(seed + room, HEADSET, another_day=True), host, players, lines, talk, room
            )
            yield replace(heard, sound=channel(heard.sound))
            said = stage.commands(27) + [(line, "") for line in chance.sample(lines.near, 25)]
            for scene in (stage.scene(room, said, room), stage.noises(6)):
                labels = [Said("command", command, start, end) for start, end, command in scene.labels]
                labels += [Said("near", "", start, end) for start, end, _ in scene.remarks]
                yield Evening(
                    f"{name}, another microphone", channel(scene.sound), sorted(labels, key=lambda it: it.start)
                )

    return Host(words, takes, hosted)


def reader(path: Path, everybody: Sequence[Path], talk: Sound) -> Host:
    """Real running speech, after a sound check. The words are no commands, so only the voices are judged."""
    chance, lines = random.Random(path.stem), people.Lines([("", "next")] * 20, [""] * 5)
    direct = chance.choice((TABLE, TABLE, HEADSET))

    def takes() -> list[tuple[str, Sound]]:
        place, learner = Place(path.stem, direct), people.reader(path, slice(0, None, 2))
        return [(str(number), place.alone(learner, learner.say(""))) for number in range(_SOUND_CHECK)]

    def hosted() -> Iterator[Evening]:
        host, others = people.reader(path, slice(1, None, 2)), [it for it in everybody if it != path]
        players = [people.reader(it, slice(None), chance.uniform(0.93, 1.07)) for it in chance.sample(others, 9)]
        day, hasty = chance.random() < 0.5, chance.random() < 0.5
        place = Place(f"{path.stem} table", TABLE, another_day=day)
        if direct == TABLE:
            yield evenings.at_a_table("readers, table", place, host, players, lines, talk, hasty=hasty)
        place = Place(f"{path.stem} alone", direct, another_day=day)
        yield evenings.with_a_headset(
            "readers, alone", place, host, players, lines, talk, chance.choice(list(scenes.ROOMS))
        )

    return Host(language.load("en"), takes, hosted, lesson=False)
