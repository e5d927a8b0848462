"""The live hearing: a `Listener` in a process of its own, which is replaced when it fails."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from narrator.child import Child, Lost, Supervisor
from narrator.game.commands import Command
from narrator.hearing import registry
from narrator.hearing.audio import RATE, SILENCE_DBFS, Samples, dbfs, variance
from narrator.hearing.reports import CAUGHT_UP, Report, Status
from narrator.hearing.settings import HearingSettings
from narrator.language import Language

_BACKLOG_BYTES = 3 * RATE * 4 * 2
"""Three seconds of both streams. A recogniser further behind than this is restarted."""
_MOST_HELD = 8
_MOST_EARLY = 640
"""Blocks of the two streams that are kept while the recogniser loads: about 15 s."""
_CATCH_UP_ROUNDS = 3
_METER_FALL_DB_S = 40
_RETRY_S = (0.1, 10.0)
_STEADY_S = 30
_FAILED_LOADS = 2

_Call = tuple[str, tuple[Any, ...]]


class Ear(Supervisor):
    """Each method may be called from any thread, and only `close` waits. `deliver` runs on the ear's thread."""

    def __init__(self, language: Language, settings: HearingSettings, deliver: Callable[[Report], None]) -> None:
        super().__init__("narrator.hearing.worker")
        self.level = SILENCE_DBFS
        """dBFS at the microphone, falling slowly enough to be read."""
        self._language, self._settings, self._deliver = language, settings, deliver
        self._lock = threading.RLock()
        self._held: list[_Call] = []
        self._sent_bytes = 0
        # What a new process must be told.
        self._early: deque[_Call] = deque(maxlen=_MOST_EARLY)
        self._state: dict[str, tuple[Any, ...]] = {}
        self._lines: deque[_Call] = deque(maxlen=16)
        self._ready = self._fell_behind = False
        self._damage: str | None = None
        self._failed_loads, self._retry_s, self._started = 0, _RETRY_S[0], time.monotonic()
        self.start()

    @property
    def pid(self) -> int | None:
        """The recogniser's process."""
        child = self._child
        return child.pid if child else None

    def feed(self, samples: Samples, at: float) -> None:
        """The microphone: mono at 16 kHz. `at` is `time.monotonic()` of the last sample."""
        if len(samples):
            self.level = max(dbfs(variance(samples)), self.level - _METER_FALL_DB_S * len(samples) / RATE)
            self._post("feed", samples.copy(), at)

    def speaker_played(self, samples: Samples, at: float) -> None:
        """Every block given to the speaker, silent ones too, at 16 kHz. `at` is when its last sample is audible."""
        self._post("speaker_played", samples.copy(), at)

    def listen_for(self, commands: Collection[Command]) -> None:
        self._remember("listen_for", tuple(commands))

    def push_to_talk(self, held: bool) -> None:
        self._remember("push_to_talk", held)

    def narrator_says(self, text: str, began: float, ended: float) -> None:
        """Call it as a line starts, and again with the same `began` if the line is cut short."""
        with self._lock:
            self._lines.append(("narrator_says", (text, began, ended)))
            self._post("narrator_says", text, began, ended)

    def stood(self, began: float) -> None:
        """The command heard at `Heard.began` was not undone, so it was the host's voice."""
        self._post("stood", began)

    def keyed(self, command: Command) -> None:
        """If the host has just said it and was not obeyed, the hearing learns that it was the host."""
        self._post("keyed", command, time.monotonic())

    def speaking(self, seat: int) -> None:
        """Whose turn it is, or 0."""
        self._remember("speaking", seat)

    def _remember(self, method: str, value: object) -> None:
        with self._lock:
            if self._state.get(method) != (value,):
                self._state[method] = (value,)
                self._post(method, value)

    def _post(self, method: str, *arguments: Any) -> None:
        with self._lock:
            if not (self._ready and (child := self._child)):
                if method in ("feed", "speaker_played"):
                    self._early.append((method, arguments))
                return
            self._held.append((method, arguments))
            # Waking up costs more than the work, and the speaker's sound is of no use before the microphone's.
            if method != "speaker_played" or len(self._held) >= _MOST_HELD:
                self._sent_bytes += child.send(*self._held)
                self._held.clear()
            if min(child.unsent_bytes, self._sent_bytes) > _BACKLOG_BYTES:
                self._fell_behind = True
                child.kill()

    def _report(self, report: Any) -> None:
        if not self._closed.is_set():
            self._deliver(report)

    def _follow(self, child: Child) -> None:
        self._started, self._fell_behind = time.monotonic(), False
        child.send((self._language, self._settings))
        status = child.receive(None)
        assert isinstance(status, Status)
        if status.ready:
            self._warm_up(child)
        self._report(replace(status, problem=self._damage, cause="damaged_model") if self._damage else status)
        while status.ready:
            self._report(child.receive(None))

    def _warm_up(self, child: Child) -> None:
        """The greeting is spoken during the loading, and the echo canceller should learn from it.

        That sound is sent before the commands to listen for, so nothing that was said so long ago is obeyed. A slow
        machine needs seconds for it, and is not counted as behind until it has nearly caught up.
        """
        for _ in range(_CATCH_UP_ROUNDS):
            self._send_what_waits(child)
            child.send(CAUGHT_UP)
            while (report := child.receive(None)) != CAUGHT_UP:
                self._report(report)
        with self._lock:
            self._send_what_waits(child)
            self._ready, self._held, self._sent_bytes = True, [], 0

    def _send_what_waits(self, child: Child) -> None:
        with self._lock:
            for call in (*self._lines, *self._early, *self._state.items()):
                child.send(call)
            self._early.clear()

    def _recover(self, lost: Lost) -> float | None:
        self._failed_loads = 0 if self._ready else self._failed_loads + 1
        self._ready = False
        if self._failed_loads >= _FAILED_LOADS and (blame := registry.after_crashes(self._language, self._settings)):
            self._damage, settings = blame
            if not settings:
                self._report(Status(False, "", self._damage, cause="damaged_model"))
                return None
            self._settings = settings
        elif self._failed_loads <= 1:
            problem = "The recogniser stopped or fell behind, and is starting again. The keypad still works."
            logging.getLogger(__name__).warning("%s (%s)", problem, "it fell behind" if self._fell_behind else lost)
            self._report(Status(False, "", problem, cause="restarting"))
        steady = time.monotonic() - self._started > _STEADY_S
        self._retry_s = _RETRY_S[0] if steady else min(2 * self._retry_s, _RETRY_S[1])
        return self._retry_s
