"""What the hearing asks of a recogniser."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from narrator.errors import Problem
from narrator.game.commands import Command
from narrator.hearing.audio import Matrix, Samples
from narrator.hearing.gate import Utterance


@dataclass(frozen=True, eq=False)
class Grammar:
    """Compared by identity, so that a recogniser can cheaply keep what it compiles from one."""

    phrases: Mapping[str, Command]
    """In the model's own spelling."""
    other_words: Sequence[str] = ()
    """The words of the commands that this step does not take."""


@dataclass(frozen=True)
class Manner:
    """How the utterance compares with the host's own way of saying its phrase."""

    timbre: Matrix
    """What the host's would be."""
    signs: Sequence[float]


@dataclass(frozen=True)
class Reading:
    phrase: str
    confidence: float
    """Above 0 the phrase was said. Down to -1 it is a near miss. 1 and above is beyond doubt."""
    clear: bool = True
    """False when another seat or count fits nearly as well."""
    manner: Manner | None = None
    """Only a lesson can tell."""


class Recogniser(Protocol):
    name: str

    def spelling(self, word: str) -> str | None:
        """How the model writes this word; None if it does not know it."""

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        """The phrase that best fits the whole utterance."""


@runtime_checkable
class Streaming(Protocol):
    """A recogniser that can work while the host is still speaking."""

    def follow(self, sound: Samples, grammar: Grammar) -> None:
        """`sound` is the utterance so far, from its first sample. `read` may or may not come after."""


class Unusable(Problem):
    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause
        """As in `Status`."""
