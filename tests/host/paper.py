"""A speaker on paper, for the logic that needs no device: each line takes two seconds of a virtual clock."""

from narrator import language, rulesets
from narrator.game.commands import parse
from narrator.hearing import Heard
from narrator.host.hosting import Hosting
from narrator.host.speech_queue import SpeechQueue
from narrator.language.cues import Line, Music, Rest
from narrator.sound.reports import Finished, Speaking
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table
from narrator.table.timer import VirtualClock

LINE_SECONDS = 2


class PaperSpeaker:
    def __init__(self, clock, deliver):
        self.sounded, self.music_on, self.works = [], False, True
        """`sounded` has each cue, with the time at which it began."""
        self._clock, self._deliver = clock, deliver
        self._queue, self._tickets, self._free = [], 0, 0.0

    def play(self, cues):
        self._tickets += 1
        self._queue += [*cues, self._tickets]
        return self._tickets

    def cut(self):
        dropped, self._queue, self._free = self._queue, [], self._clock()
        for cue in dropped:
            if isinstance(cue, int):
                self._deliver(Finished(cue, self._clock(), cut=True))
            elif isinstance(cue, Music):
                self.music_on = cue.on

    def sound(self):
        if not self.works:
            self.cut()
        while self._queue and self._free <= (now := self._clock()):
            cue = self._queue.pop(0)
            if isinstance(cue, int):
                self._deliver(Finished(cue, now, cut=False))
                continue
            self.sounded.append((now, cue))
            self._free = now + (cue.seconds if isinstance(cue, Rest) else LINE_SECONDS * isinstance(cue, Line))
            if isinstance(cue, Line):
                self._deliver(Speaking(cue.text, now, self._free))
            elif isinstance(cue, Music):
                self.music_on = cue.on

    @property
    def lines(self):
        return [cue.text for _, cue in self.sounded if isinstance(cue, Line)]


class Hosted(PaperSpeaker):
    def __init__(self, rules="sport", roles=None, players=10):
        self.clock, self.speech = VirtualClock(), SpeechQueue(self)
        super().__init__(self.clock, self.speech.take)
        self.table = Table(Journal(new_header(rulesets.load(rules), players)), self.clock, speech_takes_time=True)
        self.hosting = Hosting(self.table, language.load("en"), self.speech, self.clock)
        self.press(*(f"role {seat} {role}" for seat, role in (roles or {}).items()), "start")

    def run(self, seconds):
        for _ in range(round(seconds * 8)):
            self.clock.now += 1 / 8
            self.speech.tick(self.clock.now)
            self.hosting.tick()
            self.sound()
        return self

    def until(self, phase, *, announced=True, **fields):
        for _ in range(20_000):
            view = self.table.view()
            fits = view.phase == phase and all(getattr(view, key) == value for key, value in fields.items())
            if fits and self.table.announcing != announced:
                return self.run(0.5) if announced else self
            self.run(1 / 8)
        raise AssertionError(f"never reached {phase} {fields}")

    def press(self, *lines):
        for line in lines:
            self.hosting.press(parse(line))
        return self

    def say(self, line, began_ago=0.0):
        self.hosting.hear(Heard(parse(line), line, self.clock.now - began_ago, self.clock.now))
        return self

    @property
    def view(self):
        return self.table.view()
