"""A game played in the console's words, in this process."""

import random

from narrator import language, rulesets
from narrator.table.console import Console
from narrator.table.journal import Journal, new_header
from narrator.table.opening import open_table
from narrator.table.table import Table
from narrator.table.timer import VirtualClock

TEN = {2: "don", 4: "sheriff", 7: "mafia", 10: "mafia"}
"""The roles of `sport` and `club` in most tests."""


class Game:
    """The fields of the latest JSON answer read as attributes."""

    def __init__(self, rules="sport", roles=None, players=10, *, options=None, lang="en", path=None, seed=0):
        """With `roles`, even empty, the game starts; without, it stays in setup, or resumes the one at `path`."""
        if isinstance(rules, str):
            rules = rulesets.load(rules)
        header, clock = new_header(rulesets.with_options(rules, options or {}), players), VirtualClock()
        if path:
            self.table = open_table(path, header, clock).table
        else:
            self.table = Table(Journal(header), clock, dice=random.Random(seed))
        self.console = Console(self.table, clock, language.load(lang))
        self.answers = [self.console.as_json(self.console.greeting())]
        if roles is not None:
            self.play(*(f"role {seat} {role}" for seat, role in roles.items()), "start")

    def __getattr__(self, field):
        return self.answers[-1][field]

    def close(self):
        self.table.journal.close()

    def send(self, line):
        self.answers.append(self.console.as_json(self.console.send(line)))
        return self.ok

    def play(self, *lines):
        for line in lines:
            assert self.send(line), f"{line!r} was refused in {self.phase}: {self.error}"
        return self

    def refuses(self, line):
        """Returns the reason."""
        before = (self.table.state, self.table.view(), len(self.table.journal.entries))
        assert not self.send(line), f"{line!r} was accepted"
        assert (self.table.state, self.table.view(), len(self.table.journal.entries)) == before
        return self.error

    def idle(self):
        """Move on with nothing decided."""
        if self.paused:
            self.play("resume")
        elif self.seconds is not None:
            self.play("wait")
        else:
            self.play({"dawn": "miss", "vote": "votes 0" if self.seat else "next", "lift": "votes 0"}[self.phase])

    def until(self, phase, **fields):
        for _ in range(500):
            if self.phase == phase and all(self.answers[-1][key] == value for key, value in fields.items()):
                return self
            assert self.phase != "over", f"the game ended before {phase} {fields}"
            self.idle()
        raise AssertionError(f"never reached {phase} {fields}")

    def night(self, **targets):
        """Play the coming night to its end."""
        self.until("night")
        while self.phase in ("night", "dawn"):
            if self.role in targets:
                self.play(f"target {targets.pop(self.role)}")
            self.idle()
        assert not targets, f"never called: {targets}"
        return self

    @property
    def out(self):
        return sorted(set(self.table.state.seats) - set(self.alive))

    @property
    def transcript(self):
        return [line for answer in self.answers for line in answer["said"]]
