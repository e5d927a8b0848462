"""The whole hearing path, with no thread or clock: samples go in, and reports come out."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np

from narrator.game.commands import Command, Verb
from narrator.hearing.audio import FRAME, FRAME_S, RATE, Samples
from narrator.hearing.echo import Canceller
from narrator.hearing.gate import CLOSE_S, HESITATION_S, Gate, Utterance
from narrator.hearing.own_voice import OwnVoice
from narrator.hearing.recogniser import Grammar, Recogniser, Streaming
from narrator.hearing.registry import LEARNED, choose, for_players
from narrator.hearing.reports import Heard, NearMiss, Report, Status, Unsure
from narrator.hearing.settings import HearingSettings
from narrator.hearing.vocabulary import Vocabulary
from narrator.language import Language

_SHORT_PHRASE_WAIT_S = 0.38
"""One or two words are often how a sentence opens: "Thank you, that was..."."""
_DOUBTFUL_WAIT_S = 0.42
"""While the host hesitates before a seat, the table's talk can pass for one."""
_WAKE_WORD_PAUSE_S = 0.9
_KEY_LEEWAY_S = 0.2
_SURE = 0.3
"""The confidence needed where the voice may be the narrator's or any player's."""
_PLAYER_DB = -18.0
_HINT_S = (0.7, 2.4)
_DRIFT_RATE = 0.1
_DRIFT_DB = 6.0
_FOLLOW_EVERY = 10
"""Frames between two feedings of a recogniser that works while the host speaks."""


@runtime_checkable
class _Refinable(Protocol):
    def stood(self, began: float) -> None: ...


@dataclass(frozen=True)
class _Pending:
    """A report that waits, in case the host is only drawing breath."""

    report: Report
    wait_s: float
    level: float


