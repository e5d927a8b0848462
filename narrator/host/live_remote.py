"""Joins the host's remote to the live loop."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from narrator.errors import Problem, Worded
from narrator.host import faults
from narrator.language import Language
from narrator.language.cues import Label, Spoken
from narrator.remote.service import Remote
from narrator.serving import Link
from narrator.table.console import Console
from narrator.table.timer import VirtualClock

if TYPE_CHECKING:
    from narrator.host.device import Device
    from narrator.host.loop import Loop

ADDRESS_SECONDS = 3
"""A Pi may be up before its Wi-Fi is, so its address is looked for again this often."""


def address_lines(language: Language, link: Link) -> list[Spoken]:
    host, port = link.address.host, link.address.port
    if host.version != 4:
        return language.verbatim(Label(str(link.address)))
    parts = dict(zip(("first", "second", "third", "fourth"), host.packed, strict=True))
    lines = language.aloud("host", "remote.address", **parts, port=[int(digit) for digit in str(port)])
    return [*lines, *language.aloud("host", "remote.then")]


class LiveRemote:
    def __init__(self, loop: "Loop") -> None:
        self._loop, self._evening = loop, loop.evening
        self.remote = Remote(self)
        self._address_due: float | None = None
        self._devices: list[Device] = []
        loop.watchers.append(self._watch)

    @property
    def console(self) -> Console:
        """It only reads commands and words answers, so its clock is never used."""
        return Console(self._evening.table, VirtualClock(), self.language)

    @property
    def language(self) -> Language:
        return self._evening.language

    def soon(self, job: Callable[[], None]) -> None:
        self._loop.soon(job)

    def attach(self) -> "Device":
        self._devices.append(self._loop.attach())
        return self._devices[-1]

    def detach(self, device: "Device") -> None:
        self._devices.remove(device)
        self._loop.detach(device)

    def open(self) -> None:
        """Where the settings say. With no screen and no phone yet, the narrator will say its address."""
        try:
            self.remote.open(str(self._evening.store.now.remote))
            is_needed = self.remote.address and not self.has_own_screen and not self.remote.pairing.devices()
            self._address_due = 0.0 if is_needed else None
        except Problem as problem:
            self._evening.note_problem(problem)
        self._loop.device.on_pair = self.pair if self.remote.address else None
        if link := self.remote.link():
            faults.report(f"the remote is at {link.url}")

    def close(self) -> None:
        self.remote.close()

    @property
    def has_own_screen(self) -> bool:
        return self._loop.pad.has_screen

    def may_pair(self, menu: object) -> bool:
        """A device is let in at the table, and never from another device."""
        return menu is self._loop.menu

    def later(self, change: Callable[[], None]) -> None:
        """The device that asks for a change may be one that it shuts out, so its touch must end first."""

        def changed() -> None:
            change()
            for menu in (self._loop.menu, *(it.menu for it in self._devices)):
                menu.refresh()

        self._loop.soon(changed)

    def pair(self, code: str) -> None:
        evening = self._evening
        try:
            self.remote.pairing.admit(code)
        except Worded as problem:
            evening.note_problem(problem)
            if not (self.has_own_screen or evening.hosting.asleep):
                evening.speech.say(self.language.aloud("host", "remote.wrong_code"))
        else:
            self._address_due = None
            evening.speech.say(self.language.aloud("host", "remote.connected"))

    def _watch(self) -> None:
        self.remote.refresh()
        evening, now = self._evening, time.monotonic()
        if self._address_due is None or now < self._address_due:
            return
        if self._loop.ready and not (evening.in_play or evening.speech.busy or self._loop.menu.is_open):
            self._address_due = now + ADDRESS_SECONDS
            if (link := self.remote.link()) and not link.is_local:
                self._address_due = None
                evening.speech.say(address_lines(self.language, link))
