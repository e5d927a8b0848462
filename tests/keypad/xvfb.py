"""A private X server, with real key presses and clicks from xdotool."""

import os
import subprocess
from contextlib import contextmanager

# X key codes, not names: with NumLock off, xdotool would press Shift or NumLock to make a `KP_1`.
KEY_CODES = {
    **dict(zip("1234567890", (87, 88, 89, 83, 84, 85, 79, 80, 81, 90), strict=True)),
    **{"Enter": 104, "Backspace": 22, "+": 86, "-": 82, "*": 63, "/": 106, ".": 91, "NumLock": 77},
    **{"PageUp": 112, "PageDown": 117, "Escape": 9, "Space": 65},
}


class Display:
    def __init__(self, name):
        self.name = name
        self.env = {"DISPLAY": name, "SDL_VIDEODRIVER": "x11", "SDL_VIDEO_WINDOW_POS": "0,0"}
        """What a program needs in its environment to open its window here."""

    def run(self, *command):
        done = subprocess.run(list(map(str, command)), env=os.environ | self.env, check=True, capture_output=True)
        return done.stdout.decode()

    def press(self, keys):
        """The pad's keys, such as "- 3 Enter". A number is typed digit by digit."""
        names = [name for word in keys.split() for name in (word if word.isdecimal() else [word])]
        # SDL takes a key that comes down again within 2 ms for auto-repeat.
        self.run("xdotool", "key", "--delay", 10, *(f"{KEY_CODES[name]:03}" for name in names))

    def hold(self, key):
        self.run("xdotool", "keydown", f"{KEY_CODES[key]:03}")

    def release(self, key):
        self.run("xdotool", "keyup", f"{KEY_CODES[key]:03}")

    def pixels(self, area):
        """What that part of the screen shows, as RGB bytes."""
        command = ["import", "-window", "root", "-crop", f"{area.w}x{area.h}+{area.x}+{area.y}", "-depth", "8", "rgb:-"]
        return subprocess.run(command, env=os.environ | self.env, check=True, capture_output=True).stdout

    def click(self, x, y):
        self.run("xdotool", "mousemove", x, y, "click", 1)


@contextmanager
def xvfb(size=(800, 480)):
    """There is no window manager: a window opens in the top left corner, and has the keys."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*size), "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield Display(f":{number}")
        finally:
            server.terminate()
