"""The live hearing, with its real process."""

import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from narrator import language
from narrator.hearing import Status
from narrator.hearing.audio import FRAME, RATE
from tests.hearing.sounds import HOST, hush, join, live, named, noise, say, spoken
from tests.sound.processes import ended

pytestmark = pytest.mark.devices


def wait_for_the_end(process):
    deadline = time.monotonic() + 60
    while not ended(process):
        assert time.monotonic() < deadline, "the recogniser's process lives on"
        time.sleep(0.05)


def test_the_ear_hears_and_leaves_no_process_behind():
    with live() as (ear, report):
        assert report() == Status(True, "pocketsphinx")
        say(ear, spoken("foul number three"))
        assert named([report()]) == ["foul 3"]
        ear.feed(noise(0.1), time.monotonic())
        assert ear.level == pytest.approx(HOST, abs=1)
        process = psutil.Process(ear.pid)
    wait_for_the_end(process)


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["crash", "hang"])
def test_a_failed_recogniser_is_replaced_and_told_the_step(fault):
    with live() as (ear, report):
        assert report().ready
        first = psutil.Process(ear.pid)
        first.send_signal(fault)
        if fault == signal.SIGSTOP:
            for _ in range(10):
                ear.feed(hush(1), time.monotonic())
        assert report().cause == "restarting"
        assert report().ready
        say(ear, spoken("pause the game"))
        assert named([report()]) == ["pause"]
        assert ended(first)


def test_what_the_narrator_says_during_the_loading_warms_the_canceller_and_gives_no_command():
    greeting, line = noise(2), noise(3, seed=1)
    played = np.concatenate([greeting, np.zeros(2 * RATE, np.float32), line])
    host = join(2.3, spoken("more time"), 1.3)[: 4 * RATE], spoken("foul number three")
    heard = 0.9 * np.roll(played, 300) + np.resize(join(*host, 3), len(played))

    def pass_on(ear, start, end):
        for at in range(start, end, FRAME):
            ear.speaker_played(played[at + 3 * FRAME :][:FRAME], (at + 4 * FRAME) / RATE)
            ear.feed(heard[at : at + FRAME], (at + FRAME) / RATE)

    with live() as (ear, report):
        with ear._lock:  # However quickly it loads, it is not ready before this sound.
            pass_on(ear, 0, 4 * RATE)
        assert report().ready
        pass_on(ear, 4 * RATE, int(6.2 * RATE))
        assert named([report()]) == ["foul 3"]


def test_the_recogniser_ends_with_a_parent_that_is_killed():
    code = (
        "import queue, time; from narrator import hearing, language; reports = queue.Queue();"
        "ear = hearing.Ear(language.load('en'), hearing.HearingSettings(), reports.put);"
        "reports.get(); print(ear.pid, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    wait_for_the_end(child)


def test_a_language_with_no_model_says_how_to_get_one():
    with live(language.load("ru")) as (ear, report):
        status = report()
        say(ear, spoken("thank you"))
    assert (status.ready, status.cause) == (False, "no_model")
    assert "narrator install ru" in status.problem


def test_english_goes_on_without_a_damaged_model(tmp_path):
    with live(model=str(tmp_path)) as (_, report):
        status = report()
    assert (status.ready, status.recogniser, status.cause) == (True, "pocketsphinx", "damaged_model")
    assert str(tmp_path) in status.problem
