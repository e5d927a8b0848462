"""What the scorers are fitted on: the evidence that the hearing gathers in simulated evenings, with the truth."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from hearing_bench.evenings import Evening, Said
from hearing_bench.scenes import HOST_DBFS
from narrator.hearing.audio import FRAME, FRAME_S
from narrator.hearing.gate import HESITATION_S, Gate, Utterance
from narrator.hearing.learned.encoder import Encoder
from narrator.hearing.learned.matching import Matcher
from narrator.hearing.learned.recogniser import Learned
from narrator.hearing.learned.signs import Sound
from narrator.hearing.learned.templates import Templates
from narrator.hearing.recording import daytime_commands
from narrator.hearing.vocabulary import Vocabulary
from narrator.hearing.voices.host_voice import HostVoice
from narrator.hearing.voices.speakers import Speakers
from narrator.hearing.voices.turns import Break, Turns
from narrator.language import Language

_EDGE_S = 0.4
"""How far the start or the end of an utterance may be from the true one."""
_AT_S, _BESIDE_S = 0.06, 0.25
"""A break this near to a change of speaker is at it, and one that is only beside it teaches nothing."""


@dataclass(frozen=True)
class Trial:
    kind: str
    """As in `Said`, or `rival` for the second best reading of a command."""
    right: bool = False
    signs: dict[str, np.ndarray] = field(default_factory=dict)
    """For each scorer. Empty if the utterance was not cut out whole."""
    margin: float = np.inf


@dataclass
class Trials:
    """Of one evening."""

    name: str
    utterances: list[Trial] = field(default_factory=list)
    breaks: list[tuple[np.ndarray, bool, bool]] = field(default_factory=list)
    """The signs; whether the speaker changes there; and whether the host speaks on both sides."""


class _Told(Turns):
    """Cuts where the speaker truly changes, and notes what the scorer would have seen."""

    def __init__(self, gate: Gate, speakers: Speakers, said: list[Said], trials: Trials) -> None:
        super().__init__(gate, speakers)
        self._said, self._trials, self._starts = said, trials, np.array([it.start for it in said])

    def _odds(self, breaks: list[Break], host_until: int | None) -> np.ndarray:
        odds = []
        for it, signs in zip(breaks, self._signs(breaks, host_until), strict=True):
            start, stop = it.start * FRAME_S, it.stop * FRAME_S
            at = max(np.searchsorted(self._starts, stop + _BESIDE_S) - 1, 1)
            before, after = self._said[at - 1 : at + 1]
            away = max(min(before.end, after.start) - stop, start - max(before.end, after.start))
            changes = (before.by_host, after.by_host) == (not host_until, bool(host_until))
            if not changes or away < _AT_S or away > _BESIDE_S:
                inside = after.by_host and stop < after.end and (before.by_host or start > after.start)
                self._trials.breaks.append((signs, changes and away < _AT_S, inside))
            odds.append(_AT_S - away if changes else -1)
        return np.array(odds)


def gathered(evening: Evening, encoder: Encoder, words: Language, taught: Templates | HostVoice) -> Trials:
    trials, gate = Trials(evening.name), Gate(HOST_DBFS, HESITATION_S)
    speakers = Speakers(taught.voice if isinstance(taught, Templates) else taught, encoder)
    turns, found = _Told(gate, speakers, evening.said, trials), {}
    if isinstance(taught, Templates):
        vocabulary = Vocabulary(words, Learned(taught, encoder).spelling, wake_word=False)
        phrases = vocabulary.grammar(daytime_commands(words)).phrases
        matcher = Matcher(phrases, taught.columns)

    def judged(utterance: Utterance, said: Said) -> Iterator[Trial]:
        signs = {"any_words": speakers.judge(utterance, HOST_DBFS, None).signs}
        if not isinstance(taught, Templates):
            yield Trial(said.kind, said.kind == "command", signs)
            return
        matches = matcher.matches(Sound(utterance, encoder.encoded(utterance), taught))
        for rank, match in enumerate(islice(matches, 1 + (said.kind == "command"))):
            signs = signs | {"speaker": speakers.judge(utterance, HOST_DBFS, match.manner).signs, "words": match.signs}
            right = str(phrases[match.phrase]) == said.command
            if not (rank and right):
                yield Trial("rival" if rank else said.kind, right, signs, match.margin)

    frames = evening.sound[: len(evening.sound) // FRAME * FRAME].reshape(-1, FRAME)
    judging = [it for it in evening.said if it.kind in ("command", "near", "player", "noise")]
    for number, frame in enumerate(frames, 1):
        gate.step(frame, number * FRAME_S)
        for utterance, ended in turns.step():
            for said in judging:
                if abs(utterance.began - said.start) < _EDGE_S and abs(utterance.ended - said.end) < _EDGE_S:
                    found[said] = list(judged(utterance, said))
                    if said.kind == "command" and utterance.ended > said.end - 0.1:
                        turns.leave_out(utterance)
                        if not ended:
                            gate.close()
    trials.utterances = [trial for said in judging for trial in found.get(said) or [Trial(said.kind)]]
    return trials
