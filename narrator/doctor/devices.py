"""The speaker, the microphone, the screen and the keys, each opened as `narrator play` opens it."""

import os
import queue
from collections.abc import Callable
from ctypes.util import find_library
from pathlib import Path

from narrator.doctor.findings import Finding, Findings, IfItStops, failure, note, ok
from narrator.settings import Store
from narrator.sound.devices import Kind, Link, Opened, Unavailable

_STREAMS = {"speaker": "narrator.sound.playback", "microphone": "narrator.sound.capture"}
_STOP_FIRST = "A running narrator holds it too: on a Pi, first run `sudo systemctl stop narrator`."
_GRAPHICS = {"drm": "libdrm2", "gbm": "libgbm1", "EGL": "libegl1", "GLESv2": "libgles2"}
"""What SDL loads to draw with no desktop, and the Debian package of each."""


def _join(group: str) -> str:
    return f"Add this user to the group, and log in again: sudo usermod -aG {group} $USER"


def _forbidden(folder: Path, pattern: str) -> bool:
    found = list(folder.glob(pattern))
    return bool(found) and not any(os.access(path, os.R_OK | os.W_OK) for path in found)


def _stream(kind: Kind, name: str, grade: Callable[[str, str], Finding], dev: Path) -> Finding:
    messages: queue.SimpleQueue[object] = queue.SimpleQueue()
    link = Link(_STREAMS[kind], kind, name, messages.put)
    link.start()
    try:
        while not isinstance(message := messages.get(), Opened | Unavailable):
            pass
    finally:
        link.close()
    if isinstance(message, Opened):
        return ok(f"{name or 'the default device'} opens at {message.rate} Hz")
    if "PortAudio is missing" in message.reason:
        return failure("PortAudio is missing", "Install it (on Debian: sudo apt install libportaudio2).")
    if _forbidden(dev / "snd", "controlC*"):
        return failure(f"this user may not open the sound cards in {dev / 'snd'}", _join("audio"))
    return grade(message.reason, f"Plug it in, or pick another with `narrator soundcheck`. {_STOP_FIRST}")


def speaker(lang: str, dev: Path = Path("/dev")) -> Findings:
    yield _stream("speaker", Store().now.sound.speaker, failure, dev)


def microphone(lang: str, dev: Path = Path("/dev")) -> Findings:
    # A club that has never chosen a microphone may be hosting by keypad.
    name = Store().now.sound.microphone
    yield _stream("microphone", name, failure if name else note, dev)


def _no_display(dev: Path) -> Finding:
    if wanted := os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return failure(f"the display {wanted} does not open", "Run it from the desktop, or play with --no-screen.")
    if _forbidden(dev / "dri", "card*"):
        return note(f"this user may not open the screens in {dev / 'dri'}", _join("video,render"))
    missing = [package for name, package in _GRAPHICS.items() if not find_library(name)]
    if missing and (dev / "dri").exists():
        return note("the libraries that draw with no desktop are missing", f"sudo apt install {' '.join(missing)}")
    return note("there is no display, so menus are spoken", f"For a screen, plug it in and start again. {_STOP_FIRST}")


def _keys(dev: Path) -> Finding:
    from narrator.keypad.devices import Devices

    keys = Devices(dev / "input")
    problem = keys.problem
    keys.close()
    if not problem:
        return ok("a number pad or keyboard can be read")
    if problem.endswith("no_permission"):
        return failure(f"this user may not read the keys in {dev / 'input'}", _join("input"))
    return note("no number pad was found", "Plug one in.")


def screen(lang: str, dev: Path = Path("/dev")) -> Findings:
    import pygame

    from narrator.keypad.window import open_window

    yield IfItStops(failure("the window does not open", "Mend the graphics driver, or play with --no-screen."))
    driver = None
    if window := open_window((320, 200), fullscreen=False):
        driver = pygame.display.get_driver().lower()
        window.close()
    yield ok(f"a window opens ({driver})") if driver else _no_display(dev)
    # A desktop hands over the keys itself.
    if driver in (None, "kmsdrm"):
        yield _keys(dev)
