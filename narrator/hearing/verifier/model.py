"""The acoustic model that comes with pocketsphinx, read into arrays.

Its decoder only tells which phrase is best. To weigh that phrase against others we need the score of every senone (a
third of a phone in its context) in every frame, under a model that has been fitted to the noise.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.hearing.verifier.features import Matrix

Indices = NDArray[np.intp]
Word = tuple[int, ...]
"""The phones of one pronunciation."""

STATES = 3
_STREAMS, _GAUSSIANS, _DIMENSIONS = 3, 128, 13
_INSIDE, _FIRST, _LAST, _ALONE = range(4)
_NOISES = 2
"""The first phones are not speech."""
_ANY = 0
"""An unknown neighbour. It borrows the number of a noise, which no word has beside it."""
_FRAMES_AT_ONCE = 96
"""The allocator keeps whatever the longest utterance has needed."""
_WORST = -14.0
"""No Gaussian scores further below a frame's best, so that one odd frame cannot decide."""


@dataclass(frozen=True)
class Gaussians:
    """One row for each Gaussian of one stream."""

    means: Matrix
    variances: Matrix

    @cached_property
    def _terms(self) -> Matrix:
        precision = 1 / self.variances
        constant = (self.means**2 * precision + np.log(self.variances)).sum(axis=1, keepdims=True)
        return np.hstack([-0.5 * precision, self.means * precision, -0.5 * constant]).T

    def fit(self, frames: Matrix) -> Matrix:
        """The log likelihood of each frame under each Gaussian."""
        fit: Matrix = np.hstack([frames**2, frames, np.ones_like(frames[:, :1])]) @ self._terms
        return fit


class Model:
    """Each phone has a codebook of Gaussians, and each of its senones is a mixture over that codebook."""

    def __init__(self, folder: Path, loose_words: Iterable[str]) -> None:
        """`loose_words` are the pronunciations that will be scored with unknown neighbours."""
        self.phones, self._silence, self._triphones, owners = _definition((folder / "mdef").read_bytes())
        count = len(self.phones)
        means, variances = (
            _floats(folder / name, 7).reshape(count, _STREAMS, _GAUSSIANS, _DIMENSIONS).swapaxes(0, 1)
            for name in ("means", "variances")
        )
        # A few Gaussians collapsed in training; a wide one never wins.
        variances = np.where((variances < 1e-3).any(axis=3, keepdims=True), np.float32(1e3), variances)
        self.streams = [
            Gaussians(*(part.reshape(-1, _DIMENSIONS) for part in pair)) for pair in zip(means, variances, strict=True)
        ]
        moves = _floats(folder / "transition_matrices", 4).reshape(count, STATES, STATES + 1)
        moves = moves / moves.sum(axis=2, keepdims=True)
        self.stay, self.leave = (np.log(moves.diagonal(offset, 1, 2)) for offset in (0, 1))

        # The file ends with a byte for each weight: its negated logarithm to base 1.0001, over 1024.
        packed = np.frombuffer((folder / "sendump").read_bytes()[-_STREAMS * _GAUSSIANS * len(owners) :], np.uint8)
        weights = (1.0001 ** (-1024 * np.arange(256))).astype(np.float32)[packed].reshape(_STREAMS, _GAUSSIANS, -1)
        weights /= weights.sum(axis=1, keepdims=True)
        self._mixtures = [np.ascontiguousarray(weights[:, :, owners == phone]) for phone in range(count)]
        # From here on a senone is numbered within its phone.
        within = np.zeros_like(owners)
        for phone in range(count):
            within[owners == phone] = np.arange((owners == phone).sum())
        self._triphones = within[self._triphones]
        self._add_open_contexts([self.word(way) for way in loose_words])
        self._starts = np.cumsum([0, *(mixture.shape[2] for mixture in self._mixtures)])
        self._triphones += self._starts[:-1, None, None, None]
        self.silence = self._triphones[_INSIDE, self._silence, 0, 0]

        # The context-free senones come first in each phone.
        shares = np.stack([mixture[0, :, :STATES].mean(axis=1) for mixture in self._mixtures])
        shares[self._silence] *= 8
        shares[:_NOISES] /= 10
        self.shares = shares.ravel() / shares.sum()
        """How often each Gaussian of the first stream is at work in speech."""

    def word(self, pronunciation: str) -> Word:
        return tuple(self.phones[phone] for phone in pronunciation.split())

    def _add_open_contexts(self, words: Sequence[Word]) -> None:
        """Add senones for these words' edges: the mean of the mixtures for every possible neighbour."""
        blends: list[dict[tuple[int, ...], int]] = [{} for _ in self.phones]
        edges = {triphone for word in words for triphone in _triphones([word], _ANY) if _ANY in triphone[2:]}
        for place, phone, left, right in sorted(edges):
            lefts, rights = (slice(_NOISES, None) if side == _ANY else side for side in (left, right))
            known, added = self._mixtures[phone].shape[2], blends[phone]
            self._triphones[place, phone, left, right] = [
                added.setdefault(tuple(sorted(senones)), known + len(added)) if len(set(senones)) > 1 else senones[0]
                for senones in self._triphones[place, phone, lefts, rights].reshape(-1, STATES).T.tolist()
            ]
        for phone, (mixture, added) in enumerate(zip(self._mixtures, blends, strict=True)):
            if added:
                shares = [np.bincount(senones, minlength=mixture.shape[2]) / len(senones) for senones in added]
                self._mixtures[phone] = np.concatenate([mixture, mixture @ np.array(shares, np.float32).T], axis=2)

    def senones(self, strings: Sequence[Sequence[Word]], *, loose: bool) -> tuple[Indices, Indices]:
        """The senone and the phone of each state of these strings of words, each between silences unless `loose`."""
        edge = _ANY if loose else self._silence
        place, phone, left, right = np.array([row for words in strings for row in _triphones(words, edge)]).T
        return self._triphones[place, phone, left, right].ravel().astype(np.intp), phone.repeat(STATES)

    def score(self, frames: Sequence[Matrix], streams: Sequence[Gaussians]) -> Matrix:
        """The log likelihood of each senone in each frame, with the frame's best at 0."""
        scores = np.ones((len(frames[0]), self._starts[-1]), np.float32)
        for at in range(0, len(scores), _FRAMES_AT_ONCE):
            part = slice(at, at + _FRAMES_AT_ONCE)
            for stream, gaussians in enumerate(streams):
                fit = gaussians.fit(frames[stream][part])
                fit -= fit.max(axis=1, keepdims=True)
                np.exp(np.maximum(fit, _WORST, out=fit), out=fit)
                for phone, (mixture, senones) in enumerate(zip(self._mixtures, pairwise(self._starts), strict=True)):
                    codebook = fit[:, phone * _GAUSSIANS : (phone + 1) * _GAUSSIANS]
                    scores[part, slice(*senones)] *= codebook @ mixture[stream]
        np.log(scores, out=scores)
        scores -= scores.max(axis=1, keepdims=True)
        return scores


