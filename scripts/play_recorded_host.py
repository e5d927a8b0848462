#!/usr/bin/env python3
"""A recorded person takes the spoken lesson, and then hosts a day of `narrator play`, through real audio streams.

hearing_bench/people.py describes the folder. Its language has no speech model. Needs what scripts/test installs.
"""

import argparse
import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
import tomli_w

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from hearing_bench import people

from narrator import language
from narrator.game.commands import parse
from tests.host.live import Watched
from tests.playing import TEN, Game
from tests.sound.pulse import Pulse, until

# A foul comes before each later nomination, which would otherwise count for the speech that has just ended.
DAY = (
    *("resume", "nominate 5", "foul 3", "next", "foul 8", "foul 6", "undo", "nominate 9", "next", "pause", "resume"),
    *("foul 1", "nominate 2", "next", "foul 4", "foul 2", "nominate 7", "next"),
)
TRIES = 3
DECISION_SECONDS = 3


@contextlib.contextmanager
def transcript():
    """What the narrator prints is shown only if something fails."""
    try:
        with contextlib.redirect_stdout(printed := io.StringIO()):
            yield
    except BaseException:
        print(printed.getvalue(), file=sys.stderr)
        raise


def voice(path: Path, takes: slice):
    person = people.Person(path, takes)
    return lambda text: np.pad(person.say(text), 3200)


def take_lesson(pulse: Pulse, say, flags: list, home: Path) -> None:
    began, answers = time.monotonic(), 0
    with transcript(), Watched(pulse, home / "none", *flags, verb="learn") as live:
        for line in live.asks():
            pulse.play(say(line))
            answers, last_word = answers + 1, time.monotonic()
    if live.process.returncode:
        sys.exit(f"The lesson failed:\n{''.join(live.output[-10:])}")
    print(f"Lesson: {answers} answers in {last_word - began:.0f} s, with the start and the sound check.")
    print(f"Lines asked for again: {sum('Again:' in line for line in live.output)}")
    print(*(line for line in live.output if "I understood" in line), end="")


def learn_from_files(say, flags: list, home: Path) -> None:
    command = [sys.executable, "-m", "narrator", "learn", *map(str, flags[:4])]
    lines = subprocess.run([*command, "--list"], check=True, capture_output=True, text=True).stdout.splitlines()
    (takes := home / "takes").mkdir()
    for number, line in enumerate(lines):
        soundfile.write(takes / f"{line}.{number}.wav", say(line), 16000)
    subprocess.run([*command, "--from", takes], check=True)


def host_a_day(pulse: Pulse, say, flags: list, home: Path) -> bool:
    phrases = language.load(flags[1]).phrasebook
    Game("sport", TEN, path=(journal := home / "game.jsonl")).until("speech").close()
    said = 0
    with transcript(), Watched(pulse, journal, *flags) as live:
        ready, before = live.printed("Ready", 180), len(live.commands)
        for given, command in enumerate(DAY):
            for _ in range(TRIES):
                live.waits()
                pulse.play(say(phrases.example(parse(command))))
                said += 1
                with contextlib.suppress(AssertionError):
                    until(lambda: live.commands[before + given :], DECISION_SECONDS)  # noqa: B023
                    break
            if live.commands[before:] != list(DAY[: given + 1]):
                break
        obeyed = live.commands[before:]
    print(ready.partition(" Journal")[0])
    print(f"Game: {len(obeyed)} of {len(DAY)} commands in {said} utterances: {', '.join(obeyed)}")
    if obeyed != list(DAY):
        print(*live.output, sep="", file=sys.stderr)
    return obeyed == list(DAY) and "listening with learned" in ready


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--host", type=int, default=-1, metavar="N", help="which person, from 0 (default: the last)")
    parser.add_argument("--espeak-voice", default="ar", help="reads the lesson's lines (default: ar)")
    parser.add_argument("--quick", action="store_true", help="learn from files, in place of the spoken lesson")
    args = parser.parse_args()
    files = people.in_folder(args.folder)
    if not -len(files) <= args.host < len(files):
        parser.error(f"{args.folder} has {len(files)} files named host-NN.json")
    person = files[args.host]
    with tempfile.TemporaryDirectory() as home, Pulse() as pulse:
        os.environ["NARRATOR_HOME"] = home
        words = tomllib.loads((args.folder / "language.toml").read_text("utf-8"))
        words["about"]["espeak_voice"] = args.espeak_voice
        (lang := Path(home, "recorded.toml")).write_text(tomli_w.dumps(words), "utf-8")
        flags = ["--lang", lang, "--host", person.stem, "--voice-volume", 60]
        pulse.echo()
        teach = learn_from_files if args.quick else partial(take_lesson, pulse)
        teach(voice(person, people.LESSON), flags, Path(home))
        return 0 if host_a_day(pulse, voice(person, people.GAME), flags, Path(home)) else 1


if __name__ == "__main__":
    sys.exit(main())
