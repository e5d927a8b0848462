"""`narrator console --remote`."""

import json
import subprocess
import sys

import pytest

from narrator.cli import main
from tests.display.watching import free_port
from tests.remote.phones import Phone


def press(phone, *targets):
    """A number is a tile or a numbered row, and a word is a button."""
    for target in targets:
        screen = phone.screen()
        parts = [*screen.get("offers", ()), *screen["bar"], *screen.get("panel", {}).values()]
        parts += screen["body"].get("tiles") or screen["body"].get("rows", [])
        named = (it for it in parts if isinstance(it, dict) and str(target) in (it.get("label"), it.get("figure")))
        assert phone.touch(next(named)["gives"], screen["stamp"]), target


def test_a_phone_and_typed_lines_play_one_game():
    phone = Phone(free_port())
    command = [sys.executable, "-m", "narrator", "console", "--json", "--remote", str(phone.port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def send(*lines):
            for line in lines:
                print(line, file=process.stdin, flush=True)
                answer = json.loads(process.stdout.readline())
            return answer

        assert json.loads(process.stdout.readline())["ok"]
        assert send("pair 12")["error"] == "No device is waiting with that code."
        assert send(f"Pair {phone.code()}")["said"] == ["A remote has been connected."]
        press(phone, "Deal")
        assert phone.screen()["title"] == "The deal: 1 of 10"
        press(phone, "Stop", "Confirm", "Start", "Confirm")
        assert send("wait", "wait", "wait")["phase"] == "speech"
        press(phone, 3, "Foul")
        assert send("repeat")["fouls"] == {"3": 1}
        assert send(*["next"] * 10)["role"] == "mafia"
        press(phone, "Nobody")
        assert send("wait", "wait")["role"] == "sheriff"
        press(phone, 5, "OK")
        assert phone.screen()["panel"]["secret"] and "5" in phone.screen()["panel"]["headline"]
        send("draw")
        press(phone, 4, "+0.1", "OK")
        assert phone.screen()["body"]["rows"][3]["cells"][-1]["text"] == "0.1"
        assert send("unpair")["ok"] and phone.view() == 401
    assert process.returncode == 0


@pytest.mark.parametrize("command", ["console", "play"])
def test_a_slip_in_the_flag_is_refused_with_a_good_address_to_copy(command, capsys):
    assert main([command, "--remote", "phone:8443"]) == 2
    assert "is no address for the remote" in capsys.readouterr().err


def test_a_resumed_game_keeps_its_language_unless_another_is_asked_for(tmp_path):
    def greeting(*flags):
        command = [sys.executable, "-m", "narrator", "console", "--json", "--journal", tmp_path / "game.jsonl", *flags]
        return json.loads(subprocess.check_output(command, input=b"start\n").splitlines()[0])["said"][0]

    assert [greeting(*flags).isascii() for flags in (["--lang", "ru"], [], ["--lang", "en"])] == [False, False, True]
