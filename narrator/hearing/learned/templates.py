"""What is learned of one host: a projection that suits the voice, and a template of each word."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from narrator.hearing.learned.encoder import FEATURES, Matrix
from narrator.hearing.learned.network import GAP

_PARTS = ("centre", "projection", "states", "usual", "room")


def unit_length(rows: Matrix) -> Matrix:
    result: Matrix = rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-9)
    return result


def split(phrase: str, units: Collection[str]) -> tuple[str, ...]:
    """The units that make up a phrase: itself if it is one, perhaps after the wake word, and otherwise its words."""
    first, _, rest = phrase.partition(" ")
    return (phrase,) if phrase in units else (first, rest) if rest in units else tuple(phrase.split())


def laid_out(counts: Mapping[str, int]) -> dict[str, range]:
    """The columns of units that have these many states."""
    ends = list(accumulate(counts.values(), initial=GAP + 1))
    return dict(zip(counts, map(range, ends[:-1], ends[1:]), strict=True))


@dataclass(frozen=True, eq=False)
class Templates:
    columns: dict[str, range]
    """The states of each unit. A unit is a word, or a whole phrase that has no number."""
    centre: Matrix
    projection: Matrix
    states: Matrix
    """A row of unit length for each column. The row of `GAP` is unused."""
    usual: Matrix
    """For each state, its likeness to the lesson's own frames. It is low for a state that is never said the same."""
    room: Matrix
    """A few kinds of sound that are not the host's speech."""

    @classmethod
    def unpacked(cls, counts: Mapping[str, int], read: Callable[[str], bytes]) -> "Templates":
        """Raises `ValueError` if the parts do not fit together."""
        count = sum(counts.values()) + 1
        shapes = [(FEATURES,), (FEATURES, FEATURES), (count, FEATURES), (count,), (-1, FEATURES)]
        parts = [
            np.frombuffer(read(f"{name}.f32"), "<f4").reshape(shape) for name, shape in zip(_PARTS, shapes, strict=True)
        ]
        if min(counts.values()) < 2 or not all(part.size and np.isfinite(part).all() for part in parts):
            raise ValueError
        return cls(laid_out(counts), *parts)

    def packed(self) -> dict[str, bytes]:
        return {f"{name}.f32": getattr(self, name).astype("<f4").tobytes() for name in _PARTS}

    def project(self, encoded: Matrix) -> Matrix:
        return unit_length((encoded - self.centre) @ self.projection)

    def likeness(self, projected: Matrix) -> Matrix:
        """The cosine of each frame with each state."""
        result = projected @ self.states.T
        result[:, GAP] = (projected @ self.room.T).max(axis=1)
        return result
