"""The one game that `narrator sheet` and `narrator amend` work on. It may lie in a tournament's folder."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from narrator import tournament
from narrator.cli import recordflags
from narrator.errors import Problem
from narrator.language import Language
from narrator.records import Archive, Game, Roster, notes
from narrator.records.sheet import Sheet
from narrator.table.journal import Journal
from narrator.tournament import Results, Tournament, fixtures, folder, folder_format, journals, standings
from narrator.tournament.journals import JournalCopy


@dataclass(frozen=True)
class ChosenGame:
    game: Game
    in_folder: tuple[Results, JournalCopy] | None = None

    def amended(self, additions: Sequence[notes.Note]) -> "ChosenGame":
        if self.in_folder:
            results, copy = self.in_folder
            copy = results.amend(copy, additions)
            return ChosenGame(copy.game, (Results(results.tournament), copy))
        notes.add_to(self.game.path, additions)
        game = self.game.read_again()
        journal = Journal(game.contents.header)
        journal.entries = game.contents.entries
        if notice := tournament.hand_in(journal):
            recordflags.warn([str(notice)])
        return ChosenGame(game)

    def sheet(self, language: Language, roster: Roster) -> Sheet:
        return Sheet(self.game, language, roster, self._compensation())

    def _compensation(self) -> dict[int, float] | None:
        """None if the game counts in no tournament that this machine can see."""
        record = self.game.record
        if record.placing:
            slot = record.placing.round, record.placing.table
            with suppress(Problem):
                results = self.in_folder[0] if self.in_folder else Results(fixtures.own_copy(record.placing))
                if slot in results.counted and results.counted[slot].id == record.header.game:
                    return standings.compensation_in(standings.standings(results), *slot)
        return None


def chosen_game(args: argparse.Namespace, archive: Archive) -> ChosenGame:
    if args.tournament or args.round is not None:
        if args.game or not args.tournament or args.round is None:
            raise Problem("Name a GAME, or give --tournament FOLDER with --round N and --table N.")
        results = Results(Tournament(args.tournament))
        copy = results.at((args.round, args.table))
        return ChosenGame(copy.game, (results, copy))
    game = archive.find(args.game)
    if game.record.placing and game.record.finished and (place := folder.folder_of(game.path)):
        results = Results(Tournament(place))
        if game.record.placing.tournament in results.tournament.ids and not game.contents.damage:
            copy = results.latest(journals.copy_of(results.tournament, game.path, folder_format.content_of(game.path)))
            return ChosenGame(copy.game, (results, copy))
    return ChosenGame(game)
