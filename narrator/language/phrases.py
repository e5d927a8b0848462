"""The commands of a language, from templates such as "foul [to] number {seat}"."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from narrator.errors import Problem
from narrator.game.commands import VERBS, Command, Verb
from narrator.language.folding import fold
from narrator.language.templates import BadTemplate, wordings

MAX_PHRASES = 200_000
MAX_ALL_WORDINGS = 20_000

_SLOT = re.compile(r"\{([^{}]*)\}")
_FIXED = re.compile(r"=(\d\d?)")
_UMLAUT = re.compile("(?<=[aou])e+")

_WORDED = (Verb.RULING, Verb.WAS, Verb.RULES)

Words = tuple[str, ...]


@dataclass(frozen=True)
class Wording:
    command: Command
    """Without its numbers."""
    texts: tuple[str, ...]
    """What stands before, between and after the slots."""
    slots: tuple[str, ...]
    """`=2` is no slot of the file's: it gives the number 2, and takes no word."""
    order: tuple[int, ...]
    """For each of the command's numbers, the slot that gives it."""

    def filled(self, numbers: Sequence[int]) -> Command:
        return Command(self.command.verb, tuple(numbers[slot] for slot in self.order), self.command.words)

    def written(self, words: Sequence[str]) -> str:
        return " ".join("".join(text + word for text, word in zip(self.texts, [*words, ""], strict=True)).split())


def _command(table: str, key: str) -> Command:
    """The key is a verb. One that takes a word has that word too, as in `ruling_town`."""
    verb, _, word = key.partition("_")
    if verb in _WORDED and word:
        return Command(Verb(verb), words=(word,))
    if key in set(Verb) - {*_WORDED, Verb.EXPIRE, Verb.SET} and (key != Verb.ROLE or table == "typed"):
        return Command(Verb(key))
    raise Problem(f"`{table}.{key}` is not a command that can be {'typed' if table == 'typed' else 'spoken'}.")


def _wording(command: Command, text: str, known: Mapping[str, object]) -> Wording:
    """`{seat:2}` gives the command's second number, wherever it stands."""
    parts = _SLOT.split(text)
    slots = [part.partition(":") for part in parts[1::2]]
    for name, _, _ in slots:
        if name not in known and not _FIXED.fullmatch(name):
            raise BadTemplate(f"uses {{{name}}}, and the slots are: {', '.join(known)}")
    if {"{", "}"} & set("".join(parts[::2])):
        raise BadTemplate("has a stray { or }")
    places = [place or str(index) for index, (_, _, place) in enumerate(slots, 1)]
    usage, wanted = VERBS[command.verb], [str(place) for place in range(1, len(slots) + 1)]
    if sorted(places) != wanted or not usage.least <= len(slots) <= len(usage.shape):
        count = f"exactly {usage.least}" if usage.least == len(usage.shape) else f"{usage.least} to {len(usage.shape)}"
        raise BadTemplate(f"must hold {count} number slots")
    if all(name not in known for name, _, _ in slots) and not fold("".join(parts[::2])):
        raise BadTemplate("can be empty")
    return Wording(command, tuple(parts[::2]), tuple(name for name, _, _ in slots), tuple(map(places.index, wanted)))


def parsed(tables: Mapping[str, Any], table: str, key: str) -> Iterator[Wording]:
    """The wordings of one command in `phrases` or `typed`."""
    command, listed = _command(table, key), tables[table][key]
    for template in [listed] if isinstance(listed, str) else listed:
        try:
            for text in wordings(template, tables.get("parts")):
                yield _wording(command, text, tables.get("slots", {}))
        except BadTemplate as fault:
            raise Problem(f"`{table}.{key}`: {template!r:.80} {fault}.") from fault


@dataclass
class _Node:
    """A tree of wordings that share their first words."""

    words: dict[str, "_Node"] = field(default_factory=dict)
    slots: dict[str, "_Node"] = field(default_factory=dict)
    ends: list[Wording] = field(default_factory=list)


