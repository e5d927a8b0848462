"""`narrator sheet`."""

import argparse

from narrator.cli import gameflags, recordflags
from narrator.errors import Problem
from narrator.records import Archive, Roster, listings, mafia_ratings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recordflags.add_game(parser)
    output = parser.add_mutually_exclusive_group()
    recordflags.add_output(output, "html", "one A4 page")
    recordflags.add_output(output, "mafia-ratings", "the game in the JSON format of Mafia Ratings")
    parser.add_argument("--event-id", type=int, metavar="N", help="with --mafia-ratings: the event's id on that site")


def run(args: argparse.Namespace) -> int:
    if args.event_id is not None and (args.mafia_ratings is None or args.event_id < 1):
        raise Problem("--event-id is the number of an event on Mafia Ratings, and goes with --mafia-ratings.")
    words, archive = recordflags.language_of(args), Archive(args.folder)
    try:
        chosen = gameflags.chosen_game(args, archive)
    finally:
        if not (args.game or args.tournament):
            recordflags.warn_of_skipped(archive)
    game = chosen.game
    if args.mafia_ratings is not None:
        recordflags.write(mafia_ratings.as_json(game, words, args.event_id), args.mafia_ratings, "game.json")
        return 0
    if damage := game.contents.damage:
        recordflags.warn([f"The journal {game.path} is damaged: {damage}. The sheet stops there."])
    sheet = chosen.sheet(words, Roster.load())
    if args.html is None:
        print("\n".join(listings.sheet_lines(sheet)))
    else:
        from narrator.records import sheet_page

        placing = game.record.placing
        name = f"round{placing.round}-table{placing.table}" if placing else game.number
        recordflags.write(sheet_page.html(sheet), args.html, f"sheet-{name}.html")
    return 0
