#!/usr/bin/env python3
"""Ten recorded people sit at one simulated microphone, and `narrator play` runs a day through real audio streams.

One of them has taken the lesson, and hosts. The others give their speeches, and each then tries a command.
hearing_bench/people.py describes the folder. Needs what scripts/test installs.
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
from collections import Counter
from pathlib import Path

import numpy as np
import soundfile
import tomli_w

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from hearing_bench import hosts, people
from hearing_bench.evenings import Place
from hearing_bench.people import Person
from hearing_bench.voices import RATE, Sound

from narrator import language
from narrator.game.commands import parse
from tests.host.live import Watched
from tests.playing import TEN, Game
from tests.sound.pulse import Pulse, until

DAY = (
    ("nominate 5", "next"),
    ("foul 3", "next"),
    ("foul 8", "nominate 9", "next"),
    ("next",),
    ("nominate 2", "foul 1", "next"),
    ("foul 6", "next"),
    ("nominate 7", "next"),
    ("foul 4", "next"),
    ("foul 9", "nominate 1", "next"),
)
"""The host's commands in each player's speech."""
PLAYERS_TRY = ("foul 7", "next", "pause", "foul 2", "undo", "foul 5")
TRIES = 3
DECISION_SECONDS = 2


@contextlib.contextmanager
def transcript():
    """What the narrator prints is shown only if something fails."""
    try:
        with contextlib.redirect_stdout(printed := io.StringIO()):
            yield
    except BaseException:
        print(printed.getvalue(), file=sys.stderr)
        raise


def take_lesson(pulse: Pulse, say, flags: list, home: Path) -> None:
    began = time.monotonic()
    with transcript(), Watched(pulse, home / "none", *flags, verb="learn") as live:
        for line in live.asks():
            pulse.play(say(line)[RATE // 4 : -RATE // 2])
    if live.process.returncode:
        sys.exit(f"The lesson failed:\n{''.join(live.output[-10:])}")
    again = sum("Again:" in line for line in live.output)
    print(
        f"Lesson: {time.monotonic() - began:.0f} s from the start to the verdict's end; {again} lines asked for again"
    )


def learn_from_files(pulse: Pulse, say, flags: list, home: Path) -> None:
    command = [sys.executable, "-m", "narrator", "learn", *map(str, flags[:4])]
    lines = subprocess.run([*command, "--list"], check=True, capture_output=True, text=True).stdout.splitlines()
    (takes := home / "takes").mkdir()
    for number, line in enumerate(lines):
        soundfile.write(takes / f"{line}.{number}.wav", say(line), RATE)
    subprocess.run([*command, "--from", takes], check=True)


class Day:
    def __init__(self, live: Watched, words: language.Language, host: Person) -> None:
        self.tally = Counter()
        self._live, self._words, self._host = live, words, host
        self._place = Place("the evening", hosts.TABLE)

    def _play(self, *turns: tuple[Person, Sound], gaps: tuple[float, float]) -> list[str]:
        """The commands that came of it."""
        live, sound, at = self._live.waits(), np.zeros(60 * RATE), 0
        for person, dry in turns:
            wet, length = self._place.hears(person, dry)
            sound[at : at + len(wet)] += wet
            end, at = at + len(wet), at + length + int(self._place.random.uniform(*gaps) * RATE)
        before = len(live.commands)
        live.pulse.play(sound[:end])
        with contextlib.suppress(AssertionError):
            until(lambda: live.commands[before:], DECISION_SECONDS)
        return live.commands[before:]

    def _says(self, person: Person, command: str) -> tuple[Person, Sound]:
        return person, person.say(self._words.phrasebook.example(parse(command)))

    def host_gives(self, command: str, *after: Person) -> bool:
        """Straight after these people's last words."""
        self.tally["commands"] += 1
        for attempt in range(TRIES):
            turns = [(player, player.talk()) for player in after]
            if obeyed := self._play(*turns, self._says(self._host, command), gaps=(0.15, 0.6)):
                self.tally["wrong" if obeyed != [command] else "heard again" if attempt else "heard at once"] += 1
                break
        return obeyed == [command]

    def speech(self, player: Person, tries: str) -> bool:
        self.tally["wrong"] += len(self._play(*[(player, player.talk()) for _ in range(5)], gaps=(0.2, 0.7)))
        obeyed = self._play(self._says(player, tries), gaps=(0, 0))
        self.tally.update({"players' tries": 1, "players obeyed": len(obeyed)})
        return not (obeyed or self.tally["wrong"])


def host_a_day(pulse: Pulse, host: Person, players: list[Person], flags: list, home: Path) -> bool:
    Game("sport", TEN, path=(journal := home / "game.jsonl")).until("speech").close()
    with transcript(), Watched(pulse, journal, *flags) as live:
        ready = live.printed("Ready", 180)
        day = Day(live, language.load(flags[1]), host)
        whole = day.host_gives("resume") and all(
            day.speech(player, PLAYERS_TRY[seat % len(PLAYERS_TRY)])
            and all(day.host_gives(it, player) for it in commands)
            for seat, (player, commands) in enumerate(zip(players, DAY, strict=True))
        )
    print(ready.partition(" Journal")[0], "\n", ", ".join(f"{name}: {count}" for name, count in day.tally.items()))
    if not whole:
        print(*live.output, "The day went wrong.", sep="", file=sys.stderr)
    return whole


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--host", type=int, default=-1, metavar="N", help="which person, from 0 (default: the last)")
    parser.add_argument("--espeak-voice", default="ar", help="reads the lesson's lines (default: ar)")
    parser.add_argument("--spoken-lesson", action="store_true", help="in place of learning from files")
    args = parser.parse_args()
    files = people.in_folder(args.folder)
    if len(files) <= len(DAY) or not -len(files) <= args.host < len(files):
        parser.error(f"{args.folder} has {len(files)} people")
    host = files[args.host]
    with tempfile.TemporaryDirectory() as home, Pulse() as pulse:
        os.environ["NARRATOR_HOME"] = home
        tables = tomllib.loads((args.folder / "language.toml").read_text("utf-8"))
        tables["about"]["espeak_voice"] = args.espeak_voice
        (lang := Path(home, "recorded.toml")).write_text(tomli_w.dumps(tables), "utf-8")

        def person(path: Path, takes: slice = people.GAME) -> Person:
            return people.spliced(path, takes, language.load(lang), device=people.same_device(path, files))

        flags, learner, place = (
            ["--lang", lang, "--host", host.stem, "--voice-volume", 60],
            person(host, people.LESSON),
            Place("the lesson", hosts.TABLE),
        )
        pulse.echo()
        teach = take_lesson if args.spoken_lesson else learn_from_files
        teach(pulse, lambda line: place.alone(learner, learner.say(line)), flags, Path(home))
        players = [person(path) for path in files if path != host][-len(DAY) :]
        return 0 if host_a_day(pulse, person(host), players, flags, Path(home)) else 1


if __name__ == "__main__":
    sys.exit(main())
