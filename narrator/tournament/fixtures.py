"""A tournament at one table: the game to host next, handing it in, and the leaders."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from narrator.errors import Problem, Worded
from narrator.game.ruleset import Ruleset
from narrator.language import Language
from narrator.language.cues import Spoken
from narrator.records import additions, amendments, lots, names, notes
from narrator.records.additions import Placing
from narrator.records.archive import game_in
from narrator.records.ratings import LEADERS
from narrator.records.record import Record, record_of, rounded
from narrator.table.entries import Contents, Entry
from narrator.table.journal import Journal
from narrator.tournament import journals, merging
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import SEATS
from narrator.tournament.results import Results, current
from narrator.tournament.standings import standings

_MOST_NAMES_ALOUD = 10


@dataclass(frozen=True)
class Fixture:
    """One scheduled game."""

    tournament: Tournament
    placing: Placing
    names: dict[int, str]
    """By seat, without those that a withdrawal has left empty."""
    played: bool
    """The folder has a game for this round and table already, and it was not annulled."""
    players = SEATS

    @property
    def rules(self) -> Ruleset:
        return self.tournament.rules

    @property
    def notes(self) -> list[notes.Note]:
        """For a new journal."""
        seated = tuple(map(self.names.get, range(1, SEATS + 1)))
        return [additions.stored(self.placing), additions.stored(additions.Names(seated))]

    def is_in(self, record: Record) -> bool:
        found, wanted = record.placing, self.placing
        if not found or found.tournament not in self.tournament.ids:
            return False
        return (found.round, found.table) == (wanted.round, wanted.table)

    def unfinished_journal(self) -> Path | None:
        """Where this machine has begun or prepared the game. One prepared before a substitution is out of date."""
        records = {game.path: game.record for game in merging.own_games(self.tournament)}
        waiting = [path for path, record in records.items() if self.is_in(record) and not record.finished]
        begun = [path for path in waiting if records[path].begun]
        return next(reversed(begun or [path for path in waiting if records[path].names == self.names]), None)

    def _heading(self) -> tuple[str, dict[str, int]]:
        return f"spoken.{self.placing.stage}", {"round": self.placing.round, "table": self.placing.table}

    def text(self, language: Language) -> str:
        key, facts = self._heading()
        seats = " · ".join(f"{seat} {name}" for seat, name in self.names.items())
        return f"{language.text(f'tournament.{key}', **facts)} {seats}"

    def lines(self, language: Language) -> list[Spoken]:
        key, facts = self._heading()
        return [*language.aloud("tournament", key, **facts), *lots.seats_aloud(self.names, language)]


def fixture_at(results: Results, table: int, number: int, referee: str = "") -> Fixture:
    """The game of one round."""
    tournament = results.tournament
    tournament.require_round(number)
    tables = tournament.rounds[number - 1]
    if not 1 <= table <= len(tables):
        raise Worded("tournament.problems.no_table", round=number, table=str(table), most=len(tables))
    placing = Placing(tournament.plan.id, tournament.title, tournament.stage(number), number, table, referee)
    seated = {seat: name for seat, name in enumerate(tables[table - 1], 1) if name}
    return Fixture(tournament, placing, seated, (number, table) in results.played)


def unplayed(results: Results, table: int) -> list[int]:
    """The rounds that a table has still to play."""
    slots = ((number, at) for number, at, _ in results.tournament.games() if at == table)
    return [slot[0] for slot in slots if slot not in results.played]


def first_from(number: int, rounds: list[int]) -> int | None:
    """A machine that has taken over a table lacks its earlier games, so those come last."""
    return min(rounds, key=lambda it: (it < number, it), default=None)


def own_copy(placing: Placing) -> Tournament:
    return Tournament(merging.own_copies() / placing.tournament)


def next_fixture(record: Record) -> Fixture | None:
    """The table's next unplayed game after this one, or else an earlier one. None if it has none left."""
    if not (placing := record.placing):
        return None
    tournament = own_copy(placing)
    merging.collect(tournament)
    merging.catch_up(tournament.folder)
    results = current(tournament.folder)
    rounds = [number for number in unplayed(results, placing.table) if number != placing.round or record.finished]
    number = first_from(placing.round, rounds)
    return fixture_at(results, placing.table, number, placing.referee) if number else None


def is_placed(written: Sequence[Entry]) -> bool:
    return any(entry.note and entry.note.get("kind") == Placing.__struct_config__.tag for entry in written)


def hand_in(journal: Journal) -> Worded | None:
    """Give a finished or amended game to its tournament, or take back one that the last command has reopened.

    It may be called after every command. Returns a notice if a folder could not follow. The journal in the data folder
    still holds everything then.
    """
    if not is_placed(journal.entries):
        return None
    try:
        record = record_of(journal.header, journal.entries)
        assert record.placing
        if not (record.finished or journals.reopened_at(journal.entries) == len(amendments.moves(journal.entries))):
            return None
        game = game_in(journal.path or Path(), Contents(journal.header, journal.entries, 0, None))
        tournament = own_copy(record.placing)
        merging.take_in(tournament, game)
        for there in merging.known_copies(record.placing.tournament)[1:] if not record.finished else ():
            journals.withdraw(Tournament(there), game)
    except (Problem, OSError) as problem:
        return merging.behind(problem)
    return merging.catch_up(tournament.folder)


class Leader(NamedTuple):
    place: int
    name: str
    points: float
    games: int


def leaders_of(results: Results, count: int = 10) -> list[Leader]:
    """The first players who have played."""
    played = [it for it in standings(results) if it.games][:count]
    return [Leader(it.place, it.name, rounded(it.points), len(it.games)) for it in played if it.place]


def leaders(record: Record, count: int = 10) -> list[Leader]:
    """Of the tournament that a game belongs to, as this machine knows it. It only reads, and tells no secret.

    While no file changes, it costs no more than a listing of the folder.
    """
    copies = merging.known_copies(record.placing.tournament) if record.placing else ()
    for places in filter(None, (copies, copies[:1])):
        with suppress(Problem, OSError):
            return leaders_of(current(*places, patient=True), count)
    return []


def leader_lines(language: Language, ranked: list[Leader]) -> list[Spoken]:
    """The first three places, for the speaker."""
    lines: list[Spoken] = []
    for place in range(1, LEADERS + 1):
        if tied := [it for it in ranked[:_MOST_NAMES_ALOUD] if it.place == place]:
            who = [names.speakable(it.name, language) for it in tied]
            lines += language.aloud("pages.spoken", f"place_{place}", names=who, points=rounded(tied[0].points))
    return [*language.aloud("tournament", "spoken.leaders" if lines else "spoken.no_leaders"), *lines]
