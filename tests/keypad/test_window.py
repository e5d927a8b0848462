"""The real window on a real X server, with keys and clicks from xdotool."""

import os
import signal
import subprocess
import sys

import pygame
import pytest

from narrator.keypad.pad import Pad
from narrator.screen.inputs import Key, MenuKey, Pick, Press, Quit, Touched, Typed
from narrator.screen.scene import Item, Page, Talk
from tests.keypad.hosting import Host, play_whole_game
from tests.keypad.xvfb import xvfb
from tests.playing import TEN
from tests.sound.pulse import until

pytestmark = pytest.mark.devices


class WindowHost(Host):
    def __init__(self, display, pad, *args, **kwargs):
        self.display, self.pad = display, pad
        super().__init__(*args, **kwargs)
        self.settle()

    def settle(self):
        # A round trip on the window's own connection: its events come before the answer.
        pygame.mouse.get_pos(desktop=True)
        self.read(self.pad)
        self.pad.show(self.screen)

    def send(self, keys):
        self.display.press(keys)
        self.settle()

    def xdotool(self, *words):
        self.display.run("xdotool", *words)
        self.settle()

    def shown(self):
        self.settle()
        return pygame.image.tobytes(pygame.display.get_surface(), "RGB")


@pytest.fixture(scope="module")
def display():
    with xvfb((1024, 600)) as display:
        yield display


@pytest.fixture
def hosting(display, monkeypatch):
    for name, value in display.env.items():
        monkeypatch.setenv(name, value)
    pad = Pad(screen=True)
    assert pad.has_screen and pad.problem is None
    display.run("xdotool", "mousemove", 5, 5)
    yield lambda *args, **kwargs: WindowHost(display, pad, *args, **kwargs)
    pad.close()


def test_a_whole_game_by_keys_alone(hosting):
    host = hosting("party", players=5)
    assert play_whole_game(host, host.press) in (*host.view.rules.sides, "draw")


def test_numlock_and_the_layout_change_nothing(hosting, display):
    host = hosting("party", {1: "mafia"}).until("discussion")
    try:
        for layout in ("ru", "de", "ara", "us"):
            display.run("setxkbmap", layout)
            assert host.press("- 10 Enter NumLock - 4 Enter") == ["foul 10", "foul 4"]
    finally:
        display.run("setxkbmap", "us")


def test_a_held_key_acts_once(hosting, display):
    host = hosting("sport", TEN).until("speech")
    display.hold("+")
    # Held for long enough, the server repeats it, and SDL passes the repeats on as text.
    pygame.key.start_text_input()
    repeats = []
    until(lambda: repeats.extend(pygame.event.get(pygame.TEXTINPUT)) or host.settle() or len(repeats) > 3)
    display.release("+")
    assert host.view.seat == 2


def test_the_clicker_steps_and_pauses_and_escape_does_not_quit(hosting):
    host = hosting("sport", TEN).until("speech")
    assert [host.press(key) for key in ("Escape", "PageDown", "PageUp", "PageDown")] == [
        *([], ["next"], ["pause"], ["resume"])
    ]
    host.extras = {"push_to_talk": True}
    assert host.press("PageUp") == [Talk(True), Talk(False)]
    host.xdotool("key", "ctrl+q")
    assert host.actions[-1] == Quit()


def test_roles_show_only_while_held_and_go_with_the_focus(hosting, display):
    host = hosting("sport", TEN).until("speech")
    table = host.shown()
    host.press("/")
    display.hold(".")
    assert host.shown() != table
    display.release(".")
    assert host.shown() == table

    host.xdotool("mousemove", *host.spot(Press(Key.ROLES)), "mousedown", 1)
    assert host.shown() != table
    host.xdotool("mouseup", 1)
    assert host.shown() == table

    host.press("/")
    display.hold(".")
    assert host.shown() != table
    root = display.run("xdotool", "search", "--maxdepth", 0, "").split()[0]
    host.xdotool("mousemove", 1000, 590, "windowfocus", root)
    try:
        until(lambda: host.shown() == table)
    finally:
        display.release(".")


def test_clicks_nominate_and_work_the_menu(hosting):
    host = hosting("sport", TEN).until("speech")
    for target in (Pick(7), Press(Key.ENTER), Press(Key.NEXT)):
        host.xdotool("mousemove", *host.spot(target), "click", 1)
    assert host.journal[-2:] == ["nominate 7", "next"]

    host.extras = {"page": Page("Menu", (Item("New game"), Item("Music", "5", adjustable=True)))}
    host.settle()
    host.xdotool("mousemove", *host.spot(Touched(1, MenuKey.MORE)), "click", 1, "click", 5)
    assert host.actions[-2:] == [Touched(1, MenuKey.MORE), MenuKey.DOWN]


@pytest.mark.parametrize(("layout", "name"), [("us", "Fox 2"), ("ru", "Лиса"), ("ara", "قمر")])
def test_a_name_is_typed_in_any_script(hosting, display, layout, name):
    host = hosting()
    host.extras = {"page": Page("Name", asks_text=True)}
    try:
        display.run("setxkbmap", layout)
        host.settle()
        host.xdotool("type", name)
        # The number pad steers the keyboard on the screen, and types no digit.
        assert host.press("NumLock 6 NumLock 4 Enter") == [Typed(name)]
    finally:
        display.run("setxkbmap", "us")


def test_a_resized_window_is_laid_out_again(hosting):
    host = hosting("sport", TEN, size=(480, 320)).until("speech")
    host.xdotool("windowsize", pygame.display.get_wm_info()["window"], 480, 320)
    host.xdotool("mousemove", *host.spot(Press(Key.NEXT)), "click", 1)
    assert host.view.seat == 2
    host.pixels()
    assert host.shown() == pygame.image.tobytes(host.painter.surface, "RGB")


def test_the_pad_opens_no_sound_and_dies_of_sigterm(display):
    program = (
        "from narrator.keypad.pad import Pad; import signal\n"
        "pad = Pad(True, fullscreen=True); import pygame\n"
        "print(pad.has_screen, pygame.mixer.get_init(), pygame.display.get_window_size(), flush=True); signal.pause()"
    )
    env = os.environ | display.env
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True, env=env) as child:
        line = child.stdout.readline()
        child.terminate()
        assert child.wait(10) == -signal.SIGTERM
    assert line == "True None (1024, 600)\n"
