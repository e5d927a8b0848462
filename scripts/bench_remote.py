"""What the host's remote costs a game: python scripts/bench_remote.py [--seconds 20]

A process runs the live loop on the real clock, with no sound device and no window. The phone is Chromium, and the
strangers are 100 connections. All of them are in other processes, on the loopback.
"""

import argparse
import http.client
import multiprocessing
import os
import shutil
import socket
import ssl
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

import psutil
from msgspec.structs import replace

from narrator import folders, language, rulesets
from narrator.game.commands import Command, Verb
from narrator.game.state import Phase
from narrator.host import games, running
from narrator.remote.pairing import Pairing
from narrator.settings import Store, setting
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table

STRANGERS = 100
TOUCHES = 100
COOKIE = "__Host-narrator"
TIMING = """() => {
    window.delays = [];
    let lifted = null;
    addEventListener("pointerup", (event) => (lifted = event.timeStamp), true);
    let offered = false;
    new MutationObserver(() => {
        if (offered === (offered = Boolean(document.querySelector(".offers")))) return;
        const since = lifted;
        requestAnimationFrame(() => delays.push(performance.now() - since));
    }).observe(document.body, { childList: true, subtree: true });
}"""


class Run(NamedTuple):
    late: list[float]
    """Milliseconds, for each timer."""
    cpu: float
    """In percent of one core."""
    memory: float
    """In MB."""


def first_speech(seconds: int) -> Table:
    rules = rulesets.load("sport")
    table = games.live_table(Journal(new_header(replace(rules, day=replace(rules.day, seconds=seconds)), 10)))
    table.submit(Command(Verb.START))
    while table.state.phase is not Phase.SPEECH:
        table.submit(Command(Verb.EXPIRE))
    table.line_ended(time.monotonic())
    return table


def narrate(port: int | None, parent: Connection) -> None:
    """Each message is a speech's length. It answers when that game runs, and again at the next message."""
    store = Store()
    store.override(setting(remote=str(port or "")))
    store.override(setting("sound", speaker="none", microphone="none"))
    with running.narrator(store, language.load("en"), first_speech(60), screen=False) as loop:
        evening = loop.evening
        evening.is_appliance = True
        evening.prepare_lines = lambda: None
        evening.remote.open()
        while not loop.ready:
            loop.turn()
        while seconds := parent.recv():
            evening.seat(first_speech(seconds))
            parent.send("running")
            late, began, cpu = [], time.monotonic(), time.process_time()
            while not parent.poll():
                due = evening.table.deadline
                loop.turn()
                if due and due <= time.monotonic():
                    late.append(1000 * (time.monotonic() - due))
                    evening.seat(first_speech(seconds))
            parent.recv()
            share = (time.process_time() - cpu) / (time.monotonic() - began)
            parent.send(Run(late, 100 * share, psutil.Process().memory_info().rss / 1e6))


class Narrator:
    def __init__(self, port: int | None) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, its_end = context.Pipe()
        self._process = context.Process(target=narrate, args=(port, its_end))
        self._process.start()
        its_end.close()

    @contextmanager
    def playing(self, speech_seconds: int) -> Iterator[None]:
        self._pipe.send(speech_seconds)
        self._pipe.recv()
        yield
        self._pipe.send("stop")
        self.run: Run = self._pipe.recv()

    def __enter__(self) -> "Narrator":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._pipe.send(0)
        self._process.join(10)
        self._process.kill()


def connection(port: int) -> http.client.HTTPSConnection:
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    return http.client.HTTPSConnection("127.0.0.1", port, context=trusting, timeout=10)


def crowd(port: int, token: str, seconds: float) -> list[float]:
    """Every 2 s, half of the strangers stall in the handshake and half ask to pair. Gives the host's waits, in ms."""
    waits, end = [], time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        with ExitStack() as stack:
            for number in range(STRANGERS // 2):
                stack.enter_context(socket.create_connection(("127.0.0.1", port), 10)).sendall(b"\x16\x03\x01")
                asking = stack.enter_context(closing(connection(port)))
                asking.request("POST", "/pair", "{}")
                asking.getresponse().read()
                if number % 10 == 9:
                    host, asked = stack.enter_context(closing(connection(port))), time.monotonic()
                    host.request("GET", "/view", headers={"Cookie": f"{COOKIE}={token}", "Connection": "close"})
                    assert host.getresponse().status == 200
                    waits.append(1000 * (time.monotonic() - asked))
            time.sleep(max(0, began + 2 - time.monotonic()))
    return waits


def main() -> None:
    from playwright.sync_api import sync_playwright

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of each of the four runs")
    seconds = parser.parse_args().seconds
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        os.environ["NARRATOR_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        pairing = Pairing(folders.data() / "remote" / "devices.json")
        token, code = pairing.ask("", "", "")
        pairing.admit(code)
        with Narrator(None) as narrator, narrator.playing(600):
            time.sleep(seconds)
        off, narrator = narrator.run, stack.enter_context(Narrator(port))
        launch = stack.enter_context(sync_playwright()).chromium.launch
        browser = launch(executable_path=shutil.which("chromium"), args=["--disable-background-networking"])
        page = browser.new_page(viewport={"width": 360, "height": 640}, has_touch=True, ignore_https_errors=True)
        url = f"https://127.0.0.1:{port}/"
        page.context.add_cookies([{"name": COOKIE, "value": token, "url": url, "secure": True}])
        with narrator.playing(600):
            size = len(page.goto(url).body())
            page.wait_for_selector(".tile")
        with narrator.playing(600):
            time.sleep(seconds)
        on = narrator.run
        with narrator.playing(600):
            page.evaluate(TIMING)
            for _ in range(TOUCHES // 2):
                page.locator(".tile").nth(4).tap()
                page.locator(".answers button").first.tap()
                page.wait_for_selector(".offers", state="detached")
            delays = page.evaluate("delays")
        with narrator.playing(1):
            time.sleep(seconds)
        calm = narrator.run.late
        with narrator.playing(1):
            waits = crowd(port, token, seconds)
        crowded = narrator.run.late
    print(f"{seconds:g} s a run; load average {os.getloadavg()[0]:.1f}")
    print(f"Touch to the changed page, p95 of {len(delays)}: {statistics.quantiles(delays, n=20)[-1]:.0f} ms")
    print(f"CPU: {off.cpu:.1f}% of a core with the remote off, {on.cpu:.1f}% with one page open")
    print(f"Resident memory: {off.memory:.1f} MB off, {on.memory:.1f} MB with one page open")
    print(f"First load: {size / 1000:.0f} kB")
    for name, late in (("no strangers", calm), (f"{STRANGERS} strangers", crowded)):
        print(f"Timer error, {name}: median {statistics.median(late):.1f} ms, worst of {len(late)} {max(late):.1f} ms")
    print(f"The host's new connection among them is answered in {max(waits):.0f} ms, worst of {len(waits)}")


if __name__ == "__main__":
    main()
