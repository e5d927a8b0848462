"""What can be keyed in: the numbers that each entry takes, and the command that they make."""

from collections.abc import Mapping, Sequence
from typing import Literal

from narrator.game.commands import VERBS, Command, Verb
from narrator.game.ruleset import DRAW, MAFIA, TOWN, Ruleset
from narrator.game.state import MASKED, Phase
from narrator.screen.scene import Scene
from narrator.table.confirming import needs_confirming
from narrator.table.view import View

Task = Verb | Literal["more", "cards", "menu", "none", "waking"]
"""`more` is the list of codes, `cards` passes the roles round, and `none` takes digits that the step has no use for.
`waking` is the seat of the role that has just woken, in a game with real cards."""
Field = Literal[
    "seat", "other", "suspect", "speaker", "tied", "bomber", "victim",
    "count", "in_favour", "against", "code", "role", "side",
]  # fmt: skip
SEAT_FIELDS: tuple[Field, ...] = ("seat", "other", "suspect", "speaker", "tied", "bomber", "victim")
LISTED_FIELDS: tuple[Field, ...] = ("code", "role", "side")
OPTIONAL_FIELDS: tuple[Field, ...] = ("tied", "against", "suspect")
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
    13: Verb.UNFOUL,
    14: Verb.NOMINATE_BY,
    15: Verb.ROLE,
    16: Verb.TECHNICAL,
    17: Verb.FORFEIT,
    18: Verb.EXPLAIN,
    0: "menu",
}
"""The same in every step and ruleset, so that they can be keyed blind."""

ANY_STEP = frozenset(verb for verb, usage in VERBS.items() if usage.any_step)
"""Entries that outlast the step in which they began."""

_FIELDS: Mapping[Task, tuple[Field, ...]] = {
    **{verb: ("seat",) for verb, usage in VERBS.items() if usage.shape == "s"},
    "more": ("code",),
    "none": ("seat",),
    "waking": ("seat",),
    Verb.ROLE: ("seat", "role"),
    Verb.VOTES: ("count",),
    Verb.VOTES_FOR: ("seat", "count"),
    Verb.VOTES_AGAINST: ("in_favour", "against"),
    Verb.BEST_MOVE: ("seat", "suspect", "suspect"),
    Verb.NOMINATE_BY: ("seat", "speaker"),
    Verb.SWAP: ("seat", "other"),
    Verb.BOMB: ("bomber", "victim"),
    Verb.RULING: ("side",),
}
"""A verb that takes one seat, or no number, needs no row."""
_ASKED_BY_STEP = (
    *(Verb.NOMINATE, Verb.TARGET, Verb.KILLED, Verb.BEST_MOVE),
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
    if Verb.ROLE in view.verbs and view.phase is Phase.SETUP:
        return Verb.ROLE
    if Verb.ROLE in view.verbs and view.call and view.call.purpose == "meet":
        return "waking"
    return next((verb for verb in _ASKED_BY_STEP if verb in view.verbs), "none")


def for_nobody(task: Task, view: View) -> Verb | None:
    if task in (Verb.ROLE, "none"):
        return Verb.DEAL if view.phase is Phase.SETUP else None
    return NOBODY.get(task)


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
        return view.phase is Phase.SETUP and view.has_roles and not view.no_host
    if task == Verb.ROLE and view.phase is Phase.SETUP:
        return False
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
    # With no host nobody can take the end of a vote back.
    ends_vote = scene.view.no_host and scene.view.phase is Phase.VOTE and order.verb in (Verb.NEXT, Verb.OUT, Verb.TIE)
    return ends_vote or needs_confirming(order, scene.view, scene.host)


def needs_announcing(order: Command, view: View) -> bool:
    """With no host, the table hears of a command that shows a role before it can be confirmed."""
    names_one = bool(order.seats) and order.verb is not Verb.TIE
    return view.no_host and view.phase not in MASKED and (names_one or order.verb is Verb.RULING)


def for_seat(view: View) -> list[Verb]:
    """What can be done to one seat, besides what its number means in this step."""
    verbs = (Verb.FOUL, *CODES.values())
    return [it for it in verbs if isinstance(it, Verb) and it in view.verbs and _FIELDS.get(it) == ("seat",)]
