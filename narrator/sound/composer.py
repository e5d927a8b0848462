"""The built-in music: slow minor-key jazz, made up chorus by chorus from a seed, so that it never loops."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from narrator.sound.instruments import RATE as RATE
from narrator.sound.instruments import bass, brush, piano, vibraphone
from narrator.sound.samples import Samples, silence

_BEAT = RATE * 60 // 80
_SWUNG = 2 / 3


class Chord(NamedTuple):
    root: int
    """Semitones above the key note."""
    tones: tuple[int, ...]
    """Semitones above the root: the third, fifth and seventh, and a note for colour."""


_I, _IV, _V = Chord(0, (3, 7, 10, 14)), Chord(5, (3, 7, 10, 14)), Chord(7, (4, 7, 10, 12))
_II, _III = Chord(2, (3, 6, 10, 12)), Chord(3, (4, 7, 11, 14))
_VI, _VII = Chord(8, (4, 7, 11, 14)), Chord(10, (4, 7, 10, 14))
_VERSES = (
    (_I, _I, _IV, _IV, _VI, _V, _I, _V),
    (_I, _VI, _II, _V, _I, _IV, _V, _I),
    (_I, _IV, _I, _III, _VI, _II, _V, _I),
    (_I, _VII, _VI, _V, _I, _VI, _V, _I),
)
_BRIDGES = ((_IV, _VII, _III, _VI, _II, _V, _I, _V), (_VI, _VII, _III, _III, _IV, _VI, _II, _V))
_KEYS = (2, 7, 0, 9, 4)
_MINOR = (0, 2, 3, 5, 7, 8, 10)
_COMPING = ((0, 2), (0, 1 + _SWUNG), (0, 2 + _SWUNG), (_SWUNG, 2), (0, 1 + _SWUNG, 3))
_RHYTHMS = ((0, 1, 1 + _SWUNG, 3), (_SWUNG, 1, 2), (0, 1 + _SWUNG, 2), (1, 2, 2 + _SWUNG, 3), (0, 2, 3), (0, _SWUNG, 2))
_ENDINGS = ((0,), (0, 1), (0, _SWUNG), (0, 2))

Note = tuple[float, Samples, float]
"""The beat in its bar, the sound, and how hard it is played."""
Motif = list[tuple[float, int]]
"""A bar of melody: each note's beat, and its step up or down from the last."""


def _within(pitch: int, lowest: int) -> int:
    return lowest + (pitch - lowest) % 12


def _rhythm_section(dice: random.Random, key: int, chord: Chord, following: Chord, walking: bool) -> Iterator[Note]:
    root = key + chord.root
    line = [(0, root), (2, root + chord.tones[1])]
    if walking:
        line += [(1, root + dice.choice((chord.tones[0], chord.tones[2]))), (3, key + following.root + 7)]
    for beat, pitch in line:
        yield beat, bass(_within(pitch, 38)), 0.38
    for start in dice.choice(_COMPING):
        for finger, pitch in enumerate(sorted(_within(root + tone, 55) for tone in chord.tones)):
            yield start + finger * 0.015, piano(pitch), 0.17
    for beat in range(4):
        yield beat, brush(dice.randrange(6), 1.1, 0.45), 0.07
        if beat % 2:
            yield beat, brush(dice.randrange(6), 0.16, 0.04), 0.17
            yield beat + _SWUNG, brush(dice.randrange(6), 0.16, 0.04), 0.08


def _motif(dice: random.Random, rhythms: tuple[tuple[float, ...], ...]) -> Motif:
    return [(beat, dice.choice((-2, -1, -1, 1, 1, 2))) for beat in dice.choice(rhythms)]


def _melody(dice: random.Random, key: int, chords: tuple[Chord, ...]) -> list[list[Note]]:
    """A call and its answer, the call again, then a new phrase: enough repetition to be a tune."""
    call, answer, turn, close = (_motif(dice, rhythms) for rhythms in (_RHYTHMS, _ENDINGS) * 2)
    pitch, bars = 74, list[list[Note]]()
    for chord, motif in zip(chords, (call, answer, call, close, turn, answer, call, close[:1]), strict=True):
        harmony = {(key + chord.root + tone) % 12 for tone in (0, *chord.tones[:3])}
        # A passing note a semitone above the harmony would clash as it rings on.
        passing = {(key + step) % 12 for step in _MINOR if (key + step - 1) % 12 not in harmony}
        bars.append([])
        for beat, step in motif:
            allowed = harmony if beat in (0, 2) or chord is _V else harmony | passing
            ladder = [note for note in range(67, 83) if note % 12 in allowed]
            rung = min(range(len(ladder)), key=lambda index: abs(ladder[index] - pitch))
            pitch = ladder[rung + step if 0 <= rung + step < len(ladder) else rung - step]
            bars[-1].append((beat, vibraphone(pitch), 0.3))
    return bars


def _bars(dice: random.Random) -> Iterator[list[Note]]:
    key = dice.choice(_KEYS)
    while True:
        key = dice.choice([other for other in _KEYS if other != key])
        verse, bridge = dice.choice(_VERSES), dice.choice(_BRIDGES)
        tune = _melody(dice, key, verse)
        solo, tacet = _melody(dice, key, verse), [list[Note]() for _ in verse]
        form = ((verse, tune), (verse, solo), (bridge, _melody(dice, key, bridge)), (verse, tune), (verse, tacet))
        for section, (chords, melody) in enumerate(form):
            for chord, following, notes in zip(chords, (*chords[1:], _I), melody, strict=True):
                yield [*notes, *_rhythm_section(dice, key, chord, following, walking=section > 0)]


def perform(seed: int) -> Iterator[Samples]:
    """Endless blocks at `RATE`, each a third of a beat long."""
    dice = random.Random(seed)
    ringing = silence(8 * _BEAT)
    for bar in _bars(dice):
        for beat, sound, strength in bar:
            start = round((beat + dice.uniform(0, 0.02)) * _BEAT)
            ringing[start : start + len(sound)] += sound * (strength * dice.uniform(0.8, 1.1))
        yield from np.split(ringing[: 4 * _BEAT], 12)
        ringing = np.concatenate([ringing[4 * _BEAT :], silence(4 * _BEAT)])
