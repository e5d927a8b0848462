"""What the narrator does for one paired device. All of it runs on the game's thread."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Protocol

from msgspec import Meta, Struct

from narrator.game.commands import Command
from narrator.game.events import Refused
from narrator.language import Language, notes
from narrator.screen.inputs import Release, Touch
from narrator.screen.model import Screen
from narrator.table.console import Console
from narrator.table.outcome import Outcome

REMEMBERED_IDS = 1000
Id = Annotated[str, Meta(max_length=100)] | int


class Device(Protocol):
    def screen(self) -> Screen: ...

    def touch(self, touch: Touch, stamp: str) -> bool: ...

    def command(self, command: Command) -> Outcome: ...


class Narrator(Protocol):
    """The live loop, or the console."""

    @property
    def console(self) -> Console:
        """Of the game in hand. It reads a command and words its answer."""

    @property
    def language(self) -> Language:
        """For any thread."""

    def soon(self, job: Callable[[], None]) -> None:
        """From any thread: run the job on the game's."""

    def attach(self) -> Device: ...

    def detach(self, device: Any) -> None: ...


class Order(Struct, frozen=True):
    command: str
    id: Id | None = None
    step: int | None = None


class Tap(Struct, frozen=True):
    touch: Touch
    stamp: str
    id: Id
    beat: float
    """The last heartbeat that the page had heard."""
    hold: bool = False


class Session:
    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._device: Device | None = None
        self.used = time.monotonic()
        self.is_held = False
        """A finger is on a button that shows a secret."""
        self._done: dict[Id, dict[str, Any]] = {}

    @property
    def device(self) -> Device:
        self._device, self.used = self._device or self._narrator.attach(), time.monotonic()
        return self._device

    def rest(self) -> None:
        """The narrator no longer counts on this device's screen, until it is used again."""
        if self._device:
            self.release()
            self._narrator.detach(self._device)
        self._device = None

    def order(self, order: Order) -> dict[str, Any]:
        return self._once(order.id, lambda: self._carry_out(order))

    def tap(self, tap: Tap) -> dict[str, Any]:
        return self._once(tap.id, lambda: self._touch(tap))

    def release(self) -> None:
        self.is_held = False
        if self._device:
            self._device.touch(Release(), "")

    def _once(self, name: Id | None, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """A phone sends again what was not answered, and so does a browser by itself."""
        if name is None:
            return work()
        if done := self._done.get(name):
            # With no host, the device may since have passed to other hands.
            view = self._narrator.console.table.view()
            has_passed = view.no_host and (view.paused or view.step != done.get("step"))
            return {**done, "secret": None} if has_passed else done
        self._done[name] = done = work()
        if len(self._done) > REMEMBERED_IDS:
            del self._done[next(iter(self._done))]
        return done

    def _carry_out(self, order: Order) -> dict[str, Any]:
        try:
            outcome = self.device.command(replace(self._narrator.console.read(order.command), step=order.step))
        except Refused as refusal:
            outcome = Outcome(refusal=refusal)
        console = self._narrator.console
        answer = console.as_json(console.answer(outcome))
        ask = notes.question(console.language, outcome.question) if outcome.question else None
        return {**answer, "ok": answer["ok"] and not ask, "ask": ask, "step": console.table.view().step}

    def _touch(self, tap: Tap) -> dict[str, Any]:
        is_taken = self.device.touch(tap.touch, tap.stamp)
        self.is_held = not isinstance(tap.touch, Release) and (self.is_held or (tap.hold and is_taken))
        return {"ok": is_taken}
