"""`narrator tournament`."""

import argparse
import os
import re
import secrets
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

from narrator import rulesets
from narrator.cli import flags, recordflags
from narrator.errors import Problem
from narrator.records import Roster, importing, names, usb_sticks
from narrator.tournament import Results, Tournament, datafiles, fixtures, folder, folder_format, journals, merging
from narrator.tournament.folder_format import MAX_PLAYERS, SEATS
from narrator.tournament.listings import CardsListing, ScheduleListing, StandingsListing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, run: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.add_argument("folder", type=Path, metavar="FOLDER", help="the tournament's folder")
        flags.add_language(added)
        added.set_defaults(action=run)
        return added

    new = action("new", _new, "make a tournament and its schedule")
    new.add_argument("--names", required=True, metavar="NAME,...|FILE", help="the players, or a file that lists them")
    new.add_argument("--games", required=True, type=int, metavar="N", help="how many games each player plays")
    new.add_argument("--tables", type=int, metavar="N", help="default: as many as can be filled")
    new.add_argument("--apart", action="append", default=[], metavar="A,B", help="players who must never meet")
    flags.add_rules(new)
    new.add_argument("--seed", type=int, metavar="N", help="the same number gives the same schedule again")
    new.add_argument("--title", metavar="TEXT", help="the name on its pages (default: the folder's name)")
    new.add_argument("--column", metavar="HEADING", help="the file's column of names, as for `players import`")
    new.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    new.add_argument("--encoding", default="utf-8", metavar="NAME", help="the file's encoding (default: utf-8)")

    schedule = action("schedule", _schedule, "show who sits where")
    schedule.add_argument("--cards", action="store_true", help="as a card for each player")
    schedule.add_argument("--player", metavar="NAME", help="one player's card")
    _add_outputs(schedule)

    standings = action("standings", _standings, "rank the players")
    standings.add_argument("--games", action="store_true", help="with each player's games")
    standings.add_argument("--player", metavar="NAME", help="one player's place and games")
    _add_outputs(standings).add_argument("--leaders", action="store_true", help="as the narrator reads them out")

    merge = action("merge", _merge, "exchange games and changes with other copies")
    merge.add_argument("others", nargs="*", type=Path, metavar="OTHER", help="a copy or a drive (default: the stick)")

    substitute = action("substitute", _substitute, "give a player's remaining games to someone else")
    substitute.add_argument("leaves", metavar="PLAYER")
    substitute.add_argument("enters", metavar="SUBSTITUTE")
    substitute.add_argument("--from-round", type=int, metavar="N", help="default: after the player's last game")

    final = action("final", _final, "seat the best ten for a final")
    final.add_argument("--games", type=int, default=1, metavar="N", help="how many games the final has (default: 1)")
    final.add_argument("--without", action="append", default=[], metavar="NAME", help="a player who does not take part")
    final.add_argument("--now", action="store_true", help="though some games do not count yet")

    keep = action("keep", _keep, "choose the journal that counts, where a round and table has several")
    keep.add_argument("journal", type=Path, metavar="JOURNAL", help="a file that the standings name")


