"""The flags that seat a table by name: a tournament's game, or fixed seats."""

import argparse
import re
from pathlib import Path

from narrator import rulesets
from narrator.cli import recordflags
from narrator.errors import Problem, Worded
from narrator.records import names, notes
from narrator.tournament import Fixture, Tournament, fixtures, merging, standings
from narrator.tournament.results import current


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seats", metavar="NAME,...", help="who sits in each seat, in order")
    parser.add_argument("--tournament", type=Path, metavar="FOLDER", help="host a game of this tournament")
    parser.add_argument("--table", type=int, metavar="N", help="this table's number in the tournament")
    parser.add_argument("--round", type=int, metavar="N", help="the round (default: this table's next unplayed one)")
    parser.add_argument("--referee", metavar="NAME", help="the referee's name, for the tournament's sheets")


def seats_of(args: argparse.Namespace, players: int) -> notes.Note | None:
    if args.seats is None:
        return None
    if getattr(args, "names", None):
        raise Problem("Give --seats for fixed seats, or --names to draw lots, but not both.")
    try:
        return notes.seats(re.split("[,،]", args.seats), players)
    except Problem as problem:
        raise Problem(f"--seats: {problem}") from problem


def fixture_of(args: argparse.Namespace) -> Fixture | None:
    if args.tournament is None:
        if stray := [flag for flag in ("table", "round", "referee") if getattr(args, flag) is not None]:
            raise Problem(f"--{stray[0]} goes with --tournament FOLDER.")
        return None
    _require_agreement(args, given := Tournament(args.tournament))
    recordflags.warn(map(str, given.damaged.values()))
    referee = names.checked(args.referee) if args.referee else ""
    tournament, notice = merging.open_here(args.tournament)
    if args.table is None and tournament.tables > 1:
        raise Problem(f"This tournament has {tournament.tables} tables. Say which this is, as in --table 1.")
    results, table = current(tournament.folder), 1 if args.table is None else args.table
    if not 1 <= table <= tournament.tables:
        raise Problem(f"This tournament has no table {table}. Its last table is {tournament.tables}.")
    rounds = fixtures.unplayed(results, table) if args.round is None else [args.round]
    if not rounds:
        raise Problem(f"Table {table} has played all of its games. To play one again, give --round.")
    fixture = fixtures.fixture_at(results, table, rounds[0], referee)
    replay = fixture.played and Worded("tournament.notices.replay", round=rounds[0], table=table)
    recordflags.warn(str(it) for it in (*standings.notices(results), notice, replay) if it)
    return fixture


def _require_agreement(args: argparse.Namespace, tournament: Tournament) -> None:
    if args.seats is not None or getattr(args, "names", None):
        raise Problem("A tournament's schedule gives the seats, so leave out --seats and --names.")
    if args.players not in (None, Fixture.players):
        raise Problem(f"A tournament's tables have {Fixture.players} seats, so leave out --players {args.players}.")
    rules = tournament.rules
    # By name first: the tournament holds its rules in full, and this machine may lack their file.
    asked = rules if not args.rules or args.rules.casefold() == rules.name.casefold() else rulesets.load(args.rules)
    if rulesets.with_options(asked, rulesets.parse_options(args.option)) != rules:
        name = names.tidy(rules.name)
        raise Problem(f"This tournament is played by its own rules ({name}), so leave out --rules and --option.")
