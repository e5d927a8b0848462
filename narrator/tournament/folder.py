"""A tournament as its folder holds it: the plan, with the substitutions and the final applied."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from narrator.errors import Problem, Worded
from narrator.files import replace_file, sync_folder
from narrator.game.ruleset import Ruleset
from narrator.records import names
from narrator.records.additions import Stage
from narrator.rulesets import validation
from narrator.tournament import folder_format as stored
from narrator.tournament.folder_format import SEATS, Change, Final, Plan, Reopening, Seated, Substitution, Tables

_SEARCH_DEPTHS = ("", "*/", "*/*/")


class Tournament:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.plans = [_plan(path) for path in stored.files(folder, stored.PLANS)]
        """There are several if two machines each made the same schedule."""
        if not self.plans:
            raise Worded("tournament.problems.none_here", path=str(folder))
        self.plan = self.plans[0]
        if not all(self.is_planned_as(plan) for plan in self.plans):
            found = [path.name for path in stored.files(folder, stored.PLANS)]
            raise Worded("tournament.problems.mixed", path=str(folder), files=found)
        self.ids = {plan.id for plan in self.plans}
        self.title, self.rules = names.tidy(self.plan.title), self.plan.rules
        changes = {stored.decoded(path, stored.CHANGE) for path in stored.files(folder, stored.CHANGES)}
        own = (change for change in changes if change.tournament in self.ids)
        self.changes = sorted(own, key=lambda change: (change.number, stored.encoded(change)))
        self.rounds: list[Tables] = list(self.plan.rounds)
        """The final's games follow the main stage, as rounds with one table."""
        self.notices: list[Worded] = []
        """The changes that contradict one another."""
        self._apply_changes()

    def is_planned_as(self, plan: Plan) -> bool:
        return (plan.rounds, plan.rules) == (self.plan.rounds, self.plan.rules)

    def _apply_changes(self) -> None:
        """A contradiction is named until a later change of its kind shows that the organiser has seen it."""
        finals = [it for it in self.changes if isinstance(it, Final)]
        if len({it.games for it in finals if it.number == finals[-1].number}) > 1:
            self.notices.append(Worded("tournament.notices.two_finals"))
        latest = max((it.number for it in self.changes if isinstance(it, Substitution)), default=0)
        used = set()
        for change in (it for it in self.changes if not isinstance(it, Reopening)):
            if isinstance(change, Final):
                self.rounds[len(self.plan.rounds) :] = [(game,) for game in change.games]
                continue
            leaves, enters = names.tidy(change.leaves), names.tidy(change.enters)
            if rounds := substituted(self.rounds, change):
                self.rounds = rounds
                used.add((leaves, enters))
            elif change.number == latest and (leaves, enters) not in used:
                self.notices.append(Worded("tournament.notices.substitution", leaves=leaves, enters=enters))
        self.rounds = [tuple(tuple(map(names.tidy, game)) for game in tables) for tables in self.rounds]

    def games(self) -> Iterator[tuple[int, int, Seated]]:
        """The round, the table and the names of each scheduled game."""
        for number, tables in enumerate(self.rounds, 1):
            yield from ((number, table, seated) for table, seated in enumerate(tables, 1))

    @property
    def players(self) -> list[str]:
        """Everyone with a game in the schedule, by name."""
        return sorted({name for _, _, seated in self.games() for name in seated}, key=names.key)

    def player_named(self, name: str) -> str:
        if found := [player for player in self.players if names.key(player) == names.key(name)]:
            return found[0]
        raise Problem(f"{name!r:.60} is not in the schedule of this tournament.")

    def entered(self, number: int) -> set[str]:
        """Who is in the tournament during a round, whether playing or not."""
        present = {names.key(name): name for tables in self.plan.rounds for name in chain(*tables)}
        for change in (it for it in self.changes if isinstance(it, Substitution)):
            if change.first_round <= number and names.key(change.leaves) in present:
                del present[names.key(change.leaves)]
                present[names.key(change.enters)] = change.enters
        return set(present.values())

    @property
    def tables(self) -> int:
        return max(map(len, self.rounds))

    def stage(self, number: int) -> Stage:
        return "main" if number <= len(self.plan.rounds) else "final"

    @property
    def next_change(self) -> int:
        return 1 + max((change.number for change in self.changes), default=0)

    def add(self, change: Change) -> "Tournament":
        store_change(self.folder, change)
        return Tournament(self.folder)


def substituted(rounds: Sequence[Tables], change: Substitution) -> list[Tables] | None:
    """None if the player has no game left, or if the substitute plays in one of those rounds."""
    changed, leaves = list(rounds), names.key(change.leaves)
    for index in range(change.first_round - 1, len(rounds)):
        present = set(map(names.key, chain(*rounds[index])))
        if leaves in present:
            if names.key(change.enters) in present:
                return None
            changed[index] = tuple(
                tuple(change.enters if names.key(name) == leaves else name for name in game) for game in rounds[index]
            )
    return None if changed == list(rounds) else changed


def _plan(path: Path) -> Plan:
    plan = stored.decoded(path, stored.PLAN)
    sizes = plan.rules.cast
    seated = [[names.key(name) for name in chain(*tables)] for tables in plan.rounds]
    names_fit = all(all(one) and len(set(one)) == len(one) for one in seated)
    if not (names_fit and sizes.min_players <= SEATS <= sizes.max_players) or any(validation.faults(plan.rules)):
        raise Worded("tournament.problems.damaged", path=str(path))
    return plan


def write(path: Path, content: bytes) -> None:
    """All is on the disk when this returns, so a stick may be pulled."""
    try:
        replace_file(path, content)
    except OSError as error:
        raise Worded("tournament.problems.unwritable", path=str(path.parent), cause=str(error.strerror)) from error
    for folder in path.parents[:3]:
        sync_folder(folder)


def store_plan(folder: Path, plan: Plan) -> None:
    write(folder / stored.PLANS.replace("*", plan.id), stored.encoded(plan))


def store_change(folder: Path, change: Change) -> None:
    content = stored.encoded(change)
    write(folder / "changes" / f"{change.number:03}-{stored.digest(content)}.json", content)


def holds_tournament(folder: Path) -> bool:
    return bool(stored.files(folder, stored.PLANS))


def require_unused(folder: Path) -> None:
    if holds_tournament(folder):
        raise Problem(f"{folder} already holds a tournament, and it is unchanged. Name another folder.")
    if folder.exists() and not folder.is_dir():
        raise Problem(f"{folder} is a file. A tournament needs a folder.")


def create(
    folder: Path, title: str, rules: Ruleset, rounds: Sequence[Tables], apart: Sequence[tuple[str, str]], seed: int
) -> Tournament:
    require_unused(folder)
    plan = Plan(id=secrets.token_hex(8), title=title, seed=seed, apart=tuple(apart), rules=rules, rounds=tuple(rounds))
    store_plan(folder, plan)
    return Tournament(folder)


def found_in(place: Path) -> list[Path]:
    """The tournaments' folders in a place, and up to two levels below it."""
    plans = (path for depth in _SEARCH_DEPTHS for path in stored.files(place, depth + stored.PLANS))
    visible = (path.parent for path in plans if not any(it.startswith(".") for it in path.relative_to(place).parts))
    return list(dict.fromkeys(visible))


def folder_of(journal: Path) -> Path | None:
    """The tournament's folder in which a journal lies."""
    return next(filter(holds_tournament, journal.resolve().parents[:2]), None)
