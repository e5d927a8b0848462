"""The cepstra that pocketsphinx's English model was trained on (see its `feat.params`)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from narrator.hearing.audio import RATE, Samples

Matrix = NDArray[np.float32]

HOP = 160
_WINDOW = np.hamming(410)
_FFT = 512
_BANDS = 25
_CEPSTRA = 13


def _filters() -> Matrix:
    mels = np.linspace(np.log1p(130 / 700), np.log1p(6800 / 700), _BANDS + 2)
    step = RATE / _FFT
    edges = np.round(700 * np.expm1(mels) / step)[:, None] * step
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.arange(_FFT // 2 + 1) * step
    triangles = np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle)).clip(0)
    return np.array(2 * triangles / (high - low), np.float32).T


def _cosines() -> Matrix:
    order = np.arange(_CEPSTRA)
    cosines = np.cos(np.pi * order * (np.arange(_BANDS)[:, None] + 0.5) / _BANDS) * np.sqrt(2 / _BANDS)
    cosines[:, 0] /= np.sqrt(2)
    return np.array(cosines * (1 + 11 * np.sin(np.pi * order / 22)), np.float32)


_FILTERS = _filters()
COSINES = _cosines()


def bands(samples: Samples) -> Matrix:
    """The power in each mel band, every 10 ms."""
    emphasised = 32768 * (samples[1:] - 0.97 * samples[:-1])
    spectra = np.fft.rfft(sliding_window_view(emphasised, len(_WINDOW))[::HOP] * _WINDOW, _FFT)
    return np.array(np.abs(spectra) ** 2 @ _FILTERS + 1, np.float32)


def streams(cepstra: Matrix) -> list[Matrix]:
    """The cepstra, their speed and their acceleration."""
    wide = np.pad(cepstra, ((3, 3), (0, 0)), "edge")
    return [cepstra, wide[5:-1] - wide[1:-5], (wide[6:] - wide[2:-4]) - (wide[4:-2] - wide[:-6])]


def loudness(powers: Matrix) -> Matrix:
    """Each frame's level in dB, with the emphasis and the filters' heights undone."""
    emphasis = np.abs(1 - 0.97 * np.exp(-2j * np.pi * _FILTERS.argmax(axis=0) / _FFT)) ** 2
    total = powers @ (1 / emphasis / _FILTERS.max(axis=0))
    return np.array(10 * np.log10(np.convolve(np.pad(total, 1, "edge"), np.ones(3) / 3, "valid")), np.float32)
