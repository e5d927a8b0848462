"""A synthetic host's lesson."""

from collections.abc import Iterator, Sequence

from hearing_bench.scenes import Stage
from hearing_bench.voices import RATE, Sound
from narrator.hearing.learned.plan import LessonLine

_PACES = (0.93, 1.07, 0.97, 1.11, 0.89)
"""None is a pace of the scenes, so no sound of a lesson comes again in a test."""


def recordings(stage: Stage, lines: Sequence[LessonLine]) -> Iterator[tuple[str, Sound]]:
    """Each line's text and take, in a quiet room."""
    for number, line in enumerate(lines):
        pace = _PACES[(lines.index(line) + lines[:number].count(line)) % len(_PACES)]
        track, _ = stage.host([(line.text, "lesson")], (0.5, 0.6), paces=[pace])
        yield line.text, (track + stage.table(len(track), 0, 0))[: -RATE // 2]
