"""The real loop and menus, with paper devices that finish every sound at once."""

import itertools
import queue
import time
from types import SimpleNamespace

from narrator.host.club import Club

from narrator import language
from narrator.game.commands import parse
from narrator.host import games
from narrator.host.loop import Loop
from narrator.keypad.scene import MenuKey
from narrator.language import script
from narrator.settings import Store
from narrator.sound.reports import Finished


class PaperRig:
    tap, level = None, 0.0

    def __init__(self):
        self.inbox, self.said, self.commands = queue.SimpleQueue(), [], ()
        self.voice = SimpleNamespace(prepare=lambda lines: None, reason="", name="paper")
        self._tickets = itertools.count()

    def play(self, cues):
        self.said += script.spoken(cues)
        self.inbox.put(Finished(ticket := next(self._tickets), time.monotonic(), cut=False))
        return ticket

    def listen_for(self, commands):
        self.commands = commands

    def cut(self):
        pass

    def follow(self, words, settings):
        pass


class Evening:
    problem = asking = None

    def __init__(self, *, screen=True):
        self.has_screen, self._actions, self.rig, store = screen, [], PaperRig(), Store()
        self.club = Club(
            store, language.load(store.now.language), self.rig, games.new_table(*games.rules_in(store.now))
        )
        self.loop = Loop(self.club, self)
        self.press()

    def update(self, scene):
        self.scene, actions, self._actions = scene, self._actions, []
        return actions

    def press(self, *actions):
        for action in actions or [None]:
            self._actions = [parse(action) if isinstance(action, str) else action] if action else []
            self.loop.turn()
            while not self.rig.inbox.empty():
                self.loop.turn()
            self.loop._scene = None
            self.loop.turn()
        return self

    def point_at(self, label):
        labels = [item.label for item in self.scene.page.items]
        return self.press(*[MenuKey.DOWN] * ((labels.index(label) - self.scene.page.cursor) % len(labels)))

    def choose(self, *labels):
        if not self.scene.page:
            self.press(MenuKey.OPEN)
        for label in labels:
            self.point_at(label).press(MenuKey.CHOOSE)
        return self

    def adjust(self, label, times=1):
        return self.choose().point_at(label).press(*[MenuKey.MORE if times > 0 else MenuKey.LESS] * abs(times))

    def leave_menu(self):
        while self.scene.page:
            self.press(MenuKey.BACK)
        return self

    @property
    def state(self):
        return self.club.table.state
