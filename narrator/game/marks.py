"""A seat's counters, as one list that a screen or a sheet draws without naming them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from narrator.game import public, secret
from narrator.game.events import Event
from narrator.game.ruleset import Ruleset
from narrator.game.state import State


class Penalty(NamedTuple):
    in_force: Callable[[Ruleset], bool]
    removes: int
    """The count that removes the seat; 0 for never."""


PENALTIES = {"technical": Penalty(lambda rules: rules.fouls.technical, removes=2)}
"""Those that are counted apart from fouls. Each is given by the verb of its name."""


@dataclass(frozen=True, slots=True)
class Mark:
    kind: str
    """Its words are under `marks.<kind>` in a language."""
    count: int = 1
    limit: int = 0
    """The count that removes the seat; 0 if none does."""
    secret: bool = False


Marks = Mapping[int, tuple[Mark, ...]]
"""By seat, for the seats that have any."""


class Change(NamedTuple):
    """What an event does to a counter."""

    kind: str
    seat: int
    by: int
    waits: bool = False
    """It was given at night. Another event counts it at dawn."""


def columns(rules: Ruleset) -> tuple[Mark, ...]:
    """The public counters that these rules have, each at 0."""
    others = (Mark(kind, 0, penalty.removes) for kind, penalty in PENALTIES.items() if penalty.in_force(rules))
    return Mark("foul", 0, rules.fouls.removes), *others


def _by_seat(rules: Ruleset, counts: Mapping[str, Mapping[int, int]]) -> Marks:
    limits = {column.kind: column.limit for column in columns(rules)}
    marks: dict[int, tuple[Mark, ...]] = {}
    for kind, seats in counts.items():
        for seat, count in seats.items():
            if count > 0:
                mark = Mark(kind, count, limits.get(kind, 0), secret=kind in ("hidden_foul", "at_dawn"))
                marks[seat] = (*marks.get(seat, ()), mark)
    return dict(sorted(marks.items()))


def of_state(state: State, *, for_host: bool = False) -> Marks:
    counts = {
        "foul": state.fouls,
        "hidden_foul": state.hidden_fouls if for_host else {},
        **state.penalties,
        "silenced": Counter(state.silenced),
        "mayor": Counter(state.mayors),
        "at_dawn": Counter(held.seat for held in state.held_for_dawn if for_host),
    }
    return _by_seat(state.rules, counts)


def change(event: Event) -> Change | None:
    match event:
        case public.FoulGiven(seat):
            return Change("foul", seat, 1)
        case public.FoulTakenOff(seat):
            return Change("foul", seat, -1)
        case secret.FoulAtDawn(seat):
            return Change("foul", seat, 1, waits=True)
        case secret.HiddenFoul(seat):
            return Change("hidden_foul", seat, 1)
        case secret.HiddenFoulTakenOff(seat):
            return Change("hidden_foul", seat, -1)
        case public.TechnicalFoul(seat, mark=kind):
            return Change(kind, seat, 1)
        case public.TechnicalTakenOff(seat, mark=kind):
            return Change(kind, seat, -1)
        case secret.TechnicalAtDawn(seat, mark=kind):
            return Change(kind, seat, 1, waits=True)
    return None


def counted(rules: Ruleset, events: Iterable[Event]) -> Marks:
    """The counters after these events, hidden fouls included."""
    counts = {kind: Counter[int]() for kind in ("foul", "hidden_foul", *PENALTIES)}
    for it in filter(None, map(change, events)):
        counts.setdefault(it.kind, Counter())[it.seat] += 0 if it.waits else it.by
    return _by_seat(rules, counts)
