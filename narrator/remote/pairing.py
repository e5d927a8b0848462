"""Which browsers are let in. The server's thread and the game's both use this."""

import hashlib
import re
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from narrator.errors import Worded
from narrator.files import replace_file
from narrator.table.timer import Clock

CODE_SECONDS = 120
MAX_WAITING = 32
"""Few, so that a mistyped code is most unlikely to be a stranger's."""
MAX_WAITING_AT_AN_ADDRESS = 8
_KINDS = re.compile("iPhone|iPad|Android|Windows|Mac|Linux(?!; Android)")


class Paired(msgspec.Struct, frozen=True):
    id: str
    """The hash of its token."""
    kind: str
    """Such as iPhone; empty if the browser does not say."""
    since: datetime


class _Stored(msgspec.Struct, frozen=True):
    version: Literal[1]
    devices: tuple[Paired, ...]


@dataclass(frozen=True)
class _Waiting:
    id: str
    kind: str
    address: str
    until: float


def _id_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Pairing:
    def __init__(self, path: Path, clock: Clock = time.monotonic) -> None:
        self._path, self._clock = path, clock
        self._lock = threading.Lock()
        self._codes: dict[str, _Waiting] = {}

    def devices(self) -> tuple[Paired, ...]:
        """Read each time, so that a device which another narrator has forgotten is out here too."""
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=_Stored).devices
        except FileNotFoundError:
            return ()
        except (OSError, msgspec.DecodeError) as error:
            raise Worded("remote.problems.damaged", path=str(self._path)) from error

    def device_of(self, token: str) -> str | None:
        with suppress(Worded):
            if token and (wanted := _id_of(token)) in (it.id for it in self.devices()):
                return wanted
        return None

    def ask(self, token: str, address: str, browser: str) -> tuple[str, str] | None:
        """A token and its code, which a browser that asks again keeps. None if too many are waiting."""
        now, known = self._clock(), _id_of(token)
        with self._lock:
            # A lapsed code is not given out again at once: the host may still be typing it.
            self._codes = {code: it for code, it in self._codes.items() if now < it.until + CODE_SECONDS}
            waiting = {code: it for code, it in self._codes.items() if now < it.until}
            if code := next((code for code, it in waiting.items() if it.id == known), None):
                return token, code
            neighbours = sum(it.address == address for it in waiting.values())
            if len(waiting) >= MAX_WAITING or neighbours >= MAX_WAITING_AT_AN_ADDRESS:
                return None
            while not code or code in self._codes:
                code = str(1000 + secrets.randbelow(9000))
            token, kind = secrets.token_urlsafe(32), _KINDS.search(browser)
            self._codes[code] = _Waiting(_id_of(token), kind[0] if kind else "", address, now + CODE_SECONDS)
            return token, code

    def admit(self, code: str) -> None:
        with self._lock:
            waiting, devices = self._codes.get(code), self.devices()
            if not waiting or waiting.until <= self._clock():
                raise Worded("host.remote.wrong_code")
            since = datetime.now().astimezone().replace(microsecond=0)
            self._store((*devices, Paired(waiting.id, waiting.kind, since)))
            self._codes[code] = _Waiting(waiting.id, waiting.kind, waiting.address, until=self._clock())

    def forget(self, device: str | None = None) -> None:
        """With no device, all of them."""
        self._store(tuple(it for it in self.devices() if it.id != device) if device else ())

    def _store(self, devices: tuple[Paired, ...]) -> None:
        try:
            replace_file(self._path, msgspec.json.encode(_Stored(1, devices)))
        except OSError as error:
            raise Worded("remote.problems.not_saved", path=str(self._path), reason=str(error.strerror)) from error
