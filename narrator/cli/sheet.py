"""`narrator sheet`."""

import argparse

from narrator.cli import recordflags
from narrator.records import Archive, Roster, listings
from narrator.records.sheet import Sheet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recordflags.add_game(parser)
    recordflags.add_output(parser, "html", "one A4 page")


def run(args: argparse.Namespace) -> int:
    words, archive = recordflags.language_of(args), Archive(args.folder)
    try:
        game = archive.find(args.game)
    finally:
        if not args.game:
            recordflags.warn_of_skipped(archive)
    if damage := game.contents.damage:
        recordflags.warn([f"The journal {game.path} is damaged: {damage}. The sheet stops there."])
    sheet = Sheet(game, words, Roster.load())
    if args.html is None:
        print("\n".join(listings.sheet_lines(sheet)))
    else:
        from narrator.records import sheet_page

        recordflags.write(sheet_page.html(sheet), args.html, f"sheet-{game.number}.html")
    return 0
