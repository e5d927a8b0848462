"""The recogniser's process: pickled calls to a `Listener` on standard input, pickled reports on standard output."""

import pickle
import signal
import sys
from typing import BinaryIO

from narrator.child import Parent
from narrator.hearing import registry
from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Unusable
from narrator.hearing.reports import CAUGHT_UP, Status

LOADING_S = 600
"""A lesson that an earlier release stored is fitted again, which may take a Pi minutes."""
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
    language, settings = pickle.load(calls)
    try:
        registry.bring_up_to_date(language, settings)
        listener = Listener(language, settings, live=True)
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
