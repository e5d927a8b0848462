"""Subtracts the speaker's sound from the microphone's, so that the host is heard over the narrator.

A partitioned frequency-domain Kalman filter learns the path from the speaker to the microphone. It is purely linear:
the suppressor that a telephone's canceller adds would distort the host's words.
"""

import numpy as np

from narrator.hearing.audio import FRAME, RATE, Samples

_PARTS = 20
"""Frames of echo that the filter spans."""
_EARLY = int(0.03 * RATE)
"""The echo may come this much sooner than the devices' clocks say."""
_SLIP = 0.025 * RATE
"""The streams are lined up anew when their clocks have moved this far apart."""
_KEPT = 4 * RATE
_CHANGE = 0.002
"""How much of the path is expected to change in a frame."""
_SILENT = 1e-9
_PRIOR = 0.3 * 0.75 ** np.maximum(np.arange(_PARTS) - 4, 0)[:, None] * np.ones(FRAME + 1)


class Canceller:
    def __init__(self) -> None:
        self._played = np.zeros(_KEPT, np.float32)
        self._count = 0
        self._played_at = -np.inf
        self._position = 0
        """The count of played samples that goes with the end of the microphone's latest frame."""
        self._slip = 0.0
        self._idle = _PARTS
        self._spectra = np.zeros((_PARTS, FRAME + 1), complex)
        self._path = np.zeros_like(self._spectra)
        self._doubt = _PRIOR.copy()
        self._noise = np.zeros(FRAME + 1)

    def played(self, samples: Samples, at: float) -> None:
        """`at` is when the last sample is audible."""
        self._played.put(np.arange(self._count, self._count + len(samples)), samples, mode="wrap")
        self._count += len(samples)
        self._played_at = at

    def clean(self, frame: Samples, now: float) -> Samples:
        if abs(now - self._played_at) > 1:
            return frame
        reference = self._reference(now)
        self._idle = self._idle + 1 if reference.var() < _SILENT else 0
        if self._idle > _PARTS:
            # Two sound cards drift apart in silence, so the path will have moved by the next line.
            self._doubt += _CHANGE * (_PRIOR - self._doubt)
            return frame
        spectra = self._spectra = np.roll(self._spectra, 1, axis=0)
        spectra[0] = np.fft.rfft(reference)
        rest: Samples = (frame - np.fft.irfft((spectra * self._path).sum(axis=0))[FRAME:]).astype(np.float32)

        error = np.fft.rfft(np.concatenate([np.zeros(FRAME), rest]))
        power = spectra.real**2 + spectra.imag**2
        self._noise = 0.7 * self._noise + 0.3 * np.abs(error) ** 2
        gain = self._doubt / ((self._doubt * power).sum(axis=0) + 2 * self._noise + _SILENT)
        step = np.fft.irfft(gain * spectra.conj() * error)[:, :FRAME]
        self._path += np.fft.rfft(step, 2 * FRAME)
        self._doubt *= (1 - _CHANGE) * (1 - 0.5 * gain * power)
        self._doubt += _CHANGE * np.abs(self._path) ** 2
        return rest if rest.var() < 1.5 * frame.var() else frame

    def _reference(self, now: float) -> Samples:
        """The last two frames of the speaker's sound. Samples are counted: time stamps jitter too much to follow."""
        self._position += FRAME
        slip = self._count + (now - self._played_at) * RATE + _EARLY - self._position
        self._slip += 0.05 * (slip - self._slip)
        if abs(self._slip) > _SLIP:
            self._position += round(slip)
            self._slip = 0.0
            self._doubt = _PRIOR.copy()
        wanted = np.arange(self._position - 2 * FRAME, self._position)
        return self._played.take(wanted, mode="wrap") * (wanted < self._count)
