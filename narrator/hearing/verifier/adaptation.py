"""Fits the model to one utterance's microphone and to the talk behind it, by a first-order Taylor series.

The model knows clean speech with its mean taken out. What arrives is that speech, coloured by a channel, plus noise.
"""

import numpy as np

from narrator.hearing.verifier.features import COSINES, Matrix, streams
from narrator.hearing.verifier.model import Gaussians, Model

_USUAL_CHANNEL = np.array([59, 3, 1, 12, -7, -5, -5, -8, -2, -2, 2, 1, 0], np.float32)
"""The mean cepstrum of the benchmark's tuning voices at -26 dBFS. One short word says too little about its own."""
_USUAL_FRAMES = 10
_ROUNDS = 2
_COMMON = 1200
"""Gaussians that are enough to find the channel."""
_TO_BANDS = np.linalg.pinv(COSINES)
_SLOPES = np.einsum("bi,jb->bij", COSINES, _TO_BANDS)


class Adaptation:
    def __init__(self, model: Model) -> None:
        self._streams = model.streams
        common = np.argsort(model.shares)[-_COMMON:]
        self._common = Gaussians(model.streams[0].means[common], model.streams[0].variances[common])
        self._log_shares = np.log(model.shares[common])
        self._stiffness = np.diag(_USUAL_FRAMES / np.median(self._common.variances, axis=0))

    def channel(self, cepstra: Matrix, spoken: slice, noise: Matrix) -> tuple[Matrix, Matrix]:
        """The likeliest channel, and the cepstra as they would be without it and the noise."""
        channel = (cepstra[spoken].mean(axis=0) + _USUAL_CHANNEL) / 2
        for _ in range(_ROUNDS):
            [heard], slopes = _corrupt([self._common], channel, noise)
            fit = heard.fit(cepstra) + self._log_shares
            blame = np.exp(np.maximum(fit - fit.max(axis=1, keepdims=True), -30))
            blame /= blame.sum(axis=1, keepdims=True)
            counts = blame.sum(axis=0)[:, None]
            errors = (blame.T @ cepstra - counts * heard.means) / heard.variances
            rows = slopes.reshape(-1, len(channel))
            curvature = rows.T @ (rows * (counts / heard.variances).reshape(-1, 1)) + self._stiffness
            pull = rows.T @ errors.ravel() + self._stiffness @ (_USUAL_CHANNEL - channel)
            channel = (channel + np.linalg.solve(curvature, pull)).astype(np.float32)
        return channel, cepstra - blame @ (heard.means - self._common.means)

    def gaussians(self, channel: Matrix, noise: Matrix) -> list[Gaussians]:
        return _corrupt(self._streams, channel, noise)[0]


def _corrupt(clean: list[Gaussians], channel: Matrix, noise: Matrix) -> tuple[list[Gaussians], Matrix]:
    """The Gaussians as they would be heard, and for each the slope of what is heard against what is said."""
    masking = np.exp((noise.mean(axis=0) - channel - clean[0].means) @ _TO_BANDS)
    audible = 1 / (1 + masking)
    slopes = np.tensordot(audible, _SLOPES, 1)
    of_speech, of_noise = slopes**2, (np.eye(len(channel), dtype=np.float32) - slopes) ** 2
    means = [clean[0].means + channel + np.log1p(masking) @ COSINES]
    means += [(audible * (stream.means @ _TO_BANDS)) @ COSINES for stream in clean[1:]]
    variances = [
        np.einsum("gij,gj->gi", of_speech, stream.variances) + np.tensordot(of_noise, frames.var(axis=0), 1)
        for stream, frames in zip(clean, streams(noise), strict=False)
    ]
    return [Gaussians(mean, variance) for mean, variance in zip(means, variances, strict=True)], slopes
