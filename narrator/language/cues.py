"""What the table hears. The speaker plays these and nothing else, and the script makes them from public events."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NewType


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    """Ready for the speech engine: numbers are spelled out, and words that it would misread are respelt."""
    written: str = field(default="", compare=False)
    """Before the respelling, if there was any."""
    skippable: bool = field(default=False, compare=False)
    """It states a rule, so the host may cut it short without losing any news."""

    def __str__(self) -> str:
        """For a reader."""
        return self.written or self.text


class Tone(StrEnum):
    DONE = "done"
    """A command was taken."""
    REFUSED = "refused"
    AGAIN = "again"
    """A near miss: the host should repeat it."""
    WARNING = "warning"
    """Ten seconds are left."""
    OPENING = "opening"
    """The hearing has started, and learns from this how the speaker sounds in the microphone."""


@dataclass(frozen=True, slots=True)
class Rest:
    seconds: float


@dataclass(frozen=True, slots=True)
class Music:
    on: bool


Spoken = NewType("Spoken", Line)
"""A line that the whole table may hear. Only this package makes one: see `script` and `Language.aloud`."""

Label = NewType("Label", str)
"""Text from no language file that may be spoken: a nickname, a device's name, or a phrase to repeat."""

Cue = Spoken | Tone | Rest | Music
