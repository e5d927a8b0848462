"""A speaker on paper, for the logic that needs no device: each line takes two seconds of a virtual clock."""

from narrator.language.cues import Line, Music, Rest
from narrator.sound.reports import Finished, Speaking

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
