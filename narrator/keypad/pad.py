"""The table's own screen and keys: a window if there is a display, and else the number pad alone."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from narrator.keypad.devices import Devices
from narrator.screen.inputs import Input
from narrator.screen.model import Screen

if TYPE_CHECKING:
    from narrator.keypad.window import Window


class Pad:
    """Make it and use it on the main thread, as SDL demands."""

    def __init__(self, screen: bool, fullscreen: bool = False, *, devices: Callable[[], Devices] = Devices) -> None:
        self._window: Window | None = None
        if screen:
            from narrator.keypad.window import open_window

            self._window = open_window((800, 480), fullscreen)
        self.has_screen = self._window is not None
        self._lacks_display = screen and not self.has_screen
        self._keys = self._window or devices()

    @property
    def problem(self) -> str | None:
        """A language key. It changes as a number pad comes and goes."""
        return self._keys.problem or ("screen.problems.no_display" if self._lacks_display else None)

    def read(self, now: float) -> list[Input]:
        return list(self._keys.read(now))

    def show(self, screen: Screen) -> None:
        if self._window:
            self._window.show(screen)

    def close(self) -> None:
        self._keys.close()
