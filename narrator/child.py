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

_HOLDS_PACKAGE = Path(__file__).resolve().parents[1]
_END = object()


class Lost(Exception):
    """The child has ended, or did not answer in time."""


def background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Child:
    """Runs `python -m module arguments`."""

    def __init__(self, module: str, *arguments: str) -> None:
        # With `-P`, a file in the working folder cannot pass for a library.
        path = os.pathsep.join(filter(None, [str(_HOLDS_PACKAGE), os.environ.get("PYTHONPATH")]))
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # ALSA, mpg123 and ONNX Runtime all chatter there.
                # glibc would give each thread a heap of its own: 10 MB more for the speaker's process.
                env=os.environ | {"PYTHONPATH": path, "MALLOC_ARENA_MAX": "1"},
            )
        except OSError as error:
            raise Lost(f"its process could not start ({error.strerror})") from error
        self.pid = self._process.pid
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._queued = self._written = 0
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        background(self._write)
        background(self._read)

    def send(self, message: object, *more: object) -> int:
        """Never waits. Returns the size in bytes."""
        data = b"".join(map(pickle.dumps, (message, *more)))
        self._queued += len(data)
        self._outbox.put(data)
        return len(data)

    def receive(self, seconds: float | None) -> object:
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

    @property
    def unsent_bytes(self) -> int:
        return self._queued - self._written

    def kill(self) -> None:
        """A polite close would hang when the sound server is frozen."""
        self._process.kill()
        self._outbox.put(b"")

    def end(self) -> None:
        self.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)

    close = end

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()
                self._written += len(data)

    def _read(self) -> None:
        assert self._process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self._process.stdout as pipe:
            while True:
                self._inbox.put(pickle.load(pipe))
        self._inbox.put(_END)


class Supervisor:
    """Keeps one child running, on a thread of its own, until it is closed."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._command = (module, *arguments)
        self._child: Child | None = None
        self._closed = threading.Event()

    def start(self) -> None:
        self._thread = background(self._keep)

    def send(self, message: object) -> None:
        if child := self._child:
            child.send(message)

    def close(self) -> None:
        self._closed.set()
        if child := self._child:
            child.end()
        if threading.current_thread() is not self._thread:
            self._thread.join(1)

    def _follow(self, child: Child) -> None:
        """Talk with a new child until it is `Lost`. Returning ends the supervision."""
        raise NotImplementedError

    def _recover(self, lost: Lost) -> float | None:
        """The seconds to wait before the next child; None to give up."""
        raise NotImplementedError

    def _keep(self) -> None:
        while True:
            try:
                self._child = Child(*self._command)
                try:
                    return None if self._closed.is_set() else self._follow(self._child)
                finally:
                    self._child.end()
                    self._child = None
            except Lost as lost:
                if self._closed.is_set() or (seconds := self._recover(lost)) is None or self._closed.wait(seconds):
                    return None


class Parent:
    """The child's end of the pipes. Leaving the `with` block ends the process, and passes on any error."""

    def __init__(self, *, reads_ahead: bool = True) -> None:
        """Without `reads_ahead` the child reads its standard input itself, and must end when that closes."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
        self.pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Whatever a library prints must stay out of the pipe.
        self._lock = threading.Lock()
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.excepthook = lambda failure: self.leave(failure.exc_value)
        if reads_ahead:
            background(self._read)

    def __enter__(self) -> "Parent":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.leave(error)

    def send(self, message: object) -> None:
        with self._lock:
            self.pipe.write(pickle.dumps(message))
            self.pipe.flush()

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
