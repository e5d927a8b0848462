"""The real loop, menus, key handling and journals on a virtual clock, with a speaker and a disk that can fail."""

import errno
import os
import queue
import time
from contextlib import contextmanager
from functools import cache, partial
from types import SimpleNamespace

from narrator import cli, hearing
from narrator.game.commands import Command, parse
from narrator.host import running, soundcheck
from narrator.host.evening import Evening
from narrator.host.loop import Loop
from narrator.host.menus import results, sound
from narrator.host.public_display import PublicDisplay
from narrator.language import loading
from narrator.screen.inputs import Key, Press, Release
from narrator.screen.notice import notice
from narrator.sound.devices import Devices
from narrator.sound.reports import MicrophoneStatus, SpeakerStatus
from narrator.table.door import KEYS
from narrator.table.timer import VirtualClock
from tests.host.paper import PaperSpeaker
from tests.playing import TEN


class Inbox(queue.SimpleQueue):
    def get(self, timeout):
        return self.get_nowait()


class PaperAudio(PaperSpeaker):
    tap, level, commands = None, 0.0, ()

    def __init__(self, clock, settings):
        self.inbox, self._speaker = Inbox(), settings.sound.speaker
        super().__init__(clock, self.inbox.put)
        self.voice = SimpleNamespace(prepare=lambda lines: None, request=lambda text: None, reason="", name="paper")
        self.stood = []
        self.keyed, self.speaking = [], []
        self.ear = SimpleNamespace(
            push_to_talk=lambda held: None,
            stood=self.stood.append,
            keyed=self.keyed.append,
            speaking=self.speaking.append,
        )
        for status in (SpeakerStatus(True), MicrophoneStatus(True), hearing.Status(True, "paper", knows_voice=True)):
            self.inbox.put(status)

    def listen_for(self, commands):
        self.commands = commands

    def follow(self, words, settings):
        if settings.sound.speaker != self._speaker:
            self.cut()
            self._speaker, self.music_on = settings.sound.speaker, False
            self.plug(True)

    def reopen_ear(self):
        pass

    def plug(self, works):
        self.works = works
        self.inbox.put(SpeakerStatus(works, "" if works else "unplugged"))


_built_in = cache(loading.load_built_in)
"""Listing a language's phrases takes longer than most tests."""


def _at_once(_, work):
    yield
    return work()


def _analysis(words, settings, *_):
    return SimpleNamespace(settings=settings, verdict=[SimpleNamespace(key="faint", numbers={})])


class Room:
    problem = None

    def __init__(self, monkeypatch, *, screen=True, flags=""):
        self.clock, self.screen, self.disk_full, self._inputs = VirtualClock(), screen, False, []
        monkeypatch.setattr(time, "monotonic", self.clock)
        monkeypatch.setattr(os, "fsync", self._sync)
        monkeypatch.setattr(results.records, "usb_sticks", list)
        monkeypatch.setattr(soundcheck.SoundCheck, "_in_background", _at_once)
        monkeypatch.setattr(soundcheck.soundcheck, "analyse", _analysis)
        for module in (sound, soundcheck):
            monkeypatch.setattr(module, "real_devices", lambda: Devices(["Jack"], []))
        monkeypatch.setattr(PublicDisplay, "open", lambda *_: None)  # Random keys must open no port.
        monkeypatch.setattr(loading, "load_built_in", _built_in)
        monkeypatch.setattr(Evening, "prepare_lines", lambda _: None)
        monkeypatch.setattr(running, "narrator", self._narrator)
        self.switch_on(flags)

    def _sync(self, handle):
        if self.disk_full:
            os.ftruncate(handle, max(0, os.fstat(handle).st_size - 5))
            raise OSError(errno.ENOSPC, "No space left on device")

    @contextmanager
    def _narrator(self, store, words, table, *, screen):
        self.audio = PaperAudio(self.clock, store.now)
        self.evening = Evening(store, words, self.audio, table)
        self.loop = Loop(self.evening, self)
        self.controls = self.loop.device.controls
        self.evening.closing = True  # So that `narrator play` hands the loop over after its greeting.
        yield self.loop
        self.evening.closing = False

    def switch_on(self, flags=""):
        """As `narrator play` does it."""
        assert cli.main(["play", "--appliance", *flags.split()]) == 0
        self.evening.is_appliance = False
        return self.run(5)

    def restart(self, flags="", *, clean=False):
        """After a power cut, unless it is `clean`."""
        self.evening.close() if clean else self.evening.table.journal._release()
        self.evening.display.close()
        return self.switch_on(flags)

    @property
    def has_screen(self):
        return self.screen

    def show(self, screen):
        self.shown = screen

    def read(self, now):
        inputs, self._inputs = self._inputs, []
        return inputs

    def run(self, seconds=0.0, pace=None):
        pace = pace if pace is not None else 0.25 if seconds else 0.01
        for _ in range(max(1, round(seconds / pace)) if seconds else 1):
            self.clock.now += pace
            self.audio.sound()
            self.loop.turn()
            while not self.audio.inbox.empty():
                self.loop.turn()
        return self

    def start(self, roles=TEN):
        """As a program would, so that a game with no host can be given its roles too."""
        for seat, role in roles.items():
            self.table.submit(parse(f"role {seat} {role}"))
        return self.give("start")

    def until(self, phase, *, role=None, announced=True, **fields):
        for _ in range(8000):
            fits = self.state.phase == phase and (not role or self.state.call.role == role)
            fits = fits and all(getattr(self.state, key) == value for key, value in fields.items())
            if fits and self.evening.table.announcing != announced:
                return self.run(0.5) if announced else self
            if not self.evening.speech.busy and (due := self.evening.hosting.next_due()):
                self.clock.now = max(self.clock.now, due - 1.25)
            self.run(0.5, pace=0.5)
        raise AssertionError(f"never reached {phase}")

    def keys(self, keys):
        self._inputs += [event for key in map(Key, keys.split()) for event in (Press(key), Release(key))]
        return self.run()

    def hold(self, key):
        self._inputs.append(Press(key))
        return self.run()

    def release(self):
        self._inputs.append(Release())
        return self.run()

    def touch(self, *targets):
        """Each must be drawn on the screen."""
        for target in targets:
            gives = Press(target) if isinstance(target, Key) else target
            assert self.loop.device.touch(gives, self.shown.stamp), f"nothing on the screen gives {gives}"
            self.release()
        return self

    @property
    def notice(self):
        return notice(self.scene, self.controls.entry)

    def give(self, *actions, pace=0.01):
        """As if keyed, and confirmed if the table asks."""
        for given in actions:
            action = parse(given) if type(given) is str else given
            assert action, f"{given} is no command"
            self.loop.soon(partial(self.loop.device.act, action))
            self.run(pace=pace)
            if isinstance(action, Command) and given != "confirm" and self.table.may_confirm(KEYS):
                self.give("confirm", pace=0)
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
        while self.evening.speech.busy:
            self.run(1, pace=1)
        return self.audio.lines

    @property
    def scene(self):
        return self.loop.device.follow()

    @property
    def state(self):
        return self.evening.state

    @property
    def table(self):
        return self.evening.table

    @property
    def view(self):
        return self.table.view()
