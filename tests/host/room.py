"""The real loop, menus, key handling and journals on a virtual clock, with a speaker and a disk that can fail."""

import errno
import os
import queue
import time
from types import SimpleNamespace

from narrator import hearing, language
from narrator.game.commands import parse
from narrator.host import games, soundcheck
from narrator.host.evening import Evening
from narrator.host.loop import Loop
from narrator.host.menus import results, sound
from narrator.keypad.controls import Controls
from narrator.keypad.keys import Key, Press, Release
from narrator.keypad.pad import Pad
from narrator.settings import Store
from narrator.sound.devices import Devices
from narrator.sound.reports import MicrophoneStatus, SpeakerStatus
from narrator.table.timer import VirtualClock
from tests.host.paper import PaperSpeaker


class Inbox(queue.SimpleQueue):
    def get(self, timeout):
        return self.get_nowait()


class PaperAudio(PaperSpeaker):
    tap, level, commands = None, 0.0, ()

    def __init__(self, clock, settings):
        self.inbox, self._speaker = Inbox(), settings.sound.speaker
        super().__init__(clock, self.inbox.put)
        self.voice = SimpleNamespace(prepare=lambda lines: None, reason="", name="paper")
        self.ear = SimpleNamespace(push_to_talk=lambda held: None)
        for status in (SpeakerStatus(True), MicrophoneStatus(True), hearing.Status(True, "paper")):
            self.inbox.put(status)

    def listen_for(self, commands):
        self.commands = commands

    def follow(self, words, settings):
        if settings.sound.speaker != self._speaker:
            self.cut()
            self._speaker, self.music_on = settings.sound.speaker, False
            self.plug(True)

    def plug(self, works):
        self.works = works
        self.inbox.put(SpeakerStatus(works, "" if works else "unplugged"))


def _at_once(_, work):
    yield
    return work()


def _analysis(words, settings, *_):
    return SimpleNamespace(settings=settings, verdict=[SimpleNamespace(key="faint", numbers={})])


class Room:
    problem = None

    def __init__(self, monkeypatch, *, screen=True):
        self.clock, self.screen, self.disk_full, self._inputs = VirtualClock(), screen, False, []
        monkeypatch.setattr(time, "monotonic", self.clock)
        monkeypatch.setattr(os, "fsync", self._sync)
        monkeypatch.setattr(results.records, "usb_sticks", list)
        monkeypatch.setattr(soundcheck.SoundCheck, "_in_background", _at_once)
        monkeypatch.setattr(soundcheck.soundcheck, "analyse", _analysis)
        for module in (sound, soundcheck):
            monkeypatch.setattr(module, "real_devices", lambda: Devices(["Jack"], []))
        self.switch_on()

    def _sync(self, handle):
        if self.disk_full:
            os.ftruncate(handle, max(0, os.fstat(handle).st_size - 5))
            raise OSError(errno.ENOSPC, "No space left on device")

    def switch_on(self):
        store, found = Store(), games.unfinished(or_prepared=True)
        table = games.reopen(found[0]).table if found else games.new_table(*games.rules_in(store.now))
        self.audio = PaperAudio(self.clock, store.now)
        self.club = Evening(store, language.load(store.now.language), self.audio, table)
        pad = Pad(False, devices=lambda: self, clock=self.clock)
        pad.has_screen, pad._controls = self.screen, Controls(self.screen)
        self.loop = Loop(self.club, pad)
        self.club.hosting.greet()
        return self.run(5)

    def restart(self):
        self.club.table.journal.close()
        return self.switch_on()

    def read(self, now):
        inputs, self._inputs = self._inputs, []
        return inputs

    def run(self, seconds=0.0, pace=0.25):
        for _ in range(max(1, round(seconds / pace))):
            self.clock.now += pace if seconds else 0.01
            self.audio.sound()
            self.loop.turn()
            while not self.audio.inbox.empty() or self.loop.pad._unread:
                self.loop.turn()
        return self

    def until(self, phase, *, announced=True):
        for _ in range(8000):
            if self.state.phase == phase and self.club.table.announcing != announced:
                return self.run(0.5) if announced else self
            self.run(0.25)
        raise AssertionError(f"never reached {phase}")

    def keys(self, keys):
        self._inputs += [event for key in map(Key, keys.split()) for event in (Press(key), Release(key))]
        return self.run()

    def give(self, *actions):
        for action in actions:
            self.loop._act(parse(action) if isinstance(action, str) else action)
            self.loop._scene = None
            self.run()
        return self

    def say(self, command, began_ago=0.0):
        command = parse(command) if isinstance(command, str) else command
        self.audio.inbox.put(hearing.Heard(command, str(command), self.clock.now - began_ago, self.clock.now))
        return self.run()

    def deal(self):
        """With a screen, every player sees their role and the host takes the pad back."""
        self.give("deal")
        return self.keys("5 Enter " * self.state.players + "+") if self.screen else self

    def point_at(self, label):
        if not self.loop.menu.is_open:
            self.keys("/ /")
        page = self.loop.menu.page()
        return self.keys("2 " * (([item.label for item in page.items].index(label) - page.cursor) % len(page.items)))

    def choose(self, *labels):
        for label in labels:
            self.point_at(label).keys("Enter")
        return self

    def adjust(self, label, times=1):
        return self.point_at(label).keys(("6 " if times > 0 else "4 ") * abs(times))

    def leave_menu(self):
        while self.loop.menu.is_open:
            self.keys("Backspace")
        return self

    @property
    def said(self):
        """All that has been said, once the narrator has finished."""
        while self.club.speech.busy:
            self.run(1, pace=1)
        return self.audio.lines

    @property
    def scene(self):
        return self.loop._compose(self.clock.now)

    @property
    def state(self):
        return self.club.state
