"""A tournament as its folder holds it: the plan, with the organiser's changes applied."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from narrator.errors import Problem, Worded
from narrator.game.ruleset import Ruleset
from narrator.records import names
from narrator.records.additions import Stage
from narrator.tournament import folder_format as stored
from narrator.tournament import people, storage
from narrator.tournament.folder_format import Change, Nicknames, Plan, Redraw, Seated, Tables, TieBreak
from narrator.tournament.lineup import Lineup, Status
from narrator.tournament.storage import File

_SEARCH_DEPTHS = ("", "*/", "*/*/")
C = TypeVar("C", bound=Change)


class Tournament:
    def __init__(self, folder: Path, files: tuple[File, ...] | None = None) -> None:
        """`files` are the folder's, if they have been listed already."""
        self.folder = folder
        sound, self.damaged = storage.sorted_out(storage.files_in(folder) if files is None else files)
        self.journals = [file for file in sound.values() if file.kind == "journal"]
        self.plans = self._plans([file for file in sound.values() if file.kind == "plan"])
        """In version 1 there are several if two machines each made the same schedule."""
        self.plan = self.plans[0]
        self.ids = {plan.id for plan in self.plans}
        self.title, self.rules = names.tidy(self.plan.title), self.plan.rules
        changes = {storage.change_in(file) for file in sound.values() if file.kind == "change"}
        own = (change for change in changes if change.tournament in self.ids)
        # Of two changes that were made side by side, a new draw goes first, so that the other is not lost in it.
        self.changes = sorted(own, key=lambda it: (it.number, not isinstance(it, Redraw), stored.encoded(it)))
        self.lineup = Lineup(self.plan, self.changes)
        self.rounds = self.lineup.seated()
        self.notices = [*self.damaged.values(), *self.lineup.notices]

    def _plans(self, files: Sequence[File]) -> list[Plan]:
        plans = sorted(map(storage.plan_in, files), key=lambda plan: plan.id)
        if not plans:
            unusable = (problem for path, problem in self.damaged.items() if path.match(storage.PLANS))
            raise next(unusable, Worded("tournament.problems.none_here", path=str(self.folder)))
        first, *others = plans
        if any((it.version, first.version, it.rounds, it.rules) != (1, 1, first.rounds, first.rules) for it in others):
            raise Worded("tournament.problems.mixed", path=str(self.folder), files=[it.path.name for it in files])
        return plans

    def changes_of(self, kind: type[C]) -> list[C]:
        return [change for change in self.changes if isinstance(change, kind)]

    def games(self) -> Iterator[tuple[int, int, Seated]]:
        """The round, the table and the names of each scheduled game. An empty seat has an empty name."""
        for number, tables in enumerate(self.rounds, 1):
            yield from ((number, table, seated) for table, seated in enumerate(tables, 1))

    @cached_property
    def players(self) -> list[str]:
        """Every name that has been drawn a seat."""
        return sorted({name for tables in self.lineup.drawn for name in chain(*tables)}, key=names.key)

    def _nicknames(self) -> dict[str | None, people.Groups]:
        return {change.machine: change.people for change in self.changes_of(Nicknames)}

    @cached_property
    def _persons(self) -> dict[str, str]:
        told = self._nicknames()
        if (own := people.merged_here()) is not None:
            told[people.machine()] = people.among(own, self.players)
        spelled = {names.key(name): name for name in self.players}
        return spelled | (people.persons(chain(*told.values()), self.lineup.drawn) if any(told.values()) else {})

    def person(self, nickname: str) -> str:
        """The name in the standings that a nickname counts for."""
        return self._persons.get(names.key(nickname), nickname)

    def nicknames(self, name: str) -> list[str]:
        """A person's names in the schedule, those that are still in the tournament first."""
        own = [it for it in self.players if self.person(it) == self.person(name)]
        return sorted(own, key=lambda it: names.key(it) in self.lineup.absent)

    def player_named(self, name: str) -> str:
        if found := self.nicknames(name):
            return found[0]
        raise Problem(f"{name!r:.60} is not in the schedule of this tournament.")

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """By person, for those who have gone."""
        found = {self.person(name): self.lineup.absent.get(names.key(name)) for name in self.players}
        present = {self.person(name) for name in self.players if names.key(name) not in self.lineup.absent}
        return {name: absence.status for name, absence in found.items() if absence and name not in present}

    @property
    def tables(self) -> int:
        return max(map(len, self.rounds))

    @property
    def main_rounds(self) -> int:
        return self.lineup.main_rounds

    def require_round(self, number: int) -> None:
        if not 1 <= number <= len(self.rounds):
            raise Worded("tournament.problems.no_round", round=str(number), most=len(self.rounds))

    def stage(self, number: int) -> Stage:
        return "main" if number <= self.main_rounds else "final"

    def change(self, kind: type[C], **fields: Any) -> C:
        """The next change of this copy, not yet stored."""
        number = 1 + max((change.number for change in self.changes), default=0)
        return kind(tournament=self.plan.id, number=number, **fields)

    def store(self, change: Change) -> None:
        storage.write_change(self.folder, change, stored.encoded(change))

    def add(self, change: Change) -> "Tournament":
        self.store(change)
        return Tournament(self.folder)

    def with_own_nicknames(self) -> "Tournament":
        """Stores what this machine's roster says of the players, if that has changed."""
        if (merged := people.merged_here()) is None:
            return self
        if (own := people.among(merged, self.players)) == self._nicknames().get(people.machine(), ()):
            return self
        return self.add(self.change(Nicknames, machine=people.named_machine(), people=own))


def holds_tournament(folder: Path) -> bool:
    return bool(storage.plans_in(folder))


def require_unused(folder: Path) -> None:
    if holds_tournament(folder):
        raise Problem(f"{folder} already holds a tournament, and it is unchanged. Name another folder.")
    if folder.exists() and not folder.is_dir():
        raise Problem(f"{folder} is a file. A tournament needs a folder.")


def create(
    folder: Path,
    title: str,
    rules: Ruleset,
    rounds: Sequence[Tables],
    *,
    apart: Sequence[tuple[str, str]] = (),
    seed: int = 0,
    teams: Mapping[str, tuple[str, ...]] | None = None,
    tie_breaks: Sequence[TieBreak] = stored.TIE_BREAKS,
) -> Tournament:
    require_unused(folder)
    plan = Plan(
        id=secrets.token_hex(8),
        title=title,
        seed=seed,
        apart=tuple(apart),
        teams=dict(teams or {}),
        tie_breaks=tuple(tie_breaks),
        rules=rules,
        rounds=tuple(rounds),
    )
    storage.make(folder)
    storage.write_plan(folder, plan, stored.encoded(plan))
    return Tournament(folder)


def found_in(place: Path) -> list[Path]:
    """The tournaments' folders in a place, and up to two levels below it."""
    plans = (path for depth in _SEARCH_DEPTHS for path in storage.plans_in(place, depth + storage.PLANS))
    visible = (path.parent for path in plans if not any(it.startswith(".") for it in path.relative_to(place).parts))
    return list(dict.fromkeys(visible))


def folder_of(journal: Path) -> Path | None:
    """The tournament's folder in which a journal lies."""
    return next(filter(holds_tournament, journal.resolve().parents[:2]), None)
