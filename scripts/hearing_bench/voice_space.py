"""Fits the projection in which voices are compared: a linear discriminant of people, blind to words and rooms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.linalg import eigh

from hearing_bench import acoustics, people
from hearing_bench.voices import RATE, Sound, at_level
from narrator.hearing.learned.encoder import Encoder, load_encoder
from narrator.hearing.learned.rooms import repitched, resized
from narrator.hearing.voices.host_voice import WIDTH, pooled

_SIZES = (1, 0.87, 1.15, 0.93, 1.07)
"""Each size of a person counts as one more person."""
_PIECES = 30
_SHRINKAGE = 0.1
_OTHER_LANGUAGE = 0.3
"""Its share in the spread within a person. Its people count for nothing in the spread between people."""


def _heard(path: Path, size: float, talk: Sound, encoder: Encoder, chance: acoustics.Chance) -> np.ndarray:
    """Pieces of one person's speech, each on another day and in another room."""
    said = people.all_said(path)
    sound, rows = np.concatenate([at_level(said[at], -26) for at in chance.permutation(len(said))]), []
    for start in chance.integers(len(sound) - 2 * RATE, size=_PIECES):
        piece = resized(sound[start : start + int(chance.uniform(0.5, 1.3) * RATE)], size)
        piece = repitched(piece, np.exp(chance.normal() * 0.06)) if chance.random() < 0.6 else piece
        room = acoustics.room(chance, chance.uniform(*chance.choice([(0, 8), (8, 25)])), chance.uniform(0.25, 0.6))
        piece = acoustics.through(
            piece, acoustics.colour(chance, chance.uniform(0, 3)), room, chance.uniform(-28, -24)
        )[: len(piece) + 1600]
        piece = np.pad(piece, (chance.integers(3800), 0))
        piece += acoustics.hiss(chance, len(piece), chance.uniform(-70, -52))
        if chance.random() < 0.35:
            piece += acoustics.babble(chance, talk, len(piece), chance.choice([1, 4]), chance.uniform(-48, -37))
        piece = acoustics.narrowed(piece) if chance.random() < 0.12 else piece
        rows.append(pooled(encoder.encode(piece), piece))
    return np.array(rows)


def fit(readers: Sequence[Path], others: Sequence[Path], talk: Sound) -> dict[str, np.ndarray]:
    chance, encoder = np.random.default_rng(0), load_encoder()
    first, second = (
        np.array([_heard(path, size, talk, encoder, chance) for path in paths for size in _SIZES])
        for paths in (readers, others)
    )
    centre, spread = (first.mean(axis=(0, 1)) + second.mean(axis=(0, 1))) / 2, first.std(axis=(0, 1))

    def within(group: np.ndarray) -> np.ndarray:
        return np.cov(np.concatenate((group - group.mean(axis=1, keepdims=True)) / spread).T)

    alike = (1 - _OTHER_LANGUAGE) * within(first) + _OTHER_LANGUAGE * within(second) + _SHRINKAGE * np.eye(len(centre))
    _, axes = eigh(
        np.cov((first.mean(axis=1) / spread).T), alike, subset_by_index=(len(centre) - WIDTH, len(centre) - 1)
    )
    projection = (axes / spread[:, None]).astype(np.float16)
    background = (first[:: len(_SIZES)].mean(axis=1) - centre) @ projection
    return {"voice.centre": centre, "voice.projection": projection, "voice.background": background.astype(np.float16)}
