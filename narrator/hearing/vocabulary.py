"""A language's phrases as one model can spell them, and the grammar for each step."""

from collections.abc import Callable, Collection
from functools import cache, lru_cache

from narrator.game.commands import MAX_SEATS, VERBS, Command, Verb
from narrator.hearing.recogniser import Grammar, Unusable
from narrator.language import Language

_USUAL_SEATS = 10


class Vocabulary:
    def __init__(self, language: Language, spelling: Callable[[str], str | None], *, wake_word: bool) -> None:
        spell = cache(spelling)

        def spelt(text: str) -> str | None:
            words = [spell(word) for word in text.split()]
            return " ".join(word for word in words if word) if all(words) else None

        wake = spelt(language.about.wake_word.lower()) if wake_word else ""
        if wake_word and not wake:
            raise Unusable(
                "no_wake_word",
                f"The speech model does not know the wake word {language.about.wake_word!r}. "
                "Choose another in the language file, or turn the wake word off.",
            )
        phrases = language.phrases(MAX_SEATS)
        self.written: dict[str, str] = {}
        """From the model's spelling, with the wake word, to the language file's."""
        self._commands: dict[str, Command] = {}
        for phrase, command in phrases.items():
            if spoken := spelt(phrase):
                # A hint is a player's, and players do not address the narrator.
                spoken = spoken if command.verb is Verb.HINT else f"{wake} {spoken}".strip()
                self.written[spoken], self._commands[spoken] = phrase, command
        self._words = {word for phrase in self._commands for word in phrase.split()}

        sayable = set(self._commands.values())
        lost = [command for command in dict.fromkeys(phrases.values()) if command not in sayable]
        seats = {seat for command in lost for seat in command.seats}
        seats -= {seat for command in sayable for seat in command.seats}
        self.missing_seats = tuple(sorted(seats))
        self.missing = tuple(command for command in lost if seats.isdisjoint(command.seats))
        self.untaught = frozenset(command for command in self.missing if VERBS[command.verb].lesson == 2)
        """Those that the second lesson would add."""
        self._grammar = lru_cache(maxsize=16)(self._build)

    def grammar(self, allowed: Collection[Command]) -> Grammar | None:
        """The phrases of the allowed verbs, with every number.

        A seat that the step forbids stays in: without it, "five" said of a dead seat would be heard as "nine".
        """
        highest = max((number for command in allowed for number in command.numbers), default=0)
        return self._grammar(frozenset(command.verb for command in allowed), max(highest, _USUAL_SEATS))

    def _build(self, verbs: frozenset[Verb], highest: int) -> Grammar | None:
        phrases = {
            phrase: command
            for phrase, command in self._commands.items()
            if command.verb in verbs and max(command.numbers, default=0) <= highest
        }
        used = {word for phrase in phrases for word in phrase.split()}
        return Grammar(phrases, sorted(self._words - used)) if phrases else None
