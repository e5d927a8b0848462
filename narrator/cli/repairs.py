"""The actions of `narrator tournament` that change a running tournament."""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import NoReturn

from narrator.cli import recordflags
from narrator.errors import Problem
from narrator.records import names
from narrator.records.record import rounded
from narrator.tournament import Results, journals, results, standings, storage
from narrator.tournament.folder_format import MAX_PLAYERS, SEATS, Change
from narrator.tournament.listings import CardsListing, ScheduleListing

AddAction = Callable[[str, Callable[[argparse.Namespace], None], str], argparse.ArgumentParser]
_TO_THE_TABLES = "\nUnless the folder is kept in step, merge it to every table."


def add_actions(action: AddAction) -> None:
    substitute = action("substitute", _substitute, "give a player's remaining games to someone else")
    substitute.add_argument("leaves", metavar="PLAYER")
    substitute.add_argument("enters", metavar="SUBSTITUTE")
    substitute.add_argument("--from-round", type=int, metavar="N", help="default: after the player's last game")

    withdraw = action("withdraw", _withdraw, "take a player out of the remaining games")
    withdraw.add_argument("name", metavar="NAME")
    withdraw.add_argument("--from-round", type=int, metavar="N", help="default: after the player's last game")
    how = withdraw.add_mutually_exclusive_group()
    how.add_argument("--disqualify", action="store_true", help="and list the player last, with no place")
    how.add_argument("--undo", action="store_true", help="take a withdrawal or a disqualification back")

    redraw = action("redraw", _redraw, "draw the unplayed rounds again")
    redraw.add_argument("--add", action="append", default=[], metavar="NAME", help="a latecomer")
    redraw.add_argument("--team", action="append", default=[], metavar="NAME=A,B", help="the team that latecomers join")
    redraw.add_argument("--games", type=int, metavar="N", help="further games for each player (default: as before)")
    redraw.add_argument("--tables", type=int, metavar="N", help="default: as before, if they can be filled")
    redraw.add_argument("--from-round", type=int, metavar="N", help="default: after the last round that has begun")
    redraw.add_argument("--let-meet", action="store_true", help="keep no pairs or teams apart")

    exchange = action("exchange", _exchange, "let two players change places for one round")
    exchange.add_argument("one", metavar="A")
    exchange.add_argument("other", metavar="B")
    exchange.add_argument("--round", required=True, type=int, metavar="N")

    penalty = action("penalty", _penalty, "take points off a player, outside any game")
    penalty.add_argument("name", metavar="NAME")
    penalty.add_argument("points", metavar="POINTS", help="as 0.5")
    penalty.add_argument("--note", required=True, metavar="TEXT", help="why; it is printed under the standings")
    penalty.add_argument("--undo", action="store_true", help="give the points back")

    final = action("final", _final, "seat the best ten for a final")
    final.add_argument("--games", type=int, default=1, metavar="N", help="how many games the final has (default: 1)")
    final.add_argument("--carry", default="1", metavar="SHARE", help="of the main stage's points; 0 starts afresh")
    final.add_argument("--weight", default="1", metavar="FACTOR", help="for the final's points (default: 1)")
    final.add_argument("--without", action="append", default=[], metavar="NAME", help="a player who does not take part")
    final.add_argument("--now", action="store_true", help="though some games do not count yet")

    keep = action("keep", _keep, "choose the journal that counts, where a round and table has several")
    keep.add_argument("journal", type=Path, metavar="JOURNAL", help="a file that the standings name")


def listed(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,،\n]", text) if name.strip()]


def members(group: str, players: Sequence[str]) -> list[str]:
    """A name from a file may hold a comma itself."""
    known = {names.key(name): names.tidy(name) for name in players}
    splits = ([group[: it.start()], group[it.end() :]] for it in re.finditer(",", group[:100]))
    found = next((it for it in ([group], *splits) if known.keys() >= set(map(names.key, it))), listed(group))
    return [known.get(names.key(name), names.tidy(name)) for name in found]


def teams(flags: Sequence[str], players: Sequence[str]) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    free, most = set(map(names.key, players)), MAX_PLAYERS // SEATS
    for flag in flags:
        team, _, group = flag.partition("=")
        if not (team.strip() and 1 <= len(own := members(group, players)) <= most):
            raise Problem(f"--team takes a name and 1 to {most} players, as in --team North=Fox,Owl; not {flag!r:.80}.")
        if names.key(team) in map(names.key, found):
            raise Problem(f"--team: {team!r:.60} is given twice.")
        for name in own:
            if names.key(name) not in free:
                raise Problem(f"--team: {name!r:.60} is not among the names given, or has a team already.")
            free.remove(names.key(name))
        found[names.checked(team)] = tuple(own)
    return found


@contextmanager
def progress_bar() -> Iterator[Callable[[float], object]]:
    from tqdm import tqdm

    shape = "Seating the players: {percentage:3.0f}% {bar}"
    with ExitStack() as stack:

        @cache
        def bar() -> "tqdm[NoReturn]":
            # Not before the search begins, since the request may be refused.
            return stack.enter_context(tqdm(total=100, bar_format=shape, mininterval=0.5))

        yield lambda share: bar().update(int(100 * share) - bar().n)


