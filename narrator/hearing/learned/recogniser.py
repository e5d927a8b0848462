"""The learned recogniser, behind the same interface as the others."""

from functools import lru_cache
from pathlib import Path

from narrator.errors import Problem, Worded
from narrator.hearing.gate import Utterance
from narrator.hearing.learned import store, weights
from narrator.hearing.learned.encoder import Encoder
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.matching import Match, Matcher
from narrator.hearing.learned.refining import Drift
from narrator.hearing.learned.templates import Templates
from narrator.hearing.recogniser import Grammar, Reading, Unusable
from narrator.language import Language, fold

_REMEMBERED = 64


def load_encoder() -> Encoder:
    try:
        return Encoder(weights.folder() / weights.FILE)
    except (OSError, ValueError) as error:
        raise Worded("learning.no_encoder", name=weights.ENCODER) from error


class Learned:
    name = store.LEARNED

    def __init__(self, templates: Templates, encoder: Encoder, drift_file: Path | None = None) -> None:
        self._encoder = encoder
        self._drift = Drift(templates, drift_file)
        self._templates = self._drift.templates()
        self._words = {word for unit in templates.columns for word in unit.split()}
        self._matcher = lru_cache(maxsize=16)(lambda grammar: Matcher(grammar.phrases, templates.columns))
        self._recent: dict[float, Match] = {}

    @classmethod
    def load(cls, host: str, language: Language) -> "Learned":
        """Raises `Unusable`."""
        try:
            templates = Lesson.open(host, language).templates
        except Problem as problem:
            cause = "damaged_lesson" if isinstance(problem, store.DamagedLesson) else "no_lesson"
            raise Unusable(cause, str(problem)) from problem
        if templates is None:
            raise Unusable("no_lesson", str(Worded("learning.no_lesson", host=host)))
        try:
            return cls(templates, load_encoder(), store.path(host, language).with_suffix(".drift"))
        except Problem as problem:
            raise Unusable("damaged_model" if weights.installed() else "no_model", str(problem)) from problem

    def spelling(self, word: str) -> str | None:
        folded = fold(word)
        return folded if folded and self._words.issuperset(folded.split()) else None

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        encoded = self._encoder.encode(utterance.samples * utterance.gain)
        match = self._matcher(grammar).match(utterance, encoded, self._templates)
        if match is None:
            return None
        if match.confidence > 0 and match.clear:
            self._recent = dict([*self._recent.items(), (utterance.began, match)][-_REMEMBERED:])
        return Reading(match.phrase, match.confidence, match.clear)

    def stood(self, began: float) -> None:
        """The command in the utterance that began then was never undone, so the host did say it."""
        if match := self._recent.pop(began, None):
            self._drift.follow(match.projected, match.states)
            self._templates = self._drift.templates()
