"""The live hearing: a `Listener` in a process of its own, which is replaced when it fails."""

import contextlib
import logging
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from typing import IO, Any

import msgspec

from narrator.game.commands import Command
from narrator.hearing.audio import RATE, SILENCE_DBFS, Samples, dbfs, variance
from narrator.hearing.models import is_english, model_folder
from narrator.hearing.recogniser import damaged, installed
from narrator.hearing.reports import Report, Status
from narrator.hearing.settings import HearingSettings
from narrator.language import Language

_BACKLOG = 3 * RATE
"""Samples of one stream that may wait. A recogniser further behind than this is restarted."""
_MOST_CALLS = 10_000
_CALLS_AT_ONCE = 3
_METER_FALL_DB_S = 40
_RETRY_S = (0.1, 10.0)
_STEADY_S = 30
_FAILED_LOADS = 2

_Call = tuple[str, tuple[Any, ...]]
_log = logging.getLogger(__name__)


class Ear:
    """No method blocks, and each may be called from any thread. `deliver` is called from a thread of the ear's."""

    def __init__(self, language: Language, settings: HearingSettings, deliver: Callable[[Report], None]) -> None:
        self.level = SILENCE_DBFS
        """dBFS at the microphone, falling slowly enough to be read."""
        self._language, self._settings, self._deliver = language, settings, deliver
        self._changed = threading.Condition()
        self._calls: deque[_Call] = deque()
        self._waiting = {"feed": 0, "speaker_played": 0}
        # What a new process must be told.
        self._state: dict[str, tuple[Any, ...]] = {}
        self._lines: deque[_Call] = deque(maxlen=16)
        self._process: subprocess.Popen[bytes] | None = None
        self._ready = False
        self._closed = threading.Event()
        threading.Thread(target=self._supervise, name="ear", daemon=True).start()

    @property
    def pid(self) -> int | None:
        """The recogniser's process."""
        process = self._process
        return process.pid if process else None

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
        with self._changed:
            self._lines.append(("narrator_says", (text, began, ended)))
            self._post("narrator_says", text, began, ended)

    def close(self) -> None:
        self._closed.set()
        self._stop()

    def _remember(self, method: str, value: object) -> None:
        with self._changed:
            if self._state.get(method) != (value,):
                self._state[method] = (value,)
                self._post(method, value)

    def _post(self, method: str, *arguments: Any) -> None:
        with self._changed:
            if not self._ready:
                return
            self._calls.append((method, arguments))
            if method in self._waiting:
                self._waiting[method] += len(arguments[0])
            if max(self._waiting.values()) > _BACKLOG or len(self._calls) > _MOST_CALLS:
                self._stop()
            # Waking up costs more than the work, and the speaker's sound is of no use before the microphone's.
            if method != "speaker_played" or self._waiting[method] > _BACKLOG / 10:
                self._changed.notify()

    def _stop(self) -> None:
        with self._changed:
            self._ready = False
            self._calls.clear()
            self._waiting = dict.fromkeys(self._waiting, 0)
            self._changed.notify()
            if self._process:
                self._process.kill()

    def _report(self, report: Report) -> None:
        if not self._closed.is_set():
            self._deliver(report)

    def _supervise(self) -> None:
        settings, retry_s, failed_loads = self._settings, _RETRY_S[0], 0
        fault: dict[str, Any] = {}
        while True:
            started = time.monotonic()
            status = self._run(settings, fault)
            if self._closed.is_set() or (status and not status.ready):
                return
            failed_loads = 0 if status else failed_loads + 1
            on_vosk = settings.recogniser != "pocketsphinx" and "vosk" in installed(self._language, settings)
            if failed_loads >= _FAILED_LOADS and on_vosk:
                # Some damage makes Vosk abort the process rather than raise.
                fault = {"problem": damaged(model_folder(self._language, settings)), "cause": "damaged_model"}
                if not is_english(self._language):
                    self._report(Status(False, "", **fault))
                    return
                settings = msgspec.structs.replace(settings, recogniser="pocketsphinx")
            elif status or failed_loads == 1:
                problem = "The recogniser stopped or fell behind, and is starting again. The keypad still works."
                _log.warning(problem)
                self._report(Status(False, "", problem, cause="restarting"))
            retry_s = _RETRY_S[0] if time.monotonic() - started > _STEADY_S else min(2 * retry_s, _RETRY_S[1])
            if self._closed.wait(retry_s):
                return

    def _run(self, settings: HearingSettings, fault: dict[str, Any]) -> Status | None:
        """One process, from its start to its end. Returns its status, or None if it died while loading."""
        status = writer = None
        command = [sys.executable, "-P", "-m", "narrator.hearing.worker"]
        with (
            contextlib.suppress(EOFError, OSError, pickle.UnpicklingError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        ):
            assert process.stdin and process.stdout
            self._process = process
            try:
                if self._closed.is_set():
                    return None
                _send(process.stdin, (self._language, settings))
                status = Status(**vars(pickle.load(process.stdout)) | fault)
                with self._changed:
                    self._calls.extend([*self._state.items(), *self._lines])
                    self._ready = status.ready
                writer = threading.Thread(target=self._write, args=[process.stdin], name="ear writer", daemon=True)
                writer.start()
                self._report(status)
                while True:
                    self._report(pickle.load(process.stdout))
            finally:
                self._stop()
                if writer:
                    writer.join()
        return status

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError):
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._calls or not self._ready)
                    if not self._ready:
                        return
                    calls = [self._calls.popleft() for _ in range(min(len(self._calls), _CALLS_AT_ONCE))]
                    for method, arguments in calls:
                        if method in self._waiting:
                            self._waiting[method] -= len(arguments[0])
                _send(pipe, *calls)


def _send(pipe: IO[bytes], *messages: object) -> None:
    pipe.write(b"".join(map(pickle.dumps, messages)))
    pipe.flush()
