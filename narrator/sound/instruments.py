"""A small jazz band. Each note is synthesised once, with its room echo, and kept."""

from functools import cache

import numpy as np

from narrator.sound.samples import Samples, rms

RATE = 24000
_FRAMES = 1 << 16
"""The length of every note with its echo: 2.7 s."""


def _time(seconds: float) -> Samples:
    return np.arange(round(RATE * seconds), dtype=np.float32) / np.float32(RATE)


@cache
def _room() -> np.typing.NDArray[np.complex64]:
    time = _time(0.7)
    echo = np.random.default_rng(1).standard_normal(len(time)) * np.exp(-8 * time) * (time > 0.02)
    echo *= 0.3 / np.sqrt(np.sum(echo**2))
    echo[0] = 1
    return np.fft.rfft(echo, _FRAMES).astype(np.complex64)


def _struck(note: int, seconds: float, partials: tuple[tuple[float, float, float], ...], tremolo: float) -> Samples:
    """Each partial is a multiple of the MIDI note's pitch, a strength, and a rate of decay."""
    time, turn = _time(seconds), 2 * np.pi * 440 * 2 ** ((note - 69) / 12)
    wave = sum(level * np.exp(-decay * time) * np.sin(turn * ratio * time) for ratio, level, decay in partials)
    shape = np.minimum(time / 0.006, 1) * np.minimum((seconds - time) / 0.25, 1)
    dry = wave * shape * (1 + tremolo * np.sin(2 * np.pi * 4.6 * time))
    return np.fft.irfft(np.fft.rfft(dry, _FRAMES) * _room()).astype(np.float32)


@cache
def bass(note: int) -> Samples:
    # Strong overtones let a small speaker suggest a note that it cannot play.
    return _struck(
        note, 0.95, ((1, 1, 1.8), (2, 0.8, 2.4), (3, 0.45, 3.5), (4, 0.25, 5), (5, 0.12, 7), (7, 0.05, 12)), 0
    )


@cache
def piano(note: int) -> Samples:
    return _struck(note, 2.0, ((1, 1, 0.9), (2, 0.4, 1.4), (3, 0.16, 2.2), (4, 0.08, 3), (7, 0.04, 9)), 0.08)


@cache
def vibraphone(note: int) -> Samples:
    return _struck(note, 2.0, ((1, 1, 1.5), (4, 0.2, 4.5), (10, 0.03, 14)), 0.22)


@cache
def brush(take: int, seconds: float, rise: float) -> Samples:
    """A wire brush on a drum, which sounds much like a sleeve. `rise` is the part of it spent swelling."""
    frames = round(RATE * seconds)
    hertz = np.fft.rfftfreq(frames, 1 / RATE)
    colour = hertz / (hertz + 900) / np.sqrt(hertz + 900)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(take).standard_normal(frames)) * colour, frames)
    shape = np.interp(np.linspace(0, 1, frames), (0, rise, 1), (0, 1, 0)) ** 1.5
    stroke: Samples = (noise * shape / rms(noise.astype(np.float32))).astype(np.float32)
    return stroke