def _add_outputs(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    output = parser.add_mutually_exclusive_group()
    recordflags.add_output(output, "html", "a page to print")
    recordflags.add_output(output, "csv", "a table for a spreadsheet")
    recordflags.add_output(output, "json", "for another program")
    return output


def _listed(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,،\n]", text) if name.strip()]


def _players(args: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The names, and remarks on how their file was read."""
    # Unlike Path.is_file, this is false for a list that is too long to be a file's name.
    if not os.path.isfile(args.names):  # noqa: PTH113
        if len(listed := _listed(args.names)) == 1:
            raise Problem(f"--names takes names with commas between them, or a file. There is no file {listed[0]!r}.")
        return listed, []
    if (path := Path(args.names)).suffix.lower() == ".toml":
        return Roster.load(path).names(), []
    imported = importing.read_players(path, column=args.column, encoding=args.encoding, sheet=args.sheet)
    return [name for name, _ in imported.players], imported.remarks


def _pairs(groups: list[str], players: list[str]) -> list[tuple[str, str]]:
    known, pairs = set(map(names.key, players)), list[tuple[str, str]]()
    for group in groups:
        # A name from a file may hold a comma itself.
        splits = ([group[: it.start()], group[it.end() :]] for it in re.finditer(",", group[:100]))
        members = next((it for it in splits if set(map(names.key, it)) <= known), _listed(group))
        if not 2 <= len(members) <= MAX_PLAYERS // SEATS:
            most = MAX_PLAYERS // SEATS
            raise Problem(f"--apart takes 2 to {most} names, as in --apart Fox,Owl; not {group!r:.80}.")
        pairs += combinations(map(names.tidy, members), 2)
    return pairs


def _new(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from narrator.tournament import schedule

    folder.require_unused(args.folder)
    words, rules = recordflags.language_of(args), flags.rules_of(args, "tournament")
    rulesets.check_players(rules, SEATS)
    title = names.tidy(args.title or args.folder.resolve().name)
    if len(title) > names.MAX_REMARK:
        raise Problem(f"A title has at most {names.MAX_REMARK} characters. Give a shorter one with --title.")
    players, remarks = _players(args)
    schedule.require_different(players)
    recordflags.warn(remarks)
    seed = secrets.randbelow(1_000_000) if args.seed is None else args.seed
    if not 0 <= seed < 1 << 63:
        raise Problem("--seed takes a whole number from 0 up, of at most 18 digits.")
    request = schedule.Request(players, args.games, args.tables, _pairs(args.apart, players), seed)
    schedule.check(request)
    with tqdm(total=100, bar_format="Seating the players: {percentage:3.0f}% {bar}", mininterval=0.5) as bar:
        rounds = schedule.rounds_for(request, lambda share: bar.update(int(100 * share) - bar.n))
    tournament = folder.create(args.folder, title, rules, rounds, request.apart, seed)
    print(f"{title}. {ScheduleListing(tournament, words).summary}")
    print(f"Seed: {seed}. Standard deviation of meetings, over all pairs: {schedule.spread(rounds):.3f}.")
    print(f"It is in {args.folder}. `narrator tournament schedule` shows the seats.")


def _page(args: argparse.Namespace, name: str, listing: ScheduleListing | CardsListing | StandingsListing) -> None:
    from narrator.records import pages

    recordflags.write(pages.render(name, listing.words, page=listing), args.html, f"{name}.html")


def _schedule(args: argparse.Namespace) -> None:
    tournament, words = Tournament(args.folder), recordflags.language_of(args)
    recordflags.warn(map(str, tournament.notices))
    as_cards = args.cards or args.player
    if as_cards and (args.json, args.csv) != (None, None):
        raise Problem("Cards come as text or with --html. The CSV and the JSON hold the whole schedule.")
    if args.json is not None:
        recordflags.write(datafiles.schedule_json(tournament), args.json, "schedule.json")
    elif args.csv is not None:
        recordflags.write(datafiles.schedule_csv(tournament, words), args.csv, "schedule.csv")
    else:
        only = args.player and tournament.player_named(args.player)
        listing = CardsListing(tournament, words, only) if as_cards else ScheduleListing(tournament, words)
        if args.html is None:
            print("\n".join(listing.lines()))
        else:
            _page(args, "cards" if as_cards else "schedule", listing)


def _standings(args: argparse.Namespace) -> None:
    results, words = Results(Tournament(args.folder)), recordflags.language_of(args)
    if args.player and (args.json, args.csv, args.html) != (None, None, None):
        raise Problem("--player goes with the plain text. The page, the CSV and the JSON hold every player.")
    if args.json is not None:
        recordflags.write(datafiles.standings_json(results), args.json, "standings.json")
    elif args.csv is not None:
        recordflags.write(datafiles.standings_csv(results, words), args.csv, "standings.csv")
    elif args.html is not None:
        _page(args, "standings", StandingsListing(results, words))
    elif args.leaders:
        print(" ".join(map(str, fixtures.leader_lines(words, fixtures.leaders_of(results)))))
    else:
        only = args.player and results.tournament.player_named(args.player)
        print("\n".join(StandingsListing(results, words).lines(games=args.games, only=only)))
    _warn(results, args)


def _warn(results: Results, args: argparse.Namespace) -> None:
    recordflags.warn(notice.text(recordflags.language_of(args)) for notice in results.notices)
    if results.conflicts:
        recordflags.warn(["to choose the journal that counts: narrator tournament keep FOLDER JOURNAL"])


def _merge(args: argparse.Namespace) -> None:
    tournament = Tournament(args.folder)
    if collected := merging.collect(tournament):
        print(f"Journals from this machine's own games: {collected}.")
    copies = [merging.copy_on(tournament, other) for other in args.others or usb_sticks()]
    if not (copies or collected):
        raise Problem("No USB stick is mounted. Plug one in, or name the other copy's folder.")
    came = [merging.take_from(other, args.folder) for other in copies]
    for other, received in zip(copies, came, strict=True):
        print(f"{other}: journals received: {received}; sent: {merging.copy_into(Tournament(args.folder), other)}.")
    results = Results(Tournament(args.folder))
    print(StandingsListing(results, recordflags.language_of(args)).summary)
    _warn(results, args)


def _substitute(args: argparse.Namespace) -> None:
    from narrator.tournament import changes

    results = Results(Tournament(args.folder))
    change = changes.substitution(results, args.leaves, args.enters, args.from_round)
    tournament = results.tournament.add(change)
    print(f"{change.enters} plays in place of {change.leaves} from round {change.first_round}.")
    print("\n".join(CardsListing(tournament, recordflags.language_of(args), change.enters).lines()))
    print("\nMerge this folder to every table before that round.")


def _final(args: argparse.Namespace) -> None:
    from narrator.tournament import changes

    results = Results(Tournament(args.folder))
    _warn(results, args)
    tournament = results.tournament.add(changes.final(results, args.games, args.without, early=args.now))
    listing = ScheduleListing(tournament, recordflags.language_of(args))
    del listing.rounds[: len(tournament.plan.rounds)]
    print("\n".join(listing.lines()))
    print("\nThe final is played at table 1. Merge this folder to that table.")


def _keep(args: argparse.Namespace) -> None:
    results = Results(Tournament(args.folder))
    places = (args.folder / args.journal, args.folder / "journals" / args.journal)
    path = next((it for it in places if it.is_file()), args.journal)
    copy = journals.copy_of(results.tournament, path, folder_format.content_of(path))
    results.keep(copy)
    print(f"Round {copy.placing.round}, table {copy.placing.table} is now the game in {path.name}.")
    _warn(Results(results.tournament), args)


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0