def warn_of_notices(known: Results, args: argparse.Namespace) -> None:
    recordflags.warn(notice.text(recordflags.language_of(args)) for notice in standings.notices(known))
    if known.conflicts or any(game.disputes for game in known.games.values()):
        recordflags.warn(["to choose the journal that counts: narrator tournament keep FOLDER JOURNAL"])


def _stored(args: argparse.Namespace, known: Results, change: Change) -> Results:
    known.tournament.add(change).with_own_nicknames()
    warn_of_notices(after := results.current(args.folder), args)
    return after


def _print_card(args: argparse.Namespace, known: Results, name: str) -> None:
    print("\n".join(CardsListing(known.tournament, recordflags.language_of(args), name).lines()))


def _print_rounds(args: argparse.Namespace, known: Results, first: int) -> None:
    listing = ScheduleListing(known.tournament, recordflags.language_of(args))
    del listing.rounds[: first - 1]
    print("\n".join(listing.lines()))


def _substitute(args: argparse.Namespace) -> None:
    from narrator.tournament import changes

    change = changes.substitution(known := results.current(args.folder), args.leaves, args.enters, args.from_round)
    known = _stored(args, known, change)
    print(f"{change.enters} plays in place of {change.leaves} from round {change.first_round}.")
    _print_card(args, known, change.enters)
    print(_TO_THE_TABLES)


def _withdraw(args: argparse.Namespace) -> None:
    from narrator.tournament import changes

    known = results.current(args.folder)
    if args.undo:
        back = changes.comeback(known.tournament, args.name)
        known = _stored(args, known, back)
        print(f"{back.name} is in the tournament again, with the seats that nobody has taken over.")
        _print_card(args, known, back.name)
    else:
        change = changes.withdrawal(known, args.name, args.from_round, disqualified=args.disqualify)
        _stored(args, known, change)
        how = "is disqualified" if args.disqualify else "has withdrawn"
        later = f", and has no seat from round {change.first_round} on"
        print(f"{change.name} {how}{later * (change.first_round <= len(known.tournament.rounds))}.")
    print(_TO_THE_TABLES)


def _redraw(args: argparse.Namespace) -> None:
    from narrator.tournament.redraw import redraw

    known = results.current(args.folder)
    wishes = {"games": args.games, "tables": args.tables, "first_round": args.from_round}
    with progress_bar() as progress:
        joining = teams(args.team, args.add)
        change = redraw(known, args.add, teams=joining, keep_apart=not args.let_meet, progress=progress, **wishes)
    _print_rounds(args, _stored(args, known, change), change.first_round)
    print(f"\nThe rounds from {change.first_round} on are drawn again.")
    if known.tournament.lineup.final:
        print("The final has to be seated again.")
    print(_TO_THE_TABLES)


def _exchange(args: argparse.Namespace) -> None:
    from narrator.tournament import changes

    change = changes.exchange(known := results.current(args.folder), args.one, args.other, args.round)
    known = _stored(args, known, change)
    print(f"{change.one} and {change.other} change places in round {' and in round '.join(map(str, change.rounds))}.")
    for name in (change.one, change.other):
        _print_card(args, known, name)
    print(_TO_THE_TABLES)


def _penalty(args: argparse.Namespace) -> None:
    from narrator.tournament import changes

    # The standings print a penalty with a minus, so some will type one.
    known, points = results.current(args.folder), abs(recordflags.points("POINTS", args.points))
    change = changes.penalty(known, args.name, points, args.note, undo=args.undo)
    if not args.undo and points > known.tournament.rules.points.town_win:
        recordflags.question_large(f"A penalty of {points:g}", "The same command with --undo")
    known = _stored(args, known, change)
    entrant = next(it for it in standings.standings(known) if it.name == known.tournament.person(change.name))
    print(f"{change.name}: {change.points:+g}. The total is now {rounded(entrant.points):g}.")


def _final(args: argparse.Namespace) -> None:
    from narrator.tournament import changes

    known = results.current(args.folder)
    carry, weight = recordflags.points("--carry", args.carry), recordflags.points("--weight", args.weight)
    try:
        change = changes.final(known, args.games, args.without, early=args.now, carry=carry, weight=weight)
    except Problem:
        warn_of_notices(known, args)
        raise
    _print_rounds(args, _stored(args, known, change), known.tournament.main_rounds + 1)
    print("\nThe final is played at table 1. Unless the folder is kept in step, merge it to that table.")


def _keep(args: argparse.Namespace) -> None:
    known = results.current(args.folder)
    places = (args.folder / args.journal, args.folder / "journals" / args.journal)
    path = next((it for it in places if it.is_file()), args.journal)
    copy = journals.copy_in(storage.file_at(path, "journal"), known.tournament.ids)
    known.keep(copy)
    print(f"Round {copy.placing.round}, table {copy.placing.table} is now the game in {path.name}.")
    warn_of_notices(results.current(args.folder), args)
