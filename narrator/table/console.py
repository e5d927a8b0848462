"""The narrator without devices: typed commands on a virtual clock."""

import re
from dataclasses import dataclass, field
from typing import Any

from narrator.game.commands import Command, Verb, parse
from narrator.game.events import Refused, Secret
from narrator.game.state import Phase
from narrator.language import Language, fold, script
from narrator.language.cues import Cue
from narrator.table.outcome import Outcome
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from narrator.table.view import public_fields

MAX_LINE = 1000
MAX_WAIT = 86_400
MAX_NUMBER = 9999
_WAIT = re.compile(r"wait(?:\s+(\d+(?:[.,]\d+)?))?")
_SHOWN = {
    "deal": ("roles",),
    "check": ("seat", "answer"),
    "visitors": ("seat", "visitors"),
    "swapped": ("seats", "changed"),
    "few_mafia": (),
    "many_mafia": (),
}
"""The secrets that the JSON answer carries, and their fields."""


def _cleaned(line: str) -> str:
    if len(line) > MAX_LINE:
        raise Refused("too_long", limit=MAX_LINE)
    return line.strip().removeprefix("\ufeff").lower()


def _quotable(typed: str) -> str:
    return "".join(filter(str.isprintable, typed[:40]))


@dataclass(frozen=True)
class Answer:
    error: str | None = None
    said: list[str] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    """All that the table would hear: the lines in `said`, with tones, rests and music."""


class Console:
    def __init__(self, table: Table, clock: VirtualClock, language: Language) -> None:
        self.table = table
        self.language = language.within(table.state.rules.vocabulary)
        self._clock = clock

    def greeting(self) -> Answer:
        return self.answer(Outcome(script.greeting(self.table.state.phase)))

    def send(self, line: str) -> Answer:
        try:
            if waiting := _WAIT.fullmatch(_cleaned(line)):
                return self.answer(self._wait(waiting[1]))
            outcome = self.table.submit(self.read(line))
        except Refused as refusal:
            return self.answer(Outcome(refusal=refusal))
        outcome.extend(self.table.tick())
        return self.answer(outcome)

    def read(self, line: str) -> Command:
        """A short form or a phrase. Raises `Refused` for anything else."""
        text = _cleaned(line)
        command = parse(text)
        # "the town wins" reads as a short form too, but names no side that way.
        if command is None or (command.verb is Verb.RULING and command.words[0] not in self.table.state.rules.sides):
            readings = self.language.phrasebook.readings(text)
            command = readings.pop() if len(readings) == 1 else command or parse(fold(text))
        if command is None or command.verb is Verb.EXPIRE or max(command.numbers, default=0) > MAX_NUMBER:
            raise Refused("unknown_command", text=_quotable(text))
        if command.verb in (Verb.ROLE, Verb.SET, Verb.DEAL):
            return Command(command.verb, command.numbers, tuple(map(self._role, command.words)))
        return command

    def _role(self, typed: str) -> str:
        """A role goes by its key, or by its name in the language."""
        names = {fold(self.language.name("roles", role)): role for role in self.table.state.rules.roles}
        names |= {fold(role): role for role in self.table.state.rules.roles}
        return typed if typed in self.table.state.rules.roles else names.get(fold(typed), _quotable(typed))

    def _wait(self, seconds: str | None) -> Outcome:
        if seconds is not None:
            span = float(seconds.replace(",", "."))
        elif self.table.next_due() is None:
            raise Refused("is_paused" if self.table.paused else "no_timer")
        else:
            span = self.table.view().seconds or 0
        if span > MAX_WAIT:
            raise Refused("wait_too_long", limit=MAX_WAIT)
        outcome, end = Outcome(), self._clock.now + span
        # The timer is read to a thousandth, so a deadline may lie a hair beyond the end.
        while (due := self.table.next_due()) is not None and due <= end + 0.001:
            self._clock.now = max(due, self._clock.now)
            outcome.extend(self.table.tick())
        self._clock.now = max(end, self._clock.now)
        if seconds is not None:
            self.table.checkpoint()
        return outcome

    def answer(self, outcome: Outcome) -> Answer:
        error = script.reason(self.language, outcome.refusal) if outcome.refusal else None
        cues = script.cues(self.language, outcome.public)
        return Answer(error, script.spoken(cues), outcome.secrets, cues)

    def as_json(self, answer: Answer) -> dict[str, Any]:
        view = self.table.view()
        secret: dict[str, Any] = {}
        for event in answer.secrets:
            # The warning repeated at `start` is left out: the contract has no secret there.
            if event.kind in _SHOWN and (_SHOWN[event.kind] or view.phase is Phase.SETUP):
                secret |= {name: event.facts[name] for name in _SHOWN[event.kind]} or {"warning": event.kind}
        return {
            "ok": answer.error is None,
            "error": answer.error,
            **public_fields(view),
            "said": answer.said,
            "secret": secret or None,
        }
