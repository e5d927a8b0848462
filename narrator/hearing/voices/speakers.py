"""Whether an utterance is the host's: it must sound more like the host than like anyone else who has been heard."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from narrator.hearing import scorer
from narrator.hearing.audio import FRAME_S, Matrix, unit_length
from narrator.hearing.gate import Utterance
from narrator.hearing.learned.encoder import Encoder
from narrator.hearing.recogniser import Manner
from narrator.hearing.voices.host_voice import HostVoice, shares
from narrator.hearing.voices.players import Players

_HOSTS_OWN = 0.85
"""A voice at the table is the host's own remarks if it is as like the host as this share of the lesson's takes."""
_NEAREST_STRANGERS = 5
_USUAL_DB, _ODDS_A_DB = 5, 0.4
"""Each decibel that an utterance is softer than the host's usual range counts against it."""
_CROWDED_S = (15, 45)
"""Of other people's talk."""
_CROWDED_ODDS = 3.0
_IN_DOUBT, _PLAINLY_ANOTHER = -3, -8
_SAME_ROOM_ODDS = 0.7
"""Tonight's voice has tonight's room in it, and so is a little more like the players' too."""
_TONIGHT_RATE = 0.12
_MOST_TONIGHT = 0.5
"""The lesson always keeps the rest, so the host's voice cannot wander off to another person's."""


@dataclass(frozen=True)
class Speaker:
    """The evidence of who said an utterance."""

    timbre: Matrix
    signs: list[float]
    scorer: str
    against: float
    """Log odds for what is not in the voice: how soft it was, and how many others are as loud as the host."""
    rivalled: bool
    """Whether a player's voice is more like it than the host's is."""

    @cached_property
    def odds(self) -> float:
        """Above 0 it was the host."""
        return float(scorer.odds(self.scorer, self.signs)) - self.against

    @property
    def is_in_doubt(self) -> bool:
        return _IN_DOUBT < self.odds <= 0

    @property
    def is_plainly_another(self) -> bool:
        return self.odds < _PLAINLY_ANOTHER


class Speakers:
    def __init__(self, voice: HostVoice, encoder: Encoder) -> None:
        self.voice, self.encoder, self.players = voice, encoder, Players()
        self.host = unit_length(voice.host)
        self._tonight, self._followed = voice.host, 0.0
        self._foils, self._background = unit_length(voice.foils), voice.background()

    def host_said(self, speaker: Speaker) -> None:
        """Only for a command that the host has let stand. No talk of the table's comes here."""
        self._tonight = self._tonight + _TONIGHT_RATE * (speaker.timbre - self._tonight)
        self._followed += _TONIGHT_RATE * (1 - self._followed)
        self.host = unit_length(_MOST_TONIGHT * self._tonight + (1 - _MOST_TONIGHT) * self.voice.host)

    def rivalry(self, timbres: Matrix) -> Matrix:
        """For each row of unit length, its likeness to the nearest player."""
        likeness: Matrix = (timbres @ self.players.voices[self._others()].T).max(axis=-1, initial=0)
        return likeness

    @property
    def crowding(self) -> float:
        """From 0 for a headset to 1 for a microphone that hears the players as well as it hears the host."""
        return float(np.interp(self.players.seconds[self._others()].sum(), _CROWDED_S, (0, 1)))

    def _others(self) -> NDArray[np.bool_]:
        return self.players.voices @ self.host < _HOSTS_OWN * float(self.voice.likeness[0])

    def judge(self, utterance: Utterance, host_level: float, manner: Manner | None) -> Speaker:
        weights = shares(utterance.samples * utterance.gain)
        timbre = self.voice.timbres(np.average(self.encoder.encoded(utterance), axis=0, weights=weights))
        above_table = utterance.level - utterance.table_level
        signs = [
            math.log(weights.sum() * FRAME_S + 0.1),
            float(np.clip(above_table, 8, 30)),
            float(self.voice.likeness[0]),
            float(self._foils.mean(axis=0) @ self.host),
            *self._likenesses(timbre),
        ]
        if manner:
            # Part of any short utterance's timbre is its words. The lesson tells which part.
            timbre = timbre - manner.timbre + self.voice.host
            signs += [*self._likenesses(timbre), *manner.signs]
        heard = unit_length(timbre)
        rivalled = bool(self.rivalry(heard) > heard @ self.host)
        name, softer_db = "speaker" if manner else "any_words", max(host_level - utterance.level - _USUAL_DB, 0)
        against = _ODDS_A_DB * softer_db + _CROWDED_ODDS * self.crowding + _SAME_ROOM_ODDS * self._followed
        return Speaker(timbre, signs, name, against, rivalled)

    def _likenesses(self, timbre: Matrix) -> list[float]:
        heard, players = unit_length(timbre), self.players
        nearest = [0.0, 0.0, 0.0]
        if len(players.voices):
            at = int((players.voices @ heard).argmax())
            nearest = [players.voices[at] @ heard, players.voices[at] @ self.host, math.log1p(players.seconds[at])]
        return [
            float(heard @ self.host),
            float(np.linalg.norm(timbre) / np.linalg.norm(self.voice.host)),
            float((self._foils @ heard).max()),
            float(np.sort(self._background @ heard)[-_NEAREST_STRANGERS:].mean()),
            float(self.rivalry(heard)),
            *map(float, nearest),
        ]