def _triphones(words: Sequence[Word], edge: int) -> Iterable[tuple[int, int, int, int]]:
    """Each phone's place in its word, itself, and its left and right neighbours."""
    phones = [edge, *(phone for word in words for phone in word), edge]
    places = ([_FIRST, *[_INSIDE] * (len(word) - 2), _LAST] if len(word) > 1 else [_ALONE] for word in words)
    return zip(chain(*places), phones[1:], phones, phones[2:], strict=False)


def _floats(path: Path, sizes: int) -> Matrix:
    """A text header, a byte-order mark, some sizes, the numbers, and a checksum."""
    content = path.read_bytes()
    return np.frombuffer(content, "<f4", offset=content.index(b"endhdr\n") + 7 + 4 * (1 + sizes))[:-1]


def _definition(content: bytes) -> tuple[dict[str, int], int, NDArray[np.int16], NDArray[np.int16]]:
    """The phones, the silent one, the senones by place, phone, left and right, and each senone's phone.

    The file's own header describes its layout.
    """
    at = 12 + int.from_bytes(content[8:12], "little")
    count, entries, _, _, senones, _, sequences, _, nodes, silence = np.frombuffer(content, "<i4", 10, at).tolist()
    names = content[at + 40 :].split(b"\0", count)[:count]
    at = (at + 40 + sum(len(name) + 1 for name in names) + 3) // 4 * 4 + 8 * nodes
    rows = np.frombuffer(content, [("sequence", "<i4"), ("phone", "<i4"), ("context", "u1", 4)], entries, at)
    states = np.frombuffer(content, "<i2", sequences * STATES, at + rows.nbytes + 4).reshape(-1, STATES)

    table = np.full((4, count, count, count), -1, np.int32)
    table[tuple(rows["context"][count:].T)] = rows["sequence"][count:]
    # A triphone that was never trained borrows from another place in the word, or else does without its context.
    for fallback in (*table.copy(), rows["sequence"][:count, None, None]):
        table = np.where(table < 0, fallback, table)
    owners = np.zeros(senones, np.int16)
    owners[states[rows["sequence"]]] = rows["phone"][:, None]
    return {name.decode(): number for number, name in enumerate(names)}, silence, states[table], owners
