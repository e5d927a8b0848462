"""Which utterances the host's voice is followed from in play: those that the host has shown to be theirs."""

from collections import deque
from typing import NamedTuple

from narrator.game.commands import Command
from narrator.hearing.voices.speakers import Speaker, Speakers

_AGAIN_S = 10
"""A host who was not obeyed keys the command, or repeats it, within this time."""


class _Try(NamedTuple):
    command: Command
    began: float
    speaker: Speaker


class Tries:
    def __init__(self, speakers: Speakers) -> None:
        self._speakers = speakers
        self._doubted: _Try | None = None
        self._obeyed: deque[tuple[float, list[Speaker]]] = deque(maxlen=32)

    def note(self, command: Command, began: float, speaker: Speaker, *, obeyed: bool) -> None:
        if obeyed:
            self._obeyed.append((began, [*self._first_try(command, began), speaker]))
        # A player may call for the very foul that the host then gives.
        elif not speaker.rivalled:
            self._doubted = _Try(command, began, speaker)

    def keyed(self, command: Command, at: float) -> None:
        for speaker in self._first_try(command, at):
            self._speakers.host_said(speaker)

    def stood(self, began: float) -> None:
        for when, tries in self._obeyed:
            while when == began and tries:
                self._speakers.host_said(tries.pop(0))

    def _first_try(self, command: Command, at: float) -> list[Speaker]:
        first, self._doubted = self._doubted, None
        return [first.speaker] if first and str(first.command) == str(command) and at - first.began < _AGAIN_S else []
