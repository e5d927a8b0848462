"""Give a reader mutated files, under caps on memory and time: python -m tests.fuzzing.fuzz READER CASES [FIRST]

Each case is seeded by its number. It prints each kind of fault once, and keeps that file in the current folder.
"""

import io
import os
import random
import resource
import signal
import sys
import tempfile
import traceback
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from tests.fuzzing.mutations import mutated
from tests.fuzzing.readers import READERS

MEMORY_BYTES = 1 << 30
CPU_SECONDS = 10


class TooSlow(BaseException):
    pass


def _too_slow(*_):
    raise TooSlow


@contextmanager
def new_home():
    printed = io.TextIOWrapper(io.BytesIO())
    with tempfile.TemporaryDirectory() as home, redirect_stdout(printed), redirect_stderr(printed):
        os.environ["NARRATOR_HOME"] = home
        yield


def fuzz(name, cases, first=0):
    make_samples, read = READERS[name]
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _too_slow)
    with new_home():
        samples = make_samples()
    places = set()
    for case in range(first, first + cases):
        dice = random.Random(case)
        content = mutated(dice.choice(samples), dice)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            with new_home():
                read(content)
        except (Exception, TooSlow) as error:
            ours = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename
            ]
            if (place := (ours[-1].filename, ours[-1].lineno, type(error))) not in places:
                places.add(place)
                Path(f"{name}-{case}").write_bytes(content)
                print(f"{name} {case}: {error!r:.200}", *traceback.format_list(ours[-3:]), sep="\n", flush=True)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{name}: {cases} cases, {len(places)} kinds of fault")
    return len(places)


if __name__ == "__main__":
    sys.exit(bool(fuzz(sys.argv[1], *map(int, sys.argv[2:]))))
