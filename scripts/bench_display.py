"""What the public display costs a game: python scripts/bench_display.py [--seconds 60] [--viewers 50]

A process plays 2 s speeches on the real clock, in a loop that waits as the live one does: once with the display off,
and once with it on. The viewers are in another process, on the loopback, and one of them never reads.
"""

import argparse
import multiprocessing
import os
import queue
import selectors
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from multiprocessing.connection import Connection
from typing import NamedTuple

import psutil
from msgspec.structs import replace

from narrator import language, records, rulesets
from narrator.game.commands import Command, Verb
from narrator.game.state import Phase
from narrator.host.public_display import PublicDisplay
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table

SPEECH_SECONDS = 2
POLL_SECONDS = 0.015
SCENE_SECONDS = 0.1


class Run(NamedTuple):
    late: list[float]
    """Seconds, for each timer."""
    ended: list[float]
    """When each timer was due."""
    cpu: float
    """As a share of one core."""
    memory: int


def first_speech() -> Table:
    rules = rulesets.load("sport")
    journal = Journal(new_header(replace(rules, day=replace(rules.day, seconds=SPEECH_SECONDS)), 10))
    names = {seat: f"Hedgehog {seat}" for seat in range(1, 11)}
    journal.add_note(records.notes.names(records.record_of(journal.header, []), names))
    table = Table(journal, time.monotonic)
    for verb in (Verb.DEAL, Verb.START):
        table.submit(Command(verb))
    while table.state.phase is not Phase.SPEECH:
        table.submit(Command(Verb.EXPIRE))
    return table


def play(where: str, seconds: float, parent: Connection) -> None:
    words, inbox = language.load("en"), queue.SimpleQueue[None]()
    late, ended, shown = [], [], 0.0
    with closing(PublicDisplay()) as display:
        display.open(where, first_speech(), words)
        display.link()
        parent.send("open")
        parent.recv()
        table, began, cpu = first_speech(), time.monotonic(), time.process_time()
        while time.monotonic() < began + seconds:
            due = table.deadline
            try:
                inbox.get(timeout=min(POLL_SECONDS, max(0, due - time.monotonic())))
            except queue.Empty:
                table.tick()
            if table.deadline != due:
                late.append(time.monotonic() - due)
                ended.append(due)
            if table.state.phase is not Phase.SPEECH:
                table = first_speech()
            if table.deadline != due or time.monotonic() >= shown + SCENE_SECONDS:
                shown = time.monotonic()
                display.show(table, words)
        parent.send(Run(late, ended, (time.process_time() - cpu) / seconds, psutil.Process().memory_info().rss))


def measure(viewers: int, seconds: float) -> tuple[Run, list[list[float]]]:
    """The run, and for each reading viewer the moments at which a new board reached it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    context = multiprocessing.get_context("spawn")
    game, its_end = context.Pipe()
    context.Process(target=play, args=(str(port) if viewers else "", seconds, its_end), daemon=True).start()
    its_end.close()
    game.recv()
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        arrivals: list[list[float]] = [[] for _ in range(viewers - 1)]
        for number in range(viewers):
            viewer = stack.enter_context(socket.socket())
            viewer.settimeout(10)
            if number < len(arrivals):
                selector.register(viewer, selectors.EVENT_READ, arrivals[number])
            else:
                viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            viewer.connect(("127.0.0.1", port))
            viewer.sendall(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n")
            viewer.recv(1)
        game.send("play")
        give_up = time.monotonic() + seconds + 30
        while not game.poll():
            if time.monotonic() > give_up:
                raise SystemExit("The game's process did not finish.")
            for key, _ in selector.select(0.1):
                if b"event: board" in key.fileobj.recv(1 << 16):
                    key.data.append(time.monotonic())
        return game.recv(), arrivals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of each run")
    parser.add_argument("--viewers", type=int, default=50, choices=range(2, 101), metavar="N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        (off, _), (on, arrivals) = measure(0, args.seconds), measure(args.viewers, args.seconds)
    # The last timer may have ended as the run did. A viewer that misses any other has an endless delay.
    delays = [min((at - due for at in seen if at > due), default=1e9) for seen in arrivals for due in on.ended[:-1]]
    rows = [
        ("A timer's error, median, ms", *(1000 * statistics.median(run.late) for run in (off, on)), 5),
        (f"A timer's error, worst of {len(on.late)}, ms", *(1000 * max(run.late) for run in (off, on)), 5),
        ("CPU, % of a core", 100 * off.cpu, 100 * on.cpu, 3),
        ("Resident memory, MB", off.memory / 1e6, on.memory / 1e6, 30),
        (f"A step's end to a viewer, worst of {len(delays)}, ms", 0, 1000 * max(delays), 200),
    ]
    print(f"{args.viewers} viewers, one stalled; {args.seconds:g} s a run; load average {os.getloadavg()[0]:.1f}")
    print(f"{'':50}{'off':>8}{'on':>8}{'added':>8}{'aim':>8}")
    for name, without, with_it, aim in rows:
        added = with_it - without
        print(f"{name:50}{without:8.2f}{with_it:8.2f}{added:8.2f}{aim:8}{'  MISSED' * (added > aim)}")
    return int(any(with_it - without > aim for _, without, with_it, aim in rows))


if __name__ == "__main__":
    raise SystemExit(main())
