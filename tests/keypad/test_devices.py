"""The pad with no display: real `input_event` bytes, through FIFOs that stand in for /dev/input."""

import errno
import os
import struct

import pytest

from narrator.game.commands import Command, Verb
from narrator.keypad.devices import SCAN_SECONDS, Devices
from narrator.keypad.pad import Pad
from narrator.screen.controls import Controls
from narrator.screen.scene import Talk
from tests.keypad.hosting import Host, in_speech, keys_of, play_whole_game

# From linux/input-event-codes.h.
CODES = {"7": 71, "8": 72, "9": 73, "-": 74, "4": 75, "5": 76, "6": 77, "+": 78, "1": 79, "2": 80, "3": 81, "0": 82}
CODES |= {".": 83, "Enter": 96, "/": 98, "*": 55, "Backspace": 14}
NUMLOCK = 69


def report(code, value):
    """As a USB keyboard sends it: the scancode, the key, and the end of the report."""
    events = ((4, 4, 0x70059), (1, code, value), (0, 0, 0))
    return b"".join(struct.pack("@llHHi", 1_700_000_000, 250, *event) for event in events)


class Bench:
    def __init__(self, folder):
        self.folder, self.now, self.pipes = folder, 0.0, {}

    def pad(self, screen=False):
        return Pad(screen, devices=lambda: Devices(self.folder, self.folder / "class"))

    def read(self, pad, host):
        host.clock.now = self.now
        return host.read(pad)

    def plug(self, name="event3", keys=None, bus="0003"):
        os.mkfifo(self.folder / name)
        self.pipes[name] = os.open(self.folder / name, os.O_RDWR)
        if keys:
            described = self.folder / "class" / name / "device/capabilities"
            described.mkdir(parents=True)
            (described / "key").write_text(keys + "\n")
            (described.parent / "id").mkdir()
            (described.parent / "id/bustype").write_text(bus + "\n")
        self.now += SCAN_SECONDS

    def unplug(self, name="event3"):
        os.close(self.pipes.pop(name))
        (self.folder / name).unlink()
        self.now += SCAN_SECONDS

    def write(self, data, name="event3"):
        os.write(self.pipes[name], data)

    def type(self, keys, name="event3"):
        self.write(b"".join(report(CODES[key], value) for key in keys_of(keys) for value in (1, 0)), name)


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    for name in list(bench.pipes):
        bench.unplug(name)


@pytest.mark.parametrize(("rules", "players"), [("sport", 10), ("club", 10), ("party", 12), ("city", 14)])
def test_a_whole_game_with_no_screen(bench, rules, players):
    bench.plug()
    pad, host = bench.pad(), Host(rules, players=players)
    host.controls = Controls(has_screen=False)

    def press(keys):
        bench.type(keys)
        host.read(pad)

    assert play_whole_game(host, press) in (*host.view.rules.sides, "draw")
    assert not pad.has_screen and pad.problem is None


def test_repeats_and_numlock_are_ignored(bench):
    bench.plug()
    bench.write(report(NUMLOCK, 1) + report(NUMLOCK, 0) + report(78, 1) + report(78, 2) * 9 + report(78, 0))
    assert in_speech().read(bench.pad()) == [Command(Verb.NEXT)]


def test_a_pad_may_come_and_go_and_its_held_key_is_let_go(bench):
    pad, host = bench.pad(), in_speech()
    host.extras = {"push_to_talk": True}
    assert pad.problem == "screen.problems.no_keyboard" and host.language.has(pad.problem)
    for _ in range(2):
        bench.plug()
        assert bench.read(pad, host) == [] and pad.problem is None
        bench.write(report(CODES["."], 1))
        assert bench.read(pad, host) == [Talk(True)]
        bench.unplug()
        assert bench.read(pad, host) == [Talk(False)] and pad.problem


def test_a_device_that_fails_to_read_is_opened_again(bench, monkeypatch):
    def gone(*_):
        raise OSError(errno.ENODEV, "No such device")

    bench.plug()
    pad, host = bench.pad(), in_speech()
    bench.read(pad, host)
    with monkeypatch.context() as patch:
        patch.setattr(os, "read", gone)
        bench.read(pad, host)
    assert pad.problem
    bench.now += SCAN_SECONDS
    bench.read(pad, host)
    bench.type("+")
    assert bench.read(pad, host) == [Command(Verb.NEXT)]


def test_a_power_button_is_no_number_pad(bench):
    bench.plug("event0", keys="10000000000000 0")
    pad = bench.pad()
    assert pad.problem == "screen.problems.no_keyboard"
    bench.plug("event1", keys="5000fff80 80000000004000")
    pad.read(bench.now)
    assert pad.problem is None


def test_a_device_that_may_not_be_read_names_the_cure(bench, monkeypatch):
    def forbidden(*_):
        raise PermissionError

    bench.plug()
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbidden)
        problem = bench.pad().problem
    assert "input" in in_speech().language.text(problem)


def test_with_no_display_the_screen_is_given_up_and_the_pad_works(bench, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    bench.plug()
    pad = bench.pad(screen=True)
    assert (pad.has_screen, pad.problem) == (False, "screen.problems.no_display")
    bench.type("- 3 Enter")
    assert in_speech().read(pad) == [Command(Verb.FOUL, (3,))]
    pad.close()


ENTER_AND_ARROWS, PAGE_KEYS = (28, 103, 105, 106, 108), (104, 109)


@pytest.mark.parametrize(
    ("codes", "bus", "is_pad"),
    [
        (ENTER_AND_ARROWS + PAGE_KEYS, "001e", False),
        (ENTER_AND_ARROWS, "0003", False),
        (PAGE_KEYS, "0005", True),
        (CODES.values(), "0003", True),
    ],
    ids=["HDMI remote control", "media buttons", "clicker", "number pad"],
)
def test_only_a_device_that_can_host_counts_as_a_pad(bench, codes, bus, is_pad):
    bits = sum(1 << code for code in codes)
    bench.plug(keys=f"{bits >> 64:x} {bits % 2**64:x}", bus=bus)
    devices = Devices(bench.folder, bench.folder / "class")
    bench.write(report(28, 1))
    assert (devices.problem is None, bool(devices.read(0))) == (is_pad, is_pad)
    devices.close()
