"""The whole hearing path, with no thread or clock: samples go in, and reports come out."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from narrator.game.commands import Command, Verb
from narrator.hearing import registry
from narrator.hearing.audio import FRAME, FRAME_S, RATE, Samples
from narrator.hearing.echo import Canceller
from narrator.hearing.gate import CLOSE_S, HESITATION_S, Gate, Utterance
from narrator.hearing.hints import Hints
from narrator.hearing.own_voice import OwnVoice
from narrator.hearing.recogniser import Grammar, Reading, Recogniser, Streaming, Unusable
from narrator.hearing.reports import Heard, NearMiss, Report, Status, Unsure, Untaught
from narrator.hearing.settings import HearingSettings
from narrator.hearing.vocabulary import Vocabulary
from narrator.hearing.voices.speakers import Speaker, Speakers
from narrator.hearing.voices.tries import Tries
from narrator.hearing.voices.turns import Turns
from narrator.language import Language

_SHORT_PHRASE_WAIT_S = 0.38
"""One or two words are often how a sentence opens: "Thank you, that was..."."""
_DOUBTFUL_WAIT_S = 0.38
"""While the host hesitates before a seat, the table's talk can pass for one."""
_WAKE_WORD_PAUSE_S = 0.9
_KEY_LEEWAY_S = 0.2
_SURE = 0.3
"""The confidence needed where the voice may be the narrator's."""
_LEARNED_CONFIDENCE, _ONE_WORD_CONFIDENCE = 0.1, 0.3
"""A lesson knows only the commands, and takes a rhyme for one of them: most easily "path" for "pass"."""
_CROWDED_CONFIDENCE = 0.25
"""The confidence needed in the middle of the table, where the room's echoes make more remarks sound like commands."""
_SOFT_DB = -18.0
_LEANING_BACK_DB = (-15.0, -5.0)
"""Too soft for the loud gate, and yet not so soft that no voice could outweigh it."""
_DRIFT_RATE = 0.1
_DRIFT_DB = 6.0
_FOLLOW_EVERY = 10
"""Frames between two feedings of a recogniser that works while the host speaks."""


@dataclass(frozen=True)
class _Pending:
    """A report that waits, in case the host is only drawing breath."""

    report: Report
    wait_s: float
    utterance: Utterance
    speaker: Speaker | None = None
    doubted: Command | None = None
    """The words were clear, and the speaker was not."""


