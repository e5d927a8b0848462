"""What the pad costs the live loop. It opens a window: xvfb-run -a python scripts/bench_keypad.py"""

import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace

import pygame
from screenshots import shots

from narrator import language
from narrator.keypad.pad import Pad
from narrator.keypad.scene import Scene

SECONDS = 10
POLL_SECONDS = 0.01
SCANCODE_OF_PLUS = 87


def share_of_a_core(pad: Pad, scene_at: Callable[[float], Scene]) -> float:
    """Counts `update` alone, called as often as the live loop calls it."""
    start, used = time.monotonic(), 0.0
    while (now := time.monotonic() - start) < SECONDS:
        scene, before = scene_at(now), time.process_time()
        pad.update(scene)
        used += time.process_time() - before
        time.sleep(POLL_SECONDS)
    return used / SECONDS


def milliseconds(pad: Pad, scene: Scene) -> float:
    """Of processor time, which other programs do not stretch."""
    start = time.process_time()
    pad.update(scene)
    return 1000 * (time.process_time() - start)


def main() -> None:
    pad = Pad(screen=True)
    if not pad.has_screen:
        sys.exit("There is no display. Run this under xvfb-run.")
    scenes = {name: scene for name, scene, _ in shots(language.load("en")) if not name.startswith("deal")}
    speech = scenes["speech"]

    def talking(now: float) -> Scene:
        return replace(speech, view=replace(speech.view, seconds=60 - now), level=abs(math.sin(now * 7)))

    redraws = [milliseconds(pad, scene) for _ in range(5) for scene in scenes.values()]
    print(f"A whole new screen: median {statistics.median(redraws):.1f} ms, worst {max(redraws):.1f} ms")
    print(f"Nothing changes: {share_of_a_core(pad, lambda _: speech):.1%} of a core")
    print(f"The timer runs and the meter moves: {share_of_a_core(pad, talking):.1%} of a core")
    presses = []
    for _ in range(100):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, scancode=SCANCODE_OF_PLUS, mod=0))
        presses.append(milliseconds(pad, speech))
    print(f"A key to its command: worst {max(presses):.2f} ms")
    pad.close()


if __name__ == "__main__":
    main()
