"""`narrator games`."""

import argparse

from narrator.cli import recordflags
from narrator.records import Archive, datafiles, listings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recordflags.add_selection(parser)
    parser.add_argument("--json", action="store_true", help="for another program")


def run(args: argparse.Namespace) -> int:
    words, archive = recordflags.language_of(args), Archive(args.folder)
    games = recordflags.selected(args, archive)
    print(datafiles.games_json(games).rstrip() if args.json else "\n".join(listings.games_lines(games, words)))
    recordflags.warn_of_skipped(archive)
    return 0
