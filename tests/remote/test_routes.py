"""The remote of the live loop, as a program or a stranger meets it."""

import fcntl
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from narrator.remote import server
from tests.display.watching import ask
from tests.remote.phones import Phone, trusting

ROLES = {"type": "Press", "key": "R"}


def at_first_speech(room):
    phone = room.paired()
    room.give("role 2 don", "role 4 sheriff", "role 7 mafia", "role 10 mafia", "start").until("speech")
    return phone


def test_a_device_is_let_in_by_its_code_on_the_keypad_aloud_and_for_good(switch_on):
    room = switch_on()
    phone = Phone(room.port)
    with phone.open("POST", "/pair", {}) as response:
        code, cookie = json.load(response)["code"], response.headers["Set-Cookie"]
    assert all(word in cookie for word in ("Secure", "HttpOnly", "SameSite=Strict"))
    for method, path in (("GET", "/view"), ("GET", "/screen"), ("POST", "/command"), ("POST", "/touch"), ("GET", "/x")):
        assert phone.request(method, path, {}) == 401
    assert room.type_code("0000").said[-1] == "No device is waiting with that code."
    assert room.type_code(code).said[-1] == "A remote has been connected."
    room.restart()
    assert phone.view()["phase"] == "setup" and phone.code() is None


def test_a_paired_device_cannot_let_another_in(switch_on):
    room = switch_on()
    phone, other = room.paired(), Phone(room.port)
    code = other.code()
    assert not phone.command(f"pair {code}")["ok"]
    for key in [*code, "Enter"]:
        phone.touch({"type": "Press", "key": key}, phone.screen()["stamp"])
    assert other.view() == 401


def test_another_site_cannot_use_the_cookie_and_plain_http_only_points_to_https(switch_on):
    room = switch_on()
    phone = at_first_speech(room)
    for origin in ("https://other.example", "null", f"http://127.0.0.1:{room.port}", "https://127.0.0.1:8080"):
        assert phone.request("POST", "/command", {"command": "foul 3"}, Origin=origin) == 403
    assert phone.request("GET", "/view", Host="other.example") == 421
    with ask(room.port, "/view", Cookie=phone.cookie) as plain:
        assert (plain.status, plain.headers["Location"], plain.read()) == (307, f"https://127.0.0.1:{room.port}/", b"")
    assert phone.view()["fouls"] == {}


def test_a_command_is_carried_out_once_in_its_own_step_and_is_heard(switch_on):
    room = switch_on()
    phone = at_first_speech(room)
    step, answers = phone.view()["step"], [phone.command("foul 3", id="same") for _ in range(2)]
    assert answers[0] == answers[1] and answers[0]["fouls"] == {"3": 1} and answers[0]["ask"] is None
    assert phone.command("next", step=step)["seat"] == 2
    assert any("two" in line for line in room.said[-2:])
    assert not phone.command("next", step=step)["ok"] and not phone.command("wait")["ok"]
    assert phone.view()["seat"] == 2


def test_only_the_device_that_was_asked_can_confirm(switch_on):
    room = switch_on()
    other, phone = room.paired(), at_first_speech(room)
    answer = phone.command("remove 4")
    assert not answer["ok"] and "4" in answer["ask"]
    assert not other.command("confirm")["ok"] and 4 in phone.view()["alive"]
    assert phone.command("confirm")["ok"] and 4 not in other.view()["alive"]


def test_a_check_is_answered_to_its_sender_alone(switch_on):
    room = switch_on()
    phone = at_first_speech(room)
    room.until("night", role="sheriff")
    assert phone.command("target 7")["secret"] == {"seat": 7, "answer": True}
    assert "secret" not in phone.view()


def test_with_no_host_the_remote_learns_no_role_from_the_deal(switch_on):
    phone = switch_on("--rules party --players 7 --no-host").paired()
    assert not phone.command("role 1 mafia")["ok"]
    answer = phone.command("deal")
    assert answer["ok"] and answer["secret"] is None
    assert not phone.command("start")["ok"] and phone.view()["phase"] == "setup"


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"\xff", b'{"command": 3}', b'{"command": "next", "step": "x"}', b'{"x":' + b"[" * 4000]
)
def test_a_bad_body_is_refused_with_its_cause(switch_on, body):
    with switch_on().paired().open("POST", "/command", body) as response:
        assert response.status == 400 and "The body is not" in json.load(response)["error"]


def test_a_large_body_is_refused(switch_on):
    room = switch_on()
    assert room.paired().request("POST", "/command", {"command": "x" * 5000}) == 413
    assert Phone(room.port).request("POST", "/pair", {"x": "x" * 5000}) == 413


def test_a_touch_that_was_held_up_or_sent_twice_is_not_carried_out_again(switch_on):
    phone = at_first_speech(switch_on())
    stamp, pause = phone.screen()["stamp"], {"type": "Press", "key": "*"}
    assert not phone.touch(pause, stamp, beat=time.monotonic() - server.LATE_SECONDS - 1)
    assert not phone.view()["paused"]
    assert phone.touch(pause, stamp, id="same") and phone.touch(pause, stamp, id="same")
    assert phone.view()["paused"]


def test_roles_are_sent_only_while_held_and_a_new_connection_lets_go(switch_on):
    phone = at_first_speech(switch_on())
    with phone.screens() as screens:
        first = next(screens)
        assert b"Sheriff" not in first and phone.touch(ROLES, json.loads(first)["screen"]["stamp"], hold=True)
        held = next(screens)
        assert b"Sheriff" in held and json.loads(held)["held"] and len(held) == len(first)
        with phone.screens() as again:
            assert next(again) == first


def test_a_crowd_of_strangers_never_reaches_the_game_or_keeps_the_host_out(switch_on):
    room = switch_on()
    phone, jobs, soon = at_first_speech(room), [], room.live.soon
    with phone.screens() as screens, ExitStack() as stack:
        next(screens)
        room.live.soon = lambda job: (jobs.append(job), soon(job))
        for number in range(100):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", room.port), 30))
            stalled.sendall(b"\x16\x03\x01" * (number % 2))
        answers = [Phone(room.port).request("POST", "/pair", {}) for _ in range(12)]
        assert answers.count(429) == 4 and not jobs
        assert phone.command("pause")["ok"] and b"Paused" in next(screens)


def test_systemd_can_pass_both_ports():
    code = """
import os, sys
from narrator.serving import Address, address
for number, passed in enumerate(map(int, sys.argv[1:]), 3):
    os.dup2(passed, number)
os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS="2", LISTEN_FDNAMES="narrator-remote.socket:narrator.socket")
print(*(Address.of(address.listener_for(it, "")).port for it in ("remote", "display")))
"""
    with socket.create_server(("127.0.0.1", 0)) as remote, socket.create_server(("127.0.0.1", 0)) as display:
        numbers = [fcntl.fcntl(it, fcntl.F_DUPFD, 10) for it in (remote, display)]
        ports = subprocess.check_output([sys.executable, "-c", code, *map(str, numbers)], pass_fds=numbers)
        assert list(map(int, ports.split())) == [it.getsockname()[1] for it in (remote, display)]
    for number in numbers:
        os.close(number)


def test_a_broken_handshake_prints_nothing(switch_on, caplog):
    room = switch_on()
    caplog.clear()
    with socket.create_connection(("127.0.0.1", room.port), 30) as client:
        client.sendall(b"\x16\x03\x01\x00\x04oops")
        while client.recv(100):
            pass
    with trusting().wrap_socket(socket.create_connection(("127.0.0.1", room.port), 30)) as client:
        client.sendall(b"POST /pair HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
    assert Phone(room.port).code() and not caplog.records
