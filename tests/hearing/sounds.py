"""Sounds for the hearing's tests, and short ways to listen to them."""

import contextlib
import io
import queue
import subprocess
import time
from functools import cache

import numpy as np
import soundfile
import soxr

from narrator import language
from narrator.hearing import Ear, Heard, HearingSettings
from narrator.hearing.audio import FRAME, RATE
from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Reading
from narrator.hearing.recording import daytime_commands, hear

HOST = -26
ENGLISH = language.load("en")
DAY = daytime_commands(ENGLISH)


def at_level(sound, level):
    return (sound * 10 ** (level / 20) / sound.std()).astype(np.float32)


def noise(seconds, level=HOST, seed=0):
    return at_level(np.random.default_rng(seed).standard_normal(int(seconds * RATE)), level)


def hush(seconds):
    return noise(seconds, -66)


def join(*parts):
    """A number stands for that many seconds of a quiet room."""
    return np.concatenate([hush(part) if isinstance(part, int | float) else part for part in parts])


@cache
def spoken(text, voice="rms", level=HOST):
    """In one of Flite's voices; `ko` is espeak-ng's Korean."""
    flite = ["flite", "-voice", voice, "-t", text, "-o", "/dev/stdout"]
    command = ["espeak-ng", "-v", "ko", "-s", "140", "--stdout", text] if voice == "ko" else flite
    sound, rate = soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    audible = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
    return at_level(soxr.resample(sound[audible[0] : audible[-1]], rate, RATE), level)


class Scripted:
    """A recogniser that gives the readings it is handed, so that a burst of noise can stand for any phrase."""

    name = "scripted"

    def __init__(self, *readings, unknown=()):
        self.readings = [Reading(one, 1.0) if isinstance(one, str) else one for one in readings]
        self.unknown = unknown
        self.grammars = []

    def spelling(self, word):
        return None if word in self.unknown else word

    def read(self, utterance, grammar):
        self.grammars.append(grammar)
        reading = self.readings.pop(0) if self.readings else None
        return reading if reading and reading.phrase in grammar.phrases else None


def listener_with(recogniser, allowed=DAY, **settings):
    listener = Listener(ENGLISH, HearingSettings(**settings), recogniser)
    listener.listen_for(allowed)
    return listener


def named(reports):
    return [str(report.command) if isinstance(report, Heard) else type(report).__name__ for report in reports]


def outcome(listener, *parts):
    return named(report for _, report in hear(listener, [join(*parts)]))


def commands(listener, *parts):
    return [name for name in outcome(listener, *parts) if name not in ("NearMiss", "Unsure")]


@contextlib.contextmanager
def live(words=ENGLISH, **settings):
    reports = queue.Queue()
    with contextlib.closing(Ear(words, HearingSettings(**settings), reports.put)) as ear:
        ear.listen_for(DAY)
        yield ear, lambda: reports.get(timeout=90)


def say(ear, speech):
    sound, began = join(0.4, speech, 0.6), time.monotonic()
    for start in range(0, len(sound), FRAME):
        ear.feed(sound[start : start + FRAME], began + (start + FRAME) / RATE)
