"""What a room, a microphone and other people's talk do to a recorded voice."""

import numpy as np
import soxr
from scipy import signal

from hearing_bench.voices import RATE, Sound, at_level

Chance = np.random.Generator
_BANDS = np.geomspace(100, 7000, 9)


def narrowed(sound: Sound) -> Sound:
    """As through a Bluetooth headset."""
    return soxr.resample(soxr.resample(sound, RATE, RATE // 2), RATE // 2, RATE).astype(np.float32)


def equaliser(hertz: Sound, gains_db: Sound) -> Sound:
    gains = 10 ** (np.interp(np.fft.rfftfreq(128, 1 / RATE), hertz, gains_db) / 20)
    return (np.roll(np.fft.irfft(gains), 64) * np.hanning(128)).astype(np.float32)


def colour(chance: Chance, decibels: float) -> Sound:
    """A microphone whose bands differ from a flat one by about this much."""
    return equaliser(_BANDS, decibels * (chance.normal(size=len(_BANDS)) + chance.normal() * np.linspace(-1, 1, 9)))


def room(chance: Chance, direct_db: float, rings_s: float) -> Sound:
    """An impulse response, with the direct sound this far above the reverberation."""
    time = np.arange(int(0.8 * rings_s * RATE)) / RATE
    tail = chance.standard_normal(len(time)) * 10 ** (-3 * time / rings_s) * (time > 0.004)
    tail *= 10 ** (-direct_db / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


def through(sound: Sound, microphone: Sound, response: Sound, dbfs: float) -> Sound:
    """With its echoes after it. The level is that of the speech alone."""
    wet = signal.fftconvolve(sound, np.convolve(microphone, response))[len(microphone) // 2 :]
    return (wet * 10 ** (dbfs / 20) / wet[: len(sound)].std()).astype(np.float32)


def hiss(chance: Chance, length: int, dbfs: float) -> Sound:
    return at_level(signal.lfilter([1], [1, -chance.choice((0, 0.9))], chance.standard_normal(length)), dbfs)


def babble(chance: Chance, talk: Sound, length: int, talkers: int, dbfs: float) -> Sound:
    starts = chance.integers(len(talk), size=talkers)
    return at_level(sum(talk.take(np.arange(start, start + length), mode="wrap") for start in starts) + 1e-9, dbfs)
