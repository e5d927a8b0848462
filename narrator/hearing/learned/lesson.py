"""One host's lesson in one language: the takes, the host's own words, and the templates fitted to them."""

import statistics
from collections import Counter
from collections.abc import Sequence
from zipfile import ZipFile

import numpy as np

from narrator.errors import Worded
from narrator.game.commands import MAX_SEATS, Command
from narrator.hearing import scorer
from narrator.hearing.audio import FRAME, SILENCE_DBFS, Samples
from narrator.hearing.learned import fitting, store
from narrator.hearing.learned.encoder import Encoder, load_encoder
from narrator.hearing.learned.own_words import own_template, reworded
from narrator.hearing.learned.plan import LessonLine
from narrator.hearing.learned.takes import FULL_SCALE, MARGIN, Take, cut
from narrator.hearing.learned.templates import Templates, split
from narrator.language import Language, fold

MOST_TAKES = 400


class Lesson:
    def __init__(self, host: str, language: Language) -> None:
        """An empty one."""
        self.host = host
        self.takes: list[Take] = []
        self.templates: Templates | None = None
        """As of the last time that the lesson was finished."""
        self._outdated_units: dict[str, int] = {}
        self._seen: set[bytes] = set()
        """The takes that were stored when this lesson was last opened or saved."""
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
                if contents.units and contents.voice_space == scorer.voice_space():
                    lesson.templates = Templates.unpacked(contents.units, archive.read)
                else:
                    lesson._outdated_units = contents.units
            lesson._seen = {take.digest for take in lesson.takes}
            lesson._own_words, lesson.best = contents.own_words, contents.best
            lesson.language = store.with_own_words(language, host)
        return lesson

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier release finished it. It has no templates until it is fitted again."""
        return bool(self._outdated_units) and not self.templates

    def examples(self, encoder: Encoder) -> list[fitting.Example]:
        whole = {fold(phrase) for phrase, it in self.language.phrases(MAX_SEATS).items() if not it.numbers}
        return list(fitting.examples(self.takes, whole, encoder))

    def fit(self) -> Templates:
        """Takes some seconds. Raises `Problem` without the encoder."""
        encoder = load_encoder()
        self.templates = fitting.fit(self.examples(encoder), fitting.foils(self.takes, encoder))
        return self.templates

    def save(self) -> None:
        """What another process has added to the stored lesson meanwhile is added to this one first."""
        with store.alone():
            stored = Lesson.open(self.host, self._usual)
            here = self._seen | {take.digest for take in self.takes}
            self.takes += [take for take in stored.takes if take.digest not in here]
            self._own_words = stored._own_words | self._own_words
            self.templates = self.templates or stored.templates
            self._write()
        self._seen = {take.digest for take in self.takes}

    def _write(self) -> None:
        members = {f"takes/{index}.pcm": take.pcm for index, take in enumerate(self.takes)}
        units, voice_space = self._outdated_units, ""
        if self.templates:
            units, voice_space = {unit: len(it) for unit, it in self.templates.columns.items()}, scorer.voice_space()
        texts = [take.text for take in self.takes]
        contents = store.LessonIndex(store.VERSION, texts, self._own_words, units, self.best, voice_space)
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
        units = self.templates.columns if self.templates else self._outdated_units
        return [line for line in lines if line.command and not set(split(fold(line.text), units)) <= set(units)]

    def add(self, text: str, sound: Samples) -> None:
        """`sound` has a little of the room at each end. Silence is ignored, and so is a take that is already here."""
        take = cut(fold(text), (np.round(sound * FULL_SCALE) / FULL_SCALE).astype(np.float32))
        if not (take and take.text) or take.too_long or any(take.digest == other.digest for other in self.takes):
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
    samples = np.frombuffer(archive.read(f"takes/{index}.pcm"), "<i2") / FULL_SCALE
    if not text.strip() or len(samples) % FRAME or len(samples) <= 2 * MARGIN * FRAME:
        raise ValueError(text)
    return Take(text, samples.astype(np.float32))
