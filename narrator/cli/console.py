"""`narrator console`."""

import argparse
import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from narrator import language
from narrator.cli import flags
from narrator.game.state import Phase
from narrator.table import plain
from narrator.table.console import MAX_LINE, Answer, Console
from narrator.table.journal import Journal, new_header
from narrator.table.opening import Opened, open_table
from narrator.table.table import Table
from narrator.table.timer import VirtualClock


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_game(parser)
    parser.add_argument("--journal", type=Path, metavar="FILE", help="keep the game here, and resume the one in it")
    parser.add_argument("--json", action="store_true", help="answer each line with one line of JSON")


def _lines(prompt: str) -> Iterator[str]:
    """A huge line is cut short, and never held whole."""
    most = 4 * MAX_LINE + 4
    while True:
        print(prompt, end="", flush=True)
        line = rest = sys.stdin.buffer.readline(most)
        if not line:
            return
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(1 << 20)
        yield line.decode(errors="replace").rstrip("\r\n")


def _open(args: argparse.Namespace, clock: VirtualClock) -> Opened:
    rules = flags.rules_of(args)
    header = new_header(rules, flags.players_of(args, rules))
    chosen_set = flags.set_of(args, rules, header.players)
    opened = open_table(args.journal, header, clock) if args.journal else Opened(Table(Journal(header), clock))
    table, stored = opened.table, opened.table.journal.header
    differs = (stored.rules, stored.players) != (rules, header.players)
    if differs and (args.rules or args.option or args.players or chosen_set):
        print(f"narrator: the game in {table.journal.path} keeps its own rules and head count.", file=sys.stderr)
    elif chosen_set and table.state.phase is Phase.SETUP and not table.state.roles:
        table.submit(chosen_set)
    return opened


def _warn_if_unsaved(journal: Journal) -> None:
    if journal.trouble:
        print(f"narrator: {journal.path} is not saved ({journal.trouble}); the game is in memory.", file=sys.stderr)


def _serve_json(console: Console, warning: str | None) -> None:
    if warning:
        print(f"narrator: {warning}", file=sys.stderr)
    for answer in chain([replace(console.greeting(), error=warning)], map(console.send, _lines(""))):
        print(json.dumps(console.as_json(answer), ensure_ascii=False), flush=True)
        _warn_if_unsaved(console.table.journal)


def _serve_person(console: Console, warning: str | None) -> None:
    table, width, hinted = console.table, shutil.get_terminal_size((100, 24)).columns, ""

    def show(answer: Answer) -> None:
        nonlocal hinted
        print(plain.render(console, answer, width))
        hint = plain.hint(table.view())
        if answer.error or hint != hinted:
            print(hinted := hint)
        _warn_if_unsaved(table.journal)

    print(console.language.text("status.help"))
    if warning:
        print(f"  ! {warning}")
    show(console.greeting())
    for line in _lines("> " if sys.stdin.isatty() else ""):
        match line.strip().lower():
            case "quit" | "exit":
                return
            case "help" | "?":
                print(plain.help_text(console.language, table.view()))
            case "":
                print(plain.status(console.language, table.view()))
            case _:
                show(console.send(line))


def run(args: argparse.Namespace) -> int:
    words, clock = language.load(args.lang or "en"), VirtualClock()
    opened = _open(args, clock)
    with closing(opened.table.journal):
        (_serve_json if args.json else _serve_person)(Console(opened.table, clock, words), opened.warning)
    return 0
