"""The first two encoder blocks of Whisper tiny, in numpy: a vector for every 20 ms of sound.

The utterance is encoded alone, without Whisper's padding to 30 s. Later blocks suffer more from noise.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from narrator.errors import Worded
from narrator.hearing.audio import FRAME, RATE, Matrix, Samples
from narrator.hearing.gate import Utterance
from narrator.hearing.learned import weights

_WIDTH = 384
FEATURES = 2 * _WIDTH
_HEADS = 6
_BLOCKS = 2
_MELS = 80
_WINDOW = np.hanning(401)[:-1].astype(np.float32)
_BLOCK_SHAPES = {
    "fc1.bias": (4 * _WIDTH,),
    "fc1.weight": (4 * _WIDTH, _WIDTH),
    "fc2.bias": (_WIDTH,),
    "fc2.weight": (_WIDTH, 4 * _WIDTH),
    "final_layer_norm.bias": (_WIDTH,),
    "final_layer_norm.weight": (_WIDTH,),
    "k_proj.weight": (_WIDTH, _WIDTH),
    "out_proj.bias": (_WIDTH,),
    "out_proj.weight": (_WIDTH, _WIDTH),
    "q_proj.bias": (_WIDTH,),
    "q_proj.weight": (_WIDTH, _WIDTH),
    "v_proj.bias": (_WIDTH,),
    "v_proj.weight": (_WIDTH, _WIDTH),
    "self_attn_layer_norm.bias": (_WIDTH,),
    "self_attn_layer_norm.weight": (_WIDTH,),
}
_SHAPES = {
    "conv1.bias": (_WIDTH,),
    "conv1.weight": (_WIDTH, _MELS * 3),
    "conv2.bias": (_WIDTH,),
    "conv2.weight": (_WIDTH, _WIDTH * 3),
    "positions": (1500, _WIDTH),
    "layer_norm.bias": (_WIDTH,),
    "layer_norm.weight": (_WIDTH,),
    **{f"{block}.{name}": shape for block in range(_BLOCKS) for name, shape in _BLOCK_SHAPES.items()},
}
"""The float32 tensors, in the order in which they lie in the published `model.safetensors`."""


class Encoder:
    def __init__(self, file: Path) -> None:
        """Raises `OSError`, or `ValueError` for a file of the wrong size."""
        ends = np.cumsum([math.prod(shape) for shape in _SHAPES.values()])
        tensors = np.split(np.fromfile(file, "<f4"), ends[:-1])
        self._weights = {name: it.reshape(shape) for (name, shape), it in zip(_SHAPES.items(), tensors, strict=True)}
        self._last: tuple[Utterance, Matrix] | None = None

    def encoded(self, utterance: Utterance) -> Matrix:
        """The words and the voice are judged from the same rows, so the latest are kept."""
        if not self._last or self._last[0] is not utterance:
            self._last = utterance, self.encode(utterance.samples * utterance.gain)
        return self._last[1]

    def encode(self, samples: Samples, position: int = 0) -> Matrix:
        """One row for each whole frame. With `position`, the sound is encoded as if it began that many frames later."""
        rows = _gelu(self._linear("conv1", _with_neighbours(_log_mel(samples), 1)))
        rows = _gelu(self._linear("conv2", _with_neighbours(rows, 2)))
        local, rows = rows, rows + self._weights["positions"][position : position + len(rows)]
        for block in range(_BLOCKS):
            rows += self._attention(block, self._norm(f"{block}.self_attn_layer_norm", rows))
            hidden = _gelu(self._linear(f"{block}.fc1", self._norm(f"{block}.final_layer_norm", rows)))
            rows += self._linear(f"{block}.fc2", hidden)
        # The convolutions know nothing of position or of other words, and so err in other places than the blocks.
        return np.concatenate([_standard(local), _standard(rows)], axis=1)

    def _linear(self, name: str, rows: Matrix) -> Matrix:
        result: Matrix = rows @ self._weights[f"{name}.weight"].T
        result += self._weights.get(f"{name}.bias", 0)
        return result

    def _norm(self, name: str, rows: Matrix) -> Matrix:
        result: Matrix = _standard(rows) * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return result

    def _attention(self, block: int, rows: Matrix) -> Matrix:
        queries, keys, values = (
            self._linear(f"{block}.{part}_proj", rows).reshape(len(rows), _HEADS, -1).swapaxes(0, 1) for part in "qkv"
        )
        scores = queries @ keys.swapaxes(1, 2) / math.sqrt(_WIDTH / _HEADS)
        scores = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed = scores @ values / scores.sum(axis=2, keepdims=True)
        return self._linear(f"{block}.out_proj", mixed.swapaxes(0, 1).reshape(len(rows), _WIDTH))


def load_encoder() -> Encoder:
    try:
        return Encoder(weights.folder() / weights.FILE)
    except (OSError, ValueError) as error:
        raise Worded("learning.no_encoder", name=weights.ENCODER) from error


def _standard(rows: Matrix) -> Matrix:
    """Each row with a mean of 0 and a variance of 1."""
    centred: Matrix = rows - rows.mean(axis=1, keepdims=True)
    centred /= np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-5)
    return centred


def _with_neighbours(rows: Matrix, stride: int) -> Matrix:
    """Each row with the one before and after it, which makes a convolution one product of matrices."""
    windows = sliding_window_view(np.pad(rows, ((1, 1), (0, 0))), 3, axis=0)[::stride]
    return windows.reshape(len(windows), -1)


def _gelu(rows: Matrix) -> Matrix:
    """The tanh form, since numpy has no error function. It is worked in place, which halves its time."""
    result: Matrix = rows * rows
    result *= 0.0356774
    result += 0.7978846
    result *= rows
    np.tanh(result, out=result)
    result += 1
    result *= rows
    result *= 0.5
    return result


def _log_mel(samples: Samples) -> Matrix:
    padded = np.pad(samples.astype(np.float32), len(_WINDOW) // 2, mode="reflect")
    windows = sliding_window_view(padded, len(_WINDOW))[:: FRAME // 2][: len(samples) // FRAME * 2]
    spectra = np.fft.rfft(windows * _WINDOW)
    levels = np.log10(np.maximum((spectra.real**2 + spectra.imag**2).astype(np.float32) @ _mel_filters(), 1e-10))
    result: Matrix = (np.maximum(levels, levels.max() - 8) + 4) / 4
    return result


@cache
def _mel_filters() -> Matrix:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz and logarithmic above."""
    step = math.log(6.4) / 27
    mels = np.linspace(0, 15 + math.log(RATE / 2 / 1000) / step, _MELS + 2)
    corners = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(len(_WINDOW), 1 / RATE)
    triangles = (corners[at : at + 3] for at in range(_MELS))
    return np.stack([np.interp(hertz, it, (0, 2 / (it[2] - it[0]), 0)) for it in triangles], axis=1).astype(np.float32)
