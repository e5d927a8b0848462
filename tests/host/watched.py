"""`narrator`, writing down what a test may wait for.

The arguments are the file, some Python to run first, and then the narrator's own.
"""

import json
import sys
import time
from pathlib import Path

from narrator.cli import main
from narrator.hearing import Heard, Status
from narrator.host.lesson import SpokenLesson
from narrator.host.loop import Loop
from narrator.host.soundcheck import SoundCheck
from narrator.sound.reports import Speaking


def watch(file):
    take, turn, last, taken = Loop._take, Loop.turn, {}, []

    def note(**event):
        print(json.dumps(event), file=file, flush=True)

    def watched_take(loop, report):
        taken.append(report)
        take(loop, report)

    def note_report(report):
        if isinstance(report, Speaking):
            note(says=report.text, began=report.began, ended=report.ended)
        elif isinstance(report, Heard):
            note(heard=str(report.command))
        elif isinstance(report, Status):
            note(listening=report.ready)

    def state_of(loop):
        busy = loop.evening.speech.busy or loop.evening.hosting.too_soon(time.monotonic())
        table = loop.evening.table
        set_up = None if table.step else table.journal.header.game
        return {"waiting": loop.ready and not busy, "entries": len(table.journal.entries), "set_up": set_up}

    def watched_turn(loop):
        if loop.ready and state_of(loop) != last:
            # The next turn would tell the recogniser what to listen for, and may have a fault to announce.
            loop._watch(time.monotonic())
        # The state goes first: a test that has seen a report must not find the state from before it.
        if (state := state_of(loop)) != last:
            last.update(state)
            note(**state)
        while taken:
            note_report(taken.pop(0))
        turn(loop)

    def noting_the_line(record):
        return lambda check, line: (note(asks=line), record(check, line))[1]

    Loop._take, Loop.turn = watched_take, watched_turn
    SoundCheck._take, SpokenLesson._answer = noting_the_line(SoundCheck._take), noting_the_line(SpokenLesson._answer)


if __name__ == "__main__":
    with Path(sys.argv[1]).open("w") as events:
        watch(events)
        exec(sys.argv[2], {})
        sys.exit(main(sys.argv[3:]))
