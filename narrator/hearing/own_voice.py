"""The narrator's recent lines, which it must never take for the host's."""

from collections import deque
from dataclasses import dataclass
from difflib import SequenceMatcher

from narrator.hearing.gate import Utterance
from narrator.language import fold

_EARLY_S = 0.1
_LATE_S = 0.35
"""The room rings on, and a wireless speaker plays later than it admits."""
_ALIKE = 0.7
_BARELY = 0.3


@dataclass(frozen=True)
class _Line:
    words: list[str]
    began: float
    ended: float


class OwnVoice:
    def __init__(self) -> None:
        self._lines: deque[_Line] = deque(maxlen=16)

    def says(self, text: str, began: float, ended: float) -> None:
        """A second call with the same `began` replaces the first."""
        for line in [line for line in self._lines if line.began == began]:
            self._lines.remove(line)
        self._lines.append(_Line(fold(text).split(), began, ended))

    def could_be(self, utterance: Utterance) -> bool:
        """Whether the narrator was speaking for nearly all of the utterance."""
        return self._covered(utterance) > 0.8

    def _covered(self, utterance: Utterance) -> float:
        seconds = sum(
            max(min(utterance.ended, line.ended + _LATE_S) - max(utterance.began, line.began - _EARLY_S), 0)
            for line in self._lines
        )
        return seconds / (utterance.ended - utterance.began)

    def said(self, phrase: str, utterance: Utterance, *, or_alike: bool) -> bool:
        """Whether the phrase, or something much like it, is in a line that the utterance overlaps."""
        words = [
            word
            for line in self._lines
            if line.began - _EARLY_S < utterance.ended and utterance.began < line.ended + _LATE_S
            for word in line.words
        ]
        phrase = fold(phrase)
        length = len(phrase.split())
        # A host who answers at once only touches the line's end: "The game is paused." "Resume the game."
        if not or_alike or self._covered(utterance) < _BARELY:
            return f" {phrase} " in f" {' '.join(words)} "
        if sum(word in words for word in phrase.split()) > length / 2:
            return True
        runs = (
            " ".join(words[start : start + size])
            for start in range(len(words))
            for size in range(max(length - 1, 1), length + 2)
        )
        return any(SequenceMatcher(None, phrase, run).ratio() >= _ALIKE for run in runs)
