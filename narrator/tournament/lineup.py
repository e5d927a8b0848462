"""Who sits where, once the organiser's changes are applied to the plan."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from narrator.errors import Worded
from narrator.records import names
from narrator.tournament.folder_format import (
    Change,
    Exchange,
    Final,
    Plan,
    Redraw,
    Return,
    Substitution,
    Tables,
    Withdrawal,
)

Status = Literal["replaced", "withdrawn", "disqualified"]
EMPTY = ""
"""The name in a seat whose player has gone."""


class Absence(NamedTuple):
    status: Status
    first_round: int


class Lineup:
    def __init__(self, plan: Plan, changes: Sequence[Change]) -> None:
        self.drawn: list[Tables] = list(plan.rounds)
        """The final's games follow the main stage, as rounds with one table. Whoever withdrew still has the seats."""
        self.main_rounds = len(plan.rounds)
        self.final: Final | None = None
        self.absent: dict[str, Absence] = {}
        """By the key of the name."""
        self.teams = {names.tidy(team): list(map(names.tidy, members)) for team, members in plan.teams.items()}
        self.notices: list[Worded] = []
        """A contradiction is named until a later change of its kind shows that the organiser has seen it."""
        everyone = {name for tables in plan.rounds for name in chain(*tables)}
        self._comings: list[tuple[int, str, Status | None]] = [(1, names.key(name), None) for name in everyone]
        """From which round who is there, or how they have gone."""
        self._substituted: set[tuple[str, str]] = set()
        latest = {type(change): change.number for change in changes}
        for change in changes:
            if (problem := self._apply(change)) and change.number == latest[type(change)]:
                self.notices.append(problem)
        if len({it.games for it in changes if isinstance(it, Final) and it.number == latest[Final]}) > 1:
            self.notices.append(Worded("tournament.notices.two_finals"))
        if len({it.rounds for it in changes if isinstance(it, Redraw) and it.number == latest[Redraw]}) > 1:
            self.notices.append(Worded("tournament.notices.two_draws"))
        tidy = {name: names.tidy(name) for name in {name for tables in self.drawn for name in chain(*tables)}}
        self.drawn = [renamed(tables, tidy) for tables in self.drawn]

    def _apply(self, change: Change) -> Worded | None:
        match change:
            case Substitution():
                return self._substitute(change)
            case Exchange():
                if not (rounds := exchanged(self.drawn, change)):
                    pair = {"one": names.tidy(change.one), "other": names.tidy(change.other)}
                    return Worded("tournament.notices.exchange", **pair)
                self.drawn = rounds
            case Withdrawal():
                self._leave(change.name, "disqualified" if change.disqualified else "withdrawn", change.first_round)
            case Return():
                if absence := self.absent.get(names.key(change.name)):
                    self._enter(change.name, absence.first_round)
            case Redraw():
                self.drawn[min(change.first_round - 1, self.main_rounds) :] = change.rounds
                self.main_rounds, self.final = len(self.drawn), None
                for name in change.latecomers:
                    self._enter(name, change.first_round)
                for team, name in change.teams:
                    self._join(names.tidy(team), name)
            case Final():
                self.drawn[self.main_rounds :] = [(game,) for game in change.games]
                self.final = change
        return None

    def _substitute(self, change: Substitution) -> Worded | None:
        leaves, enters = names.tidy(change.leaves), names.tidy(change.enters)
        if not (rounds := substituted(self.drawn, change)):
            if (leaves, enters) in self._substituted:
                return None
            return Worded("tournament.notices.substitution", leaves=leaves, enters=enters)
        self.drawn = rounds
        self._substituted.add((leaves, enters))
        if names.key(leaves) not in self.absent:
            self._leave(leaves, "replaced", change.first_round)
        self._enter(enters, change.first_round)
        if team := self.team_of(leaves):
            self._join(team, enters)
        return None

    def _leave(self, name: str, status: Status, first_round: int) -> None:
        self.absent[names.key(name)] = Absence(status, first_round)
        self._comings.append((first_round, names.key(name), status))

    def _enter(self, name: str, first_round: int) -> None:
        self.absent.pop(names.key(name), None)
        self._comings.append((first_round, names.key(name), None))

    def _join(self, team: str, name: str) -> None:
        if not self.team_of(name):
            self.teams.setdefault(team, []).append(names.tidy(name))

    def team_of(self, name: str) -> str | None:
        return next((team for team, members in self.teams.items() if names.key(name) in map(names.key, members)), None)

    def _during(self, number: int) -> dict[str, Status | None]:
        return {key: status for first_round, key, status in self._comings if first_round <= number}

    def entered(self, number: int) -> set[str]:
        """The keys of those who are in the tournament during a round, whether playing or not."""
        drawn = dict.fromkeys(map(names.key, chain(*self.drawn[number - 1])))
        return {key for key, status in (drawn | self._during(number)).items() if not status}

    def seated(self) -> list[Tables]:
        """`drawn`, with the seats of those who have gone left empty."""

        def gone(number: int) -> dict[str, str]:
            # Version 1 could seat a replaced player in the final, and that final stands.
            stay = (None, "replaced") if number > self.main_rounds else (None,)
            keys = {key for key, status in self._during(number).items() if status not in stay}
            return {name: EMPTY for name in chain(*self.drawn[number - 1]) if names.key(name) in keys} if keys else {}

        return [renamed(tables, gone(number)) for number, tables in enumerate(self.drawn, 1)]


def renamed(tables: Tables, new: Mapping[str, str]) -> Tables:
    return tuple(tuple(new.get(name, name) for name in game) for game in tables) if new else tables


def _spelled(tables: Tables) -> dict[str, str]:
    return {names.key(name): name for name in chain(*tables)}


def substituted(rounds: Sequence[Tables], change: Substitution) -> list[Tables] | None:
    """None if the player has no game left, or if the substitute plays in one of those rounds."""
    changed, leaves = list(rounds), names.key(change.leaves)
    for index in range(change.first_round - 1, len(rounds)):
        if leaves in (present := _spelled(rounds[index])):
            if names.key(change.enters) in present:
                return None
            changed[index] = renamed(rounds[index], {present[leaves]: change.enters})
    return None if changed == list(rounds) else changed


def exchanged(rounds: Sequence[Tables], change: Exchange) -> list[Tables] | None:
    """None unless each of the two keeps the same number of games."""
    changed, gained = list(rounds), 0
    one, other = names.key(change.one), names.key(change.other)
    for number in change.rounds:
        present = _spelled(rounds[number - 1]) if number <= len(rounds) else {}
        swaps = {present[key]: name for key, name in ((one, change.other), (other, change.one)) if key in present}
        if not swaps:
            return None
        changed[number - 1] = renamed(rounds[number - 1], swaps)
        gained += (other in present) - (one in present)
    return None if gained else changed
