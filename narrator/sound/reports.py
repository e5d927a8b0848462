"""What the sound devices tell the game's loop. Every time is on the clock of `time.monotonic`."""

from dataclasses import dataclass

from narrator.errors import Worded


@dataclass(frozen=True, slots=True)
class Speaking:
    """A line is starting. It is audible from `began` to `ended`, unless it is cut."""

    text: str
    began: float
    ended: float


@dataclass(frozen=True, slots=True)
class Finished:
    """Sent once for every ticket."""

    ticket: int
    at: float
    """When its last sample is audible: ahead of the report by the output latency."""
    cut: bool


@dataclass(frozen=True, slots=True)
class SpeakerStatus:
    """Sent when the device first opens or fails to, and at each change."""

    ok: bool
    reason: str = ""


@dataclass(frozen=True, slots=True)
class MicrophoneStatus:
    ok: bool
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Notice:
    """Something was worked around, such as a broken music file or a damaged cache."""

    text: str
    problem: Worded | None = None
    """The same, where it can be said in the table's language."""


Report = Speaking | Finished | SpeakerStatus | MicrophoneStatus | Notice
