"""`narrator play` with its real window, driven by a number pad."""

import json
import time
from pathlib import Path

import pytest

from narrator import folders
from narrator.table.journal import journals_in
from tests.host.live import Live, Watched
from tests.keypad.xvfb import xvfb
from tests.playing import TEN, Game
from tests.sound.pulse import Pulse, until

pytestmark = pytest.mark.devices


def test_with_no_speaker_or_microphone_the_pad_sets_up_and_plays_a_game(tmp_path):
    with Pulse() as pulse, xvfb() as screen:
        pulse.kill()
        with Watched(
            pulse, tmp_path / "none", "--option", "night_seconds=5", "--rules", "party", env=screen.env, named=False
        ) as live:
            assert "no speaker; keypad only" in live.printed("Ready")
            # The menu's second row is the head count: six steps down from ten. Then start.
            screen.press("/ / 2 4 4 4 4 4 4 Backspace")
            screen.press("1 Enter 5 Enter + Enter")
            (live.journal,) = until(lambda: journals_in(folders.games()))
            live.reaches("nightfall")
            live.waits()
            screen.press("3 Enter")
            live.reaches("discussion")
            live.waits()
            screen.press("+")
            live.reaches("free_vote")
            live.waits()
            screen.press("1 Enter 2 Enter +")
            live.reaches("over")
    game = Game(path=live.journal)
    assert (game.winner, game.alive) == ("town", [2, 4])


# libfaketime 0.9.10 breaks the absolute sleep that Python uses, so this process alone gets it, with another sleep.
UNDER_FAKETIME = """
import os, select, sys, time
del os.environ["LD_PRELOAD"]
time.sleep = lambda seconds: select.select([], [], [], seconds)
from narrator.cli import main
status = main()
print("year", time.localtime().tm_year)
sys.exit(status)
"""


def test_a_jump_of_the_wall_clock_leaves_the_timer_alone(tmp_path):
    journal, offset = tmp_path / "game.jsonl", tmp_path / "offset"
    Game("sport", TEN, path=journal).until("speech").close()
    offset.write_text("+0")
    faked = {
        "LD_PRELOAD": str(next(Path("/usr/lib").rglob("libfaketime.so.1"))),
        "FAKETIME_TIMESTAMP_FILE": str(offset),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    with Pulse() as pulse, xvfb() as screen:
        pulse.kill()
        with Live(pulse, journal, env=screen.env | faked, command=("-c", UNDER_FAKETIME, "play")) as live:
            live.ready()
            screen.press("*")
            until(lambda: "resume" in live.commands)
            began, timer = time.monotonic(), journal.with_suffix(".jsonl.timer")
            for jump, left in (("+400d", 59), ("-800d", 57)):
                offset.write_text(jump)
                until(lambda left=left: timer.exists() and json.loads(timer.read_bytes())["left"] < left)
            screen.press("*")
            until(lambda: "pause" in live.commands)
            assert live.entries[-1].left == pytest.approx(60 - (time.monotonic() - began), abs=2)
            assert live.entries[-1].left < 58
            live.process.terminate()
            assert int(live.printed("year ").split()[1]) <= time.localtime().tm_year - 2
