"""Copies of a take as it might sound on another evening: higher or lower, in another room, over the table's talk."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from narrator.hearing.audio import FRAME, RATE, Samples, frames, levelled
from narrator.hearing.learned.takes import MARGIN, Take

NOISE_MARGIN = frames(0.2)
_NOISES = 24
_TALK_S = 20
_TABLES = ((4, 11), (1, 18), (0, 0), (3, 14))
"""For each copy in turn: how many people talk, and how many dB below the host they are together."""
_COPIED_S = 560
"""All the copies together are about this long, which sets the time that fitting takes."""
_COPIES = (3, 12)
_TAIL = frames(0.1)
_PITCH, _SIZE = 0.1, 0.02
"""A voice rises and falls from day to day, but a throat of another size is another person's."""
_ECHO_BELOW_DB = (2, 20)
"""From a microphone in the middle of the table to a headset."""
_WINDOW = np.sqrt(np.hanning(513)[:-1]).astype(np.float32)
_ENVELOPE = 28
"""Cepstra that hold the formants and not the pitch."""
_MOST_POSITION = 40


@dataclass(frozen=True)
class Copy:
    samples: Samples
    source: NDArray[np.intp]
    """For each of its frames, the frame of the take that it shows."""
    position: int


def resized(sound: Samples, size: float) -> Samples:
    """As if said by a person who is this many times as large."""
    return np.asarray(soxr.resample(sound, 1, size, "LQ"), np.float32)


def repitched(sound: Samples, pitch: float) -> Samples:
    """The same person, speaking this many times as high and as fast. The formants are put back where they were."""
    faster, hop = resized(sound, 1 / pitch), len(_WINDOW) // 2
    spectra = np.fft.rfft(sliding_window_view(np.pad(faster, (hop, 2 * hop)), 2 * hop)[::hop] * _WINDOW)
    cepstra = np.fft.irfft(np.log(abs(spectra) + 1e-4 * abs(spectra).max() + 1e-12))
    cepstra[:, _ENVELOPE : 1 - _ENVELOPE] = 0
    envelope = np.fft.rfft(cepstra).real
    moved = envelope[:, np.minimum(np.round(np.arange(hop + 1) * pitch).astype(int), hop)]
    pieces = np.fft.irfft(spectra * np.exp((moved - envelope).clip(-2, 2))) * _WINDOW
    return np.asarray((pieces[:-1, hop:] + pieces[1:, :hop]).ravel()[: len(faster)], np.float32)


