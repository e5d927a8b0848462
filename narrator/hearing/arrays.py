"""Fitted arrays as the members of a zip file: little-endian 32-bit floats, each named for its field."""

from collections.abc import Callable, Mapping

import numpy as np

from narrator.hearing.audio import Matrix


def packed(fields: Mapping[str, object]) -> dict[str, bytes]:
    return {f"{name}.f32": it.astype("<f4").tobytes() for name, it in fields.items() if isinstance(it, np.ndarray)}


def unpacked(shapes: Mapping[str, tuple[int, ...]], read: Callable[[str], bytes]) -> dict[str, Matrix]:
    """Raises `ValueError` for an array of the wrong size, or with a hole in it."""
    parts = {name: np.frombuffer(read(f"{name}.f32"), "<f4").reshape(shape) for name, shape in shapes.items()}
    if not all(part.size and np.isfinite(part).all() for part in parts.values()):
        raise ValueError
    return parts
