"""The table's speaker."""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from narrator.child import background
from narrator.errors import Worded
from narrator.language.cues import Cue, Line, Music, Rest, Tone
from narrator.sound import orders
from narrator.sound.clip import Clip
from narrator.sound.devices import Block, Link, Opened, Unavailable
from narrator.sound.reports import Finished, Notice, Report, SpeakerStatus, Speaking
from narrator.sound.samples import ForHearing, Listener
from narrator.sound.settings import SoundSettings
from narrator.sound.voice import Voice


@dataclass(slots=True)
class _Job:
    ticket: int
    cues: tuple[Cue, ...]
    voice: Voice
    renderings: list[Future[Clip]] = field(default_factory=list)


def _folder(path: str) -> orders.Folder:
    return orders.Folder(path and str(Path(path).expanduser().absolute()))


class Speaker:
    """Opens in the background, and again whenever the device returns. No call waits for the device or the voice.

    `deliver` is called from any thread, even from inside `play`, and must only hand the report on.
    `tap` is given everything that is played. The caller closes the voices that it passes in.
    """

    def __init__(
        self, voice: Voice, settings: SoundSettings, deliver: Callable[[Report], None], tap: Listener | None = None
    ) -> None:
        self._deliver = deliver
        self._tap = tap
        self._converter: ForHearing | None = None
        self._volumes = orders.Volumes(settings.voice_volume, settings.music_volume)
        self._folder = _folder(settings.music)
        self._music_on = False
        self._ok: bool | None = None
        """None until the first try to open the device, which tickets wait for."""
        self._lock = threading.RLock()
        self._tickets = itertools.count(1)
        self._jobs: dict[int, _Job] = {}
        self._unvoiced: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self.set_voice(voice)
        self._link = Link("narrator.sound.playback", "speaker", settings.speaker, self._handle)
        self._link.start()
        background(self._fetch_lines)

    def play(self, cues: Sequence[Cue]) -> int:
        """Queue the cues, and return the ticket that `Finished` will carry. A tone given alone sounds at once."""
        if not all(isinstance(cue, Line | Tone | Rest | Music) for cue in cues):
            raise TypeError("the speaker plays only cues")
        with self._lock:
            job = _Job(next(self._tickets), tuple(cues), self._voice)
            self._jobs[job.ticket] = job
            if self._ok:
                self._start(job)
            elif self._ok is False:
                self._drop_jobs()
            return job.ticket

    def cut(self) -> None:
        """Stop the present line and drop the queue. Its music cues still take effect."""
        with self._lock:
            if self._ok:
                self._link.send(orders.Cut())
            else:
                self._drop_jobs()

    def set_volumes(self, voice: int, music: int) -> None:
        """Each from 0 to 100."""
        with self._lock:
            self._volumes = orders.Volumes(voice, music)
            self._send(self._volumes)

    def set_voice(self, voice: Voice) -> None:
        """For the lines of later calls to `play`."""
        voice.deliver = self._deliver
        self._voice = voice

    def set_music(self, folder: str) -> None:
        """Empty for the built-in music."""
        with self._lock:
            if _folder(folder) != self._folder:
                self._folder = _folder(folder)
                self._send(self._folder)

    def close(self) -> None:
        """Stop at once. To let a line end, first wait for its ticket and the time that it gives."""
        self._link.close()
        self._converter = None  # soxr reports a leak if some thread can still reach a resampler as Python exits.
        self._unvoiced.put(None)
        with self._lock:
            self._ok = False
            self._drop_jobs()

    def _send(self, order: object) -> None:
        if self._ok:
            self._link.send(order)

    def _start(self, job: _Job) -> None:
        self._link.send(orders.Play(job.ticket, job.cues))
        self._unvoiced.put(job)

    def _fetch_lines(self) -> None:
        while job := self._unvoiced.get():
            for text in dict.fromkeys(cue.text for cue in job.cues if isinstance(cue, Line)):
                if job.ticket in self._jobs:
                    job.renderings.append(rendering := job.voice.request(text))
                    rendering.add_done_callback(partial(self._supply, job.ticket, text))

    def _supply(self, ticket: int, text: str, rendering: Future[Clip]) -> None:
        if not rendering.cancelled():
            self._send(orders.Supply(ticket, text, rendering.result()))

    def _finish(self, report: Finished) -> None:
        if job := self._jobs.pop(report.ticket, None):
            for rendering in job.renderings:
                rendering.cancel()
            for cue in job.cues:
                if isinstance(cue, Music):
                    self._music_on = cue.on
            self._deliver(report)

    def _drop_jobs(self) -> None:
        for ticket in list(self._jobs):
            self._finish(Finished(ticket, time.monotonic(), cut=True))

    def _resume(self, rate: int) -> None:
        """A new process knows nothing: tell it how things stand."""
        self._ok = True
        for order in (self._volumes, self._folder, orders.Play(0, (Music(self._music_on),))):
            self._link.send(order)
        if self._tap is not None:
            self._converter = ForHearing(rate, 1, self._tap)
            self._link.send(orders.Tap())
        for job in self._jobs.values():
            self._start(job)

    def _handle(self, message: object) -> None:
        if isinstance(message, Block):
            if message.samples and (converter := self._converter):
                converter.feed(message)
            return
        with self._lock:
            match message:
                case Opened(rate):
                    self._resume(rate)
                    self._deliver(SpeakerStatus(True))
                case Unavailable(reason):
                    self._ok = False
                    self._deliver(SpeakerStatus(False, reason))
                    self._drop_jobs()
                case Finished():
                    self._finish(message)
                case Speaking():
                    self._deliver(message)
                case Worded():
                    self._deliver(Notice(str(message), message))
