"""`narrator export`."""

import argparse
from pathlib import Path

from narrator.cli import recordflags
from narrator.errors import Problem
from narrator.records import Archive, export, usb_sticks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("destination", nargs="?", type=Path, metavar="FOLDER", help="default: the USB stick")
    parser.add_argument("--all", action="store_true", help="every game, not the latest evening alone")
    recordflags.add_dates(parser)
    recordflags.add_source(parser)


def _stick() -> Path:
    sticks = usb_sticks()
    if len(sticks) > 1:
        raise Problem(f"Several drives are mounted. Name one: {', '.join(map(str, sticks))}.")
    if not sticks:
        raise Problem("No USB stick is mounted. Plug one in, or name a folder: narrator export FOLDER.")
    return sticks[0]


def run(args: argparse.Namespace) -> int:
    archive = Archive(args.folder)
    games = list(recordflags.dated(args, archive)) if args.all or args.first or args.last else None
    try:
        done = export(args.destination or _stick(), recordflags.language_of(args), archive=archive, games=games)
    finally:
        recordflags.warn_of_skipped(archive)
    print(f"Games copied to {done.folder}: {done.games}.")
    if done.unfinished:
        print(f"Unfinished games: {done.unfinished}. Their journals hold the roles, so only their sheets were copied.")
    return 0
