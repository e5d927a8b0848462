"""A synthetic host's lesson."""

import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from unittest import mock

from hearing_bench.scenes import Stage
from hearing_bench.voices import RATE, Sound
from narrator import folders, rulesets
from narrator.hearing import HearingSettings
from narrator.hearing.learned.encoder import load_encoder
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.plan import LessonLine, plan
from narrator.hearing.learned.recogniser import Learned
from narrator.hearing.learned.verdict import finish
from narrator.language import Language

_PACES = (0.93, 1.07, 0.97, 1.11, 0.89)
"""None is a pace of the scenes, so no sound of a lesson comes again in a test."""


def recordings(stage: Stage, lines: Sequence[LessonLine]) -> Iterator[tuple[str, Sound]]:
    """Each line's text and take, in a quiet room."""
    for number, line in enumerate(lines):
        pace = _PACES[(lines.index(line) + lines[:number].count(line)) % len(_PACES)]
        track, _ = stage.host([(line.text, "lesson")], (0.5, 0.6), paces=[pace])
        yield line.text, (track + stage.table(len(track), 0, 0))[: -RATE // 2]


def taught(stage: Stage, language: Language) -> Learned:
    """The stage's host, after the whole lesson for the sport rules. Prints how the lesson ended."""
    lesson = Lesson("bench", language)
    for text, sound in recordings(stage, plan(language, rulesets.load("sport"))):
        lesson.add(text, sound)
    downloads = str(folders.models().parent)
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, NARRATOR_HOME=home, NARRATOR_DOWNLOADS=downloads),
    ):
        began = time.process_time()
        verdict = finish(lesson, HearingSettings())
    print(f"{stage.voice}: ready {time.process_time() - began:.1f} s of CPU after {len(lesson.takes)} takes; {verdict}")
    return Learned(lesson.templates, load_encoder())
