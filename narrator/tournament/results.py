"""Which game counts for each round and table, and what the organiser has to settle."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from narrator.errors import Problem, Worded
from narrator.records import additions, amendments, archive, names
from narrator.records.amendments import Subject
from narrator.records.archive import Game
from narrator.records.record import Record
from narrator.tournament import journals, people, storage
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import Reopening, Start
from narrator.tournament.journals import JournalCopy
from narrator.tournament.lineup import EMPTY
from narrator.tournament.storage import File

Slot = tuple[int, int]
"""A round and a table."""


@dataclass(frozen=True)
class Played:
    """One game, with the amendments of all its copies."""

    copies: tuple[JournalCopy, ...]
    record: Record
    disputes: tuple[Subject, ...] = ()

    @property
    def id(self) -> str:
        return self.record.header.game

    def game(self) -> Game:
        return archive.united([copy.game() for copy in self.copies])


@lru_cache(maxsize=journals.REMEMBERED_GAMES)
def _ways(copies: tuple[JournalCopy, ...]) -> list[Played]:
    """A game is one, unless it went on in different ways at two machines."""
    if len(copies) == 1:
        return [Played(copies, copies[0].record)]
    games, found = {copy: copy.game() for copy in copies}, []
    left = list(copies)
    while left:
        furthest = archive.fullest([games[it] for it in left]).contents.entries
        way = tuple(it for it in copies if amendments.continues(furthest, games[it].contents.entries))
        whole = archive.united([games[it] for it in way])
        found.append(Played(way, whole.record, whole.disputes))
        left = [it for it in left if it not in way]
    return found


def rivals_among(copies: Sequence[JournalCopy], *, overruled_too: bool = False) -> list[Played]:
    overruled = set() if overruled_too else {digest for copy in copies for digest in copy.record.kept_instead_of}
    by_game: dict[str, list[JournalCopy]] = defaultdict(list)
    for copy in sorted(copies, key=lambda it: (-it.entries, it.digest)):
        if copy.digest not in overruled:
            by_game[copy.id].append(copy)
    return [way for _, same in sorted(by_game.items()) for way in _ways(tuple(same))]


class Results:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        found, unusable = journals.read(tournament)
        self.notices = [*tournament.notices, *unusable.values()]
        self.running = journals.running(tournament.changes_of(Reopening), found)
        self.copies: dict[Slot, list[JournalCopy]] = {}
        """Every round and table at which a game has ended."""
        for copy in sorted(found, key=lambda it: it.slot):
            if copy.id not in self.running:
                self.copies.setdefault(copy.slot, []).append(copy)
        self.games: dict[Slot, Played] = {}
        """Those with one undisputed game."""
        self.counted: dict[Slot, Played] = {}
        self.conflicts: dict[Slot, list[str]] = {}
        """The rival journals, by their paths in the folder."""
        scheduled = {(number, table): seated for number, table, seated in tournament.games()}
        for slot, copies in self.copies.items():
            self._settle(slot, rivals_among(copies))
            if slot in self.games:
                self._count(slot, scheduled.get(slot))
        self.played = {*self.conflicts, *(slot for slot, it in self.games.items() if not it.record.unrated)}
        """A game that was marked unrated is to be played again, so it is not here."""
        started = {(it.round, it.table) for it in tournament.changes_of(Start)}
        self.begun = self.played | (started - self.games.keys())
        """With the games that are running, as far as this copy has heard."""
        self._name_empty_seats()

    def _notice(self, key: str, slot: Slot, **facts: object) -> None:
        self.notices.append(Worded(f"tournament.notices.{key}", round=slot[0], table=slot[1], **facts))

    def _files(self, copies: Sequence[JournalCopy]) -> list[str]:
        folder = self.tournament.folder
        return [
            (it.path.relative_to(folder) if it.path.is_relative_to(folder) else it.path).as_posix() for it in copies
        ]

    def _settle(self, slot: Slot, rivals: Sequence[Played]) -> None:
        # A game that was marked unrated gives way to its replay.
        rated = [it for it in rivals if not it.record.unrated] or rivals[:1]
        if len(rated) > 1:
            self.conflicts[slot] = files = self._files([it.copies[0] for it in rated])
            self._notice("two_games", slot, files=list(map(names.tidy, files)))
        elif rated:
            game = self.games[slot] = rated[0]
            if game.disputes:
                files = list(map(names.tidy, self._files(game.copies)))
                self._notice("two_amendments", slot, what=archive.disputed(game.disputes), files=files)

    def _count(self, slot: Slot, seated: Sequence[str] | None) -> None:
        record, person = self.games[slot].record, self.tournament.person
        played = {seat: names.key(person(name)) for seat, name in record.names.items()}
        if seated is None:
            self._notice("unscheduled", slot)
        elif record.obstacle or len(set(played.values())) < len(played):
            self._notice("left_out", slot, why=Worded(f"pages.obstacles.{record.obstacle or 'two_seats'}"))
        else:
            self.counted[slot] = self.games[slot]
            if any(name and played.get(seat) != names.key(person(name)) for seat, name in enumerate(seated, 1)):
                self._notice("other_names", slot)

    def _name_empty_seats(self) -> None:
        rounds: dict[str, list[int]] = defaultdict(list)
        for number, table, seated in self.tournament.games():
            if EMPTY in seated and (number, table) not in self.played:
                for name, drawn in zip(seated, self.tournament.lineup.drawn[number - 1][table - 1], strict=True):
                    rounds[drawn] += [number] * (name == EMPTY)
        for name, numbers in rounds.items():
            if numbers:
                self.notices.append(Worded("tournament.notices.empty_seat", name=name, rounds=numbers))

    @property
    def final_has_begun(self) -> bool:
        return bool(self.tournament.lineup.final) and any(self.tournament.stage(it) == "final" for it, _ in self.played)

    def at(self, slot: Slot) -> Played:
        if slot in self.conflicts:
            listed = ", ".join(str(self.tournament.folder / it) for it in self.conflicts[slot])
            raise Problem(f"Round {slot[0]}, table {slot[1]} has more than one journal. Name one of them: {listed}.")
        if slot not in self.games:
            raise Problem(f"{self.tournament.folder} holds no finished game for round {slot[0]}, table {slot[1]}.")
        return self.games[slot]

    def keep(self, copy: JournalCopy) -> None:
        """Make this the game of its round and table, and give it the last word where its copies disagree."""
        copies, chosen = self.copies.get(copy.slot, []), copy.game()
        same = [it for it in copies if it.id == copy.id]
        ways = (it for overruled_too in (False, True) for it in rivals_among(same, overruled_too=overruled_too))
        games = (it.game() for it in ways)
        whole = next((it for it in games if amendments.continues(it.contents.entries, chosen.contents.entries)), chosen)
        restated = amendments.restated(chosen.contents.entries, whole.contents.entries, whole.disputes)
        kept = additions.Kept(tuple(sorted(it.digest for it in copies)))
        journals.store(self.tournament, whole.with_notes(map(additions.stored, (*restated, kept))))


@lru_cache(maxsize=4)
def _results(folder: Path, files: tuple[File, ...], _merged: people.Groups | None) -> Results:
    return Results(Tournament(folder, files))


def current(folder: Path, *others: Path, patient: bool = False) -> Results:
    """The same object for as long as no file changes. `others` are further copies, which are read but not merged.

    A `patient` reader looks again soon, so it passes over a file that may still be arriving.
    """
    files = tuple(file for place in (folder, *others) for file in storage.files_in(place))
    return _results(folder, storage.arrived(files) if patient else files, people.merged_here())
