"""The recogniser's process: pickled calls to a `Listener` on standard input, pickled reports on standard output."""

import contextlib
import os
import pickle
import signal
import sys
from typing import BinaryIO

from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Unusable
from narrator.hearing.reports import Status

LOADING_S = 120
_CALL_S = 20


def _end_after(seconds: int) -> None:
    """0 cancels. Windows has no alarm; there the parent ends a recogniser that falls behind."""
    if sys.platform != "win32":
        signal.alarm(seconds)


def serve(calls: BinaryIO, reports: BinaryIO) -> None:
    """Ends when the pipe closes, as it does however the parent dies.

    A call that hangs inside a library never gets back to the pipe. An unhandled alarm ends that too.
    """

    def send(report: object) -> None:
        pickle.dump(report, reports)
        reports.flush()

    _end_after(LOADING_S)
    try:
        listener = Listener(*pickle.load(calls))
    except Unusable as problem:
        send(Status(False, "", str(problem), cause=problem.cause))
        return
    send(listener.status)
    _end_after(0)
    while True:
        method, arguments = pickle.load(calls)
        _end_after(_CALL_S)
        for report in getattr(listener, method)(*arguments) or ():
            send(report)
        _end_after(0)


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the reports.
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), pipe:
        serve(sys.stdin.buffer, pipe)
