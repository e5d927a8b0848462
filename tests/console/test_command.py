"""`narrator console`, run as a user runs it."""

import json
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "narrator", "console"]
FIELDS = "ok error phase day seat role seconds paused alive nominees fouls silenced winner said secret"


def run(typed, *flags, command=COMMAND):
    typed = typed if isinstance(typed, bytes) else typed.encode()
    done = subprocess.run([*command, *map(str, flags)], input=typed, capture_output=True, timeout=120, check=False)
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def answers(typed, *flags):
    status, out, _ = run(typed, "--json", *flags)
    assert status == 0
    return [json.loads(line) for line in out.splitlines()]


def test_it_starts_with_one_line_for_sport_and_ten_players_and_stores_nothing(home):
    first, *_, last = answers("start\nwait 80\n")
    assert list(first) == FIELDS.split()
    assert (first["phase"], first["alive"], first["seconds"]) == ("setup", list(range(1, 11)), None)
    assert (last["phase"], last["seat"], last["seconds"]) == ("speech", 1, 60)
    assert not home.exists()


def test_each_line_gets_exactly_one_answer_and_bad_input_changes_nothing():
    bad = [b"", b" ", b"frobnicate", b"help", b"quit", b"\xff\xfe\x00", b"a\x0bb\x1cc\xe2\x80\xa8d", b"x" * 5_000_000]
    bad += [b"foul " + b"9" * 900, b"votes # for #", b"foul 11", b"foul -1", b"wait 1e99", b"expire", b"\x1b[2J"]
    got = answers(b"\n".join([b"start", b"wait 80", *bad, b"next"]))
    assert len(got) == len(bad) + 4
    for answer in got[3:-1]:
        assert answer["ok"] is False and 0 < len(answer["error"]) < 200 and answer["error"].isprintable()
        assert {**answer, "ok": True, "error": None, "said": []} == {**got[2], "said": []}
    assert got[-1]["seat"] == 2


def test_a_script_saved_on_windows_plays_the_same():
    assert answers("\ufeffSTART\r\nWait 80\r\n  Nominate\t5 \r\n") == answers("start\nwait 80\nnominate 5")


def test_an_answer_comes_before_the_next_line_is_sent_and_a_killed_game_resumes_paused(tmp_path):
    flags = ["--json", "--journal", str(tmp_path / "game.jsonl")]
    with subprocess.Popen([*COMMAND, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as console:
        console.stdout.readline()
        for line in (b"start\n", b"wait 80\n", b"nominate 5\n", b"wait 13\n"):
            console.stdin.write(line)
            last = json.loads(console.stdout.readline())
        console.kill()
    (resumed,) = answers("", *flags)
    assert {**resumed, "said": []} == {**last, "paused": True}


def test_a_resumed_game_keeps_its_own_rules_and_says_so(tmp_path):
    answers("deal\nstart\n", "--rules", "party", "--players", 5, "--journal", tmp_path / "game")
    status, out, err = run("", "--json", "--rules", "city", "--journal", tmp_path / "game")
    assert (status, json.loads(out)["alive"]) == (0, [1, 2, 3, 4, 5])
    assert "keeps its own rules" in err


def test_options_and_a_set_come_from_flags():
    flags = ("--rules", "party", "--players", 5, "--set", "mastermind,Serial Killer", "--option", "night_seconds=20")
    _, dealt, started = answers("deal\nstart\n", *flags)
    assert sorted(dealt["secret"]["roles"].values()) == ["citizen"] * 3 + ["mastermind", "serial_killer"]
    assert started["seconds"] == 20


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--rules", "poker"], "sport, club, party, city"),
        (["--players", "7"], "8 to 10"),
        (["--players", "ten"], "--players"),
        (["--rules", "city", "--players", "15"], "8 to 14"),
        (["--lang", "xx"], "language"),
        (["--option", "draws=2"], "on, off"),
        (["--rules", "party", "--set", "wizard"], "wizard"),
        (["--journal", "."], "not a file"),
        (["--loud"], "--loud"),
    ],
)
def test_a_bad_flag_names_its_cause(flags, cause):
    status, out, err = run("", "--json", *flags)
    assert (status, out) == (2, "")
    assert cause in err


def test_it_loads_no_audio_or_screen_library():
    _, _, err = run("deal\nstart\nwait 500\n", command=[sys.executable, "-X", "importtime", *COMMAND[1:]])
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in err.splitlines()}
    assert "transitions" in loaded
    assert not loaded & {"sounddevice", "soundfile", "pygame", "piper", "vosk", "pocketsphinx", "numpy", "onnxruntime"}


def test_the_plain_mode_shows_lines_secrets_errors_and_what_to_type():
    status, out, _ = run("role 3 don\nundo\nstart\nwait 80\nhelp\nfoul 3\n\nnominate 11\nquit\nnext\n")
    lines = out.splitlines()
    assert status == 0
    assert "  (host only) Seat 3: Don" in lines
    assert "  next | nominate SEAT | wait [SECONDS]" in lines
    assert any(line.split(maxsplit=1) == ["next", '"thank you"'] for line in lines)
    assert "  ! There is no seat 11. This table has 10 players." in lines
    assert "[Day 1, speech · seat 1 · 1:00 · fouls: 3×1]" in lines
    assert "seat 2" not in out
