"""The one vocabulary: a phrase, a key, a typed line and an expired timer all become a Command."""

from dataclasses import dataclass, field
from enum import StrEnum

MAX_SEATS = 15


class Verb(StrEnum):
    """The comment after each verb gives its `numbers` and `words`."""

    ROLE = "role"  # seat; the role
    SET = "set"  # the roles to be dealt, or none for the suggested set
    DEAL = "deal"  # the roles by seat, once the table has shuffled them
    START = "start"
    NEXT = "next"
    NOMINATE = "nominate"  # seat
    WITHDRAW = "withdraw"
    VOTES = "votes"  # count
    VOTES_FOR = "votes_for"  # count, seat
    VOTES_AGAINST = "votes_against"  # count for, count against
    OUT = "out"  # seat
    TIE = "tie"  # the tied seats, or none
    TARGET = "target"  # seat
    MISS = "miss"
    KILLED = "killed"  # seat
    BEST_MOVE = "best_move"  # three seats
    FOUL = "foul"  # seat
    REMOVE = "remove"  # seat
    LEAVE = "leave"  # seat
    SWAP = "swap"  # two seats
    BOMB = "bomb"  # bomber, victim
    MAYOR = "mayor"  # seat
    RULING = "ruling"  # the winning side, or "draw"
    EXPIRE = "expire"  # the timer's own command

    # These steer the table, and are not moves in the game.
    PAUSE = "pause"
    RESUME = "resume"
    REPEAT = "repeat"
    MORE_TIME = "more_time"
    UNDO = "undo"
    SHEET = "sheet"
    HINT = "hint"  # seat: a player's "I nominate number five"
    ACCEPTED = "accepted"
    CONFIRM = "confirm"


SHAPES = {
    Verb.ROLE: "s",
    Verb.NOMINATE: "s",
    Verb.VOTES: "c",
    Verb.VOTES_FOR: "cs",
    Verb.VOTES_AGAINST: "cc",
    Verb.OUT: "s",
    Verb.TARGET: "s",
    Verb.KILLED: "s",
    Verb.BEST_MOVE: "sss",
    Verb.FOUL: "s",
    Verb.REMOVE: "s",
    Verb.LEAVE: "s",
    Verb.SWAP: "ss",
    Verb.BOMB: "ss",
    Verb.MAYOR: "s",
    Verb.HINT: "s",
}
"""A verb's numbers: `s` for a seat, `c` for a count. `tie` takes any number of seats, and the rest take none."""

_PLAIN = {
    verb.replace("_", " ") + " #" * len(SHAPES.get(verb, "")): verb
    for verb in Verb
    if verb not in (Verb.ROLE, Verb.RULING, Verb.VOTES_FOR, Verb.VOTES_AGAINST)
}
_COLOURS = {"town": "red", "mafia": "black"}
_SIDES = {"red": "town", "village": "town", "black": "mafia"}


@dataclass(frozen=True, slots=True)
class Command:
    verb: Verb
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    step: int | None = field(default=None, compare=False)
    """The step in force when the utterance, key or timer began. None means the present one."""

    @property
    def seats(self) -> tuple[int, ...]:
        shape = SHAPES.get(self.verb, "s" * len(self.numbers))
        return tuple(number for number, kind in zip(self.numbers, shape, strict=True) if kind == "s")

    def __str__(self) -> str:
        """The short form, as typed in the console."""
        match self.verb, self.numbers, self.words:
            case Verb.VOTES_FOR, (count, seat), _:
                return f"votes {count} for {seat}"
            case Verb.VOTES_AGAINST, (count, against), _:
                return f"votes {count} against {against}"
            case Verb.RULING, _, (side,):
                return side if side == "draw" else f"{_COLOURS.get(side, side)} wins"
        return " ".join([self.verb.replace("_", " "), *map(str, self.numbers), *self.words])


def parse(text: str) -> Command | None:
    """Read a short form, the inverse of `str`. None if the text is not one."""
    tokens = text.lower().replace(",", " ").split()
    numbers = tuple(int(token) for token in tokens if token.isdecimal())
    if "#" in tokens:
        return None
    match ["#" if token.isdecimal() else token for token in tokens]:
        case ["votes", "#", "for" | "against" as word, "#"]:
            return Command(Verb(f"votes_{word}"), numbers)
        case ["role", "#", *name] if name and len(numbers) == 1:
            return Command(Verb.ROLE, numbers, ("_".join(name),))
        case ["set" | "deal" as verb, *roles] if not numbers:
            return Command(Verb(verb), words=tuple(roles))
        case ["tie", *seats] if len(seats) == len(numbers):
            return Command(Verb.TIE, numbers)
        case ["draw"]:
            return Command(Verb.RULING, words=("draw",))
        case [*name, "wins"] if name and not numbers:
            side = "_".join(name)
            return Command(Verb.RULING, words=(_SIDES.get(side, side),))
        case pattern:
            plain = _PLAIN.get(" ".join(pattern))
            return Command(plain, numbers) if plain else None
