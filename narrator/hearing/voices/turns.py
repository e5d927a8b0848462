"""Cuts the host's turn out of speech in which the speaker changes, and learns the players from the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from narrator.hearing import scorer
from narrator.hearing.audio import FRAME_S, Matrix, dbfs, decibels, frames, levelled, unit_length
from narrator.hearing.gate import LEAD_S, LONGEST_S, Gate, Utterance
from narrator.hearing.voices.host_voice import WIDTH, shares
from narrator.hearing.voices.speakers import Speakers

_FIRST_BLOCK, _BLOCK = frames(2.2), frames(1.0)
"""Unbroken speech is encoded this often. Most commands are over before the first block, and are encoded only once."""
_CONTEXT = frames(0.1)
_KEPT = frames(LONGEST_S + 1.2)
_SOFT_DB, _SOFT_SPAN = 13, frames(0.3)
"""A break is this far below the loudest frame near it."""
_NEAR, _FAR = frames(0.35), frames(1.2)
"""How much speech is compared on each side of a break."""
_LEAST_AFTER = frames(0.3)
_SAME_CHANGE = frames(0.7)
_RARER_END = 1.0
"""In log odds. A host answers a player at once far more often than a player begins before the host's pause."""
_ONE_WORD, _SURE_CHANGE = frames(0.8), 1.5
"""A turn this short needs these log odds: "accepted" is also how the host's "number five accepted" ends."""
_PIECE = (frames(0.4), frames(1.5))
"""The least and the most speech that a player's voice is learned from at once."""


class Break(NamedTuple):
    """A run of soft frames, at which the speaker may change."""

    start: int
    softest: int
    stop: int


