"""Fits a host's templates to the takes of a lesson. Nobody marks where the words are: that is found here too."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from narrator.hearing.audio import FRAME, Matrix, levelled, powers, unit_length
from narrator.hearing.learned.encoder import Encoder
from narrator.hearing.learned.network import GAP, Indices, Network
from narrator.hearing.learned.rooms import NOISE_MARGIN, Copy, Rooms, noises, resized
from narrator.hearing.learned.takes import MARGIN, Take
from narrator.hearing.learned.templates import States, Templates, laid_out
from narrator.hearing.voices.host_voice import HostVoice, pooled

_FRAMES_A_STATE = 2.0
_SHRINKAGE = 0.25
"""The spread within a state is known from few takes, so this share of it is taken to be alike in all directions."""
_ROOM_KINDS, _NOISE_KINDS = 12, 24
_ROUNDS = 4
_OTHER_SIZES, _OTHER_TAKES = (0.8, 0.89, 1.12, 1.25), 10
_TAKES_AT_ONCE = 20
_FAINT = 10 ** (-20 / 10)
"""Only a frame this far below the take's power may be a pause between two words."""


@dataclass(frozen=True, eq=False)
class Example:
    """A take, encoded."""

    take: Take
    units: tuple[str, ...]
    rows: NDArray[np.float16]
    """The take as it was, and then each of its copies. Half precision spares 100 MB."""
    source: Indices
    """For each row, the frame of the take that it shows."""
    voices: Matrix
    """The voice in the take, and in each copy."""

    @property
    def frames(self) -> int:
        return len(self.take.samples) // FRAME

    @cached_property
    def outline(self) -> Matrix:
        """The take as it was, with the two halves of each row added: enough to find the words, and much quicker."""
        first, second = np.split(self.rows[: self.frames].astype(np.float32), 2, axis=1)
        return first + second


@dataclass(frozen=True)
class Foils:
    """What is neither the host's words nor the host's voice."""

    noises: Matrix
    """Without them a cough would be taken for the shortest command."""
    people: Matrix
    """The host's takes at other sizes: other voices, in the same language and through the same microphone."""


