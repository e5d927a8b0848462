"""A game played in the console's words, in this process."""

import random
from collections import Counter

from narrator import language, rulesets
from narrator.table.console import Console
from narrator.table.journal import Journal, new_header
from narrator.table.opening import open_table
from narrator.table.table import Table
from narrator.table.timer import VirtualClock

TEN = {2: "don", 4: "sheriff", 7: "mafia", 10: "mafia"}
"""The roles of `sport` and `club` in most tests."""
PARTY = {2: "mastermind", 5: "mafia", 8: "mafia", 3: "detective", 4: "doctor", 6: "watcher", 7: "jester"}
PARTY |= {9: "serial_killer"}
"""For 13 players: 1 and 10 to 13 are citizens."""
CITY = {2: "boss", 4: "mafia", 6: "silencer", 8: "bomber"}
CITY |= {1: "detective", 3: "doctor", 5: "sniper", 7: "good_guy", 9: "mayor"}
"""For 14 players: the mafia sit at 2, 4, 6 and 8, and 10 to 14 are citizens."""


def sport(**options):
    return Game("sport", TEN, options=options)


def club(**options):
    return Game("club", TEN, options=options)


def tournament(**options):
    return Game("tournament", TEN, options=options)


def party(roles=PARTY, players=13, **options):
    return Game("party", roles, players, options=options)


def city(roles=CITY, players=14, **options):
    return Game("city", roles, players, options=options)


def dealt(rules, players):
    """How many of each role a deal gives."""
    return Counter(Game(rules, players=players).play("deal").secret["roles"].values())


class Game:
    """The fields of the latest JSON answer read as attributes."""

    def __init__(
        self, rules="sport", roles=None, players=10, *, options=None, lang="en", path=None, seed=0, no_host=False
    ):
        """With `roles`, even empty, the game starts; without, it stays in setup, or resumes the one at `path`."""
        if isinstance(rules, str):
            rules = rulesets.load(rules)
        if options:
            rules = rulesets.with_options(rules, options)
        header, clock = new_header(rules, players, no_host=no_host), VirtualClock()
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
        self.answer = self.console.send(line)
        self.answers.append(self.console.as_json(self.answer))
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

    def nominate(self, *seats):
        """From the coming speech on, each speaker in turn nominates one of the seats."""
        for index, seat in enumerate(seats):
            (self.play("next") if index else self.until("speech")).play(f"nominate {seat}")
        return self

    def vote(self, *counts):
        """Give a count for each nominee called in the coming vote."""
        for count in counts:
            self.until("vote").play(f"votes {count}")
        return self

    def point(self, counts):
        """Give the coming free vote its counts by seat, and close it."""
        return self.until("vote").play(*(f"votes {count} for {seat}" for seat, count in counts.items()), "next")

    def steps(self, phase):
        """Let the coming run of such steps time out. Returns the seat or role of each, with its seconds."""
        self.until(phase)
        run = []
        while self.phase == phase:
            run.append((self.seat or self.role, self.seconds))
            self.play("wait")
        return run

    def shows(self, **fields):
        assert {field: self.answers[-1][field] for field in fields} == fields
        return self

    def has_read(self, counts):
        """Whether the latest answer read out these counts by seat, in this order."""
        say = self.console.language.say
        lines = (line.text for seat, votes in counts.items() for line in say("script.count", seat=seat, votes=votes))
        return " ".join(lines) in self.heard

    @property
    def heard(self):
        """What was said in the latest answer, as one text."""
        return " ".join(self.said)

    @property
    def secrets(self):
        return [answer["secret"] for answer in self.answers if answer["secret"]]

    @property
    def out(self):
        return sorted(set(self.table.state.seats) - set(self.alive))

    @property
    def transcript(self):
        return [line for answer in self.answers for line in answer["said"]]
