"""`narrator console`."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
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


def run(args: argparse.Namespace) -> int:
    words, rules, clock = language.load(args.lang or "en"), flags.rules_of(args), VirtualClock()
    header = new_header(rules, flags.players_of(args, rules))
    chosen_set = flags.set_of(args, rules, header.players)
    opened = open_table(args.journal, header, clock) if args.journal else Opened(Table(Journal(header), clock))
    table, journal = opened.table, opened.table.journal
    if (args.rules or args.option or args.players) and (journal.header.rules, journal.header.players) != (
        rules,
        header.players,
    ):
        print(f"narrator: the game in {journal.path} keeps its own rules and head count.", file=sys.stderr)
    elif chosen_set and table.state.phase is Phase.SETUP and not table.state.roles:
        table.submit(chosen_set)
    console = Console(table, clock, words)

    def show(answer: Answer) -> None:
        text = json.dumps(console.as_json(answer), ensure_ascii=False) if args.json else plain.render(console, answer)
        print(text, flush=True)
        if journal.trouble:
            print(f"narrator: {journal.path} is not saved ({journal.trouble}); the game is in memory.", file=sys.stderr)

    with closing(journal):
        show(replace(console.greeting(), error=opened.warning))
        if opened.warning and args.json:
            print(f"narrator: {opened.warning}", file=sys.stderr)
        if not args.json:
            print(f"{console.language.text('status.help')}\n{plain.help_text(table.view())}")
        for line in _lines("> " if sys.stdin.isatty() and not args.json else ""):
            match "" if args.json else line.strip().lower():
                case "quit" | "exit":
                    break
                case "help" | "?":
                    print(plain.help_text(table.view()))
                case _:
                    show(console.send(line))
    return 0
