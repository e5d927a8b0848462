"""A player's "I nominate number five". It does nothing until the host accepts it, so it may come from any voice."""

from collections.abc import Collection

from narrator.game.commands import Command, Verb
from narrator.hearing.gate import Utterance
from narrator.hearing.recogniser import Grammar, Recogniser
from narrator.hearing.reports import Heard
from narrator.hearing.vocabulary import Vocabulary

_SECONDS = (0.7, 2.4)
_SURE = 0.3


class Hints:
    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary) -> None:
        self._recogniser, self._vocabulary = recogniser, vocabulary
        self._allowed: list[Command] = []
        self._grammar: Grammar | None = None

    def listen_for(self, commands: Collection[Command]) -> None:
        self._allowed = [command for command in commands if command.verb is Verb.HINT]
        self._grammar = self._vocabulary.grammar(self._allowed)

    def read(self, utterance: Utterance) -> Heard | None:
        if not (self._grammar and _SECONDS[0] < utterance.ended - utterance.began < _SECONDS[1]):
            return None
        reading = self._recogniser.read(utterance, self._grammar)
        if not (reading and reading.clear and reading.confidence >= _SURE):
            return None
        command, phrase = self._grammar.phrases[reading.phrase], self._vocabulary.written[reading.phrase]
        return Heard(command, phrase, utterance.began, utterance.ended) if command in self._allowed else None
