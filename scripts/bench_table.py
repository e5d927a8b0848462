"""Undo, resume and the console's start: the figures that need no device."""

import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from narrator import language, rulesets
from narrator.game.commands import Command, Verb
from narrator.game.state import Phase
from narrator.host import rehearsal
from narrator.table.console import Console
from narrator.table.journal import new_header
from narrator.table.opening import open_table
from narrator.table.timer import VirtualClock


def timed(work, clock=time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def cpu_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def play(path: Path, slips: int) -> tuple[int, list[float]]:
    """One sport game in which each speech holds this many fouls that are given and undone."""
    clock, dice, undos = VirtualClock(), random.Random(3), []
    table = open_table(path, new_header(rulesets.load(), 10), clock).table
    console = Console(table, clock, language.load())
    with closing(table.journal):
        while table.state.phase is not Phase.OVER:
            step = table.step
            for _ in range(slips if table.state.phase is Phase.SPEECH else 0):
                table.submit(Command(Verb.FOUL, (min(table.state.alive),)))
                undos.append(timed(lambda: table.submit(Command(Verb.UNDO))))
            for command in rehearsal.moves(table.state, dice):
                table.submit(command)
            if table.step == step:
                console.send("wait")
        return len(table.journal.entries), undos


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for slips in (0, 1, 5, 15):
            path = Path(folder) / f"{slips}.jsonl"
            entries, undos = play(path, slips)
            resume = min(
                timed(lambda p=path: open_table(p, None, VirtualClock()).table.journal.close(), cpu_seconds)
                for _ in range(7)
            )
            undo = f", undo p95 {1000 * statistics.quantiles(undos, n=20)[-1]:.1f} ms with its sync" if undos else ""
            each = f"{1e6 * resume / entries:.0f} µs an entry"
            print(f"{entries:5} entries: resume {1000 * resume:.1f} ms of CPU ({each}){undo}")
    command = [sys.executable, "-m", "narrator", "console", "--json"]
    starts = [
        timed(lambda: subprocess.run(command, input=b"", capture_output=True, check=True), cpu_seconds)
        for _ in range(9)
    ]
    print(f"narrator console, start to exit: median {statistics.median(starts):.2f} s of CPU")


if __name__ == "__main__":
    main()