class Rooms:
    def __init__(self, takes: Sequence[Take]) -> None:
        """The table's talk is made of the takes themselves, at other pitches: the program ships no recordings."""
        self._chance = np.random.default_rng(0)
        self._talkers = [self._talker(takes, pitch) for pitch in (0.7, 0.82, 1.18, 1.4)]
        seconds = sum(len(take.samples) - MARGIN * FRAME for take in takes) / RATE
        self._copies = int(np.clip(round(_COPIED_S / seconds), *_COPIES))
        self._tables = itertools.cycle(_TABLES)
        self._echoes = [self._echo() for _ in range(8)]

    def copies(self, take: Take) -> list[Copy]:
        return [self._copy(take, *table) for table in itertools.islice(self._tables, self._copies)]

    def scene(self, take: Take, *, loud: bool) -> Samples:
        """The take as a listener gets it: after a second of the room, in which one person may be talking."""
        sound = np.pad(levelled(take.samples, take.level), (RATE, RATE // 2))
        hiss = levelled(self._chance.standard_normal(len(sound), np.float32), 40)
        return sound + hiss + loud * levelled(self._talk(len(sound), 2), 18)

    def _talk(self, length: int, talkers: int) -> Samples:
        """At an RMS of 1."""
        talk = np.zeros(length, np.float32)
        for talker in self._chance.permutation(len(self._talkers))[:talkers]:
            start = self._chance.integers(_TALK_S * RATE - length)
            talk += self._talkers[talker][start : start + length] / talkers**0.5
        return talk

    def _copy(self, take: Take, talkers: int, below_db: float) -> Copy:
        chance = self._chance
        pitch, size = 1 + chance.uniform(-_PITCH, _PITCH), 1 + chance.uniform(-_SIZE, _SIZE)
        speed, skipped = pitch / size, int(chance.integers(2 * FRAME, 8 * FRAME))
        sound = resized(repitched(take.samples[skipped : (_TAIL - MARGIN) * FRAME], pitch), size)
        sound[1:] -= chance.uniform(-0.5, 0.4) * sound[:-1]
        if chance.random() < 0.6:
            sound += _convolved(sound, self._echoes[chance.integers(8)]) * 10 ** (-chance.uniform(*_ECHO_BELOW_DB) / 20)
        source = ((np.arange(len(sound) // FRAME) + 0.5) * speed + skipped / FRAME).astype(int)
        speech = sound[int((MARGIN * FRAME - skipped) / speed) : -int(_TAIL * FRAME / speed)]
        sound /= speech.std() + 1e-9
        sound += chance.standard_normal(len(sound), np.float32) * 10 ** (-chance.uniform(32, 45) / 20)
        sound += self._talk(len(sound), talkers) * 10 ** (-below_db / 20)
        position = int(chance.integers(_MOST_POSITION)) if chance.random() < 0.7 else 0
        sound = levelled(sound, chance.uniform(-2, 2))
        return Copy(sound, source.clip(0, len(take.samples) // FRAME - 1), position)

    def _talker(self, takes: Sequence[Take], pitch: float) -> Samples:
        chosen = [takes[at] for at in self._chance.integers(len(takes), size=30)]
        talk = np.concatenate([levelled(take.speech, take.level) for take in chosen])
        talk = np.resize(soxr.resample(talk, pitch, 1, "LQ"), _TALK_S * RATE)
        talk += _convolved(talk, self._echo()) * self._chance.uniform(0, 1)
        result: Samples = talk / (talk.std() + 1e-9)
        return result

    def _echo(self) -> Samples:
        """A room's reverberation, of unit energy."""
        seconds = self._chance.uniform(0.25, 0.7)
        time = np.arange(int(seconds * RATE / 2)) / RATE
        tail = self._chance.standard_normal(len(time)) * 10 ** (-3 * time / seconds) * (time > 0.004)
        return np.asarray(tail / np.linalg.norm(tail), np.float32)


def noises() -> Iterator[Samples]:
    """Rough coughs, knocks and hums at the host's level, each with a moment of quiet round it."""
    chance = np.random.default_rng(0)
    for _ in range(_NOISES):
        time = np.arange(int(chance.uniform(0.2, 0.6) * RATE)) / RATE
        buzz = chance.uniform(90, 280) * time % 1 - 0.5
        source = chance.choice((0, 1, 1)) * buzz + chance.choice((0.02, 0.1, 1)) * chance.standard_normal(len(time))
        hertz = np.fft.rfftfreq(len(time), 1 / RATE)
        peaks = np.exp(chance.uniform(math.log(250), math.log(4000), chance.integers(1, 4)))
        colour = np.prod([0.15 + 1 / np.hypot(1, 8 * (hertz / peak - 1)) for peak in peaks], axis=0)
        sound = (
            np.fft.irfft(np.fft.rfft(source) * colour) * np.exp(-time / chance.uniform(0.04, 0.4))[: len(time) // 2 * 2]
        )
        sound = np.pad(sound / sound.std(), NOISE_MARGIN * FRAME)
        yield levelled(sound + 0.015 * chance.standard_normal(len(sound)), 0)


def _convolved(sound: Samples, echo: Samples) -> Samples:
    size = -(-(len(sound) + len(echo)) // 4096) * 4096  # A round size is transformed faster.
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echo, size))[: len(sound)].astype(np.float32)
