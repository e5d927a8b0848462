"""A sound file through the same path as the microphone."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from narrator.decoding import decode
from narrator.game.commands import Command, Verb
from narrator.hearing.audio import FRAME, RATE, Samples
from narrator.hearing.listener import Listener
from narrator.hearing.reports import Report
from narrator.language import Language

DAYTIME = frozenset(
    {Verb.NEXT, Verb.NOMINATE, Verb.ACCEPTED, Verb.WITHDRAW, Verb.VOTES, Verb.FOUL, Verb.REMOVE, Verb.KILLED}
    | {Verb.PAUSE, Verb.RESUME, Verb.MORE_TIME, Verb.REPEAT, Verb.UNDO}
)
SEATS = 10


def daytime_commands(language: Language) -> set[Command]:
    commands = language.phrases(SEATS).values()
    return {command for command in commands if command.verb in DAYTIME and max(command.numbers, default=0) <= SEATS}


def blocks(path: Path) -> Iterator[Samples]:
    """The file as mono at 16 kHz, a second at a time."""
    return decode(path, RATE, mix=_mono)


def _mono(block: Samples) -> Samples:
    """A recorder with one microphone leaves its other channel empty, and the mean would halve the host's level."""
    powers = block.var(axis=0)
    live = powers >= powers.max() / 100
    mono: Samples = (block[:, live] if live.any() else block).mean(axis=1)
    return mono


def hear(listener: Listener, sound: Iterable[Samples]) -> Iterator[tuple[float, Report]]:
    """Each report, with the position in seconds at which it was made."""
    position = 0
    for part in (sound, [np.zeros(RATE, np.float32)]):  # The silence ends a phrase that the sound stops on.
        for block in part:
            for start in range(0, len(block), FRAME):
                frame = block[start : start + FRAME]
                position += len(frame)
                for report in listener.feed(frame, position / RATE):
                    yield position / RATE, report
