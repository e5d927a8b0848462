"""Faults done for real to a running `narrator play`."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from narrator import folders, install, language, settings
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


@pytest.mark.parametrize(("fail", "mend"), [("kill", "start"), ("freeze", "thaw")])
def test_a_lost_sound_server_pauses_the_game_and_both_devices_come_back(pulse, journal, fail, mend):
    with Watched(pulse, journal) as live:
        resumed(live)
        getattr(pulse, fail)()
        until(lambda: live.commands[-1] == "pause")
        # Each device notices by itself, and one that sleeps through a short freeze has nothing to come back from.
        live.printed("the microphone is out of use")
        getattr(pulse, mend)()
        with pulse.record() as tape:
            live.printed("the speaker is back")
            live.printed("the microphone is back")
            until(lambda: tape.loud_seconds() > 0.5)
        live.say("foul number eight", command="foul 8")


def test_a_killed_recogniser_is_restarted(pulse, journal):
    with Watched(pulse, journal) as live:
        resumed(live)
        next(child for child in live.children if "narrator.hearing.worker" in child.cmdline()).kill()
        live.printed("recogniser stopped")
        until(lambda: [event["listening"] for event in live.events("listening")] == [True, False, True], 60)
        live.say("foul number eight", command="foul 8")


def test_on_a_full_disk_the_game_goes_on_and_is_written_later(pulse, journal):
    with Watched(pulse, journal) as live:
        resumed(live)
        # Python ignores SIGXFSZ, so the kernel's refusal reaches it as a failed write, as on a full disk.
        narrator = psutil.Process(live.process.pid)
        limits = narrator.rlimit(psutil.RLIMIT_FSIZE)
        narrator.rlimit(psutil.RLIMIT_FSIZE, (journal.stat().st_size + 10, limits[1]))
        live.say_once("foul number eight")
        live.printed("is not saved")
        assert "foul 8" not in live.commands
        narrator.rlimit(psutil.RLIMIT_FSIZE, limits)
        until(lambda: "foul 8" in live.commands)


WITH_A_BUG = """
from narrator.game import day, engine
from narrator.game.commands import Verb
from narrator.game.state import Phase

def broken(state, command):
    day.nominate(state, command)
    raise KeyError(str(state.roles))

engine._BY_PHASE[Phase.SPEECH][Verb.NOMINATE] = broken
"""


def test_after_a_bug_the_game_is_rebuilt_and_paused_and_the_log_holds_no_role(pulse, journal):
    with Watched(pulse, journal, first=WITH_A_BUG) as live:
        resumed(live).say("foul number eight", command="foul 8")
        live.say_once("number five accepted")
        live.printed("the game is rebuilt")
        until(lambda: sum("is paused" in event["says"] for event in live.events("says")) == 2, 60)
        # It listens for this only while paused.
        live.say("resume the game", command="resume")
    log = (folders.data() / "narrator.log").read_text()
    assert "KeyError" in log
    assert "sheriff" not in log
    assert Game(path=journal).fouls == {"8": 1}


def test_a_night_resumes_with_music_and_stops_cleanly_on_sigterm(pulse, tmp_path):
    Game("sport", TEN, path=tmp_path / "night.jsonl").close()
    with Live(pulse, tmp_path / "night.jsonl") as live:
        live.ready()
        with pulse.record() as tape:
            until(lambda: len(tape.samples) > 5 * 16000)
        assert all(abs(tape.samples[at : at + 4000]).max() > 0.003 for at in range(8000, 72000, 4000))
        live.process.send_signal(signal.SIGTERM)
        assert live.process.wait(60) == 0


def test_damaged_files_are_named_and_kept_and_the_narrator_starts(pulse, journal):
    settings.path().parent.mkdir(parents=True)
    settings.path().write_text("language = [")
    journal.write_bytes(b"rubbish\n")
    with Live(pulse, journal, named=False) as live:
        live.ready().printed("settings.toml is not valid TOML")
        live.printed(f"{journal} is not a journal")
    assert (settings.path().read_text(), journal.read_bytes()) == ("language = [", b"rubbish\n")


def test_after_its_first_run_it_opens_no_network_socket(pulse, journal):
    english_voice()
    install.first_run(language.load("en"), print)
    spy = (
        "import os, sys; "
        "sys.addaudithook(lambda event, args: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(9))"
    )
    with Watched(pulse, journal, first=spy) as live:
        resumed(live)
        assert not [it for process in live.children for it in process.net_connections("inet")]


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
