"""`narrator tournament`."""

import argparse
import os
import secrets
from collections.abc import Callable
from contextlib import closing
from itertools import combinations
from pathlib import Path

from narrator import rulesets
from narrator.cli import flags, recordflags, repairs
from narrator.cli.repairs import warn_of_notices
from narrator.errors import Problem, Worded
from narrator.language import Language
from narrator.records import Roster, importing, names, usb_sticks
from narrator.tournament import Results, Tournament, datafiles, fixtures, folder, merging, results, storage
from narrator.tournament.folder_format import MAX_PLAYERS, SEATS, TIE_BREAKS, TieBreak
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
    new.add_argument("--team", action="append", default=[], metavar="NAME=A,B", help="a team, whose players never meet")
    new.add_argument("--tie-breaks", metavar="TEST,...", help=f"for equal points (default: {','.join(TIE_BREAKS)})")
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
    output = _add_outputs(standings)
    output.add_argument("--leaders", action="store_true", help="as the narrator reads them out")
    output.add_argument("--display", metavar="[ADDRESS:]PORT", help="serve a live page for the hall")

    merge = action("merge", _merge, "exchange games and changes with other copies")
    merge.add_argument("others", nargs="*", type=Path, metavar="OTHER", help="a copy or a drive (default: the stick)")

    protocols = action("protocols", _protocols, "print every game's protocol, in one file")
    protocols.add_argument("--html", nargs="?", const="", default="", metavar="FILE", help="one A4 page for each game")

    repairs.add_actions(action)


