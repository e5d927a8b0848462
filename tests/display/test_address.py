"""`[ADDRESS:]PORT`, a port that cannot be opened, and the link for the QR code."""

import json
import socket
import subprocess
import sys
from types import SimpleNamespace

import ifaddr
import pytest

from narrator import language
from narrator.display import Address
from narrator.errors import Worded
from narrator.host.public_display import PublicDisplay
from tests.display.watching import ask
from tests.playing import sport


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("8080", "127.0.0.1:8080"),
        (" :8080 ", "127.0.0.1:8080"),
        ("LocalHost:80", "127.0.0.1:80"),
        ("0.0.0.0:65535", "0.0.0.0:65535"),
        ("http://192.168.4.1:8080/", "192.168.4.1:8080"),
        ("[::]:8080", "[::]:8080"),
        ("[::1]:8080", "[::1]:8080"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, meant):
    assert str(Address.parse(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["0", "65536", "-1", "80 80", "0.0.0.0", "0.0.0.0:", "television:8080", "1.2.3:80", "::1", "8" * 9999]
)
def test_a_bad_address_is_refused_with_a_good_one_to_copy(typed):
    with pytest.raises(Worded, match=r"is no address for the display.*0\.0\.0\.0:8080"):
        Address.parse(typed)


@pytest.mark.parametrize("code", language.available())
def test_a_port_in_use_is_named_and_the_display_stays_off(code):
    game, display = sport(), PublicDisplay()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Worded, match=f"port {port} is in use") as problem:
            display.open(str(port), game.table, game.console.language)
    assert str(port) in problem.value.text(language.load(code))
    display.show(game.table, game.console.language)
    assert display.link() is None


def test_the_port_can_be_opened_again_at_once(watch):
    watched = watch(sport())
    before = watched.state
    watched.display.open(str(watched.port), watched.game.table, watched.game.console.language)
    assert watched.state == before


def test_with_no_address_only_this_machine_can_look(watch):
    watched = watch(sport())
    link = watched.display.link()
    assert (link.url, link.is_local) == (f"http://127.0.0.1:{watched.port}/", True)


@pytest.mark.parametrize(
    ("own", "named"),
    [
        (["127.0.0.1", "172.17.0.1", "169.254.3.3", "192.168.1.20"], "192.168.1.20"),
        (["127.0.0.1", "169.254.3.3", "172.20.10.2"], "172.20.10.2"),
        (["127.0.0.1"], "127.0.0.1"),
    ],
)
def test_the_link_names_the_address_on_the_rooms_network(own, named, monkeypatch):
    ips = [ifaddr.IP(("fe80::1", 0, 2), 64, "eth0"), *(ifaddr.IP(it, 24, "eth0") for it in own)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    link = Address.parse("0.0.0.0:8080").link()
    assert (link.url, link.is_local) == (f"http://{named}:8080/", named == "127.0.0.1")


def test_the_qr_code_is_square_with_a_light_border_and_a_dark_finder():
    rows = Address.parse("192.168.1.20:8080").link().qr_code
    assert {len(row) for row in rows} == {len(rows)} == {4 + 25 + 4}
    assert not any(map(any, (*rows[:4], *rows[-4:])))
    assert rows[4][:12] == (False,) * 4 + (True,) * 7 + (False,)


PASSED = """
import os, socket, sys
os.dup2(int(sys.argv[1]), 3)
os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS="1")
from narrator.host.public_display import PublicDisplay
from tests.playing import sport

def as_the_unit_does(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(9)

game, display = sport(), PublicDisplay()
sys.addaudithook(as_the_unit_does)
for where in ("1", ""):
    display.open(where, game.table, game.console.language)
print(display.link().url, flush=True)
sys.stdin.read()
display.close()
"""


def test_a_port_passed_by_systemd_is_served_with_no_other_use_of_the_network():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, command = listener.getsockname()[1], [sys.executable, "-c", PASSED, str(listener.fileno())]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, pass_fds=[listener.fileno()], text=True, **pipes) as process:
            assert process.stdout.readline() == f"http://127.0.0.1:{port}/\n"
            assert json.load(ask(port, "/state"))["phase"] == "night"
    assert process.returncode == 0


def test_the_servers_library_is_not_loaded_while_the_display_is_off():
    code = """
import sys
from narrator.host.public_display import PublicDisplay
from tests.playing import sport
game, display = sport(), PublicDisplay()
display.open("", game.table, game.console.language)
display.show(game.table, game.console.language)
print(display.link(), {"aiohttp", "segno", "ifaddr"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "None set()\n"
