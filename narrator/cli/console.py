"""`narrator console`."""

import argparse
import json
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from narrator import folders, language, records, tournament
from narrator.cli import flags, tableflags
from narrator.errors import Problem, Worded
from narrator.game.state import Phase
from narrator.serving import Address
from narrator.table import plain
from narrator.table.console import MAX_LINE, Answer, Console
from narrator.table.entries import Header
from narrator.table.journal import Journal, new_header
from narrator.table.opening import Opened, open_table
from narrator.table.table import Table
from narrator.table.timer import VirtualClock


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_game(parser)
    parser.add_argument("--journal", type=Path, metavar="FILE", help="keep the game here, and resume the one in it")
    tableflags.add(parser)
    parser.add_argument("--json", action="store_true", help="answer each line with one line of JSON")
    parser.add_argument("--display", default="", metavar="[ADDRESS:]PORT", help="serve the public display there")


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


def _journal_of(fixture: tournament.Fixture, header: Header) -> Path:
    """A tournament's game is always stored, and among the club's games while it still holds secrets."""
    path = fixture.unfinished_journal() or Journal.in_folder(folders.games(), header.rules, header.players).path
    assert path
    return path


def _open(args: argparse.Namespace, clock: VirtualClock) -> Opened:
    fixture = tableflags.fixture_of(args)
    rules = fixture.rules if fixture else flags.rules_of(args)
    players = fixture.players if fixture else flags.players_of(args, rules)
    header = new_header(rules, players, no_host=flags.no_host_of(args, rules))
    chosen_set, seats = flags.set_of(args, rules, players), tableflags.seats_of(args, players)
    path = args.journal or (fixture and _journal_of(fixture, header))
    opened = open_table(path, header, clock) if path else Opened(Table(Journal(header), clock))
    journal = opened.table.journal
    if not journal.entries:
        for note in fixture.notes if fixture else filter(None, [seats]):
            journal.add_note(note)
    elif fixture and not fixture.is_in(records.record_of(journal.header, journal.entries)):
        journal.close()
        raise Problem(f"{path} holds another game than this round's. It is unchanged.")
    table, stored = opened.table, opened.table.journal.header
    differs = (stored.rules, stored.players, stored.no_host) != (rules, players, header.no_host)
    if differs and (args.rules or args.option or args.players or args.no_host or chosen_set):
        print(f"narrator: the game in {table.journal.path} keeps its own rules and head count.", file=sys.stderr)
    elif chosen_set and table.state.phase is Phase.SETUP and not table.state.roles:
        table.submit(chosen_set)
    return opened


def _keep(table: Table) -> None:
    """Before the answer, so that a program which has read it can count on the game being stored."""
    journal = table.journal
    is_undone = journal.entries and journal.entries[-1].undoes
    handed_in = tournament.hand_in(journal) if table.state.phase is Phase.OVER or is_undone else None
    for notice in filter(None, (journal.notice, handed_in)):
        print(f"narrator: {notice}", file=sys.stderr)
    journal.notice = None
    if journal.trouble:
        print(f"narrator: {journal.path} is not saved ({journal.trouble}); the game is in memory.", file=sys.stderr)


@contextmanager
def _displayed(where: str, console: Console, clock: VirtualClock) -> Iterator[Callable[[], None]]:
    """Gives a function that brings the public display up to date."""
    if not where:
        yield lambda: None
        return
    from narrator.host.public_display import PublicDisplay

    with closing(PublicDisplay(clock)) as display:
        try:
            display.open(where, console.table, console.language)
        except Worded as problem:
            print(f"narrator: {problem.text(console.language)}", file=sys.stderr)
        if link := display.link():
            print(f"narrator: the display is at {link.url}", file=sys.stderr)
        yield lambda: display.show(console.table, console.language)


def _serve_json(console: Console, warning: str | None, publish: Callable[[], None]) -> None:
    if warning:
        print(f"narrator: {warning}", file=sys.stderr)
    for answer in chain([replace(console.greeting(), error=warning)], map(console.send, _lines(""))):
        _keep(console.table)
        publish()
        print(json.dumps(console.as_json(answer), ensure_ascii=False), flush=True)


def _serve_person(console: Console, warning: str | None, publish: Callable[[], None]) -> None:
    table, width, hinted = console.table, shutil.get_terminal_size((100, 24)).columns, ""

    def show(answer: Answer) -> None:
        nonlocal hinted
        _keep(table)
        publish()
        print(plain.render(console, answer, width))
        hint = plain.hint(table.view())
        if answer.error or hint != hinted:
            print(hinted := hint)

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
    if args.display:
        Address.parse(args.display)  # A slip in the flag ends the command before a journal is made.
    opened = _open(args, clock)
    console = Console(opened.table, clock, words)
    with closing(opened.table.journal), _displayed(args.display, console, clock) as publish:
        (_serve_json if args.json else _serve_person)(console, opened.warning, publish)
    return 0
