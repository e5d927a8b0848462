"""What the commands of the club's records share."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from narrator import language, settings
from narrator.cli import flags
from narrator.errors import Problem
from narrator.language import Language
from narrator.records import Archive, Game

STANDARD_OUTPUT = "-"


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--folder", type=Path, metavar="DIR", help="read the journals in this folder and below it")
    flags.add_language(parser)


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game",
        nargs="?",
        metavar="GAME",
        help="a number or ID from `narrator games`, or a journal (default: the latest)",
    )
    add_source(parser)
    parser.add_argument("--tournament", type=Path, metavar="FOLDER", help="with --round and --table, in place of GAME")
    parser.add_argument("--round", type=int, metavar="N", help="the game's round in that tournament")
    parser.add_argument("--table", type=int, metavar="N", help="its table, if the round has several")


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"a date is written year-month-day, as 2026-03-14, not {text!r}") from None


def add_dates(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="first", type=_date, metavar="DATE", help="from this evening on, as 2026-03-14")
    parser.add_argument("--to", dest="last", type=_date, metavar="DATE", help="up to and with this evening")


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tonight", action="store_true", help="the latest evening alone")
    add_dates(parser)
    parser.add_argument("--rules", metavar="NAME", help="the games of this ruleset alone")
    add_source(parser)


def dated(args: argparse.Namespace, archive: Archive) -> Iterator[Game]:
    if args.first and args.last and args.first > args.last:
        raise Problem(f"--from {args.first} is later than --to {args.last}.")
    return archive.games(args.first, args.last)


def selected(args: argparse.Namespace, archive: Archive) -> Iterator[Game]:
    if args.tonight and (args.first or args.last):
        raise Problem("Give --tonight, or --from and --to, but not both.")
    played = set()
    wanted = args.rules and args.rules.casefold()
    for game in archive.last_evening() if args.tonight else dated(args, archive):
        played.add(name := game.record.rules.name.casefold())
        if not wanted or name == wanted:
            yield game
    if wanted and played and wanted not in played:
        warn([f"no game was played by {args.rules!r}. These were: {', '.join(map(repr, sorted(played)))}."])


def language_of(args: argparse.Namespace) -> Language:
    return language.load(args.lang or settings.load().language)


def warn(problems: Iterable[str]) -> None:
    for problem in problems:
        print(f"narrator: {problem}", file=sys.stderr)


def warn_of_skipped(archive: Archive) -> None:
    warn(f"skipped: {problem}" for problem in archive.problems.values())
    warn(map(str, archive.notices.values()))


def points(flag: str, typed: str) -> float:
    try:
        return float(typed.replace(",", ".").replace("٫", ".").replace("−", "-"))
    except ValueError as error:
        raise Problem(f"{flag}: {typed!r:.60} is not a number.") from error


def question_large(what: str, way_back: str) -> None:
    """A person is asked. A program cannot be, so it is warned."""
    doubt = f"{what} is more than a win is worth. Is a decimal point missing?"
    if not (sys.stdin and sys.stdin.isatty()):
        return warn([f"{doubt} {way_back} takes it back."])
    print(f"{doubt} Type yes to store it as it is: ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() != "yes":
        raise Problem("Nothing was stored.")
    return None


def add_output(parser: argparse._ActionsContainer, kind: str, what: str) -> None:
    parser.add_argument(f"--{kind}", nargs="?", const="", metavar="FILE", help=f"{what}, to FILE or standard output")


def write(text: str, target: str, usual: str) -> None:
    """With no file named, a page is no use in a terminal, so there it goes to a file called `usual`."""
    suffix = Path(usual).suffix
    if not target and suffix == ".html" and sys.stdout.isatty():
        target = usual
    if target in ("", STANDARD_OUTPUT):
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        return
    # `sheet --html game.jsonl` must not overwrite the game.
    if Path(target).suffix.lower() not in (suffix, suffix.replace(".html", ".htm")):
        raise Problem(f"The file to write must end in {suffix}, and {target!r} does not. A GAME goes before the flags.")
    try:
        Path(target).write_bytes(text.encode())
    except OSError as error:
        raise Problem(f"{target} cannot be written: {error.strerror}.") from error
    print(f"Wrote {target}")
