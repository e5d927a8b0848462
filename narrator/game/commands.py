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


_COLOURS = {"town": "red", "mafia": "black"}


@dataclass(frozen=True, slots=True)
class Command:
    verb: Verb
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    step: int | None = field(default=None, compare=False)
    """The step in force when the utterance, key or timer began. None means the present one."""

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
