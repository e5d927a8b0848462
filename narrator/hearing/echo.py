"""Subtracts the speaker's sound from the microphone's, so that the host is heard over the narrator.

A partitioned frequency-domain Kalman filter learns the path from the speaker to the microphone. It is purely linear:
the suppressor that a telephone's canceller adds would distort the host's words.
"""

import numpy as np
from numpy.typing import NDArray

from narrator.hearing.audio import FRAME, RATE, Samples, variance

_PARTS = 20
"""Frames of echo that the filter spans."""
_EARLY = int(0.03 * RATE)
"""The echo may come this much sooner than the devices' clocks say."""
_SLIP = 0.025 * RATE
"""The streams are lined up anew when their clocks have moved this far apart."""
_KEPT = 4 * RATE
_CHANGE = 0.0003
"""How much of the path is expected to change in a frame."""
_IDLE_CHANGE = 0.0001
_EAGER_FRAMES, _LEARN_EVERY = 400, 4
"""Learning is most of the work. Once the music has played for a while, it is done for only some of the frames."""
_MOST_DRIFT = 100
"""Samples by which the echo may move between two lines."""
_FINE = 8
"""Steps of drift in one sample."""
_DRIFTS = np.arange(-_MOST_DRIFT * _FINE, _MOST_DRIFT * _FINE)
_MEMORY = 0.85
_LEAST_LIKENESS = 0.65
_WINDOW = np.hanning(FRAME).astype(np.float32)
_SILENT = 1e-9
_SPEECH = slice(8, 160, 2)
"""Enough of the bands from 200 Hz to 4 kHz."""
_STEP_RATE = 0.08
_BY_CHANCE = 0.08
_ALARM = 100
_MOST_DOUBT = 2.0
_PRIOR = np.outer(0.3 * 0.75 ** np.maximum(np.arange(_PARTS) - 4, 0), np.ones(FRAME + 1)).astype(np.float32)


