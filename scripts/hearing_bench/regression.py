"""Logistic regression, for the weights with which the recognisers accept or refuse a phrase."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize


def fit(evidence: NDArray, said: NDArray, shrinkage: float, cost: float = 1) -> NDArray:
    """A weight for each column, without the bias. A row that was not `said` counts `cost` times."""
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0).clip(1e-9)
    signed = np.c_[(evidence - mean) / spread, np.ones(len(said))] * np.where(said, 1, -1)[:, None]
    counts = np.where(said, 1, cost)
    best = minimize(lambda w: counts @ np.logaddexp(0, -signed @ w) + shrinkage / 2 * w @ w, np.zeros(signed.shape[1]))
    return best.x[:-1] / spread
