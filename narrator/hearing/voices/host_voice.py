"""A voice as a vector: the mean of an utterance's encoded frames, in a space where people differ and rooms do not."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from narrator.hearing.arrays import packed, unpacked
from narrator.hearing.audio import LEVEL_DBFS, Matrix, Samples, decibels, powers, unit_length
from narrator.hearing.scorer import fitted

WIDTH = 192
_COUNTS_FROM_DB, _COUNTS_FULLY_DB = -15, -7
_OWN_SHARE = 0.25
"""Of the spread within a voice, this much is taken from the host's own takes, and the rest from people in general."""


def shares(samples: Samples) -> Matrix:
    """How much each frame of levelled speech counts. A faint one may be the room's."""
    return np.interp(decibels(powers(samples)) - LEVEL_DBFS, (_COUNTS_FROM_DB, _COUNTS_FULLY_DB), (1e-3, 1)).astype("f")


def pooled(encoded: Matrix, samples: Samples) -> Matrix:
    mean: Matrix = np.average(encoded, axis=0, weights=shares(samples))
    return mean


def _general(encoded: Matrix) -> Matrix:
    result: Matrix = (encoded - fitted()["voice.centre"]) @ fitted()["voice.projection"]
    return result


@dataclass(frozen=True, eq=False)
class HostVoice:
    whitening: Matrix
    """Makes least of the ways in which this host's takes differ from each other."""
    host: Matrix
    foils: Matrix
    """Voices that differ from the host's only in size."""
    likeness: Matrix
    """One number: of the host's takes to `host`."""

    @classmethod
    def fit(cls, takes: Matrix, foils: Matrix) -> "HostVoice":
        """Each row of either is from `pooled`."""
        spread = np.cov(_general(takes).T)
        spread = _OWN_SHARE * spread / (np.trace(spread) / WIDTH + 1e-9) + (1 - _OWN_SHARE) * np.eye(WIDTH)
        whitening = np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32)
        own = _general(takes) @ whitening
        host = own.mean(axis=0)
        likeness = (unit_length(own) @ unit_length(host)).mean(keepdims=True)
        return cls(whitening, host, _general(foils) @ whitening, likeness)

    @classmethod
    def unpacked(cls, read: Callable[[str], bytes]) -> "HostVoice":
        shapes = {"whitening": (WIDTH, WIDTH), "host": (WIDTH,), "foils": (-1, WIDTH), "likeness": (1,)}
        return cls(**unpacked(shapes, read))

    def packed(self) -> dict[str, bytes]:
        return packed(vars(self))

    def timbres(self, encoded: Matrix) -> Matrix:
        """For each row. The timbre of a mean is the mean of the timbres."""
        result: Matrix = _general(encoded) @ self.whitening
        return result

    def background(self) -> Matrix:
        """People who were recorded for fitting, and stand in for a player who has not spoken yet."""
        return unit_length(fitted()["voice.background"] @ self.whitening)
