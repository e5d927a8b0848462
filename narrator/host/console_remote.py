"""Joins the host's remote to the console."""

import queue
import re
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from narrator.errors import Problem, Worded
from narrator.host import faults
from narrator.language import Language
from narrator.remote.service import Remote
from narrator.table.console import Answer, Console
from narrator.table.timer import Clock

if TYPE_CHECKING:
    from narrator.host.console_device import ConsoleDevice

_PAIRING = re.compile(r"\s*(?:unpair|pair\s+(?P<code>\S+))\s*", re.IGNORECASE)


class ConsoleRemote:
    """The console's thread waits for a line, so a second one serves the phones. Whichever works holds `turn`."""

    def __init__(self, console: Console, clock: Clock, turn: threading.Lock, on_change: Callable[[], None]) -> None:
        self.console, self.remote = console, Remote(self)
        self._clock, self._turn, self._on_change = clock, turn, on_change
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        threading.Thread(target=self._work, name="remote", daemon=True).start()

    @property
    def language(self) -> Language:
        return self.console.language

    def soon(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)

    def _work(self) -> None:
        while True:
            job = self._jobs.get()
            with self._turn:
                try:
                    job()
                except Problem as problem:
                    faults.report(str(problem))
                except Exception as error:
                    faults.report_bug(error)

    def attach(self) -> "ConsoleDevice":
        from narrator.host.console_device import ConsoleDevice

        return ConsoleDevice(self.console, self._clock, self._on_change)

    def detach(self, device: "ConsoleDevice") -> None:
        self.console.table.drop_question(device.sender)

    def send(self, line: str) -> Answer:
        """As the console's own, and `pair` and `unpair` too."""
        if not (found := _PAIRING.fullmatch(line)):
            return self.console.send(line)
        try:
            self.remote.pairing.admit(found["code"]) if found["code"] else self.remote.forget()
        except Worded as problem:
            return Answer(problem.text(self.language))
        lines = self.language.aloud("host", "remote.connected" if found["code"] else "remote.forgotten")
        return Answer(said=list(map(str, lines)), cues=list(lines))
