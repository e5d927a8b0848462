"""The one game that `narrator sheet` and `narrator amend` work on. It may lie in a tournament's folder."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from narrator import tournament
from narrator.cli import recordflags
from narrator.errors import Problem
from narrator.language import Language
from narrator.records import Archive, Game, Roster, additions, notes
from narrator.records.sheet import Sheet
from narrator.table.journal import Journal
from narrator.tournament import Results, folder, journals, merging, results, standings, storage
from narrator.tournament.verdicts import Verdicts


@dataclass(frozen=True)
class ChosenGame:
    game: Game
    results: Results | None = None
    """Of its tournament, if this machine can see that."""

    @property
    def compensation(self) -> dict[int, float]:
        return standings.compensation_in(self.results, self.game.record.header.game) if self.results else {}

    def sheet(self, language: Language, roster: Roster) -> Sheet:
        return Sheet(self.game, language, roster, self.compensation)


def _with_results(game: Game) -> ChosenGame:
    placing = game.record.placing
    return ChosenGame(game, Verdicts(lambda *_: None).results_for(placing, game.path) if placing else None)


def chosen_game(args: argparse.Namespace, archive: Archive) -> ChosenGame:
    if not (args.tournament or args.round is not None or args.table is not None):
        of_other_games = set(archive.problems)
        game = archive.find(args.game)
        if args.game:
            own = (problem for path, problem in archive.problems.items() if path not in {*of_other_games, game.path})
            recordflags.warn(map(str, (*own, *archive.notices.values())))
        return _with_results(game)
    if args.game or not args.tournament or args.round is None:
        raise Problem("Name a GAME, or give --tournament FOLDER with --round N and --table N.")
    known = results.current(args.tournament)
    recordflags.warn(map(str, known.tournament.damaged.values()))
    known.tournament.require_round(args.round)
    if args.table is None and (tables := len(known.tournament.rounds[args.round - 1])) > 1:
        raise Problem(f"Round {args.round} has {tables} tables. Say which, as in --table 1.")
    game = known.at((args.round, 1 if args.table is None else args.table)).game()
    recordflags.warn(map(str, filter(None, [game.dispute])))
    return ChosenGame(game, known)


def amend(chosen: ChosenGame, added: Sequence[notes.Note], args: argparse.Namespace) -> ChosenGame:
    """Stores the notes, and reads the game again."""
    game = chosen.game
    around = folder.folder_of(game.path) if game.record.placing and game.record.finished else None
    if args.tournament or (around and chosen.results and chosen.results.tournament.folder == around):
        known = results.current(args.tournament or around or Path())
        stored = journals.store(known.tournament, game.read_again().with_notes([*game.copied, *added]))
        merging.catch_up(known.tournament.folder)
        return _with_results(replace(Archive(args.folder).find(str(stored)), number=game.number))
    if storage.digest_in_name(game.path):
        raise Problem(f"{game.path} is a tournament's file, which never changes. Amend the game in its folder.")
    copied = game.copied
    if args.game and Path(args.game).is_file() and not game.record.placing:
        # Whoever enters one award on each of two copies by name means one award.
        copied = tuple(note for note in copied if not isinstance(additions.read(note), additions.Extra))
    notes.add_to(game.path, [*copied, *added])
    contents = game.read_again().contents
    journal = Journal(contents.header)
    journal.entries = contents.entries
    if notice := tournament.hand_in(journal):
        recordflags.warn([str(notice)])
    return _with_results(replace(Archive(args.folder).find(str(game.path.resolve())), number=game.number))
