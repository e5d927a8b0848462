"""`narrator play` as a real process on a private PulseAudio, watched through its output and its journal."""

import subprocess
import sys
import tempfile
import threading
from functools import cache

import numpy as np
import psutil
import soundfile
import soxr

from narrator.table import entries
from tests.downloads import english_voice, moonshine
from tests.sound.pulse import until

HOST_DBFS = -26


@cache
def spoken(phrase):
    """A host who sounds nothing like the narrator, at 16 kHz."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        subprocess.run(["flite", "-voice", "rms", "-t", phrase, "-o", file.name], check=True)
        sound, rate = soundfile.read(file.name)
    sound = soxr.resample(sound, rate, 16000)
    loud = np.flatnonzero(np.abs(sound) > 0.02)
    sound *= 10 ** (HOST_DBFS / 20) / np.sqrt(np.mean(sound[loud[0] : loud[-1]] ** 2))
    return np.concatenate([np.zeros(1600), sound, np.zeros(4800)])


class Live:
    def __init__(self, pulse, journal, *flags, env=None, command=("-m", "narrator", "play"), named=True):
        """With `named` false the narrator is left to find `journal` by itself."""
        english_voice()
        moonshine()
        self.pulse, self.journal, self.output = pulse, journal, []
        flags = (*flags, "--journal", journal) if named else flags
        screen = () if "DISPLAY" in (env or {}) else ("--no-screen",)
        self.process = subprocess.Popen(
            [sys.executable, *command, *screen, *map(str, flags)],
            env=pulse.env | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._reader = threading.Thread(target=lambda: [self.output.append(line) for line in self.process.stdout])
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        print(*self.output, sep="")
        assert not any("Traceback" in line for line in self.output)

    def printed(self, words, seconds=60):
        return until(lambda: next((line for line in self.output if words in line), None), seconds)

    def ready(self):
        self.printed("Ready")
        return self

    @property
    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def entries(self):
        contents = entries.read(self.journal) if self.journal.exists() else None
        return contents.entries if contents else []

    @property
    def commands(self):
        return [entry.command for entry in self.entries if entry.command != "expire"]

    def reaches(self, kind, times=1, seconds=90):
        until(lambda: sum(event.kind == kind for it in self.entries for event in it.events) >= times, seconds)

    def say_once(self, phrase):
        self.pulse.play(spoken(phrase))
        self.wait_for_silence()

    def say(self, *phrases, command):
        """As a host does, say it again if nothing happens."""
        before = len(self.commands)
        for _ in range(4):
            for phrase in phrases:
                self.say_once(phrase)
            if len(self.commands) > before:
                break
        assert self.commands[before:] == [command]

    def wait_for_silence(self, seconds=0.9):
        with self.pulse.record() as tape:
            span = int(16000 * seconds)
            # At night the music never stops.
            until(
                lambda: (
                    len(heard := tape.samples) > span and (abs(heard[-span:]).max() < 0.003 or len(heard) > 5 * span)
                )
            )
