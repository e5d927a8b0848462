"""The recogniser's process: pickled calls to a `Listener` on standard input, pickled reports on standard output."""

import pickle
import signal
import sys
from typing import BinaryIO

from narrator.child import Parent
from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Unusable
from narrator.hearing.reports import CAUGHT_UP, Status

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
        for report in [CAUGHT_UP] if method == CAUGHT_UP[0] else getattr(listener, method)(*arguments) or ():
            send(report)
        _end_after(0)


if __name__ == "__main__":
    with Parent(reads_ahead=False) as ear:
        serve(sys.stdin.buffer, ear.pipe)
