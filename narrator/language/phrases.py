"""The spoken commands of a language, from templates such as "foul [to] number {seat}"."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from narrator.errors import Problem
from narrator.game.commands import SHAPES, Command, Verb
from narrator.language.folding import fold

MAX_WORDINGS = 500
"""For one template."""
MAX_PHRASES = 200_000

_GROUP = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_SLOT = re.compile(r"\{([^{}]*)\}")

Slots = Mapping[str, Mapping[str, Sequence[str]]]
"""A slot's name, a number, and the words for that number."""


def wordings(template: str) -> list[str]:
    """Expand `(this|that)` and `[optional]`."""
    done: dict[str, None] = {}
    waiting = [template]
    for _ in range(MAX_WORDINGS * 4):
        if not waiting:
            return list(done)
        text = waiting.pop()
        if group := _GROUP.search(text):
            choices = group[1].split("|") if group[1] is not None else [*group[2].split("|"), ""]
            waiting += [text[: group.start()] + choice + text[group.end() :] for choice in reversed(choices)]
        else:
            done[" ".join(text.split())] = None
    raise Problem(f"The phrase {template!r:.80} has more than {MAX_WORDINGS} wordings.")


@dataclass(frozen=True)
class Wording:
    command: Command
    """Without its numbers."""
    texts: tuple[str, ...]
    """What stands before, between and after the slots."""
    slots: tuple[str, ...]
    order: tuple[int, ...]
    """For each of the command's numbers, the slot that gives it."""

    def filled(self, numbers: Sequence[int]) -> Command:
        return Command(self.command.verb, tuple(numbers[slot] for slot in self.order), self.command.words)


def _wording(key: str, text: str, known: Slots) -> Wording:
    """The key is a verb, or `ruling_` and a side. `{seat:2}` gives the command's second number, wherever it stands."""
    if key.startswith("ruling_"):
        command = Command(Verb.RULING, words=(key.removeprefix("ruling_"),))
    elif key in set(Verb) - {Verb.RULING, Verb.EXPIRE, Verb.ROLE, Verb.SET}:
        command = Command(Verb(key))
    else:
        raise Problem(f"`phrases.{key}` is not a command that can be spoken.")
    parts = _SLOT.split(text)
    slots = [part.partition(":") for part in parts[1::2]]
    for name, _, _ in slots:
        if name not in known:
            raise Problem(f"`phrases.{key}` uses {{{name}}}. The slots are: {', '.join(known)}.")
    places = [place or str(index) for index, (_, _, place) in enumerate(slots, 1)]
    wanted = [str(place) for place in range(1, len(SHAPES.get(command.verb, "")) + 1)]
    if sorted(places) != wanted or not text:
        raise Problem(f"`phrases.{key}`: {text!r} must hold words and exactly {len(wanted)} number slots.")
    names = tuple(name for name, _, _ in slots)
    return Wording(command, tuple(parts[::2]), names, tuple(map(places.index, wanted)))


class Phrasebook:
    def __init__(self, templates: Mapping[str, Sequence[str]], slots: Slots) -> None:
        self._slots = {
            name: [(word, int(number)) for number, words in numbers.items() for word in words]
            for name, numbers in slots.items()
        }
        self._wordings = [
            _wording(key, text, slots) for key, listed in templates.items() for one in listed for text in wordings(one)
        ]

    def generate(self, seats: int) -> Iterator[tuple[str, Command]]:
        """Every phrase that makes sense at a table of this size."""
        fillings = (
            (wording, filling)
            for wording in self._wordings
            for filling in itertools.product(*(self._slots[slot] for slot in wording.slots))
        )
        for made, (wording, filling) in enumerate(fillings):
            if made > MAX_PHRASES:
                raise Problem(f"The language has more than {MAX_PHRASES:,} phrases.")
            command = wording.filled([number for _, number in filling])
            named = command.seats
            # A revealed mayor makes one vote more than there are seats.
            possible = max(command.numbers, default=0) <= seats + 1 and all(1 <= seat <= seats for seat in named)
            if possible and len(set(named)) == len(named):
                words = [*(word for word, _ in filling), ""]
                yield "".join(text + word for text, word in zip(wording.texts, words, strict=True)).lower(), command

    def example(self, command: Command) -> str | None:
        """The first phrase listed for this command."""
        for wording in self._wordings:
            if (wording.command.verb, wording.command.words) == (command.verb, command.words):
                numbers = dict(zip(wording.order, command.numbers, strict=False))
                words = [
                    next((word for word, number in self._slots[slot] if number == numbers.get(index)), None)
                    for index, slot in enumerate(wording.slots)
                ]
                if None not in words:
                    return "".join(text + (word or "") for text, word in zip(wording.texts, [*words, ""], strict=True))
        return None

    @cached_property
    def _folded_slots(self) -> dict[str, dict[str, int]]:
        return {name: {fold(word): number for word, number in words} for name, words in self._slots.items()}

    def readings(self, text: str) -> set[Command]:
        """What a whole typed phrase can mean. Digits may stand for number words."""
        said = fold(text)
        return {
            wording.filled(numbers)
            for wording, texts in self._folded_wordings
            for numbers in self._match(said, texts, wording.slots)
        }

    @cached_property
    def _folded_wordings(self) -> list[tuple[Wording, list[str]]]:
        return [(wording, [fold(text) for text in wording.texts]) for wording in self._wordings]

    def _match(self, said: str, texts: Sequence[str], slots: Sequence[str]) -> Iterator[list[int]]:
        if not said.startswith(texts[0]):
            return
        rest = said.removeprefix(texts[0]).lstrip()
        if not slots:
            if not rest:
                yield []
            return
        words = self._folded_slots[slots[0]]
        tokens = rest.split(" ")
        for length in range(1, len(tokens) + 1):
            word = " ".join(tokens[:length])
            number = int(word) if word.isdecimal() else words.get(word)
            if number is not None:
                yield from ([number, *more] for more in self._match(" ".join(tokens[length:]), texts[1:], slots[1:]))
