"""`narrator ratings`."""

import argparse

from narrator.cli import recordflags
from narrator.errors import Problem
from narrator.records import Archive, Roster, datafiles, listings, ratings
from narrator.records.careers import Careers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recordflags.add_selection(parser)
    parser.add_argument("--together", action="store_true", help="one ranking over all rulesets, not one for each")
    parser.add_argument("--no-guests", action="store_true", help="rank the club's members alone")
    parser.add_argument("--average", action="store_true", help="rank by the points for a game, not by their sum")
    parser.add_argument("--min-games", type=int, default=1, metavar="N", help="give a place only after this many games")
    output = parser.add_mutually_exclusive_group()
    recordflags.add_output(output, "csv", "a table for a spreadsheet")
    recordflags.add_output(output, "json", "all figures for another program")
    recordflags.add_output(output, "html", "a page with a chart, and each player's page")
    output.add_argument("--leaders", action="store_true", help="tonight's leaders, as the narrator reads them out")


def run(args: argparse.Namespace) -> int:
    order = ratings.Order(args.average, args.min_games)
    if args.min_games < 1:
        raise Problem(f"--min-games is a number of games, from 1 up, and not {args.min_games}.")
    if args.leaders and order != ratings.BY_POINTS:
        raise Problem("The leaders are read out by their points, so --leaders takes no --average or --min-games.")
    words, archive = recordflags.language_of(args), Archive(args.folder)
    args.tonight |= args.leaders
    games, roster = recordflags.selected(args, archive), Roster.load()
    careers = Careers(roster)
    if args.html is not None:
        games = careers.collecting(games)
    rated = ratings.rate(games, roster, together=args.together, guests=not args.no_guests, order=order)
    recordflags.warn_of_skipped(archive)
    if args.csv is not None:
        recordflags.write(datafiles.as_csv(rated, words), args.csv, "ratings.csv")
    elif args.json is not None:
        recordflags.write(datafiles.as_json(rated), args.json, "ratings.json")
    elif args.html is not None:
        from narrator.records import ranking_page

        recordflags.write(ranking_page.html(rated, careers, words), args.html, "ratings.html")
    elif args.leaders:
        print(" ".join(str(line) for line in ratings.leaders(words, rated)))
    else:
        print("\n".join(listings.ratings_lines(rated, words)))
    return 0