class Listener:
    def __init__(self, language: Language, settings: HearingSettings, recogniser: Recogniser | None = None) -> None:
        """Raises `Unusable` when nothing can hear this language."""
        self._settings = settings
        self._recogniser, fault = (recogniser, None) if recogniser else choose(language, settings)
        self._vocabulary = Vocabulary(language, self._recogniser.spelling, wake_word=settings.wake_word)
        self.status = Status(
            True, self._recogniser.name, None, self._vocabulary.missing, self._vocabulary.missing_seats
        )
        if fault:
            self.status = replace(self.status, problem=str(fault), cause=fault.cause)
        self._streaming = self._recogniser if isinstance(self._recogniser, Streaming) else None
        self._open_frames = 0
        self._hint_recogniser = for_players(language, settings, self._recogniser)
        self._hint_vocabulary = self._vocabulary
        if self._hint_recogniser and self._hint_recogniser is not self._recogniser:
            self._hint_vocabulary = Vocabulary(language, self._hint_recogniser.spelling, wake_word=False)
        # The learned recogniser passes over a pause inside a phrase, so a host may hesitate for longer.
        close_s = HESITATION_S if self._recogniser.name == LEARNED else CLOSE_S
        self._host = Gate(settings.host_level, _WAKE_WORD_PAUSE_S if settings.wake_word else close_s)
        self._player = Gate(settings.host_level + _PLAYER_DB)
        self._canceller = Canceller()
        self._own_voice = OwnVoice()
        self._allowed: frozenset[Command] = frozenset()
        self._grammar: Grammar | None = None
        self._hints: Grammar | None = None
        self._pending: _Pending | None = None
        self._rest = np.zeros(0, np.float32)
        self._held = False
        self._released_s = np.inf

    @property
    def host_level(self) -> float:
        """dBFS, as it has drifted from the setting."""
        return self._host.level

    def listen_for(self, commands: Collection[Command]) -> None:
        self._allowed = frozenset(commands)
        self._grammar = self._vocabulary.grammar(self._allowed)
        hints = [command for command in self._allowed if command.verb is Verb.HINT and self._hint_recogniser]
        self._hints = self._hint_vocabulary.grammar(hints)

    def stood(self, began: float) -> None:
        """The command that was heard with this `began` has not been undone. A learned recogniser learns from it."""
        if isinstance(self._recogniser, _Refinable):
            self._recogniser.stood(began)

    def narrator_says(self, text: str, began: float, ended: float) -> None:
        self._own_voice.says(text, began, ended)

    def speaker_played(self, samples: Samples, at: float) -> None:
        self._canceller.played(_finite(samples), at)

    def push_to_talk(self, held: bool) -> None:
        self._held = held

    def feed(self, samples: Samples, at: float) -> list[Report]:
        """`at` is the time of the last sample."""
        sound = np.concatenate([self._rest, _finite(samples)])
        whole = len(sound) // FRAME * FRAME
        self._rest = sound[whole:]
        reports = []
        for end in range(FRAME, whole + 1, FRAME):
            now = at - (len(sound) - end) / RATE
            frame = self._canceller.clean(sound[end - FRAME : end], now)
            reports += [self._hear_host(frame, now), self._hear_player(frame, now)]
        return [report for report in reports if report]

    def _hear_host(self, frame: Samples, now: float) -> Report | None:
        self._released_s = 0 if self._held else self._released_s + FRAME_S
        muted = self._settings.push_to_talk and self._released_s > _KEY_LEEWAY_S
        if utterance := self._host.step(frame, now, muted=muted):
            self._pending = self._judge(utterance)
            if not self._pending and self._own_voice.could_be(utterance):
                # The host may answer the narrator at once, and that is a new utterance.
                self._host.close()
        elif self._streaming:
            self._stream(self._streaming)
        pending = self._pending
        if not pending or self._host.quiet_s == 0:
            self._pending = None
            return None
        if self._host.open and self._host.quiet_s < pending.wait_s:
            return None
        self._pending = None
        self._host.close()
        if isinstance(pending.report, Heard) and pending.report.command.verb is not Verb.HINT:
            self._follow(pending.level)
        return pending.report

    def _stream(self, recogniser: Streaming) -> None:
        self._open_frames = self._open_frames + 1 if self._host.open else 0
        due = self._open_frames and self._open_frames % _FOLLOW_EVERY == 0
        if due and self._grammar and not self._pending and (sound := self._host.so_far()) is not None:
            recogniser.follow(sound, self._grammar)

    def _judge(self, utterance: Utterance) -> _Pending | None:
        reading = self._grammar and self._recogniser.read(utterance, self._grammar)
        if not (self._grammar and reading) or reading.confidence < -1:
            return None
        command, phrase = self._grammar.phrases[reading.phrase], self._vocabulary.written[reading.phrase]
        usable = command in self._allowed
        # Many lines speak of "the game", and the host must be able to pause it through every one.
        guarded = command.verb is not Verb.PAUSE
        if self._own_voice.said(phrase, utterance, or_alike=guarded):
            return None
        doubtful = reading.confidence <= 0 or not reading.clear or not usable
        if self._own_voice.could_be(utterance) and (doubtful or (guarded and reading.confidence < _SURE)):
            return None
        if not doubtful:
            wait = _wait_s(reading.phrase, self._grammar)
            if self._recogniser.name == LEARNED and reading.confidence < _SURE:
                wait = max(wait, _DOUBTFUL_WAIT_S)
            return _Pending(Heard(command, phrase, utterance.began, utterance.ended), wait, utterance.level)
        if command.verb is Verb.HINT:
            return None
        unsure = reading.confidence > 0 and not reading.clear
        return _Pending((Unsure if unsure else NearMiss)(utterance.began), np.inf, utterance.level)

    def _hear_player(self, frame: Samples, now: float) -> Heard | None:
        """A hint does nothing until the host accepts it, so it may come from a quieter voice."""
        utterance = self._player.step(frame, now)
        if not (utterance and self._hints and self._hint_recogniser) or self._own_voice.could_be(utterance):
            return None
        if self._host.last_spoke > utterance.began or not _HINT_S[0] < utterance.ended - utterance.began < _HINT_S[1]:
            return None
        self._player.close()
        reading = self._hint_recogniser.read(utterance, self._hints)
        if not (reading and reading.clear and reading.confidence >= _SURE):
            return None
        command, phrase = self._hints.phrases[reading.phrase], self._hint_vocabulary.written[reading.phrase]
        return Heard(command, phrase, utterance.began, utterance.ended) if command in self._allowed else None

    def _follow(self, level: float) -> None:
        """Only commands move the gate, and not far: table talk must never be able to pull it down."""
        moved = self._host.level + _DRIFT_RATE * (level - self._host.level)
        usual = self._settings.host_level
        self._host.level = min(max(moved, usual - _DRIFT_DB), usual + _DRIFT_DB)
        self._player.level = self._host.level + _PLAYER_DB


def _wait_s(phrase: str, grammar: Grammar) -> float:
    """The quiet after which a phrase is taken to be whole."""
    longer = {command.verb for other, command in grammar.phrases.items() if other.startswith(f"{phrase} ")}
    if Verb.BEST_MOVE in longer:
        return np.inf  # The host may be waiting for the next suspect.
    return _SHORT_PHRASE_WAIT_S if longer or len(phrase.split()) <= 2 else 0


def _finite(samples: Samples) -> Samples:
    """One NaN from a faulty driver or file would stay in the filters for good."""
    return np.where(np.isnan(samples), 0, samples).clip(-1, 1).astype(np.float32)
