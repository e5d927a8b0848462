"""One host's lesson in one language: the takes, the host's own words, and the templates fitted to them."""

import statistics
from collections import Counter
from collections.abc import Sequence
from zipfile import ZipFile

import numpy as np

from narrator.errors import Worded
from narrator.game.commands import Command
from narrator.hearing.audio import FRAME, SILENCE_DBFS, Samples
from narrator.hearing.learned import store
from narrator.hearing.learned.own_words import own_template, reworded
from narrator.hearing.learned.plan import LessonLine
from narrator.hearing.learned.takes import MARGIN, Take, cut
from narrator.hearing.learned.templates import Templates, split
from narrator.language import Language, fold

MOST_TAKES = 400
_FULL_SCALE = 32767


class Lesson:
    def __init__(self, host: str, language: Language) -> None:
        """An empty one."""
        self.host = host
        self.takes: list[Take] = []
        self.templates: Templates | None = None
        """As of the last time that the lesson was finished."""
        self.best = store.LEARNED
        self._usual = language
        self._own_words: dict[str, str] = {}
        self.language = language
        """With the host's own words."""

    @classmethod
    def open(cls, host: str, language: Language) -> "Lesson":
        """The stored lesson, or an empty one. Raises `DamagedLesson`."""
        lesson = cls(host, language)
        if store.path(host, language).exists():
            with store.reading(host, language) as (contents, archive):
                lesson.takes = [_stored_take(text, archive, index) for index, text in enumerate(contents.takes)]
                lesson.templates = Templates.unpacked(contents.units, archive.read) if contents.units else None
            lesson._own_words, lesson.best = contents.own_words, contents.best
            lesson.language = store.with_own_words(language, host)
        return lesson

    def save(self) -> None:
        members = {
            f"takes/{index}.pcm": np.round(take.samples * _FULL_SCALE).astype("<i2").tobytes()
            for index, take in enumerate(self.takes)
        }
        units = {unit: len(states) for unit, states in self.templates.columns.items()} if self.templates else {}
        contents = store.LessonIndex(
            store.VERSION, [take.text for take in self.takes], self._own_words, units, self.best
        )
        store.write(self.host, self._usual, contents, members | (self.templates.packed() if self.templates else {}))

    @property
    def level(self) -> float:
        """The host's, in dBFS."""
        return statistics.median([take.level for take in self.takes] or [SILENCE_DBFS])

    def remaining(self, lines: Sequence[LessonLine]) -> list[LessonLine]:
        """Those that have no take yet."""
        taken, left = Counter(take.text for take in self.takes), []
        for line in lines:
            taken[fold(line.text)] -= 1
            if taken[fold(line.text)] < 0:
                left.append(line)
        return left

    def untaught(self, lines: Sequence[LessonLine]) -> list[LessonLine]:
        """The commands among these that the templates cannot hear."""
        units = self.templates.columns if self.templates else {}
        return [line for line in lines if line.command and not set(split(fold(line.text), units)) <= set(units)]

    def add(self, text: str, sound: Samples) -> None:
        """`sound` has a little of the room at each end. Silence is ignored, and so is a take that is already here."""
        take = cut(fold(text), (np.round(sound * _FULL_SCALE) / _FULL_SCALE).astype(np.float32))
        if not (take and take.text) or take.too_long or any(take.repeats(other) for other in self.takes):
            return
        if len(self.takes) >= MOST_TAKES:
            raise Worded("learning.full", most=MOST_TAKES)
        self.takes.append(take)

    def forget(self, words: str) -> None:
        """Drop every take that holds this word or these words, so that they remain to be taught."""
        self.takes = [take for take in self.takes if f" {fold(words)} " not in f" {take.text} "]

    def reword(self, command: Command, text: str) -> None:
        """The host says `text` for this command, and the same with any other number."""
        self._own_words = self._own_words | own_template(self.language, command, text)
        self.language = reworded(self._usual, self._own_words)


def _stored_take(text: str, archive: ZipFile, index: int) -> Take:
    samples = np.frombuffer(archive.read(f"takes/{index}.pcm"), "<i2") / _FULL_SCALE
    if not text.strip() or len(samples) % FRAME or len(samples) <= 2 * MARGIN * FRAME:
        raise ValueError(text)
    return Take(text, samples.astype(np.float32))
