"""The recogniser's process: pickled calls to a `Listener` on standard input, pickled reports on standard output."""

import contextlib
import faulthandler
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


def serve(calls: BinaryIO, reports: BinaryIO) -> None:
    """Ends when the pipe closes, as it does however the parent dies.

    A call that hangs inside a library never gets back to the pipe. `faulthandler` ends that too, without the GIL.
    """

    def send(report: object) -> None:
        pickle.dump(report, reports)
        reports.flush()

    faulthandler.dump_traceback_later(LOADING_S, exit=True)
    try:
        listener = Listener(*pickle.load(calls))
    except Unusable as problem:
        send(Status(False, "", str(problem), cause=problem.cause))
        return
    send(listener.status)
    faulthandler.cancel_dump_traceback_later()
    while True:
        method, arguments = pickle.load(calls)
        faulthandler.dump_traceback_later(_CALL_S, exit=True)
        for report in getattr(listener, method)(*arguments) or ():
            send(report)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the reports.
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), pipe:
        serve(sys.stdin.buffer, pipe)
