"""Making and measuring test sounds."""

import numpy as np


def sine(hertz, seconds, rate, level=0.3):
    return (level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float), axis=-1) + 1e-14)


def windows(samples, rate, seconds):
    size = round(rate * seconds)
    return samples[: len(samples) // size * size].reshape(-1, size)


def band(samples, rate, low, high):
    """The level between two frequencies, in decibels below full scale."""
    size = samples.shape[-1]
    taper, hertz = np.hanning(size), np.fft.rfftfreq(size, 1 / rate)
    power = np.abs(np.fft.rfft(samples * taper)) ** 2 * 2 / size / np.sum(taper**2)
    return 10 * np.log10(power[..., (hertz >= low) & (hertz < high)].sum(axis=-1) + 1e-14)


def pitch(samples, rate):
    return np.argmax(np.abs(np.fft.rfft(samples))) * rate / len(samples)
