"""Trains the networks that narrator/hearing/scorer.py runs."""

import numpy as np
from scipy.special import expit

Weights = dict[str, np.ndarray]
_NETWORKS, _HIDDEN = 4, 16
"""Several are trained and averaged, since one alone goes astray on signs unlike any that it saw."""
_STEPS, _BATCH = 4000, 128
_RATE, _DECAY = 6e-3, 0.1
_JITTER = 0.15
"""Noise on the signs, as a share of their spread."""


def train(signs: np.ndarray, right: np.ndarray) -> Weights:
    chance, centre, spread = np.random.default_rng(0), signs.mean(axis=0), signs.std(axis=0) + 1e-6
    rows = np.c_[(signs - centre) / spread, np.ones(len(signs))]
    first, second = zip(*(_network(rows, right, chance) for _ in range(_NETWORKS)), strict=True)
    hidden = np.concatenate(first, axis=1)
    weights = {
        "hidden.weight": hidden[:-1] / spread[:, None],
        "hidden.bias": hidden[-1] - centre / spread @ hidden[:-1],
        "odds.weight": np.concatenate([it[:-1] for it in second])[:, None] / _NETWORKS,
        "odds.bias": np.mean([it[-1:] for it in second], axis=0),
    }
    return {name: it.astype(np.float32) for name, it in weights.items()}


def _network(rows: np.ndarray, right: np.ndarray, chance: np.random.Generator) -> list[np.ndarray]:
    """AdamW on the log loss. Each batch has as many right rows as wrong ones, and a layer's last row is its bias."""
    layers = [chance.normal(size=shape) / shape[0] ** 0.5 for shape in ((rows.shape[1], _HIDDEN), (_HIDDEN + 1,))]
    means, squares = ([np.zeros_like(it) for it in layers] for _ in range(2))
    batches = np.hstack([chance.choice(np.flatnonzero(it), (_STEPS, _BATCH // 2)) for it in (right, ~right)])
    for step, batch in enumerate(batches, 1):
        signs = rows[batch]
        signs[:, :-1] += chance.normal(0, _JITTER, (_BATCH, rows.shape[1] - 1))
        hidden = np.c_[np.maximum(signs @ layers[0], 0), np.ones(_BATCH)]
        error = (expit(hidden @ layers[1]) - right[batch]) / _BATCH
        slopes = signs.T @ (np.outer(error, layers[1][:-1]) * (hidden[:, :-1] > 0)), hidden.T @ error
        rate = _RATE * (1 + np.cos(np.pi * step / _STEPS)) / 2
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            layer -= rate * (mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8) + _DECAY * layer)
    return layers