def _add_outputs(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    output = parser.add_mutually_exclusive_group()
    recordflags.add_output(output, "html", "a page to print")
    recordflags.add_output(output, "csv", "a table for a spreadsheet")
    recordflags.add_output(output, "json", "for another program")
    return output


def _players(args: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The names, and remarks on how their file was read."""
    # Unlike Path.is_file, this is false for a list that is too long to be a file's name.
    if not os.path.isfile(args.names):  # noqa: PTH113
        if len(listed := repairs.listed(args.names)) == 1:
            raise Problem(f"--names takes names with commas between them, or a file. There is no file {listed[0]!r}.")
        return listed, []
    if (path := Path(args.names)).suffix.lower() == ".toml":
        return Roster.load(path).names(), []
    imported = importing.read_players(path, column=args.column, encoding=args.encoding, sheet=args.sheet)
    return [name for name, _ in imported.players], imported.remarks


def _pairs(groups: list[str], players: list[str]) -> list[tuple[str, str]]:
    pairs, most = list[tuple[str, str]](), MAX_PLAYERS // SEATS
    for group in groups:
        if not 2 <= len(members := repairs.members(group, players)) <= most:
            raise Problem(f"--apart takes 2 to {most} names, as in --apart Fox,Owl; not {group!r:.80}.")
        pairs += combinations(members, 2)
    return pairs


def _tie_breaks(typed: str | None) -> list[TieBreak]:
    wanted = list(TIE_BREAKS) if typed is None else repairs.listed(typed.lower().replace("-", "_"))
    known: dict[str, TieBreak] = {key: key for key in TIE_BREAKS}
    if wanted != ["none"] and not (wanted and known.keys() >= set(wanted) and len(set(wanted)) == len(wanted)):
        raise Problem(f"--tie-breaks takes some of {','.join(known)} in any order, or none; not {typed!r:.80}.")
    return [known[key] for key in wanted if key in known]


def _new(args: argparse.Namespace) -> None:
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
    apart, teams, tie_breaks = (
        _pairs(args.apart, players),
        repairs.teams(args.team, players),
        _tie_breaks(args.tie_breaks),
    )
    team_mates = [pair for members in teams.values() for pair in combinations(members, 2)]
    request = schedule.Request(players, args.games, args.tables, [*apart, *team_mates], seed)
    schedule.check(request)
    with repairs.progress_bar() as progress:
        rounds = schedule.rounds_for(request, progress)
    tournament = folder.create(
        args.folder, title, rules, rounds, apart=apart, seed=seed, teams=teams, tie_breaks=tie_breaks
    )
    print(f"{title}. {ScheduleListing(tournament, words).summary}")
    print(f"Seed: {seed}. Standard deviation of meetings, over all pairs: {schedule.spread(rounds):.3f}.")
    print(f"It is in {args.folder}. `narrator tournament schedule` shows the seats.")


def _page(args: argparse.Namespace, name: str, listing: ScheduleListing | CardsListing | StandingsListing) -> None:
    from narrator.records import pages

    recordflags.write(pages.render(name, listing.words, page=listing), args.html, f"{name}.html")


def _schedule(args: argparse.Namespace) -> None:
    known, words = results.current(args.folder), recordflags.language_of(args)
    tournament = known.tournament
    warn_of_notices(known, args)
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
    known, words = results.current(args.folder, patient=bool(args.display)), recordflags.language_of(args)
    if args.player and (args.json, args.csv, args.html, args.display) != (None, None, None, None):
        raise Problem("--player goes with the plain text. The pages, the CSV and the JSON hold every player.")
    if args.display is not None:
        _serve(args, known, words)
    elif args.json is not None:
        recordflags.write(datafiles.standings_json(known), args.json, "standings.json")
    elif args.csv is not None:
        recordflags.write(datafiles.standings_csv(known, words), args.csv, "standings.csv")
    elif args.html is not None:
        _page(args, "standings", StandingsListing(known, words))
    elif args.leaders:
        print(" ".join(map(str, fixtures.leader_lines(words, fixtures.leaders_of(known)))))
    else:
        only = args.player and known.tournament.person(known.tournament.player_named(args.player))
        print("\n".join(StandingsListing(known, words).lines(games=args.games, only=only)))
    warn_of_notices(known, args)


def _serve(args: argparse.Namespace, known: Results, words: Language) -> None:
    from narrator.serving import Address
    from narrator.serving.live import LivePage
    from narrator.tournament import hall

    document, told = hall.page(known, words)
    listener = Address.parse(args.display).listen()
    with closing(LivePage(listener, document, words)) as page:
        print(f"The hall's page is at {Address.of(listener).link().url} until you press Ctrl+C.", flush=True)
        recordflags.warn(told)
        for state in hall.changes(args.folder, known):
            notices = [str(state)]
            if isinstance(state, Results):
                document, notices = hall.page(state, words)
                page.show(document)
            recordflags.warn(it for it in notices if it not in told)
            told = notices


def _merge(args: argparse.Namespace) -> None:
    if not storage.ids_in(args.folder):
        raise Worded("tournament.problems.none_here", path=str(args.folder))
    copies = [merging.copy_on(args.folder, other) for other in args.others or usb_sticks()]
    # First, since the other copies may have to mend the plan.
    moved = merging.merge_all(args.folder, copies)
    if collected := merging.collect(Tournament(args.folder).with_own_nicknames()):
        print(f"Journals from this machine's own games: {collected}.")
    elif not copies:
        raise Problem("No USB stick is mounted. Plug one in, or name the other copy's folder.")
    for other, (received, sent) in moved.items():
        print(f"{other}: games received: {received}; sent: {sent + merging.merge(args.folder, other)[1]}.")
    known = results.current(args.folder)
    print(StandingsListing(known, recordflags.language_of(args)).summary)
    warn_of_notices(known, args)


def _protocols(args: argparse.Namespace) -> None:
    from narrator.cli.gameflags import ChosenGame
    from narrator.records import sheet_page

    known, words, roster = results.current(args.folder), recordflags.language_of(args), Roster.load()
    if not known.games:
        raise Problem(f"{args.folder} holds no finished game yet.")
    sheets = (ChosenGame(played.game(), known).sheet(words, roster) for played in known.games.values())
    recordflags.write(sheet_page.html(*sheets), args.html, "protocols.html")
    warn_of_notices(known, args)


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0