class Canceller:
    def __init__(self) -> None:
        self._played = np.zeros(_KEPT, np.float32)
        self._count = 0
        self._played_at = -np.inf
        self._position = 0
        """The count of played samples that goes with the end of the microphone's latest frame."""
        self._slip = 0.0
        self._idle = _PARTS
        self._sounding = 0
        """Frames since the speaker began, or since the path was last found wrong."""
        self._lacking = 0
        """How many of the latest spectra were made before all of their sound had come."""
        self._spectra = np.zeros((_PARTS, FRAME + 1), np.complex64)
        self._path = np.zeros_like(self._spectra)
        self._doubt = _PRIOR.copy()
        self._noise = np.zeros(FRAME + 1, np.float32)
        self._match = np.zeros(FRAME + 1, np.complex64)
        self._in_step = np.zeros_like(self._spectra[:, _SPEECH])
        self._ratio = np.zeros(2)
        """The power of what is left, and that of the speaker's sound."""

    def played(self, samples: Samples, at: float) -> None:
        """`at` is when the last sample is audible."""
        self._played.put(np.arange(self._count, self._count + len(samples)), samples, mode="wrap")
        self._count += len(samples)
        self._played_at = at

    def clean(self, frame: Samples, now: float) -> Samples:
        if abs(now - self._played_at) > 1:
            return frame
        reference = self._reference(now)
        self._idle = self._idle + 1 if variance(reference) < _SILENT else 0
        if self._idle > _PARTS:
            # The host may have moved by the next line.
            self._doubt += _IDLE_CHANGE * (_PRIOR - self._doubt)
            self._match *= 0
            self._sounding = 0
            return frame
        spectra = self._spectra
        spectra[1:], spectra[0] = spectra[:-1], np.fft.rfft(reference)
        # The speaker's sound can reach us later than the microphone's. Its echo comes later still, so fill it in now.
        for back in range(1, self._lacking + 1):
            spectra[back] = np.fft.rfft(self._two_frames(self._position - back * FRAME))
        self._lacking = min(max(-((self._count - self._position) // FRAME), 0), _PARTS - 1)
        echo = self._echo()
        rest = frame - (self._echo() if self._follow_drift(frame, echo) else echo)
        self._sounding += 1
        if self._sounding < _EAGER_FRAMES or self._sounding % _LEARN_EVERY == 0:
            self._learn(rest)
        return rest if variance(rest) < 1.5 * variance(frame) else frame

    def _learn(self, rest: Samples) -> None:
        spectra = self._spectra
        error = np.fft.rfft(np.concatenate([np.zeros_like(rest), rest]))
        power = spectra.real**2 + spectra.imag**2
        self._noise = 0.7 * self._noise + 0.3 * np.abs(error) ** 2
        self._notice_a_wrong_path(error, power)
        gain = self._doubt / ((self._doubt * power).sum(axis=0) + 2 * self._noise + _SILENT)
        step = np.fft.irfft(gain * spectra.conj() * error)[:, :FRAME]
        self._path += np.fft.rfft(step, 2 * FRAME)
        self._doubt *= (1 - _CHANGE) * (1 - 0.5 * gain * power)
        self._doubt += _CHANGE * np.abs(self._path) ** 2

    def _notice_a_wrong_path(self, error: NDArray[np.complexfloating], power: Samples) -> None:
        """What is left keeps step with the speaker only if the path is wrong: it is new, or a device lost samples."""
        product = self._spectra[:, _SPEECH].conj() * error[_SPEECH]
        self._in_step += _STEP_RATE * (product / (np.abs(product) + _SILENT) - self._in_step)
        self._ratio += _STEP_RATE * ([self._noise[_SPEECH].sum(), power[0, _SPEECH].sum()] - self._ratio)
        share = (self._in_step.real**2 + self._in_step.imag**2).mean(axis=1) - _BY_CHANCE
        if share.max() > _BY_CHANCE:
            self._sounding = min(self._sounding, _EAGER_FRAMES - _PARTS)
        if share.max() > 0:
            least = np.minimum(_ALARM * share * self._ratio[0] / (self._ratio[1] + _SILENT), _MOST_DOUBT)
            np.maximum(self._doubt, least[:, None], out=self._doubt)

    def _echo(self) -> Samples:
        return np.fft.irfft((self._spectra * self._path).sum(axis=0))[FRAME:].astype(np.float32)

    def _follow_drift(self, frame: Samples, echo: Samples) -> bool:
        """Two sound cards' clocks drift apart. Sliding the known path along is far quicker than learning it again."""
        heard, expected = np.fft.rfft(_WINDOW * np.array([frame, echo]), 2 * FRAME)
        self._match = _MEMORY * self._match + heard * expected.conj()
        # With the spectrum half flattened the peak is sharp, yet the strong bands still lead.
        flat = self._match / (np.sqrt(np.abs(self._match)) + _SILENT)
        likeness = np.fft.irfft(flat, 2 * FRAME * _FINE) * FRAME * _FINE / (np.abs(flat).sum() + _SILENT)
        best = _DRIFTS[likeness[_DRIFTS].argmax()]
        if moved := bool(likeness[best] > max(_LEAST_LIKENESS, likeness[0] + 0.001)):
            self._delay_path(best / _FINE)
            self._match *= np.exp(1j * np.pi * best / _FINE * np.linspace(0, 1, FRAME + 1))
        return moved

    def _delay_path(self, samples: float) -> None:
        taps = np.fft.rfft(np.fft.irfft(self._path)[:, :FRAME].ravel())
        taps *= np.exp(-1j * np.pi * samples * np.linspace(0, 1, len(taps)))
        self._path = np.fft.rfft(np.fft.irfft(taps).reshape(_PARTS, FRAME), 2 * FRAME).astype(np.complex64)

    def _reference(self, now: float) -> Samples:
        """The last two frames of the speaker's sound. Samples are counted: time stamps jitter too much to follow."""
        self._position += FRAME
        slip = self._count + (now - self._played_at) * RATE + _EARLY - self._position
        self._slip += 0.05 * (slip - self._slip)
        if abs(self._slip) > _SLIP:
            self._position += round(slip)
            self._slip = 0.0
            if abs(slip) < 2 * _SLIP:
                self._delay_path(round(slip))
            # Slow drift keeps the path, but a device that lost some samples does not.
            self._doubt, self._sounding = _PRIOR.copy(), 0
        return self._two_frames(self._position)

    def _two_frames(self, end: int) -> Samples:
        wanted = np.arange(end - 2 * FRAME, end)
        return self._played.take(wanted, mode="wrap") * (wanted < self._count)
