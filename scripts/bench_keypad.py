"""What the pad costs the live loop. It opens a window: xvfb-run -a python scripts/bench_keypad.py"""

import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from screenshots import shots

from narrator import language
from narrator.keypad.pad import Pad
from narrator.screen.building import screen_of
from narrator.screen.controls import Controls
from narrator.screen.scene import Scene

SECONDS = 10
FRAME_SECONDS = 0.1


def share_of_a_core(pad: Pad, scene_at: Callable[[float], Scene]) -> float:
    """Counts building and painting alone, as often as the live loop does them."""
    start, used = time.monotonic(), 0.0
    while (now := time.monotonic() - start) < SECONDS:
        scene, before = scene_at(now), time.process_time()
        pad.show(screen_of(scene, Controls(), 0))
        used += time.process_time() - before
        time.sleep(FRAME_SECONDS)
    return used / SECONDS


def milliseconds(pad: Pad, scene: Scene) -> float:
    """Of processor time, which other programs do not stretch."""
    start = time.process_time()
    pad.show(screen_of(scene, Controls(), 0))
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
    pad.close()


if __name__ == "__main__":
    main()
