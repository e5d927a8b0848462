"""What can be keyed in: the numbers that each entry takes, and the command that they make."""

from collections.abc import Mapping, Sequence
from typing import Literal

from narrator.game.commands import Command, Verb
from narrator.game.ruleset import DRAW, MAFIA, TOWN, Ruleset
from narrator.game.state import Phase
from narrator.keypad.scene import Scene
from narrator.table.view import View

Task = Verb | Literal["more", "cards", "menu", "none"]
"""`more` is the list of codes, `cards` passes the roles round, and `none` takes digits that the step has no use for."""
Field = Literal["code", "seat", "other", "tied", "bomber", "victim", "count", "in_favour", "against", "role", "side"]

SEAT_FIELDS: tuple[Field, ...] = ("seat", "other", "tied", "bomber", "victim")
LISTED_FIELDS: tuple[Field, ...] = ("code", "role", "side")
OPTIONAL_FIELDS: tuple[Field, ...] = ("tied", "against")
"""A bare Enter ends the entry here."""

CODES: Mapping[int, Task] = {
    1: Verb.MORE_TIME,
    2: Verb.REPEAT,
    3: Verb.REMOVE,
    4: Verb.LEAVE,
    5: Verb.SWAP,
    6: Verb.RULING,
    7: Verb.BOMB,
    8: Verb.MAYOR,
    9: Verb.OUT,
    10: Verb.TIE,
    11: Verb.SHEET,
    12: "cards",
    0: "menu",
}
"""The same in every step and ruleset, so that they can be keyed blind."""

ANY_STEP = frozenset({Verb.FOUL, Verb.REMOVE, Verb.LEAVE, Verb.SWAP, Verb.RULING, Verb.UNDO})
"""Entries that outlast the step in which they began."""

_ONE_SEAT = (Verb.NOMINATE, Verb.TARGET, Verb.KILLED, Verb.FOUL, Verb.REMOVE, Verb.LEAVE, Verb.MAYOR, Verb.OUT)
_FIELDS: Mapping[Task, tuple[Field, ...]] = {
    **dict.fromkeys(_ONE_SEAT, ("seat",)),
    "more": ("code",),
    "none": ("seat",),
    Verb.ROLE: ("seat", "role"),
    Verb.VOTES: ("count",),
    Verb.VOTES_FOR: ("seat", "count"),
    Verb.VOTES_AGAINST: ("in_favour", "against"),
    Verb.BEST_MOVE: ("seat", "other", "other"),
    Verb.SWAP: ("seat", "other"),
    Verb.BOMB: ("bomber", "victim"),
    Verb.RULING: ("side",),
}
_ASKED_BY_STEP = (
    *(Verb.ROLE, Verb.NOMINATE, Verb.TARGET, Verb.KILLED, Verb.BEST_MOVE),
    *(Verb.VOTES_FOR, Verb.VOTES_AGAINST, Verb.VOTES),
)
NOBODY: Mapping[Task, Verb] = {
    Verb.ROLE: Verb.DEAL,
    Verb.NOMINATE: Verb.WITHDRAW,
    Verb.TARGET: Verb.MISS,
    Verb.KILLED: Verb.MISS,
    Verb.VOTES_FOR: Verb.TIE,
}
"""What seat 0 means."""


def of_step(view: View) -> Task:
    """What a plain number means now."""
    return next((verb for verb in _ASKED_BY_STEP if verb in view.verbs), "none")


def next_field(task: Task, given: int) -> Field | None:
    """None once the entry has all its numbers."""
    if task is Verb.TIE:
        return "tied"
    fields = _FIELDS.get(task, ())
    return fields[given] if given < len(fields) else None


def listed(field: Field, rules: Ruleset) -> Mapping[int, str]:
    """What each number of a list stands for."""
    if field == "role":
        return dict(enumerate(rules.roles, 1))
    if field == "side":
        return {**dict(enumerate(dict.fromkeys([TOWN, MAFIA, *rules.sides]), 1)), 0: DRAW}
    return CODES


def is_offered(task: str, view: View) -> bool:
    if task == "cards":
        return view.phase is Phase.SETUP and view.has_roles
    return task == "menu" or task in view.verbs


def command(verb: Verb, numbers: Sequence[int], step: int, rules: Ruleset) -> Command:
    match verb, numbers:
        case Verb.ROLE, (seat, role):
            return Command(verb, (seat,), (listed("role", rules)[role],), step)
        case Verb.RULING, (side,):
            return Command(verb, (), (listed("side", rules)[side],), step)
        case Verb.VOTES_FOR, (seat, count):
            return Command(verb, (count, seat), step=step)
        case Verb.VOTES_AGAINST, (count,):
            return Command(Verb.VOTES, (count,), step=step)
    return Command(verb, tuple(numbers), step=step)


def is_grave(order: Command, scene: Scene) -> bool:
    """Whether it needs a second press."""
    view, host = scene.view, scene.host
    if order.verb is Verb.DEAL:
        return view.has_roles
    if order.verb is Verb.FOUL:
        (seat,) = order.numbers
        fouls = view.fouls.get(seat, 0) + host.hidden_fouls.get(seat, 0) + host.held_for_dawn.count(order)
        return 0 < view.rules.fouls.removes <= fouls + 1
    return order.verb in (Verb.REMOVE, Verb.LEAVE, Verb.RULING)
