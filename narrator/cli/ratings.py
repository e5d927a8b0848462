"""`narrator ratings`."""

import argparse

from narrator.cli import recordflags
from narrator.records import Archive, Roster, datafiles, listings, ratings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recordflags.add_selection(parser)
    parser.add_argument("--together", action="store_true", help="one ranking over all rulesets, not one for each")
    parser.add_argument("--no-guests", action="store_true", help="rank the club's members alone")
    output = parser.add_mutually_exclusive_group()
    recordflags.add_output(output, "csv", "a table for a spreadsheet")
    recordflags.add_output(output, "json", "all figures for another program")
    recordflags.add_output(output, "html", "a page with a chart")
    output.add_argument("--leaders", action="store_true", help="tonight's leaders, as the narrator reads them out")


def run(args: argparse.Namespace) -> int:
    words, archive = recordflags.language_of(args), Archive(args.folder)
    args.tonight |= args.leaders
    games = recordflags.selected(args, archive)
    rated = ratings.rate(games, Roster.load(), together=args.together, guests=not args.no_guests)
    recordflags.warn_of_skipped(archive)
    if args.csv is not None:
        recordflags.write(datafiles.as_csv(rated, words), args.csv, "ratings.csv")
    elif args.json is not None:
        recordflags.write(datafiles.as_json(rated), args.json, "ratings.json")
    elif args.html is not None:
        from narrator.records import ranking_page

        recordflags.write(ranking_page.html(rated, words), args.html, "ratings.html")
    elif args.leaders:
        print(" ".join(str(line) for line in ratings.leaders(words, rated)))
    else:
        print("\n".join(listings.ratings_lines(rated, words)))
    return 0
