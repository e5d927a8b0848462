#!/usr/bin/env python3
"""The CPU and memory of the whole program with a learned host, in endless table talk. See docs/hearing.md."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import soundfile
from bench_live import busy_room, cpu_seconds, family, footprint

from narrator import settings
from tests.host.live import Live, spoken
from tests.keypad.xvfb import xvfb
from tests.playing import TEN, Game
from tests.sound.pulse import Pulse, until

HOST = "Otter"
FLAGS = ("--appliance", "--voice-volume", 60)
PLAY = """
from narrator.cli import main
from narrator.game.commands import parse
from narrator.host.loop import Loop
run = Loop.run
Loop.run = lambda loop: (loop.evening.submit(parse("resume")), run(loop))
main()
"""


def teach(folder: Path) -> None:
    def learn(*flags: object) -> str:
        command = [sys.executable, "-m", "narrator", "learn", "--host", HOST, *map(str, flags)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    folder.mkdir()
    for number, line in enumerate(learn("--list").splitlines()):
        # Flite says a line the same way every time, and the very same recording counts only once.
        soundfile.write(folder / f"{line}.{number}.wav", spoken(line) * (1 + number / 1000), 16000)
    learn("--from", folder)


def is_rendering(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.NoSuchProcess):
        return any("synthesis" in " ".join(it.cmdline()) for it in family(process))
    return True


def measure(live: Live, part: str, seconds: int) -> str:
    process = psutil.Process(live.process.pid)
    # A club's machine has rendered its lines long before.
    until(lambda: not is_rendering(process), 1800)
    assert live.commands[-1] == "resume"
    with busy_room(live.pulse):
        before, whole, began = (
            {it: sum(it.cpu_times()[:2]) for it in family(process)},
            cpu_seconds(process),
            time.time(),
        )
        time.sleep(seconds)
        spent = time.time() - began
        rows = [f"{part}: {(cpu_seconds(process) - whole) / spent:.1%} of a core; {footprint(process)}"]
        for it, earlier in before.items():
            name = next((word for word in it.cmdline() if word.startswith("narrator.")), "main")
            memory = it.memory_full_info()
            share = (sum(it.cpu_times()[:2]) - earlier) / spent
            rows.append(f"  {name}: {share:.1%}, {memory.pss / 1e6:.0f} MB PSS, {memory.rss / 1e6:.0f} MB RSS")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=45, help="of each part")
    parser.add_argument("--parts", nargs="+", choices=["speech", "night"], default=["speech", "night"])
    parser.add_argument("--no-hints", action="store_true", help="do not load the language's own recogniser too")
    parser.add_argument("--no-screen", action="store_true")
    parser.add_argument("--home", type=Path, help="keep the lesson and the rendered lines here, for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Pulse() as pulse, xvfb() as screen:
        home = args.home or Path(scratch)
        os.environ["NARRATOR_HOME"] = str(home)
        if not (home / "data" / "hosts").exists():
            teach(Path(scratch, "takes"))
        settings.Store().change(settings.setting("hearing", host=HOST, player_hints=not args.no_hints))
        pulse.echo()
        for part in args.parts:
            Game("sport", TEN, path=(journal := Path(scratch, f"{part}.jsonl"))).until(part).close()
            env = None if args.no_screen else screen.env
            with (
                contextlib.redirect_stdout(None),
                Live(pulse, journal, *FLAGS, env=env, command=("-c", PLAY, "play")) as live,
            ):
                assert "listening with learned" in live.printed("Ready", 180)
                figures = measure(live, part, args.seconds)
            print(figures, flush=True)


if __name__ == "__main__":
    main()
