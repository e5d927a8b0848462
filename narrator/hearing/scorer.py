"""The small networks that weigh the hearing's evidence. `scripts/fit_hearing.py` fits them."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from narrator.hearing.audio import Matrix

FILE = Path(__file__).with_name("weights.npz")


@cache
def fitted() -> dict[str, Matrix]:
    with np.load(FILE) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def voice_space() -> str:
    """Names the space that voices are compared in. What was stored for another must be fitted again."""
    return hashlib.sha256(fitted()["voice.projection"].tobytes()).hexdigest()[:16]


def odds(scorer: str, signs: Matrix | Sequence[float]) -> Matrix:
    """Log odds for a row of signs, or for each of several rows. The threshold is at 0."""
    hidden = np.maximum(_layer(f"{scorer}.hidden", np.asarray(signs, np.float32)), 0)
    return _layer(f"{scorer}.odds", hidden)[..., 0]


def _layer(name: str, rows: Matrix) -> Matrix:
    result: Matrix = rows @ fitted()[f"{name}.weight"] + fitted()[f"{name}.bias"]
    return result