class Listener:
    def __init__(
        self, language: Language, settings: HearingSettings, recogniser: Recogniser | None = None, *, live: bool = False
    ) -> None:
        """Raises `Unusable` when nothing can hear this language. `live` is for this machine's own microphone."""
        self._settings = settings
        self._recogniser, fault = (recogniser, None) if recogniser else registry.choose(language, settings)
        self._speakers: Speakers | None = None
        try:
            self._speakers = registry.speakers(language, settings, self._recogniser, sound_checked=live)
        except Unusable as problem:
            fault = fault or problem
        self._vocabulary = vocabulary = Vocabulary(language, self._recogniser.spelling, wake_word=settings.wake_word)
        self.status = Status(True, self._recogniser.name, None, vocabulary.missing, vocabulary.missing_seats)
        self.status = replace(self.status, knows_voice=bool(self._speakers))
        if fault:
            self.status = replace(self.status, problem=str(fault), cause=fault.cause)
        self._streaming = self._recogniser if isinstance(self._recogniser, Streaming) else None
        for_players = registry.for_players(language, settings, self._recogniser)
        if for_players and (for_players is not self._recogniser or settings.wake_word):
            vocabulary = Vocabulary(language, for_players.spelling, wake_word=False)
        self._hints = Hints(for_players, vocabulary) if for_players else None
        # The learned recogniser passes over a pause inside a phrase, so a host may hesitate for longer.
        close_s = HESITATION_S if self._recogniser.name == registry.LEARNED else CLOSE_S
        self._loud = Gate(settings.host_level, _WAKE_WORD_PAUSE_S if settings.wake_word else close_s)
        self._soft = Gate(settings.host_level + _SOFT_DB)
        """For the players beside a headset, and for a host who leans back."""
        self._turns = Turns(self._loud, self._speakers) if self._speakers else None
        self._tries = Tries(self._speakers) if self._speakers else None
        self._canceller = Canceller()
        self._own_voice = OwnVoice()
        self._allowed: frozenset[Command] = frozenset()
        self._grammar: Grammar | None = None
        self._pending: dict[Gate, _Pending | None] = {}
        self._obeyed_until = -np.inf
        """The end of a command that was obeyed in the middle of the open stretch."""
        self._rest = np.zeros(0, np.float32)
        self._held = False
        self._released_s = np.inf

    @property
    def host_level(self) -> float:
        """dBFS, as it has drifted from the setting."""
        return self._loud.level

    def listen_for(self, commands: Collection[Command]) -> None:
        self._allowed = frozenset(commands)
        self._grammar = self._vocabulary.grammar(self._allowed)
        if self._hints:
            self._hints.listen_for(self._allowed)

    def speaking(self, seat: int) -> None:
        """Whose turn it is, or 0."""
        if self._turns:
            self._turns.seat = seat

    def stood(self, began: float) -> None:
        """The command that was heard with this `began` has not been undone, so the host did say it."""
        if self._tries:
            self._tries.stood(began)

    def keyed(self, command: Command, at: float) -> None:
        if self._tries:
            self._tries.keyed(command, at)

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
            self._released_s = 0 if self._held else self._released_s + FRAME_S
            muted = self._settings.push_to_talk and self._released_s > _KEY_LEEWAY_S
            self._loud.step(frame, now, muted=muted)
            self._soft.step(frame, now)
            reports += [*self._hear_loud(), self._hear_soft()]
        return [report for report in reports if report]

    def _hear_loud(self) -> list[Report | None]:
        gate, reports = self._loud, []
        if not gate.open:
            self._obeyed_until = -np.inf
        for utterance, is_over in self._turns.step() if self._turns else [(it, False) for it in [gate.whole()] if it]:
            if utterance.began < self._obeyed_until:
                continue
            pending = self._judge(utterance)
            if is_over:
                reports += [self._reported(pending)] if pending else []
                if pending and _obeyed(pending.report):
                    self._obeyed_until = utterance.ended
                continue
            self._pending[gate] = pending or self._pending.get(gate)
            if pending and _obeyed(pending.report):
                break
            if not pending and self._own_voice.could_be(utterance):
                gate.close()  # The host may answer the narrator at once, and that is a new utterance.
        due = gate.open and (gate.count - gate.spoken.start) % _FOLLOW_EVERY == 0 and not gate.quiet_s
        if self._streaming and self._grammar and due and (sound := gate.so_far()) is not None:
            self._streaming.follow(sound, self._grammar)
        return [*reports, self._waited(gate)]

    def _hear_soft(self) -> Report | None:
        utterance = self._soft.whole()
        if utterance and self._loud.last_spoke < utterance.began and not self._own_voice.could_be(utterance):
            least, most = (self._loud.level + it for it in _LEANING_BACK_DB)
            may_be_host = self._speakers and least < utterance.level < most and not self._settings.push_to_talk
            judged = self._judge if may_be_host else self._as_hint
            self._pending[self._soft] = judged(utterance)
        return self._waited(self._soft)

    def _waited(self, gate: Gate) -> Report | None:
        pending = self._pending.get(gate)
        if not pending or (gate.open and 0 < gate.quiet_s < pending.wait_s):
            return None
        self._pending[gate] = None
        if gate.open and not gate.quiet_s:
            return None
        # What follows a command is a new utterance. What follows a hint must be another voice to be one.
        if _obeyed(pending.report) or (isinstance(pending.report, Heard) and not self._turns):
            gate.close()
        return self._reported(pending)

    def _reported(self, pending: _Pending) -> Report:
        report, utterance = pending.report, pending.utterance
        if obeyed := _obeyed(report):
            self._follow(utterance.level)
        if self._turns and self._tries and pending.speaker and (command := obeyed or pending.doubted):
            self._turns.leave_out(utterance)
            self._tries.note(command, utterance.began, pending.speaker, obeyed=bool(obeyed))
        return report

    def _judge(self, utterance: Utterance) -> _Pending | None:
        if not self._grammar:
            return None
        # Most talk is plainly not the host's, and that is quicker to tell than its words.
        speaker = self._speakers.judge(utterance, self.host_level, None) if self._speakers else None
        if speaker and speaker.is_plainly_another:
            return self._as_hint(utterance)
        reading = self._recogniser.read(utterance, self._grammar)
        if reading and reading.confidence >= -1:
            return self._weigh(utterance, reading, self._grammar)
        if not speaker or self._own_voice.could_be(utterance):
            return None
        if speaker.odds <= 0:
            return self._as_hint(utterance)
        lacking = not self._allowed.isdisjoint(self._vocabulary.untaught)
        return _Pending(Untaught(utterance.began), np.inf, utterance) if lacking else None

    def _weigh(self, utterance: Utterance, reading: Reading, grammar: Grammar) -> _Pending | None:
        command, phrase = grammar.phrases[reading.phrase], self._vocabulary.written[reading.phrase]
        # Many lines speak of "the game", and the host must be able to pause it through every one.
        guarded = command.verb is not Verb.PAUSE
        if self._own_voice.said(phrase, utterance, or_alike=guarded):
            return None
        doubtful = (
            reading.confidence <= self._least_confidence(reading) or not reading.clear or command not in self._allowed
        )
        if self._own_voice.could_be(utterance) and (doubtful or (guarded and reading.confidence < _SURE)):
            return None
        heard = Heard(command, phrase, utterance.began, utterance.ended)
        if command.verb is Verb.HINT:
            return None if doubtful else _Pending(heard, 0, utterance)
        speaker = self._speakers.judge(utterance, self.host_level, reading.manner) if self._speakers else None
        if speaker and speaker.odds <= 0:
            if doubtful or not speaker.is_in_doubt:
                return self._as_hint(utterance)
            return _Pending(NearMiss(utterance.began), np.inf, utterance, speaker, doubted=command)
        if doubtful:
            unsure = reading.confidence > 0 and not reading.clear
            return _Pending((Unsure if unsure else NearMiss)(utterance.began), np.inf, utterance)
        wait = _wait_s(reading.phrase, grammar)
        if reading.manner and reading.confidence < _SURE:
            wait = max(wait, _DOUBTFUL_WAIT_S)
        return _Pending(heard, wait, utterance, speaker)

    def _least_confidence(self, reading: Reading) -> float:
        least = _CROWDED_CONFIDENCE * self._speakers.crowding if self._speakers else 0
        if self._recogniser.name != registry.LEARNED:
            return least
        return max(least, _LEARNED_CONFIDENCE if " " in reading.phrase else _ONE_WORD_CONFIDENCE)

    def _as_hint(self, utterance: Utterance) -> _Pending | None:
        hint = self._hints and not self._own_voice.could_be(utterance) and self._hints.read(utterance)
        return _Pending(hint, 0, utterance) if hint else None

    def _follow(self, level: float) -> None:
        """Only commands move the gate, and not far: table talk must never be able to pull it down."""
        moved = self._loud.level + _DRIFT_RATE * (level - self._loud.level)
        usual = self._settings.host_level
        self._loud.level = min(max(moved, usual - _DRIFT_DB), usual + _DRIFT_DB)
        self._soft.level = self._loud.level + _SOFT_DB


def _obeyed(report: Report) -> Command | None:
    return report.command if isinstance(report, Heard) and report.command.verb is not Verb.HINT else None


def _wait_s(phrase: str, grammar: Grammar) -> float:
    """The quiet after which a phrase is taken to be whole."""
    longer = {command.verb for other, command in grammar.phrases.items() if other.startswith(f"{phrase} ")}
    if Verb.BEST_MOVE in longer:
        return np.inf  # The host may be waiting for the next suspect.
    return _SHORT_PHRASE_WAIT_S if longer or len(phrase.split()) <= 2 else 0


def _finite(samples: Samples) -> Samples:
    """One NaN from a faulty driver or file would stay in the filters for good."""
    return np.where(np.isnan(samples), 0, samples).clip(-1, 1).astype(np.float32)
