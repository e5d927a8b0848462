"""`[ADDRESS:]PORT`, a port that cannot be opened, and the link for the QR code."""

import json
import socket
import subprocess
import sys

import ifaddr
import pytest

from narrator import language
from narrator.errors import Worded
from narrator.host.public_display import PublicDisplay
from narrator.serving import Address, machine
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


@pytest.fixture
def network(monkeypatch, tmp_path):
    """Gives the machine these addresses by interface, and default routes of rising metric."""

    def set_up(addresses, routes=()):
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(("fe80::1", 0, 2), 64, name), ifaddr.IP(address, 24, name)])
            for name, address in {"lo": "127.0.0.1", **addresses}.items()
        ]
        rows = [f"{name}\t00000000\t0100000A\t0003\t0\t0\t{n}00\t00000000\t0\t0\t0" for n, name in enumerate(routes)]
        rows += [f"{name}\t0000000A\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0" for name in addresses]
        if routes:
            (tmp_path / "route").write_text("\n".join(["Iface\tDestination", *rows]))
        monkeypatch.setattr(machine, "ROUTES", tmp_path / "route")
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(socket, "gethostname", lambda: "Table")
        monkeypatch.setattr(socket, "socket", None)  # Nothing may be sent.

    return set_up


@pytest.mark.parametrize(
    ("addresses", "routes", "named"),
    [
        ({"virbr0": "192.168.122.1", "wlan0": "10.0.0.7"}, ["wlan0"], "10.0.0.7"),
        ({"enp0s8": "192.168.56.4", "wlan0": "172.20.10.2"}, ["wlan0"], "172.20.10.2"),
        ({"wlan0": "192.168.1.20", "eth0": "10.0.0.7"}, ["eth0", "wlan0"], "10.0.0.7"),
        ({"tun0": "10.8.0.6", "wlan0": "192.168.1.20"}, ["tun0", "wlan0"], "192.168.1.20"),
        ({"eth0": "192.168.1.20", "wlan0": "10.42.0.1"}, ["eth0"], "10.42.0.1"),
        ({"docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "172.20.10.2"}, [], "172.20.10.2"),
        ({"VirtualBox Host-Only Adapter": "192.168.56.2", "Wi-Fi": "10.0.0.7"}, [], "10.0.0.7"),
        ({"vnic0": "192.168.64.1", "en0": "10.0.0.7"}, [], "10.0.0.7"),
        ({}, [], "127.0.0.1"),
    ],
)
def test_the_link_names_the_address_on_the_rooms_network(network, addresses, routes, named):
    network(addresses, routes)
    link = Address.parse("0.0.0.0:8080").link()
    assert (link.url, link.is_local) == (f"http://{named}:8080/", named == "127.0.0.1")


def test_only_this_machines_names_and_addresses_are_answered(network):
    network({"wlan0": "10.0.0.7"})
    own = [
        "10.0.0.7:80",
        "[::1]:80",
        "[fe80::1]",
        "localhost",
        "table",
        "Table.local.:80",
        "table-2.local",
        "table.lan",
    ]
    others = ["10.0.0.8", "other.example", "table.other.example", "localhost.example", "x.local", "", "table:80@x"]
    assert [host for host in own + others if machine.is_own(host, "127.0.0.1")] == own


def test_the_qr_code_is_square_with_a_light_border_and_a_dark_finder():
    rows = Address.parse("192.168.1.20:8080").link().qr_code
    assert {len(row) for row in rows} == {len(rows)} == {4 + 25 + 4}
    assert not any(map(any, (*rows[:4], *rows[-4:])))
    assert rows[4][:12] == (False,) * 4 + (True,) * 7 + (False,)


PASSED = """
import os, socket, sys
os.dup2(int(sys.argv[1]), 3)
os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS="1", LISTEN_FDNAMES="narrator.socket")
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
