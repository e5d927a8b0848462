"""The screen and the keys, as the live loop sees them."""

import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from narrator.game.commands import Command
from narrator.keypad.controls import Controls, Input
from narrator.keypad.devices import Devices
from narrator.keypad.scene import Action, Scene

if TYPE_CHECKING:
    from narrator.keypad.window import Window


class Pad:
    """Make it and use it on the main thread, as SDL demands."""

    def __init__(
        self,
        screen: bool,
        fullscreen: bool = False,
        size: tuple[int, int] = (800, 480),
        *,
        devices: Callable[[], Devices] = Devices,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._window: Window | None = None
        if screen:
            from narrator.keypad.window import open_window

            self._window = open_window(size, fullscreen)
        self.has_screen = self._window is not None
        self._lacks_display = screen and not self.has_screen
        self._keys = self._window or devices()
        self._controls = Controls(self.has_screen)
        self._clock = clock
        self._unread: deque[Input] = deque()
        self._standing: Scene | None = None
        """The previous scene, unless a command of ours has changed it since."""

    @property
    def problem(self) -> str | None:
        """A language key. It changes as a number pad comes and goes."""
        return self._keys.problem or ("screen.problems.no_display" if self._lacks_display else None)

    @property
    def asking(self) -> Command | None:
        """The keyed command that awaits its second press."""
        return self._controls.entry.asking

    def update(self, scene: Scene) -> list[Action]:
        now = self._clock()
        self._unread.extend(self._keys.read(now))
        events = bool(self._unread)
        # These keys went down before we knew of a step that a timer or a phrase has opened since the last call.
        seen = self._standing if self._standing and self._standing.view.step < scene.view.step else scene
        actions = self._controls.follow(seen if events else scene, now)
        # The keys after an action wait for the scene that it brings about: it may open a menu, or another step.
        while self._unread and not actions:
            actions = self._controls.take(self._unread.popleft(), seen, now)
        self._standing = None if actions else scene
        # Drawing waits for the next call, so that it never delays a command.
        if self._window and not actions and not events:
            self._window.show(scene, self._controls, now)
        return actions

    def close(self) -> None:
        self._keys.close()
