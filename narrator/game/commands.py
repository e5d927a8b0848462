"""The one vocabulary: a phrase, a key, a typed line and an expired timer all become a Command."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

MAX_SEATS = 15
_NUMBER = re.compile(r"\b(?:SEAT|COUNT)\b(?!\.)")


class Verb(StrEnum):
    ROLE = "role"
    SET = "set"  # With no role, the suggested set.
    DEAL = "deal"  # The table shuffles, and the journal stores the roles by seat.
    START = "start"
    NEXT = "next"
    NOMINATE = "nominate"
    NOMINATE_BY = "nominate_by"  # The nominee, then the speaker.
    WITHDRAW = "withdraw"
    VOTES = "votes"
    VOTES_FOR = "votes_for"
    VOTES_AGAINST = "votes_against"
    OUT = "out"
    TIE = "tie"
    TARGET = "target"
    MISS = "miss"
    KILLED = "killed"
    BEST_MOVE = "best_move"
    FOUL = "foul"
    UNFOUL = "unfoul"
    TECHNICAL = "technical"
    FORFEIT = "forfeit"
    REMOVE = "remove"
    LEAVE = "leave"
    SWAP = "swap"
    BOMB = "bomb"  # The bomber, then the victim.
    MAYOR = "mayor"
    RULING = "ruling"  # Its word is the winning side, or "draw".
    EXPIRE = "expire"  # The timer's own command.

    # These steer the table, and are not moves in the game.
    PAUSE = "pause"
    RESUME = "resume"
    REPEAT = "repeat"
    MORE_TIME = "more_time"
    UNDO = "undo"
    SHEET = "sheet"
    EXPLAIN = "explain"
    HINT = "hint"  # A player's "I nominate number five".
    ACCEPTED = "accepted"
    CONFIRM = "confirm"


@dataclass(frozen=True, slots=True)
class Usage:
    form: str
    """The short form. Its numbers are SEAT and COUNT, and those in brackets may be left out."""
    any_step: bool = False
    """It means the same in any step, so it is never stale. Any other verb belongs to the step in which it began."""
    confirm: Literal["never", "always", "by_voice", "sometimes"] = "never"
    """`table.confirming` knows when `sometimes` is."""

    @property
    def shape(self) -> str:
        """Its numbers: `s` for a seat, `c` for a count."""
        return "".join(word[0].lower() for word in _NUMBER.findall(self.form))

    @property
    def least(self) -> int:
        """How many of its numbers must be given."""
        return len(_NUMBER.findall(self.form.partition("[")[0]))

    def pattern(self, numbers: int) -> str:
        """The form with so many of its numbers, and `#` for each."""
        return _NUMBER.sub("#", self.form.replace(" [SEAT]", " SEAT", numbers - self.least).replace(" [SEAT]", ""))


VERBS = {
    Verb.ROLE: Usage("role SEAT ROLE", any_step=True),
    Verb.DEAL: Usage("deal", confirm="sometimes"),
    Verb.SET: Usage("set ROLE..."),
    Verb.START: Usage("start"),
    Verb.NEXT: Usage("next"),
    Verb.NOMINATE: Usage("nominate SEAT"),
    Verb.NOMINATE_BY: Usage("nominate SEAT by SEAT", any_step=True),
    Verb.WITHDRAW: Usage("withdraw"),
    Verb.VOTES: Usage("votes COUNT"),
    Verb.VOTES_FOR: Usage("votes COUNT for SEAT"),
    Verb.VOTES_AGAINST: Usage("votes COUNT against COUNT"),
    Verb.OUT: Usage("out SEAT", confirm="by_voice"),
    Verb.TIE: Usage("tie [SEAT...]"),
    Verb.TARGET: Usage("target SEAT"),
    Verb.KILLED: Usage("killed SEAT"),
    Verb.MISS: Usage("miss"),
    Verb.BEST_MOVE: Usage("best move SEAT [SEAT] [SEAT]", confirm="sometimes"),
    Verb.BOMB: Usage("bomb SEAT SEAT", confirm="sometimes"),
    Verb.MAYOR: Usage("mayor SEAT", confirm="sometimes"),
    Verb.MORE_TIME: Usage("more time"),
    Verb.FOUL: Usage("foul SEAT", any_step=True, confirm="sometimes"),
    Verb.UNFOUL: Usage("unfoul SEAT", any_step=True),
    Verb.TECHNICAL: Usage("technical SEAT", any_step=True, confirm="sometimes"),
    Verb.FORFEIT: Usage("forfeit SEAT", any_step=True, confirm="always"),
    Verb.REMOVE: Usage("remove SEAT", any_step=True, confirm="always"),
    Verb.LEAVE: Usage("leave SEAT", any_step=True, confirm="always"),
    Verb.SWAP: Usage("swap SEAT SEAT", any_step=True),
    Verb.RULING: Usage("red wins | black wins | draw", any_step=True, confirm="always"),
    Verb.SHEET: Usage("sheet", any_step=True),
    Verb.PAUSE: Usage("pause", any_step=True),
    Verb.RESUME: Usage("resume", any_step=True),
    Verb.REPEAT: Usage("repeat", any_step=True),
    Verb.UNDO: Usage("undo", any_step=True, confirm="sometimes"),
    Verb.EXPLAIN: Usage("explain", any_step=True),
    Verb.HINT: Usage("hint SEAT"),
    Verb.ACCEPTED: Usage("accepted"),
    Verb.CONFIRM: Usage("confirm"),
    Verb.EXPIRE: Usage("expire"),
}
SHAPES = {verb: usage.shape for verb, usage in VERBS.items() if usage.shape}

_PLAIN = {it.pattern(count): verb for verb, it in VERBS.items() for count in range(it.least, len(it.shape) + 1)}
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
        return tuple(number for number, kind in zip(self.numbers, shape, strict=False) if kind == "s")

    def __str__(self) -> str:
        """The short form, as typed in the console."""
        if self.verb is Verb.RULING and self.words:
            return self.words[0] if self.words == ("draw",) else f"{_COLOURS.get(self.words[0], self.words[0])} wins"
        if len(self.numbers) == len(SHAPES.get(self.verb, "")) > 1:
            return VERBS[self.verb].pattern(len(self.numbers)).replace("#", "{}").format(*self.numbers)
        return " ".join([self.verb.replace("_", " "), *map(str, self.numbers), *self.words])


def parse(text: str) -> Command | None:
    """Read a short form, the inverse of `str`. None if the text is not one."""
    tokens = text.lower().replace(",", " ").split()
    numbers = tuple(int(token) for token in tokens if token.isdecimal())
    if "#" in tokens:
        return None
    match ["#" if token.isdecimal() else token for token in tokens]:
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
