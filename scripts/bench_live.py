"""The whole running program on a private PulseAudio and Xvfb: start, timer, key delay, CPU, memory, a long evening.

Needs what scripts/test installs. Run it on an idle machine.
"""

import argparse
import contextlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from narrator import folders, language
from narrator.game.commands import Command, Verb
from narrator.game.state import Phase
from narrator.host import games, rehearsal, running
from narrator.screen.inputs import Press
from narrator.settings import Store
from narrator.sound.reports import Speaking
from narrator.table.door import TYPED
from narrator.table.journal import new_header
from tests.downloads import english_voice
from tests.host.live import Live, spoken
from tests.keypad.xvfb import Display, xvfb
from tests.sound.pulse import Pulse

TALK = ("I think number five is black", "why did you vote like that", "no I said nine", "thank you for nothing")
EVENING_SECONDS = 5 * 3600


def family(process: psutil.Process) -> list[psutil.Process]:
    """The narrator's own processes, without the servers that this script runs."""
    members = [process]
    for child in process.children(True):
        with contextlib.suppress(psutil.NoSuchProcess):  # It may have ended just now.
            members += [child] * any("narrator." in part for part in child.cmdline())
    return members


def footprint(process: psutil.Process) -> str:
    members = family(process)
    memory = [it.memory_full_info() for it in members]
    pss, rss = (sum(getattr(it, kind) for it in memory) / 1e6 for kind in ("pss", "rss"))
    files = sum(it.num_fds() for it in members)
    return f"{pss:.0f} MB PSS, {rss:.0f} MB RSS, {files} open files, {len(members)} processes"


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(it.cpu_times()[:2]) for it in family(process))


@contextlib.contextmanager
def busy_room(pulse: Pulse, every: int = 3):
    """Endless talk 20 dB below the host, and every so many seconds a remark at the host's own level."""
    phrases, stop = [spoken(text) for text in TALK], threading.Event()
    talk = np.concatenate(phrases) / 10

    def play() -> None:
        for phrase in phrases * 10_000:
            sound = np.resize(np.roll(talk, len(phrase)), 16000 * every)
            sound[: len(phrase)] += phrase
            pulse.play(sound)
            if stop.is_set():
                return

    thread = threading.Thread(target=play)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def as_a_process(pulse: Pulse, screen: Display, folder: Path) -> None:
    starts = []
    for attempt in range(5):
        began = time.monotonic()
        with contextlib.redirect_stdout(None), Live(pulse, folder / f"{attempt}.jsonl", env=screen.env) as live:
            live.ready()
            starts.append(time.monotonic() - began)
    print(f"start to Ready, greeting included: median {statistics.median(starts):.2f} s")
    with contextlib.redirect_stdout(None), Live(pulse, folder / "game.jsonl", env=screen.env) as live:
        live.ready().say("start the game", command="start")
        process, figures = psutil.Process(live.process.pid), []
        for part in ("night", "day"):
            live.reaches("nightfall" if part == "night" else "speech")
            for every in (15, 3):
                with busy_room(pulse, every):
                    before, began = cpu_seconds(process), time.monotonic()
                    time.sleep(29)
                    share = (cpu_seconds(process) - before) / (time.monotonic() - began)
                figures.append(f"{part}, a remark every {every} s: {share:.1%} of a core; {footprint(process)}")
    print(*figures, sep="\n")


def spin(loop, until) -> None:
    while not until():
        loop.turn()


def skip_timer(table) -> float:
    seconds = table.view().seconds or 0
    table.submit(Command(Verb.EXPIRE))
    table.line_ended(time.monotonic())
    return seconds


def timer_and_keys(loop, pulse: Pulse, screen: Display) -> None:
    evening, table = loop.evening, loop.evening.table
    table.submit(Command(Verb.START))
    while table.state.phase is not Phase.SPEECH:
        skip_timer(table)
    with busy_room(pulse):
        began, step = table.next_due() + 10 - 60, table.step
        expired, append = [], table.journal.append
        table.journal.append = lambda entry: (append(entry), expired.append(time.monotonic()))
        spin(loop, lambda: table.step != step)
        print(f"a 60 s timer's error, with the recogniser busy: {1000 * (expired[0] - began - 60):.1f} ms")

        heard, take, delays = [], evening.speech.take, []
        evening.speech.take = lambda report: (heard.append((time.monotonic(), report)), take(report))
        read, pressed = loop.pad.read, []

        def watched(now):
            keys = read(now)
            pressed.extend(watched.last for key in keys if isinstance(key, Press))
            watched.last = now
            return keys

        watched.last, loop.pad.read = time.monotonic(), watched
        for _ in range(20):
            spin(loop, lambda: not evening.speech.busy)
            # Past the breath that the narrator leaves between two lines.
            rested = time.monotonic() + 0.5
            spin(loop, lambda rested=rested: time.monotonic() > rested)
            heard.clear()
            key = threading.Thread(target=screen.press, args=["*"])
            key.start()
            spin(loop, lambda: any(isinstance(report, Speaking) for _, report in heard))
            key.join()
            delays.append(next(at for at, report in heard if isinstance(report, Speaking)) - pressed[-1])
        loop.pad.read, evening.speech.take = read, take
    # A key is dated to the poll before the one that found it, and a sound to when the loop learns that it began.
    print(f"key to first sample, at most: p95 {1000 * statistics.quantiles(delays, n=20)[-1]:.0f} ms")


def evening(loop, pulse: Pulse) -> None:
    """Every step is drawn, journalled and begun aloud, but its line is cut and its timer skipped."""
    evening, dice, played, count, marks = loop.evening, random.Random(1), 0.0, 0, [0, 0.2, 0.6, 1]
    with busy_room(pulse):
        while marks:
            if played >= marks[0] * EVENING_SECONDS:
                print(f"evening, {marks.pop(0) * 5:g} h, {count} games: {footprint(psutil.Process())}")
            evening.new_game()
            table, count = evening.table, count + 1
            while table.state.phase is not Phase.OVER:
                step = table.step
                played += (table.view().seconds or 5) + 3
                for command in [*rehearsal.moves(table.state, dice), Command(Verb.EXPIRE, step=step)]:
                    if table.step == step:
                        evening.hosting._submit(command, TYPED)
                end = time.monotonic() + 0.25
                spin(loop, lambda end=end: time.monotonic() > end)
                evening.speech.cut()


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    english_voice()
    with tempfile.TemporaryDirectory() as folder, Pulse() as pulse, xvfb() as screen:
        # The user's own phrase cache, so that only the first run waits for it to be warmed.
        folders.cache().mkdir(parents=True, exist_ok=True)
        Path(folder, "cache").symlink_to(folders.cache())
        os.environ.update(pulse.overrides | screen.env, NARRATOR_HOME=folder)
        subprocess.run([sys.executable, "-m", "narrator", "install", "en", "--warm"], capture_output=True, check=False)
        as_a_process(pulse, screen, Path(folder))
        store = Store()
        with running.narrator(
            store, language.load(), games.prepared_table(new_header(*games.rules_in(store.now))), screen=True
        ) as loop:
            loop.evening.prepare_lines()
            spin(loop, lambda: loop.ready)
            timer_and_keys(loop, pulse, screen)
            evening(loop, pulse)


if __name__ == "__main__":
    main()
