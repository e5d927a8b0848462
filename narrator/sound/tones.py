"""Four soft chimes, told apart by their shape as well as their pitch, and the swell at the start."""

import random

import numpy as np

from narrator.language.cues import Tone
from narrator.sound.samples import Samples, silence

_PEAK = 0.22
_SWELL_S, _SWELL_RMS = 1.3, 0.03
_NOTES = {  # Each note's start in seconds, pitch in hertz, and length in seconds.
    Tone.DONE: ((0.0, 659.3, 0.12), (0.07, 987.8, 0.2)),  # quickly up
    Tone.REFUSED: ((0.0, 392.0, 0.2), (0.16, 293.7, 0.3)),  # slowly down
    Tone.AGAIN: ((0.0, 523.3, 0.09), (0.11, 523.3, 0.09), (0.22, 523.3, 0.12)),  # three taps
    Tone.WARNING: ((0.0, 784.0, 0.9),),  # one bell
}


def _swell(rate: int) -> Samples:
    """Like a wave on a beach. It has every pitch at once, which a short greeting has not."""
    count = round(_SWELL_S * rate / 2) * 2
    noise = np.frombuffer(random.Random(0).randbytes(count), np.int8)  # numpy's generators would take 5 MB to load.
    hertz = np.fft.rfftfreq(count, 1 / rate)
    wave = np.fft.irfft(np.fft.rfft(noise) * ((hertz > 60) & (hertz < 8000)) / np.sqrt(hertz + 300))
    wave *= np.sin(np.linspace(0, np.pi, count))
    return np.asarray(wave * _SWELL_RMS / wave.std(), np.float32)


def chime(tone: Tone, rate: int) -> Samples:
    if tone is Tone.OPENING:
        return _swell(rate)
    sound = silence(round(rate * max(start + length for start, _, length in _NOTES[tone])) + 1)
    for start, pitch, length in _NOTES[tone]:
        time = np.arange(round(length * rate)) / rate
        swell = np.minimum(time / 0.008, 1) * np.exp(-2 * time / length) * (1 - time / length)
        wave = np.sin(2 * np.pi * pitch * time) + 0.25 * np.sin(4 * np.pi * pitch * time)
        sound[round(start * rate) :][: len(time)] += wave * swell
    sound *= _PEAK / np.abs(sound).max()
    return sound
