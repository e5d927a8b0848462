"""What the speaker asks of its process."""

from dataclasses import dataclass

from narrator.language.cues import Cue
from narrator.sound.clip import Clip


@dataclass(frozen=True, slots=True)
class Play:
    ticket: int
    cues: tuple[Cue, ...]


@dataclass(frozen=True, slots=True)
class Supply:
    ticket: int
    text: str
    clip: Clip


@dataclass(frozen=True, slots=True)
class Cut:
    pass


@dataclass(frozen=True, slots=True)
class Volumes:
    voice: int
    music: int


@dataclass(frozen=True, slots=True)
class Folder:
    path: str


@dataclass(frozen=True, slots=True)
class Tap:
    """Send back what is played."""
