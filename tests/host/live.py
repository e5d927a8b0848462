"""`narrator play` as a real process on a private PulseAudio, watched through its output and its journal."""

import json
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path

import numpy as np
import psutil
import soundfile
import soxr

from narrator import folders
from narrator.table import entries
from narrator.table.journal import journals_in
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

    def printed(self, words, seconds=300):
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
        return [entry.command for entry in self.entries if entry.command not in ("expire", "note")]

    def reaches(self, kind, times=1, seconds=300):
        until(lambda: sum(event.kind == kind for it in self.entries for event in it.events) >= times, seconds)

    def say_once(self, phrase):
        self.pulse.play(spoken(phrase))
        self.wait_for_silence()

    def say(self, *phrases, command):
        """Each phrase is said once: a missed one fails the test."""
        before = len(self.commands)
        for phrase in phrases:
            self.say_once(phrase)
        assert until(lambda: self.commands[before:], 30) == [command]

    def wait_for_silence(self, seconds=0.9):
        with self.pulse.record() as tape:
            span = int(16000 * seconds)
            # At night the music never stops.
            until(
                lambda: (
                    len(heard := tape.samples) > span and (abs(heard[-span:]).max() < 0.003 or len(heard) > 5 * span)
                )
            )


class Watched(Live):
    """Also knows what the narrator is saying, and when it waits for the host."""

    def __init__(self, pulse, journal, *flags, verb="play", first="", named=True, **more):
        self._events = Path(tempfile.mkstemp(dir=pulse.folder)[1])
        command = ("-P", str(Path(__file__).with_name("watched.py")), str(self._events), first, verb)
        super().__init__(pulse, journal, *flags, command=command, named=named and verb == "play", **more)

    def events(self, key):
        whole_lines = self._events.read_text().split("\n")[:-1]
        return [event for event in map(json.loads, whole_lines) if key in event]

    def waits(self):
        """Until the narrator has said all that it has to say about the journal's last entry."""

        def is_waiting():
            last = self.events("waiting")[-1:]
            if not (last and last[0]["waiting"]):
                return False
            # A game that is only set up is in a file of its own. If it is in this one, it may have started since.
            game = entries.read(self.journal).header.game if self.entries else None
            return last[0]["entries"] == len(self.entries) or last[0]["set_up"] not in (None, game)

        until(is_waiting, 300)
        return self

    def say_once(self, phrase):
        """Only a phrase that came while the recogniser was being restarted, on a busy machine, is said again."""
        until(lambda: self.waits().events("listening")[-1]["listening"], 120)
        heard, starts = len(self.events("heard")), len(self.events("listening"))
        self.pulse.play(spoken(phrase))
        until(lambda: self.events("heard")[heard:] or self.events("listening")[starts:], 30)
        if not self.events("heard")[heard:]:
            self.say_once(phrase)

    def start_game(self):
        """By voice, where the narrator names the journal itself. A journal's number comes with its start."""
        before = journals_in(folders.games())
        self.say_once("start the game")
        self.journal = until(lambda: journals_in(folders.games())[len(before) :], 30)[0]

    def asks(self):
        """Each line of a sound check or a lesson, as its answer is awaited. Ends with the process."""
        answered = 0
        while asked := until(lambda: self.events("asks")[answered:] or self.process.poll() is not None, 300):  # noqa: B023
            if asked is True:
                return
            answered += len(asked)
            yield asked[-1]["asks"]
