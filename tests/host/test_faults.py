"""Faults done for real to a running `narrator play`."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from narrator import folders, install, language
from tests.downloads import english_voice
from tests.host.live import Live, Watched
from tests.playing import TEN, Game
from tests.sound.pulse import Pulse, until

pytestmark = pytest.mark.devices


@pytest.fixture
def pulse():
    with Pulse() as server:
        yield server


@pytest.fixture
def journal():
    """Seat 1 is speaking, in the narrator's own folder."""
    path = folders.games() / "0001-2026-01-01-abcdef.jsonl"
    Game("sport", TEN, path=path).until("speech").close()
    return path


def resumed(live):
    live.ready().say("resume the game", command="resume")
    return live


def test_a_killed_narrator_leaves_no_process_or_lock_and_its_game_is_offered(pulse, journal):
    with Watched(pulse, journal, named=False) as live:
        resumed(live).say("foul number eight", command="foul 8")
        at_foul, since = live.entries[-1].left, journal.stat().st_mtime
        with Live(pulse, journal, named=False) as second:
            assert second.process.wait(30) == 2
            second.printed("open in another narrator")
        timer = journal.with_suffix(".jsonl.timer")
        until(lambda: timer.exists() and json.loads(timer.read_bytes())["left"] < at_foul - 3, 30)
        children, left = live.children, at_foul - (time.time() - since)
        live.process.kill()
        assert children
        until(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children))
    game = Game(path=journal)
    assert (game.paused, game.fouls) == (True, {"8": 1})
    assert game.seconds == pytest.approx(left, abs=5) and game.seconds < at_foul - 2


def test_a_lost_sound_server_pauses_the_game_and_both_devices_come_back(pulse, journal):
    with Watched(pulse, journal) as live:
        resumed(live)
        pulse.kill()
        until(lambda: live.commands[-1] == "pause")
        live.printed("the microphone is out of use")
        pulse.start()
        with pulse.record() as tape:
            live.printed("the speaker is back")
            live.printed("the microphone is back")
            until(lambda: tape.loud_seconds() > 0.5)
        live.say("foul number eight", command="foul 8")


def test_it_opens_no_network_socket_and_outlasts_a_killed_recogniser_and_a_full_disk(pulse, journal):
    english_voice()
    install.first_run(language.load("en"), print)
    spy = (
        "import os, sys; "
        "sys.addaudithook(lambda event, args: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(9))"
    )
    with Watched(pulse, journal, first=spy) as live:
        resumed(live)
        assert not [it for process in live.children for it in process.net_connections("inet")]
        next(child for child in live.children if "narrator.hearing.worker" in child.cmdline()).kill()
        live.printed("recogniser stopped")
        until(lambda: [event["listening"] for event in live.events("listening")] == [True, False, True], 60)
        # Python ignores SIGXFSZ, so the kernel's refusal reaches it as a failed write, as on a full disk.
        narrator = psutil.Process(live.process.pid)
        limits = narrator.rlimit(psutil.RLIMIT_FSIZE)
        narrator.rlimit(psutil.RLIMIT_FSIZE, (journal.stat().st_size + 10, limits[1]))
        live.say_once("foul number eight")
        live.printed("is not saved")
        assert "foul 8" not in live.commands
        narrator.rlimit(psutil.RLIMIT_FSIZE, limits)
        until(lambda: "foul 8" in live.commands)


def test_a_night_resumes_with_music_and_stops_cleanly_on_sigterm(pulse, tmp_path):
    Game("sport", TEN, path=tmp_path / "night.jsonl").close()
    with Live(pulse, tmp_path / "night.jsonl") as live:
        live.ready()
        with pulse.record() as tape:
            until(lambda: len(tape.samples) > 5 * 16000)
        assert all(abs(tape.samples[at : at + 4000]).max() > 0.003 for at in range(8000, 72000, 4000))
        live.process.send_signal(signal.SIGTERM)
        assert live.process.wait(60) == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--speaker", "gramophone"], 'no speaker is named "gramophone"'),
        (["--model", "nowhere"], "not a folder"),
        (["--music", "nowhere"], "not a folder"),
        (["--voice", __file__], "test_faults.py"),
        (["--players", "7"], "8 to 10"),
        ([], "no speaker, microphone or screen"),
    ],
)
def test_what_cannot_work_is_refused_in_plain_words(pulse, flags, words):
    if not flags:
        pulse.kill()
    command = [sys.executable, "-m", "narrator", "play", "--no-screen", *flags]
    done = subprocess.run(command, env=pulse.env, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 2
    assert words in done.stderr
    assert "Traceback" not in done.stderr
    assert not folders.games().exists()
