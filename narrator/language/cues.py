"""What the table hears. The speaker plays these and nothing else, and the script makes them from public events."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    """Ready for the speech engine: numbers are spelled out."""


class Tone(StrEnum):
    DONE = "done"
    """A command was taken."""
    REFUSED = "refused"
    AGAIN = "again"
    """A near miss: the host should repeat it."""
    WARNING = "warning"
    """Ten seconds are left."""


@dataclass(frozen=True, slots=True)
class Rest:
    seconds: float


@dataclass(frozen=True, slots=True)
class Music:
    on: bool


Cue = Line | Tone | Rest | Music
