"""`narrator console`."""

import argparse
import json
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from narrator import folders, language, records, tournament
from narrator.cli import flags, tableflags
from narrator.errors import Problem, Worded
from narrator.host.console_remote import ConsoleRemote
from narrator.serving import Address, Link
from narrator.table import plain
from narrator.table.console import MAX_LINE, Answer, Console
from narrator.table.entries import Header
from narrator.table.journal import Journal, new_header
from narrator.table.opening import Opened, open_table
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from narrator.table.view import Phase
from narrator.tournament.following import Follower

if TYPE_CHECKING:
    from narrator.host.public_display import PublicDisplay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_game(parser)
    parser.add_argument("--journal", type=Path, metavar="FILE", help="keep the game here, and resume the one in it")
    tableflags.add(parser)
    parser.add_argument("--json", action="store_true", help="answer each line with one line of JSON")
    parser.add_argument("--display", default="", metavar="[ADDRESS:]PORT", help="serve the public display there")
    parser.add_argument("--remote", default="", metavar="[ADDRESS:]PORT", help="serve the host's remote there")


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


def _open(args: argparse.Namespace, code: str, clock: VirtualClock) -> Opened:
    fixture = tableflags.fixture_of(args)
    rules = fixture.rules if fixture else flags.rules_of(args)
    players = fixture.players if fixture else flags.players_of(args, rules)
    header = new_header(rules, players, no_host=flags.no_host_of(args, rules), language=code)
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
    handed_in = tournament.hand_in(journal)
    for notice in filter(None, (journal.notice, handed_in)):
        print(f"narrator: {notice}", file=sys.stderr)
    journal.notice = None
    if journal.trouble:
        print(f"narrator: {journal.path} is not saved ({journal.trouble}); the game is in memory.", file=sys.stderr)


class _Served:
    """The console with its display and its remote, which load their libraries only when they are asked for."""

    def __init__(self, console: Console, clock: VirtualClock, stack: ExitStack) -> None:
        self.console, self._clock, self._stack = console, clock, stack
        self.turn = threading.Lock()
        """Held for each line, since a phone's commands come on another thread."""
        self._display: PublicDisplay | None = None
        self._phones = ConsoleRemote(console, clock, self.turn, self.publish)
        self._follower = Follower()
        stack.callback(self._close_remote)

    def open(self, display: str, remote: str) -> None:
        if display:
            from narrator.host.public_display import PublicDisplay

            self._display = self._stack.enter_context(closing(PublicDisplay(self._clock)))
            with self._reported("display", self._display.link):
                self._display.open(display, self.console.table, self.console.language)
        if remote:
            with self._reported("remote", self._phones.remote.link):
                self._phones.remote.open(remote)

    @contextmanager
    def _reported(self, name: str, link: Callable[[], Link | None]) -> Iterator[None]:
        try:
            yield
        except Worded as problem:
            print(f"narrator: {problem.text(self.console.language)}", file=sys.stderr)
        if opened := link():
            print(f"narrator: the {name} is at {opened.url}", file=sys.stderr)

    def send(self, line: str) -> Answer:
        """A tournament's new files are merged first."""
        journal = self.console.table.journal
        news = self._follower.look(journal)
        for note in news.notes:
            journal.add_note(note)
        for notice in filter(None, (news.reseated and news.reseated.text(self.console.language), news.problem)):
            print(f"narrator: {notice}", file=sys.stderr)
        return self._phones.send(line)

    def publish(self) -> None:
        _keep(self.console.table)
        if self._display:
            self._display.show(self.console.table, self.console.language)
        self._phones.remote.refresh()

    def _close_remote(self) -> None:
        with self.turn:
            self._phones.remote.close()


def _serve_json(served: _Served, warning: str | None) -> None:
    def show(answer: Callable[[], Answer]) -> None:
        with served.turn:
            fields = served.console.as_json(answer())
            served.publish()
        print(json.dumps(fields, ensure_ascii=False), flush=True)

    if warning:
        print(f"narrator: {warning}", file=sys.stderr)
    show(lambda: replace(served.console.greeting(), error=warning))
    for line in _lines(""):
        show(partial(served.send, line))


def _serve_person(served: _Served, warning: str | None) -> None:
    console, width, hinted = served.console, shutil.get_terminal_size((100, 24)).columns, ""
    table = console.table

    def show(answer: Answer) -> None:
        nonlocal hinted
        served.publish()
        print(plain.render(console, answer, width))
        hint = plain.hint(table.view())
        if answer.error or hint != hinted:
            print(hinted := hint)

    print(console.language.text("status.help"))
    if warning:
        print(f"  ! {warning}")
    with served.turn:
        show(console.greeting())
    for line in _lines("> " if sys.stdin.isatty() else ""):
        with served.turn:
            match line.strip().lower():
                case "quit" | "exit":
                    return
                case "help" | "?":
                    print(plain.help_text(console.language, table.view()))
                case "":
                    print(plain.status(console.language, table.view()))
                case _:
                    show(served.send(line))


def run(args: argparse.Namespace) -> int:
    words, clock = language.load(args.lang or "en"), VirtualClock()
    # A slip in a flag ends the command before a journal is made.
    if args.display:
        Address.parse(args.display)
    if args.remote:
        Address.parse(args.remote, "remote")
    opened = _open(args, words.code, clock)
    stored = opened.table.journal.header.language
    if not args.lang and stored in language.available():
        words = language.load(stored)
    with closing(opened.table.journal), ExitStack() as stack:
        served = _Served(Console(opened.table, clock, words), clock, stack)
        served.open(args.display, args.remote)
        (_serve_json if args.json else _serve_person)(served, opened.warning)
    return 0
