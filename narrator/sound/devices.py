"""Sound devices by name. PortAudio runs only in child processes, one for each stream.

It sees a new device only once it is initialised again, which ends all its streams, and it hangs on a frozen sound
server. A process for each stream can be killed and started again without touching the other.
"""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from narrator.child import Child, Lost, Supervisor
from narrator.errors import Problem, Worded

Kind = Literal["speaker", "microphone"]
HEARING_RATE = 16000
RETRY_SECONDS = 1.0
_IMPORT_SECONDS = 30.0
"""A Pi that is still booting takes long to start Python."""
_OPEN_SECONDS = 8.0
_SILENT_SECONDS = 1.5
_BACKLOG = 500


@dataclass(frozen=True, slots=True)
class Devices:
    speakers: list[str]
    microphones: list[str]


@dataclass(frozen=True, slots=True)
class Opened:
    rate: int
    channels: int


@dataclass(frozen=True, slots=True)
class Unavailable:
    reason: str


@dataclass(frozen=True, slots=True)
class Block:
    samples: bytes
    """Interleaved float32."""
    at: float
    """When its last sample was, or will be, in the air."""


def lasting_name(name: str) -> str:
    """ALSA ends a name with the card's number, which changes when it is plugged in again."""
    return re.sub(r"\s*\(hw:\d+,\d+\)$", "", name.strip())


def choose(kind: Kind, wanted: str, names: Sequence[str]) -> str:
    """The one of `names` that `wanted` is, or is a part of, in any letter case and spacing."""

    def plain(name: str) -> str:
        return " ".join(name.split()).casefold()

    part, known = plain(lasting_name(wanted)), list(dict.fromkeys(names))
    matches = [name for name in known if plain(name) == part] or [name for name in known if part in plain(name)]
    if len(matches) == 1:
        return matches[0]
    listed = ", ".join(f'"{name}"' for name in matches or known)
    if matches:
        raise Problem(f'more than one {kind} matches "{wanted}": choose from {listed}')
    raise Problem(f'no {kind} is named "{wanted}": ' + (f"choose from {listed}" if known else "none is plugged in"))


def list_devices() -> Devices:
    """The devices as they are now. ALSA leaves out a card that a stream is holding for itself."""
    try:
        child = Child("narrator.sound.portaudio")
        try:
            child.receive(_IMPORT_SECONDS)
            devices = child.receive(_OPEN_SECONDS)
        finally:
            child.end()
    except Lost as lost:
        raise Worded("files.devices.not_listed", reason=str(lost)) from lost
    assert isinstance(devices, Devices)
    return devices


class Link(Supervisor):
    """Keeps a stream's process running, and hands what it sends to `handle`, always on one thread."""

    def __init__(self, module: str, kind: Kind, name: str, handle: Callable[[object], None]) -> None:
        super().__init__(module, name)
        self._kind, self._handle = kind, handle
        self._reason = ""

    def _recover(self, lost: Lost) -> float:
        self._pass_on(Unavailable(f"the {self._kind} is out of use: {lost}"))
        return RETRY_SECONDS

    def _follow(self, child: Child) -> None:
        child.receive(_IMPORT_SECONDS)
        settled = float("inf")
        while not self._closed.is_set():
            # A dead or frozen device raises nothing: its blocks just stop coming.
            message = child.receive(_SILENT_SECONDS if time.monotonic() > settled else _OPEN_SECONDS)
            if isinstance(message, Opened):
                settled = time.monotonic() + _SILENT_SECONDS
            if not (isinstance(message, Block) and child.backlog > _BACKLOG):
                self._pass_on(message)

    def _pass_on(self, message: object) -> None:
        if isinstance(message, Opened):
            self._reason = ""
        elif isinstance(message, Unavailable):
            if message.reason == self._reason:
                return
            self._reason = message.reason
        if not self._closed.is_set():
            self._handle(message)
