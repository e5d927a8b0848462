"""`narrator players`."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from narrator import rulesets, settings
from narrator.cli import flags, recordflags
from narrator.errors import Problem
from narrator.game.commands import MAX_SEATS
from narrator.records import Archive, Roster, career_page, careers, datafiles, draw_seats, importing, listings, names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_language(parser)
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")

    def action(name: str, run: Callable[[argparse.Namespace, Roster], None], summary: str) -> argparse.ArgumentParser:
        made = actions.add_parser(name, help=summary, description=summary)
        made.add_argument("--lang", metavar="L", default=argparse.SUPPRESS, help="as above")
        made.set_defaults(action=run)
        return made

    action("list", _list, "show the roster (the default)")
    show = action("show", _show, "a player's games, wins, points and partners")
    show.add_argument("name", metavar="NAME")
    show.add_argument("--folder", type=Path, metavar="DIR", help="read the journals in this folder and below it")
    recordflags.add_dates(show)
    output = show.add_mutually_exclusive_group()
    recordflags.add_output(output, "json", "all figures for another program")
    recordflags.add_output(output, "html", "a page with a chart")
    add = action("add", _add, "add players, or make a guest a member")
    add.add_argument("names", nargs="+", metavar="NAME")
    add.add_argument("--guest", action="store_true", help="as guests")
    read = action("import", _import, "add the players in a CSV file or an Excel workbook")
    read.add_argument("file", type=Path, metavar="FILE")
    read.add_argument("--column", metavar="HEADING", help="the nicknames' column, by heading or number; A+B joins two")
    read.add_argument("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with known headings)")
    read.add_argument("--encoding", default="utf-8", metavar="NAME", help="such as cp1251 or utf-16 (default: utf-8)")
    merge = action("merge", _merge, "count one nickname's games for another, or rename a player")
    merge.add_argument("old", metavar="OLD")
    merge.add_argument("kept", metavar="KEPT")
    remove = action("remove", _remove, "take players off the roster, or undo a merge")
    remove.add_argument("names", nargs="+", metavar="NAME")
    draw = action("draw", _draw, "draw the seats by lot, and say who sits out")
    draw.add_argument("names", nargs="*", metavar="NAME", help="who is here (default: those of the latest game)")
    draw.add_argument("--players", type=int, metavar="N", help="how many seats there are (default: as in the settings)")


def _list(args: argparse.Namespace, roster: Roster) -> None:
    print("\n".join(listings.roster_lines(roster, recordflags.language_of(args))))


def _show(args: argparse.Namespace, roster: Roster) -> None:
    archive, words = Archive(args.folder), recordflags.language_of(args)
    career = careers.career_of(names.checked(args.name), archive, roster, args.first, args.last)
    recordflags.warn_of_skipped(archive)
    if not (career.games or roster.find(args.name)):
        raise Problem(f"{career.player.name!r} is neither on the roster nor in any rated game of these evenings.")
    if args.json is not None:
        recordflags.write(datafiles.career_json(career), args.json, "player.json")
    elif args.html is not None:
        recordflags.write(career_page.html(career, words), args.html, "player.html")
    else:
        print("\n".join(listings.career_lines(career_page.CareerPage(career, words))))


def _add(args: argparse.Namespace, roster: Roster) -> None:
    _enter(roster, [(name, args.guest) for name in args.names])


def _import(args: argparse.Namespace, roster: Roster) -> None:
    imported = importing.read_players(args.file, column=args.column, encoding=args.encoding, sheet=args.sheet)
    print(f"Read the column {imported.heading!r}." if imported.heading else "No heading was found: each row is a name.")
    for remark in imported.remarks:
        print(remark)
    for (name, _), place in zip(imported.players, imported.places, strict=True):
        if names.key(name) != names.key(person := roster.player(name).name):
            print(f"{place.capitalize()} is merged with {person!r}: {name!r} is a nickname of that player.")
        elif roster.find(name):
            print(f"{place.capitalize()} is already on the roster: {name}")
    _enter(roster, imported.players)


def _enter(roster: Roster, players: list[tuple[str, bool | None]]) -> None:
    before = len(roster.players)
    for name, guest in players:
        roster.add(name, guest=guest)
    roster.save()
    added = len(roster.players) - before
    print(f"Added: {added}. Already listed: {len(players) - added}.")


def _merge(args: argparse.Namespace, roster: Roster) -> None:
    def people(nicknames: Iterable[str]) -> set[str]:
        return {names.key(roster.player(name).name) for name in nicknames}

    games = {game.number: list(game.record.names.values()) for game in Archive().games()}
    before = {number: people(seated) for number, seated in games.items()}
    known = set[str]().union(people(roster.names()), *before.values())
    if not people([args.old]) <= known:
        raise Problem(f"{args.old!r:.60} is neither on the roster nor in any game.")
    is_renamed, was_guest = not people([args.kept]) <= known, roster.player(args.old).guest
    player = roster.merge(args.old, args.kept)
    for number, seated in games.items():
        if len(people(seated)) < len(before[number]):
            raise Problem(f"{args.old!r} and {args.kept!r} both played game {number}, so they are two people.")
    if is_renamed:
        roster.add(player.name, guest=was_guest)
    roster.save()
    print(f"{names.tidy(args.old)} is now {player.name}.")


def _remove(args: argparse.Namespace, roster: Roster) -> None:
    for name in args.names:
        person = roster.player(name).name
        roster.remove(name)
        if names.key(person) != names.key(name):
            print(f"The games of {names.tidy(name)} no longer count for {person}.")
    roster.save()
    print(f"Removed: {len(args.names)}. Past games keep their names.")


def _draw(args: argparse.Namespace, roster: Roster) -> None:
    latest = None if args.names else Archive().latest()
    present = latest.record.present if latest else args.names
    if not present:
        raise Problem("Name the people who are here: narrator players draw NAME NAME ...")
    seats = args.players
    if seats is None:
        saved = settings.load()
        cast = rulesets.load(saved.rules).cast
        seats = latest.record.header.players if latest else min(max(saved.players, cast.min_players), cast.max_players)
    if not 1 <= seats <= MAX_SEATS:
        raise Problem(f"A table has 1 to {MAX_SEATS} seats, not {seats}.")
    seating = draw_seats(present, seats, roster=roster)
    print("\n".join(listings.seating_lines(seating, recordflags.language_of(args))))


def run(args: argparse.Namespace) -> int:
    args.action(args, Roster.load())
    return 0
