"""The microphone's process. It does without numpy, to stay small."""

import queue
import sys
import time
from typing import Any

from narrator.child import Parent
from narrator.sound.devices import Block, Opened
from narrator.sound.portaudio import delay, open_stream

_MOST_WAITING = 250


def capture(parent: Parent, name: str) -> None:
    blocks: queue.SimpleQueue[Block] = queue.SimpleQueue()

    def take(buffer: Any, frames: int, clock: Any, status: object) -> None:
        length = frames / rate
        age = delay(clock.currentTime - clock.inputBufferAdcTime, length)
        if blocks.qsize() < _MOST_WAITING:
            blocks.put(Block(bytes(buffer), time.monotonic() - max(age - length, 0)))

    stream = open_stream(parent, "microphone", name, take)
    rate = int(stream.samplerate)
    stream.start()
    blocks.get()
    parent.send(Opened(rate, stream.channels))
    while True:
        parent.send(blocks.get())


if __name__ == "__main__":
    with Parent() as listener:
        capture(listener, sys.argv[1])