class Phrasebook:
    def __init__(self, tables: Mapping[str, Any]) -> None:
        self._abbreviations = {fold(short): fold(full) for short, full in tables.get("abbreviations", {}).items()}
        self._slots = {
            name: [(word, int(number)) for number, words in numbers.items() for word in words]
            for name, numbers in tables.get("slots", {}).items()
        }
        self.spoken, self.typed = (self._listed(tables, table) for table in ("phrases", "typed"))
        if sum(math.prod(len(self._choices(slot)) for slot in it.slots) for it in self.spoken) > MAX_PHRASES:
            raise Problem(f"`phrases` makes more than {MAX_PHRASES:,} phrases.")

    @staticmethod
    def _listed(tables: Mapping[str, Any], table: str) -> list[Wording]:
        every = (wording for key in tables.get(table, {}) for wording in parsed(tables, table, key))
        listed = list(itertools.islice(every, MAX_ALL_WORDINGS + 1))
        if len(listed) > MAX_ALL_WORDINGS:
            raise Problem(f"`{table}` has more than {MAX_ALL_WORDINGS:,} wordings.")
        return listed

    def _choices(self, slot: str) -> list[tuple[str, int]]:
        return self._slots[slot] if slot in self._slots else [("", int(slot[1:]))]

    def generate(self, seats: int) -> Iterator[tuple[str, Command]]:
        """Every spoken phrase that makes sense at a table of this size."""
        for wording in self.spoken:
            for filling in itertools.product(*map(self._choices, wording.slots)):
                command = wording.filled([number for _, number in filling])
                named = command.seats
                # A revealed mayor makes one vote more than there are seats.
                is_count = VERBS[command.verb].evening or max(command.numbers, default=0) <= seats + 1
                possible = is_count and all(1 <= seat <= seats for seat in named)
                if possible and len(set(named)) == len(named):
                    yield wording.written([word for word, _ in filling]).lower(), command

    def example(self, command: Command) -> str | None:
        """The first spoken phrase listed for this command."""
        for wording in self.spoken:
            if (wording.command.verb, wording.command.words) == (command.verb, command.words) and len(
                wording.slots
            ) >= len(command.numbers):
                numbers = dict(zip(wording.order, command.numbers, strict=False))
                words = [
                    next((word for word, number in self._choices(slot) if number == numbers.get(index)), None)
                    for index, slot in enumerate(wording.slots)
                ]
                if None not in words:
                    return wording.written([word or "" for word in words])
        return None

    def readings(self, text: str) -> set[Command]:
        """What a whole typed phrase can mean. Digits may stand for number words."""
        found = set()
        said = self._words(text)
        waiting: list[tuple[_Node, int, tuple[int, ...]]] = [(self._tree, 0, ())]
        while waiting:
            node, at, numbers = waiting.pop()
            for wording in node.ends:
                # A role's name is the rest of the line. Only the ruleset knows the roles.
                if wording.command.verb is Verb.ROLE and at < len(said):
                    found.add(Command(Verb.ROLE, numbers, (" ".join(fold(text).split()[at - len(said) :]),)))
                elif wording.command.verb is not Verb.ROLE and at == len(said):
                    found.add(wording.filled(numbers))
            if at < len(said) and said[at] in node.words:
                waiting.append((node.words[said[at]], at + 1, numbers))
            for slot, after in node.slots.items():
                waiting += [(after, at + used, (*numbers, number)) for used, number in self._numbers(slot, said[at:])]
        return found

    def _words(self, text: str) -> Words:
        # An umlaut may be typed without its dots too.
        full = " ".join(self._abbreviations.get(word, word) for word in fold(text).split())
        return tuple(_UMLAUT.sub("", full).split())

    def _numbers(self, slot: str, said: Words) -> Iterator[tuple[int, int]]:
        """How many of the first words can fill the slot, and with what."""
        if slot not in self._slots:
            yield 0, int(slot[1:])
        elif said and said[0].isdecimal():
            number = int(said[0])
            yield 1, number
            # "5-го" fits where "пятого" does, so an ordinal is still no count.
            spellings = (words for listed in self._starts[slot].values() for words, it in listed if it == number)
            if said[1:] and any(words[-1].endswith(said[1]) and words[-1] != said[1] for words in spellings):
                yield 2, number
        elif said:
            listed = self._starts[slot].get(said[0], ())
            yield from ((len(words), number) for words, number in listed if said[: len(words)] == words)

    @cached_property
    def _starts(self) -> dict[str, dict[str, list[tuple[Words, int]]]]:
        """Each slot's spellings, by their first word."""
        starts: dict[str, dict[str, list[tuple[Words, int]]]] = {slot: {} for slot in self._slots}
        for slot, choices in self._slots.items():
            for words, number in dict.fromkeys((self._words(word), number) for word, number in choices):
                starts[slot].setdefault(words[0], []).append((words, number))
        return starts

    @cached_property
    def _tree(self) -> _Node:
        root, every = _Node(), (*self.spoken, *self.typed)
        words = {text: self._words(text) for text in {text for wording in every for text in wording.texts}}
        for wording in every:
            node = root
            for text, slot in itertools.zip_longest(wording.texts, wording.slots):
                for word in words[text]:
                    node = node.words.setdefault(word, _Node())
                if slot is not None:
                    node = node.slots.setdefault(slot, _Node())
            node.ends.append(wording)
        return root
