"""Child processes that swap objects with their parent over pipes, and end when it does."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

_HOLDS_PACKAGE = Path(__file__).resolve().parents[2]
_END = object()


class Lost(Exception):
    """The child has ended, or did not answer in time."""


def background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Child:
    """Runs `python -m module arguments`. Paths given to it must be absolute."""

    def __init__(self, module: str, *arguments: str) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-m", module, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # ALSA, mpg123 and ONNX Runtime all chatter there.
                cwd=_HOLDS_PACKAGE,
            )
        except OSError as error:
            raise Lost(f"its process could not start ({error.strerror})") from error
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        background(self._write)
        background(self._read)

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, seconds: float) -> object:
        try:
            message = self._inbox.get(timeout=seconds)
        except queue.Empty:
            raise Lost("it stopped answering") from None
        if message is _END:
            raise Lost("it stopped")
        if isinstance(message, Lost):
            raise message
        return message

    @property
    def backlog(self) -> int:
        return self._inbox.qsize()

    def end(self) -> None:
        """Kill it: a polite close hangs when the sound server is frozen."""
        self._process.kill()
        self._outbox.put(_END)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (message := self._outbox.get()) is not _END:
                pipe.write(pickle.dumps(message))
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self._process.stdout as pipe:
            while True:
                self._inbox.put(pickle.load(pipe))
        self._inbox.put(_END)


class Parent:
    """The child's end of the pipes. Leaving the `with` block ends the process, and passes on any error."""

    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Whatever a library prints must stay out of the pipe.
        self._lock = threading.Lock()
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.excepthook = lambda failure: self.leave(failure.exc_value)
        background(self._read)

    def __enter__(self) -> "Parent":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.leave(error)

    def send(self, message: object) -> None:
        with self._lock:
            self._pipe.write(pickle.dumps(message))
            self._pipe.flush()

    def receive(self) -> object:
        return self._inbox.get()

    def leave(self, error: BaseException | None) -> None:
        with contextlib.suppress(OSError):
            if error:
                self.send(Lost(str(error) or type(error).__name__))
        os._exit(0)  # Exit handlers would close the stream, which can hang.

    def _read(self) -> None:
        # The pipe closes however the parent ends, even by SIGKILL.
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._inbox.put(pickle.load(sys.stdin.buffer))
        os._exit(0)
