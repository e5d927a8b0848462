"""The speaker's process. The mixer runs here, so that a busy game loop cannot make the sound stutter."""

import queue
import random
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from narrator.child import Parent, background
from narrator.sound import music, orders
from narrator.sound.devices import Block, Opened
from narrator.sound.mixer import Mixer
from narrator.sound.portaudio import delay, open_stream
from narrator.sound.samples import Samples, silence

_BLOCKS_A_BEAT = 3
"""The parent hears from us this often, which also tells it that the device is alive."""


class ReadAhead(Iterator[Samples]):
    """Draws music on a thread of its own: the audio callback must never wait for a disk."""

    def __init__(self, blocks: Iterator[Samples]) -> None:
        self._ready: queue.Queue[Samples] = queue.Queue(16)
        self._wanted = True
        background(lambda: self._fill(blocks))

    def __next__(self) -> Samples:
        try:
            return self._ready.get_nowait()
        except queue.Empty:
            return silence(0)

    def stop(self) -> None:
        self._wanted = False
        next(self)

    def _fill(self, blocks: Iterator[Samples]) -> None:
        while self._wanted:
            self._ready.put(next(blocks))


class Playback:
    def __init__(self, parent: Parent, name: str) -> None:
        self._parent = parent
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._played: list[Samples] = []
        self._tapped = False
        self._music: ReadAhead | None = None
        self._stream = open_stream(parent, "speaker", name, self._fill)
        self._rate, self._channels = int(self._stream.samplerate), self._stream.channels
        self._mixer = Mixer(self._rate, self._outbox.put)

    def run(self) -> None:
        self._stream.start()
        self._outbox.get()
        self._parent.send(Opened(self._rate, 1))
        background(self._report)
        while True:
            self._obey(self._parent.receive())

    def _report(self) -> None:
        while True:
            self._parent.send(self._outbox.get())

    def _obey(self, order: object) -> None:
        if isinstance(order, orders.Supply):
            samples = order.clip.samples(self._rate)
        with self._lock:
            match order:
                case orders.Play(ticket, cues):
                    self._mixer.play(ticket, cues)
                case orders.Supply(ticket, text):
                    self._mixer.supply(ticket, text, samples)
                case orders.Cut():
                    self._mixer.cut()
                case orders.Volumes(voice, level):
                    self._mixer.set_volumes(voice, level)
                case orders.Folder(path):
                    if self._music:
                        self._music.stop()
                    self._music = ReadAhead(music.play(path, self._rate, random.getrandbits(32), self._outbox.put))
                    self._mixer.set_music(self._music)
                case orders.Tap():
                    self._tapped = True

    def _fill(self, buffer: Any, frames: int, clock: Any, status: object) -> None:
        at = time.monotonic() + delay(clock.outputBufferDacTime - clock.currentTime, self._stream.latency)
        with self._lock:
            block = self._mixer.render(frames, at)
        np.frombuffer(buffer, np.float32).reshape(frames, self._channels)[:] = block[:, None]
        self._played.append(block)
        if len(self._played) == _BLOCKS_A_BEAT:
            # Nothing piles up while the parent is suspended.
            if self._outbox.qsize() < 200:
                tap = np.concatenate(self._played).tobytes() if self._tapped else b""
                self._outbox.put(Block(tap, at + frames / self._rate))
            self._played.clear()


if __name__ == "__main__":
    sys.setswitchinterval(0.001)  # The audio callback gets its turn sooner.
    with Parent() as speaker:
        Playback(speaker, sys.argv[1]).run()
