"""Phones as programs, and a narrator for them to talk to. Everything stays on the loopback."""

import http.client
import json
import ssl
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import msgspec

from narrator import folders
from narrator.files import replace_file
from narrator.game.commands import Command, Verb
from narrator.host.live_remote import LiveRemote
from narrator.remote import certificate
from tests.display.watching import free_port
from tests.host.room import Room

_REAL_CLOCK = time.monotonic


@cache
def _certificate():
    with TemporaryDirectory() as folder:
        certificate.context(path := Path(folder) / "certificate.pem")
        return path.read_bytes()


class RemoteRoom(Room):
    """`narrator play --remote`. The game's clock is virtual, and the server's is real."""

    def __init__(self, monkeypatch, flags="", *, screen=False):
        self.port, self._turn, self._worker = free_port(), threading.RLock(), ThreadPoolExecutor(1)
        self._monkeypatch, self.bugs = monkeypatch, []
        replace_file(folders.data() / "remote" / "certificate.pem", _certificate())
        super().__init__(monkeypatch, screen=screen, flags=flags)

    def switch_on(self, flags=""):
        self._monkeypatch.setattr(time, "monotonic", _REAL_CLOCK)
        for name, module in list(sys.modules.items()):
            if name.startswith("narrator.host.") and hasattr(module, "time"):
                self._monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=self.clock))
        return super().switch_on(f"--remote {self.port} {flags}" + " --no-screen" * (not self.screen))

    @contextmanager
    def _narrator(self, *arguments, **how):
        with super()._narrator(*arguments, **how) as loop:
            loop.evening.remote = self.live = LiveRemote(loop)
            self.live.soon = lambda job: self._worker.submit(self._serve, loop, job)
            yield loop

    def _serve(self, loop, job):
        with self._turn:
            try:
                loop.soon(job)
                loop.turn()
            except Exception as bug:
                self.bugs.append(bug)

    def run(self, *arguments, **how):
        with self._turn:
            return super().run(*arguments, **how)

    def until(self, phase, *, role=None):
        """Timers run out at once, and only the last step's lines are said."""
        with self._turn:
            while self.state.phase != phase or (role and self.state.call.role != role):
                self.skip()
            return super().until(phase, role=role)

    def skip(self):
        self.evening.speech.cut()
        assert not self.evening.submit(Command(Verb.EXPIRE)).refusal, f"no timer runs in {self.state.phase}"

    def restart(self, *arguments, **how):
        with self._turn:
            self.live.close()
            return super().restart(*arguments, **how)

    def close(self):
        with self._turn:
            self.live.close()
        self._worker.shutdown()
        assert not self.bugs

    def latest_screen(self):
        """Of the device that connected last, as JSON."""
        with self._turn:
            self.loop.turn()
            return msgspec.json.encode(self.live._devices[-1].screen()).decode() if self.live._devices else None

    def type_code(self, code):
        return self.keys(" ".join(code) + " Enter")

    def paired(self):
        phone = Phone(self.port)
        self.type_code(phone.code())
        return phone


@cache
def trusting():
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    return tls


class Phone:
    def __init__(self, port):
        self.port, self.cookie, self._ids = port, "", count()

    def open(self, method, path, body=None, **headers):
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=trusting(), timeout=30)
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        connection.request(method, path, data, {"Cookie": self.cookie, "Connection": "close", **headers})
        response = connection.getresponse()
        self.cookie = response.headers.get("Set-Cookie", self.cookie).split(";")[0]
        return response

    def request(self, *arguments, **headers):
        """The body; or the status, if it is not 200."""
        with self.open(*arguments, **headers) as response:
            return json.load(response) if response.status == 200 else response.status

    def code(self):
        return self.request("POST", "/pair", {})["code"]

    def view(self):
        return self.request("GET", "/view")

    def command(self, text, **fields):
        return self.request("POST", "/command", {"command": text, "id": next(self._ids), **fields})

    def touch(self, touch, stamp="", **fields):
        tap = {"touch": touch, "stamp": stamp, "id": f"t{next(self._ids)}", "beat": time.monotonic(), **fields}
        return self.request("POST", "/touch", tap)["ok"]

    @contextmanager
    def screens(self):
        """The bytes of each screen that an open page gets."""
        with self.open("GET", "/screen") as response:
            yield (line.removeprefix(b"data: ") for line in islice(response, 200) if line.startswith(b"data: {"))

    def screen(self):
        with self.screens() as screens:
            return json.loads(next(screens))["screen"]
