"""The end of a lesson: every recogniser is scored on takes that were held back, and the templates are stored."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from narrator.errors import Worded
from narrator.game.commands import Command, Verb
from narrator.hearing import registry
from narrator.hearing.audio import LEVEL_DBFS, Samples
from narrator.hearing.learned import fitting
from narrator.hearing.learned.encoder import load_encoder
from narrator.hearing.learned.fitting import Example
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.network import GAP, Network
from narrator.hearing.learned.recogniser import Learned
from narrator.hearing.learned.rooms import Rooms
from narrator.hearing.learned.store import LEARNED
from narrator.hearing.learned.templates import Templates, split
from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Recogniser, Unusable
from narrator.hearing.recording import DAYTIME, hear
from narrator.hearing.reports import Heard
from narrator.hearing.settings import HearingSettings
from narrator.language import Language, fold

_MOST_COMMANDS, _MOST_REMARKS = 20, 6
_WRONG_COSTS = 5
"""One wrong command weighs as much as this many missed ones."""
_ALIKE = 0.8


@dataclass(frozen=True)
class Marks:
    heard: int
    asked: int
    wrong: int
    """Commands that were taken for another."""
    obeyed: int
    """Remarks that were taken for a command."""
    remarks: int


@dataclass(frozen=True)
class LessonVerdict:
    scores: Mapping[str, Marks]
    """For each recogniser that is installed. Empty if the lesson is too short to spare a take."""
    best: str
    confused: Sequence[tuple[str, str]]
    """Words or phrases that sound alike in this host's voice."""


def finish(lesson: Lesson, settings: HearingSettings) -> LessonVerdict:
    """Takes some seconds. The takes are saved first, so that nothing is lost if it fails."""
    if not lesson.takes:
        raise Worded("learning.empty")
    lesson.save()
    language, encoder = lesson.language, load_encoder()
    commands = {fold(phrase): command for phrase, command in language.phrases(15).items()}
    examples, foils = lesson.examples(encoder), fitting.foils(lesson.takes, encoder)
    held = _held_back(examples, commands)
    scores, misheard = {}, []
    if held:
        rooms, allowed = Rooms(lesson.takes), {it for it in commands.values() if it.verb in DAYTIME}
        # Every other one is heard over the table, since the recognisers differ most there.
        trials = [(it.take.text, rooms.scene(it.take, loud=at % 2 == 1)) for at, it in enumerate(held)]
        learned = Learned(fitting.fit([example for example in examples if example not in held], foils), encoder)
        for name, recogniser in [(LEARNED, learned), *_others(language, settings)]:
            listener = Listener(language, HearingSettings(LEVEL_DBFS, player_hints=False), recogniser)
            listener.listen_for(allowed)
            heard = [(text, _heard(listener, sound)) for text, sound in trials]
            scores[name] = _marks(heard, commands)
            if name == LEARNED:
                misheard = [
                    (text, it.phrase) for text, each in heard for it in each if it.command != commands.get(text)
                ]
    lesson.templates = fitting.fit(examples, foils)
    lesson.best = max(scores, key=lambda name: _merit(scores[name]), default=LEARNED)
    lesson.save()
    if len(lesson.takes) > len(examples):
        return finish(lesson, settings)  # Another process has added takes meanwhile.
    return LessonVerdict(scores, lesson.best, [*_alike(lesson.templates, commands), *misheard])


def _held_back(examples: Sequence[Example], commands: Mapping[str, Command]) -> list[Example]:
    """The latest takes that the lesson can spare: every word keeps at least half of its takes."""
    spare = Counter(unit for example in examples for unit in example.units)
    spare = Counter({unit: count // 2 for unit, count in spare.items()})
    words = {word for phrase in commands for word in phrase.split()}
    held: dict[str, Example] = {}
    for example in reversed(examples):
        command, needed = commands.get(example.take.text), Counter(example.units)
        daytime = command and command.verb in DAYTIME
        if daytime and example.take.text not in held and needed <= spare and len(held) < _MOST_COMMANDS:
            held[example.take.text] = example
            spare -= needed
    remarks = [it for it in examples if it.take.text not in commands and not words.issuperset(it.units)]
    return [*held.values(), *remarks[::2][:_MOST_REMARKS]] if held else []


def _others(language: Language, settings: HearingSettings) -> Iterator[tuple[str, Recogniser]]:
    for name in registry.installed(language, replace(settings, host="")):
        try:
            yield name, registry.load(name, language, settings)
        except Unusable:
            continue  # `narrator doctor` names a damaged model.


def _heard(listener: Listener, sound: Samples) -> list[Heard]:
    return [report for _, report in hear(listener, [sound]) if isinstance(report, Heard)]


def _marks(heard: Sequence[tuple[str, list[Heard]]], commands: Mapping[str, Command]) -> Marks:
    asked = [(commands[text], {it.command for it in each}) for text, each in heard if text in commands]
    remarks = [bool(each) for text, each in heard if text not in commands]
    right, wrong = sum(meant in got for meant, got in asked), sum(bool(got - {meant}) for meant, got in asked)
    return Marks(right, len(asked), wrong, sum(remarks), len(remarks))


def _merit(marks: Marks) -> int:
    return marks.heard - _WRONG_COSTS * (marks.wrong + marks.obeyed)


def _alike(templates: Templates, commands: Mapping[str, Command]) -> Iterator[tuple[str, str]]:
    """Each template is heard as if it were speech, by the other templates."""
    spoken = [split(phrase, templates.columns) for phrase, it in commands.items() if it.verb is not Verb.HINT]
    used = {unit for units in spoken if all(unit in templates.columns for unit in units) for unit in units}
    units = [unit for unit in templates.columns if unit in used]
    network = Network([[unit] for unit in units], templates.columns)
    likeness = np.zeros((len(units), len(units)))
    for at, unit in enumerate(units):
        frames = templates.likeness(templates.states[templates.columns[unit]].repeat(2, axis=0))
        frames[:, GAP] = 0
        likeness[at] = network.scores(frames) / len(frames)
    for first, second in np.argwhere(np.triu(np.minimum(likeness, likeness.T), 1) > _ALIKE):
        yield units[first], units[second]
