"""Keys with no display, read straight from Linux's input devices."""

import os
import struct
from contextlib import suppress
from pathlib import Path

from narrator.keypad.keys import BY_LINUX_CODE
from narrator.screen.inputs import Key, Press, Release

SCAN_SECONDS = 1.0
EVENT = struct.Struct("llHHi")
"""`struct input_event` of linux/input.h: seconds, microseconds, type, code and value."""
_EV_SYN, _EV_KEY, _SYN_DROPPED = 0, 1, 3
_UP, _DOWN = 0, 1
"""The third value, 2, is a repeat."""
_BUS_CEC = "001e"
"""A Pi's HDMI ports are input devices on this bus, for a television's remote control."""
_MENU_KEYS = {Key.ENTER, Key.BACK, Key.ESCAPE, Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT}
"""The media buttons of a headset or a receiver often claim these, and they cannot host a game."""


class Devices:
    def __init__(self, folder: Path = Path("/dev/input"), described_in: Path = Path("/sys/class/input")) -> None:
        self._folder, self._described_in = folder, described_in
        self._open: dict[Path, int] = {}
        self._forbidden = False
        self._scanned = 0.0
        self._scan()

    @property
    def problem(self) -> str | None:
        if self._open:
            return None
        return "screen.problems.no_permission" if self._forbidden else "screen.problems.no_keyboard"

    def read(self, now: float) -> list[Press | Release]:
        keys: list[Press | Release] = []
        for path, descriptor in list(self._open.items()):
            try:
                keys += _decoded(os.read(descriptor, EVENT.size * 256))
            except BlockingIOError:
                pass
            except OSError:
                keys.append(self._drop(path))
        if now - self._scanned >= SCAN_SECONDS:
            self._scanned = now
            keys += [self._drop(path) for path in list(self._open) if not path.exists()]
            self._scan()
        return keys

    def close(self) -> None:
        for path in list(self._open):
            self._drop(path)

    def _drop(self, path: Path) -> Release:
        os.close(self._open.pop(path))
        return Release()

    def _scan(self) -> None:
        self._forbidden = False
        for path in self._folder.glob("event*"):
            if path not in self._open and self._has_our_keys(path):
                try:
                    self._open[path] = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
                except OSError as error:
                    # A new device is root's alone until udev has seen it, so the next scan tries again.
                    self._forbidden |= isinstance(error, PermissionError)

    def _has_our_keys(self, path: Path) -> bool:
        """A power button and a headset's volume keys are input devices too."""
        described = self._described_in / path.name / "device"
        try:
            words = (described / "capabilities/key").read_text().split()
        except OSError:
            return True
        with suppress(OSError):
            if (described / "id/bustype").read_text().strip() == _BUS_CEC:
                return False
        # One bit for each key code, in words of a C long, the highest first.
        bits = sum(int(word, 16) << place * 8 * struct.calcsize("l") for place, word in enumerate(reversed(words)))
        return any(bits >> code & 1 for code, press in BY_LINUX_CODE.items() if press.key not in _MENU_KEYS)


def _decoded(data: bytes) -> list[Press | Release]:
    keys: list[Press | Release] = []
    for _, _, kind, code, value in EVENT.iter_unpack(data[: len(data) - len(data) % EVENT.size]):
        if (kind, code) == (_EV_SYN, _SYN_DROPPED):
            keys.append(Release())
        elif kind == _EV_KEY and value in (_UP, _DOWN) and (press := BY_LINUX_CODE.get(code)):
            keys.append(press if value == _DOWN else Release(press.key))
    return keys