def examples(takes: Sequence[Take], whole_phrases: Collection[str], encoder: Encoder) -> Iterator[Example]:
    """This is most of a lesson's computing."""
    rooms = Rooms(takes)
    for take in takes:
        copies = [
            Copy(levelled(take.samples, take.level), np.arange(len(take.samples) // FRAME), 0),
            *rooms.copies(take),
        ]
        encoded = [encoder.encode(copy.samples, copy.position) for copy in copies]
        voices = np.array([pooled(rows, copy.samples) for rows, copy in zip(encoded, copies, strict=True)])
        units = (take.text,) if take.text in whole_phrases else tuple(take.text.split())
        source = np.concatenate([copy.source for copy in copies])
        yield Example(take, units, np.concatenate(encoded, dtype=np.float16), source, voices)


def foils(takes: Sequence[Take], encoder: Encoder) -> Foils:
    some = [levelled(take.samples, take.level) for take in takes[:: -(-len(takes) // _OTHER_TAKES)]]
    people = [[resized(sound, size) for sound in some] for size in _OTHER_SIZES]
    return Foils(
        np.concatenate([encoder.encode(noise)[NOISE_MARGIN:-NOISE_MARGIN] for noise in noises()]),
        np.array([np.mean([pooled(encoder.encode(sound), sound) for sound in said], axis=0) for said in people]),
    )


def fit_voice(lesson: Sequence[Example], others: Foils) -> HostVoice:
    return HostVoice.fit(np.concatenate([example.voices for example in lesson]), others.people)


def fit(lesson: Sequence[Example], others: Foils) -> Templates:
    bounds, voice = _guessed_bounds(lesson), fit_voice(lesson, others)
    for turn in range(_ROUNDS):
        # The first rounds spread each word evenly over its states, so that a bad guess does not take root.
        if turn < _ROUNDS - 1:
            columns = _columns(lesson, bounds)
            labels = [_spread(example, spans, columns) for example, spans in zip(lesson, bounds, strict=True)]
        states, _ = _estimate([example.outline for example in lesson], labels, columns, 2 * _SHRINKAGE)
        aligned = [_align(example, states) for example in lesson]
        labels = [new[0] if new else old for new, old in zip(aligned, labels, strict=True)]
        bounds = [new[1] if new else old for new, old in zip(aligned, bounds, strict=True)]
    copied = [each[example.source] for each, example in zip(labels, lesson, strict=True)]
    states, means = _estimate([example.rows for example in lesson], copied, columns, _SHRINKAGE)
    room = np.concatenate([states.room, _kinds(states.project(others.noises), _NOISE_KINDS)])
    return Templates(**vars(replace(states, room=room)), timbres=voice.timbres(means), voice=voice)


def _guessed_bounds(lesson: Sequence[Example]) -> list[list[range]]:
    """The lengths of the units that best add up to the takes' lengths, with their letters as a first guess."""
    units = list(dict.fromkeys(unit for example in lesson for unit in example.units))
    counts = np.array([[example.units.count(unit) for unit in units] for example in lesson], float)
    spoken = np.array([example.frames - 2 * MARGIN for example in lesson])
    guess = np.array([len(unit) + 2.0 for unit in units])
    guess *= spoken.sum() / (counts @ guess).sum()
    change = np.linalg.solve(counts.T @ counts + 2 * np.eye(len(units)), counts.T @ (spoken - counts @ guess))
    lengths = dict(zip(units, np.maximum(guess + change, guess / 2), strict=True))
    bounds = []
    for example, total in zip(lesson, spoken, strict=True):
        ends = np.cumsum([0, *(lengths[unit] for unit in example.units)])
        edges = MARGIN + np.round(ends / ends[-1] * total).astype(int)
        bounds.append(list(map(range, edges[:-1], edges[1:])))
    return bounds


def _columns(lesson: Sequence[Example], bounds: Sequence[Sequence[range]]) -> dict[str, range]:
    lengths: dict[str, list[int]] = {}
    for example, spans in zip(lesson, bounds, strict=True):
        for unit, span in zip(example.units, spans, strict=True):
            lengths.setdefault(unit, []).append(len(span))
    return laid_out({unit: max(round(float(np.mean(each)) / _FRAMES_A_STATE), 2) for unit, each in lengths.items()})


def _spread(example: Example, spans: Sequence[range], columns: dict[str, range]) -> Indices:
    labels = np.full(example.frames, GAP)
    for unit, span in zip(example.units, spans, strict=True):
        shares = (np.arange(len(span)) + 0.5) / max(len(span), 1)
        labels[span.start : span.stop] = columns[unit].start + (shares * len(columns[unit])).astype(int)
    return labels


def _align(example: Example, templates: States) -> tuple[Indices, list[range]] | None:
    """Each frame's state, and each unit's frames."""
    likeness = templates.likeness(templates.project(example.outline))
    power = powers(example.take.samples)
    likeness[power > _FAINT * power[MARGIN:-MARGIN].mean(), GAP] -= 0.5
    likeness[: MARGIN - 2, GAP] = likeness[2 - MARGIN :, GAP] = 2
    network = Network([example.units], templates.columns)
    path = network.path(likeness)
    if path is None:
        return None
    return network.states[path], network.spans(path)


def _estimate(
    rows: Sequence[NDArray[np.floating]], labelled: Sequence[Indices], columns: dict[str, range], shrinkage: float
) -> tuple[States, Matrix]:
    """Each state's mean: in a space where noise, position and the host's own variation count least, and as encoded."""
    count = max(span.stop for span in columns.values())
    width, gaps = rows[0].shape[1], []
    sums, counts, squares = np.zeros((count, width), np.float32), np.zeros(count), np.zeros((width, width))
    for start in range(0, len(rows), _TAKES_AT_ONCE):
        batch = np.concatenate(rows[start : start + _TAKES_AT_ONCE], dtype=np.float32)
        labels = np.concatenate(labelled[start : start + _TAKES_AT_ONCE])
        gaps.append(batch[labels == GAP][::5].copy())
        order = np.argsort(labels)[np.count_nonzero(labels == GAP) :]
        speech = batch[order]
        present, firsts, sizes = np.unique(labels[order], return_index=True, return_counts=True)
        squares += speech.T @ speech
        sums[present] += [speech[first : first + size].sum(axis=0) for first, size in zip(firsts, sizes, strict=True)]
        counts[present] += sizes
    means = sums / np.maximum(counts, 1)[:, None]
    within = (squares - (means.T * counts) @ means) / counts.sum()
    for state in np.flatnonzero(counts == 0)[1:]:
        means[state] = means[state - 1]  # Every take skipped it.
    centre = means[GAP + 1 :].mean(axis=0)
    means -= centre
    shrunk = within + np.eye(width) * (shrinkage * np.trace(within) / width + 1e-6)
    projection = np.linalg.inv(np.linalg.cholesky(shrunk).astype(np.float32)).astype(np.float32).T
    centre, states = centre.astype(np.float32), means.astype(np.float32) @ projection
    strength, spread = (states * states).sum(axis=1), ((within.astype(np.float32) @ projection) * projection).sum()
    room = _kinds(unit_length((np.concatenate(gaps) - centre) @ projection), _ROOM_KINDS)
    usual = np.sqrt(strength / (strength + spread + 1e-6))
    return States(columns, centre, projection, unit_length(states), usual, room), (means + centre).astype(np.float32)


def _kinds(rows: Matrix, count: int) -> Matrix:
    """Spherical k-means."""
    kinds: Matrix = rows[np.linspace(0, len(rows) - 1, count).astype(int)]
    for _ in range(6):
        nearest = (rows @ kinds.T).argmax(axis=1)
        kinds = unit_length((nearest == np.arange(count)[:, None]).astype(np.float32) @ rows)
    return kinds
