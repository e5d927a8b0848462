"""The learned recogniser, behind the same interface as the others."""

from functools import lru_cache

from narrator.errors import Problem, Worded
from narrator.hearing.gate import Utterance
from narrator.hearing.learned import store, weights
from narrator.hearing.learned.encoder import Encoder, load_encoder
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.matching import Matcher
from narrator.hearing.learned.signs import Sound
from narrator.hearing.learned.templates import Templates
from narrator.hearing.recogniser import Grammar, Reading, Unusable
from narrator.language import Language, fold


class Learned:
    name = store.LEARNED

    def __init__(self, templates: Templates, encoder: Encoder) -> None:
        self.encoder, self.voice, self._templates = encoder, templates.voice, templates
        self._words = {word for unit in templates.columns for word in unit.split()}
        self._matcher = lru_cache(maxsize=16)(lambda grammar: Matcher(grammar.phrases, templates.columns))

    @classmethod
    def load(cls, host: str, language: Language) -> "Learned":
        """Raises `Unusable`."""
        try:
            lesson = Lesson.open(host, language)
        except Problem as problem:
            cause = "damaged_lesson" if isinstance(problem, store.DamagedLesson) else "no_lesson"
            raise Unusable(cause, str(problem)) from problem
        if not (lesson.templates or lesson.is_outdated):
            raise Unusable("no_lesson", str(Worded("learning.no_lesson", host=host)))
        try:
            return cls(lesson.templates or lesson.fit(), load_encoder())
        except Problem as problem:
            raise Unusable("damaged_model" if weights.installed() else "no_model", str(problem)) from problem

    def spelling(self, word: str) -> str | None:
        folded = fold(word)
        return folded if folded and self._words.issuperset(folded.split()) else None

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        sound = Sound(utterance, self.encoder.encoded(utterance), self._templates)
        match = next(self._matcher(grammar).matches(sound), None)
        return Reading(match.phrase, match.confidence, match.clear, match.manner) if match else None
