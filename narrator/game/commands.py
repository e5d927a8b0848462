"""The one vocabulary: a phrase, a key, a typed line and an expired timer all become a Command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from narrator.game.actions import VERBS as VERBS
from narrator.game.actions import Verb as Verb
from narrator.game.ruleset import DRAW, MAFIA, TOWN, Ruleset
from narrator.game.ruleset import MAX_SEATS as MAX_SEATS

CODES = dict(sorted((action.code, verb) for verb, action in VERBS.items() if action.code))

_PLAIN = {it.pattern(count): verb for verb, it in VERBS.items() for count in range(it.least, len(it.shape) + 1)}
_LISTS = {verb for verb, action in VERBS.items() if action.takes_list}
_COLOURS = {TOWN: "red", MAFIA: "black"}
_SIDES = {"red": TOWN, "village": TOWN, "black": MAFIA}


@dataclass(frozen=True, slots=True)
class Command:
    verb: Verb
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    step: int | None = field(default=None, compare=False)
    """The step in force when the utterance, key or timer began. None means the present one."""

    @property
    def seats(self) -> tuple[int, ...]:
        shape = VERBS[self.verb].shape
        if "c" not in shape:
            return self.numbers
        return tuple(number for number, kind in zip(self.numbers, shape, strict=False) if kind == "s")

    def __str__(self) -> str:
        """The short form, as typed in the console."""
        if self.verb is Verb.RULING and self.words:
            return DRAW if self.words == (DRAW,) else f"{_COLOURS.get(self.words[0], self.words[0])} wins"
        if len(self.numbers) == len(VERBS[self.verb].shape) > 1:
            return VERBS[self.verb].pattern(len(self.numbers)).replace("#", "{}").format(*self.numbers)
        return " ".join([self.verb.replace("_", " "), *map(str, self.numbers), *self.words])


def side_named(name: str) -> str:
    """A side's key, from that or from its colour."""
    return _SIDES.get(name, name)


@lru_cache(maxsize=512)
def parse(text: str) -> Command | None:
    """Read a short form, the inverse of `str`. None if the text is not one."""
    tokens = text.lower().replace(",", " ").split()
    numbers = tuple(int(token) for token in tokens if token.isdecimal())
    if "#" in tokens:
        return None
    pattern = ["#" if token.isdecimal() else token for token in tokens]
    if plain := _PLAIN.get(" ".join(pattern)):
        return Command(plain, numbers)
    match pattern:
        case ["role" | "was" as verb, "#", *name] if name and len(numbers) == 1:
            return Command(Verb(verb), numbers, ("_".join(name),))
        case ["set" | "deal" as verb, *roles] if not numbers:
            return Command(Verb(verb), words=tuple(roles))
        case [verb, *seats] if verb in _LISTS and len(seats) == len(numbers):
            return Command(Verb(verb), numbers)
        case ["rules", name] if not numbers:
            return Command(Verb.RULES, words=(name,))
        case ["draw"]:
            return Command(Verb.RULING, words=(DRAW,))
        case [*name, "wins"] if name and not numbers:
            return Command(Verb.RULING, words=(side_named("_".join(name)),))
    return None


def listed(field: str, rules: Ruleset) -> Mapping[int, str]:
    """What each number stands for, where the keypad picks a word from a list."""
    if field == "side":
        return {**dict(enumerate(dict.fromkeys([TOWN, MAFIA, *rules.sides]), 1)), 0: DRAW}
    return dict(enumerate(rules.roles, 1)) if field == "role" else {}


def keyed(verb: Verb, numbers: Sequence[int], rules: Ruleset, step: int | None = None) -> Command:
    """The command that these numbers make, in the order of the row's `fields`."""
    match verb, numbers:
        case Verb.VOTES_FOR, (seat, count):
            return Command(verb, (count, seat), step=step)
        case Verb.VOTES_AGAINST, (count,):
            return Command(Verb.VOTES, (count,), step=step)
    if numbers and (words := listed(VERBS[verb].field(len(numbers) - 1) or "", rules)):
        return Command(verb, tuple(numbers[:-1]), (words[numbers[-1]],), step)
    return Command(verb, tuple(numbers), step=step)