class Turns:
    def __init__(self, gate: Gate, speakers: Speakers) -> None:
        self.seat = 0
        """Whose turn it is to speak, if the game has said."""
        self._gate, self._speakers = gate, speakers
        self._stretch = -1
        self._turn = self._first = 0
        """The frame at which the latest turn began, and that of the first row."""
        self._timbres = np.zeros((0, WIDTH), np.float32)
        self._shares = np.zeros(0, np.float32)
        self._unlearned: list[tuple[float, float]] = []

    def leave_out(self, utterance: Utterance) -> None:
        """It may be the host's, so no player's voice is learned from it."""
        self._unlearned = [*self._unlearned[-3:], (utterance.began, utterance.ended)]

    def step(self) -> list[tuple[Utterance, bool]]:
        """After each of the gate's steps: the turns that may be the host's, and whether another voice ended each.

        A short stretch is also given whole, and first: a change that was wrongly found must not spoil a command.
        """
        gate, spoken = self._gate, self._gate.spoken
        if not gate.open or spoken.start != self._stretch:
            self._learn(len(self._shares))
            if not gate.open:
                return []
            self._stretch = self._turn = self._first = spoken.start
        waiting = gate.count - self._first - len(self._shares)
        if not gate.paused and (gate.quiet_s or waiting < (_BLOCK if len(self._shares) else _FIRST_BLOCK)):
            return []
        whole = gate.whole()
        self._encode(whole)
        breaks = self._breaks()
        turns = [(whole, False)]
        late = [it for it in breaks if it.stop > self._turn and self._speech(it.stop, gate.count) >= _LEAST_AFTER]
        for _, end in self._changes(late, None)[-1:]:
            stop = self._loud(end.start - 1, end.softest).stop
            turns += [(turn, True) for turn in self._turns_until(stop, end.softest, breaks)]
            self._turn = end.stop
        if gate.paused:
            turns += [(turn, False) for turn in self._turns_until(spoken.stop, None, breaks)]
        self._learn(len(self._shares) - _KEPT)
        return [(turn, ended) for turn, ended in turns if turn]

    def _turns_until(self, stop: int, before: int | None, breaks: list[Break]) -> Iterator[Utterance | None]:
        """The longest first. Each follows a silence or a change of speaker, or it would be the end of a sentence."""
        if before and self._turn == self._stretch:
            yield self._gate.cut(range(self._turn, stop), before=before)
        earliest = max(stop - frames(LONGEST_S), self._turn)
        for odds, start in self._changes([it for it in breaks if earliest <= it.stop < stop], stop):
            spoken = range(self._loud(start.softest, start.stop + 1).start, stop)
            if len(spoken) > _ONE_WORD or odds > _SURE_CHANGE:
                yield self._gate.cut(spoken, start.softest, before)

    def _encode(self, whole: Utterance | None) -> None:
        gate, encoder, start = self._gate, self._speakers.encoder, self._first + len(self._shares)
        if whole and not len(self._shares):
            sound, encoded, lead = whole.samples * whole.gain, encoder.encoded(whole), frames(LEAD_S)
        else:
            powers = gate.powers(start, gate.count)
            level = dbfs(float(powers[powers >= powers.max() / 300].mean()))
            sound = levelled(gate.sound(start - _CONTEXT, gate.count), max(level, gate.holds + 10))
            encoded, lead = encoder.encode(sound), _CONTEXT
        self._timbres = np.concatenate([self._timbres, self._speakers.voice.timbres(encoded[lead:])])
        self._shares = np.concatenate([self._shares, shares(sound)[lead:]])

    def _speech(self, start: int, stop: int) -> float:
        return float(self._shares[max(start - self._first, 0) : stop - self._first].sum())

    def _loud(self, start: int, stop: int) -> range:
        """From the first frame to the last that holds the gate open."""
        loud = np.flatnonzero(decibels(self._gate.powers(start, stop)) > self._gate.holds)
        return range(start + loud[0], start + loud[-1] + 1) if len(loud) else range(stop, start)

    def _breaks(self) -> list[Break]:
        levels = decibels(self._gate.powers(self._first, self._first + len(self._shares)))
        near = sliding_window_view(np.pad(levels, _SOFT_SPAN, "edge"), 2 * _SOFT_SPAN + 1).max(axis=1)
        soft = np.flatnonzero(levels < np.maximum(near - _SOFT_DB, self._gate.holds))
        runs = np.split(soft, np.flatnonzero(np.diff(soft) > 1) + 1)
        inside = [run for run in runs if len(run) and run[0] > 0 and run[-1] < len(levels) - 1]
        return [
            Break(*(self._first + int(it) for it in (run[0], run[levels[run].argmin()], run[-1] + 1))) for run in inside
        ]

    def _changes(self, breaks: list[Break], host_until: int | None) -> list[tuple[float, Break]]:
        """In order, those after which the host speaks until that frame; or, for None, at which the host stops."""
        found = [it for it in zip(self._odds(breaks, host_until), breaks, strict=True) if it[0] > 0] if breaks else []
        return [
            (odds, it)
            for odds, it in found
            if all(odds >= its or abs(it.softest - other.softest) > _SAME_CHANGE for its, other in found)
        ]

    def _odds(self, breaks: list[Break], host_until: int | None) -> Matrix:
        return scorer.odds("change", self._signs(breaks, host_until)) - (0 if host_until else _RARER_END)

    def _signs(self, breaks: list[Break], host_until: int | None) -> Matrix:
        """A row for each break. One side is supposed to be the host's, and the other another person's."""
        speakers, last = self._speakers, (host_until or self._gate.count) - self._first
        powers = self._gate.powers(self._first, self._first + len(self._shares))
        weighted = np.c_[self._timbres, powers, np.ones_like(powers)] * self._shares[:, None]
        sums = np.concatenate([np.zeros_like(weighted[:1]), weighted[:last].cumsum(axis=0)])
        start, softest, stop = (np.array(breaks) - self._first).T.clip(0, len(sums) - 1)
        speech, spans = sums[:, -1], np.array([[_NEAR], [_FAR]])
        before = sums[start] - sums[np.searchsorted(speech, speech[start] - spans)]
        after = sums[np.searchsorted(speech, speech[stop] + spans).clip(0, len(sums) - 1)] - sums[stop]
        sides = np.concatenate([after, before] if host_until else [before, after])
        timbres, lengths = unit_length(sides[..., :WIDTH]), sides[..., -1] + 0.1
        levels = decibels(sides[..., -2] / lengths) - self._gate.level
        signs = [
            *(timbres @ speakers.host),
            *speakers.rivalry(timbres),
            *np.einsum("ibw,jbw->ijb", timbres, timbres)[np.triu_indices(len(sides), 1)],
            *np.log(lengths[1::2]),
            *levels[1::2].clip(-20, 10),
            np.log(stop - start + 1),
            (decibels(powers[softest]) - self._gate.level).clip(-30),
            np.full(len(breaks), speakers.voice.likeness[0]),
            np.full(len(breaks), bool(host_until)),
        ]
        return np.array(signs, np.float32).T

    def _learn(self, count: int) -> None:
        """From the oldest rows, which are then dropped. No command is ever compared with its own sound."""
        if count <= 0 or count < min(_PIECE[1], len(self._shares)):
            return
        weights, times = self._shares[:count].copy(), self._gate.time(self._first) + np.arange(count) * FRAME_S
        for began, ended in self._unlearned:
            weights[(began <= times) & (times <= ended)] = 0
        speech = np.flatnonzero(weights > 0.5)
        for run in np.split(speech, np.flatnonzero(np.diff(speech) > frames(0.3)) + 1):
            for piece in np.array_split(run, len(run) // _PIECE[1] + 1):
                if len(piece) >= _PIECE[0]:
                    self._speakers.players.hear(self._timbres[piece].mean(axis=0), len(piece) * FRAME_S, self.seat)
        self._timbres, self._shares, self._first = self._timbres[count:], self._shares[count:], self._first + count
