"""A real table hosted from the pad: in place of the live loop, the least that wires the two together."""

import random
from dataclasses import replace

import numpy as np
import pygame

from narrator import language, rulesets
from narrator.game.commands import Command, parse
from narrator.keypad.painter import Painter
from narrator.screen.building import screen_of
from narrator.screen.controls import Controls
from narrator.screen.dealing import Passed, round_at
from narrator.screen.inputs import Key, Press, Release
from narrator.screen.notice import notice
from narrator.screen.scene import Asked, Declined, Scene
from narrator.table.door import KEYS, TYPED
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from tests.playing import TEN

CITY = {1: "boss", 2: "silencer", 3: "bomber", 4: "mafia", 5: "detective", 6: "doctor", 7: "sniper", 8: "mayor"}
"""For 13 or 14 players."""


def keys_of(text):
    return [Key(name) for word in text.split() for name in (word if word.isdecimal() else [word])]


class Host:
    """Keys go straight to the pad's logic. A subclass sends them by another way."""

    def __init__(self, rules="sport", roles=None, players=10, *, options=None, lang="en", size=(800, 480), seed=0):
        """With `roles`, even empty, the game starts."""
        rules = rulesets.with_options(rulesets.load(rules), options or {})
        self.clock = VirtualClock()
        self.table = Table(Journal(new_header(rules, players)), self.clock, dice=random.Random(seed))
        self.table.in_evening = True
        self.language = language.load(lang).within(rules.vocabulary)
        self.controls = Controls()
        self.painter = Painter(pygame.Surface(size, depth=32))
        self.extras = {}
        """More fields of the scene."""
        self.secrets, self.refusal, self.actions = (), None, []
        if roles is not None:
            self.says(*(f"role {seat} {role}" for seat, role in roles.items()), "start")

    @property
    def view(self):
        return self.table.view()

    @property
    def scene(self):
        why = self.language.text(f"refusals.{self.refusal.key}", **self.refusal.facts) if self.refusal else ""
        scene = Scene(self.language, self.view, self.table.host_view(), secrets=self.secrets, refusal=why)
        scene = replace(scene, question=Asked.at(self.table, KEYS, self.language), round=round_at(self.table))
        return replace(scene, **self.extras)

    @property
    def notice(self):
        return notice(self.scene, self.controls.entry)

    @property
    def screen(self):
        return screen_of(self.scene, self.controls, self.clock.now)

    @property
    def journal(self):
        return [entry.command for entry in self.table.journal.entries if entry.command != "expire"]

    def submit(self, command, sender=TYPED):
        step, outcome = self.table.step, self.table.submit(command, sender)
        self.secrets = (*(self.secrets if step == self.table.step else ()), *outcome.secrets)
        self.refusal = outcome.refusal
        return outcome

    def act(self, actions):
        """Notes each action; in place of a question and its answer, the command that came of them."""
        for action in actions:
            if isinstance(action, Command):
                outcome = self.submit(action, KEYS)
                self.actions += [] if outcome.question else [outcome.command or action]
                continue
            self.actions.append(action)
            if isinstance(action, Declined):
                self.table.drop_question(KEYS)
            elif isinstance(action, Passed):
                self.table.journal.add_note(action.note())

    def wait(self, seconds=0.0):
        """No timer runs out meanwhile."""
        self.clock.now += seconds
        self.act(self.controls.follow(self.scene, self.clock.now))

    def says(self, *lines):
        """Commands from another device, or from the timer."""
        for line in lines:
            self.submit(parse(line))
            assert not self.refusal, f"{line}: {self.refusal}"
            self.wait()
        return self

    def until(self, phase, role=None):
        while (view := self.view).phase != phase or (role and (view.call.role, view.call.purpose) != (role, "act")):
            idle = {"dawn": "miss", "vote": "votes 0" if view.seat else "next", "lift": "votes 0"}
            self.says("expire" if view.seconds is not None else idle[view.phase])
        return self

    def give(self, event):
        self.wait()
        self.act(self.controls.take(event, self.scene, self.clock.now))
        self.wait()

    def read(self, pad):
        """Take what a real pad has, and return the actions that came of it."""
        before = len(self.actions)
        for event in pad.read(self.clock.now):
            self.give(event)
        return self.actions[before:]

    def press(self, keys):
        """Returns what the pad gave, leaving out hints and the stages of the deal."""
        before = len(self.actions)
        self.send(keys)
        return [
            str(it) if isinstance(it, Command) else it
            for it in self.actions[before:]
            if "hint" not in str(it) and not isinstance(it, Passed | Declined)
        ]

    def send(self, keys):
        for key in keys_of(keys):
            self.give(Press(key))
            self.give(Release(key))

    def hold(self, key):
        self.give(Press(Key(key)))

    def pixels(self):
        pygame.font.init()
        self.painter.paint(self.screen)
        return pygame.surfarray.array3d(self.painter.surface)

    def spot(self, gives):
        """Where on the screen a touch gives this."""
        self.pixels()
        points = [rect.center for rect, given in self.painter.spots if given == gives]
        assert points, f"nothing on the screen gives {gives}"
        return points[-1]

    def touch(self, *targets):
        for target in targets:
            event = self.painter.at(self.spot(Press(target) if isinstance(target, Key) else target))
            if event:
                self.give(event)
            self.give(Release())


def in_speech(**settings):
    return Host("sport", TEN, **settings).until("speech")


def light(pixels):
    """How many pixels have each colour. Where these agree, so does any measure of brightness."""
    return [it.tolist() for it in np.unique(pixels.reshape(-1, 3) @ [1 << 16, 1 << 8, 1], return_counts=True)]


def play_whole_game(host, press, seed=0):
    """Deal, and host to the end with the keys of the number pad; only timers come from elsewhere."""
    dice, table = random.Random(seed), host.table

    def must(keys):
        before = len(table.journal.entries)
        press(keys)
        if host.scene.question:
            press("Enter")
        assert len(table.journal.entries) == before + 1, f"{keys} in {host.view.phase}: {host.refusal}"

    must("0 Enter")
    if host.controls.round:
        press("5 Enter " * host.view.players + "+")
    must("+ Enter")
    for _ in range(600):
        view = host.view
        others = sorted(view.alive - {view.seat, *view.nominees})
        match view.phase:
            case "over":
                return view.winner
            case "night":
                if view.call.purpose == "act":
                    press(f"{dice.choice(others)} Enter")
                host.says("expire")
            case "dawn" | "drag":
                must(f"{dice.choice(others)} Enter")
            case "best_move":
                must(" ".join(f"{seat} Enter" for seat in others[:3]))
            case "speech":
                if len(view.nominees) < 2 and others:
                    must(f"{dice.choice(others)} Enter")
                must("+")
            case "vote" if view.seat is None:
                must(f"{dice.choice(sorted(view.alive))} Enter {view.unused_votes} Enter")
                must("+")
            case "vote" | "lift":
                must(f"{dice.randint(0, view.unused_votes)} Enter")
            case _:
                must("+")
    raise AssertionError("the game did not end")
