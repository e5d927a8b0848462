#!/usr/bin/env python3
"""Time the speaker, and weigh the sound processes, with the real English voice and a private PulseAudio server.

Run from a checkout. Exits 1 if a target is missed.
"""

import argparse
import os
import queue
import random
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from narrator import language, rulesets
from narrator.language.cues import Line, Music
from narrator.language.prerender import game_lines
from narrator.sound.microphone import Microphone
from narrator.sound.recording import Recording
from narrator.sound.reports import Finished, Report, SpeakerStatus, Speaking
from narrator.sound.settings import SoundSettings
from narrator.sound.speaker import Speaker
from narrator.sound.voice import Voice
from tests.downloads import english_voice
from tests.sound.pulse import Pulse


class Reports:
    def __init__(self) -> None:
        self._queue: queue.SimpleQueue[tuple[Report, float]] = queue.SimpleQueue()

    def deliver(self, report: Report) -> None:
        self._queue.put((report, time.monotonic()))

    def wait(self, kind: type) -> tuple[Report, float]:
        while not isinstance((arrival := self._queue.get(timeout=60))[0], kind):
            pass
        return arrival


def delays(speaker: Speaker, reports: Reports, lines: list[Line]) -> tuple[float, float]:
    """p95 in ms from `play` until the first sample is handed over (as reported back), and until it is audible."""
    dice, handed, audible = random.Random(0), [], []
    for line in lines:
        time.sleep(dice.uniform(0.02, 0.06))
        pressed = time.monotonic()
        speaker.play([line])
        speaking, arrived = reports.wait(Speaking)
        assert isinstance(speaking, Speaking)
        handed.append(arrived - pressed)
        audible.append(speaking.began - pressed)
        speaker.cut()
        reports.wait(Finished)
    return 1000 * float(np.percentile(handed, 95)), 1000 * float(np.percentile(audible, 95))


def weigh(title: str, seconds: float) -> None:
    processes = {"caller": psutil.Process()}
    for child in psutil.Process().children():
        if "-m" in (command := child.cmdline()):
            processes[command[2].rpartition(".")[2]] = child
    for process in processes.values():
        process.cpu_percent()
    time.sleep(seconds)
    print(title)
    for name, process in processes.items():
        memory = process.memory_full_info()
        sizes = f"{memory.rss / 1e6:.0f} MB resident, {memory.pss / 1e6:.0f} MB with shared pages divided"
        print(f"  {name:9}{process.cpu_percent():4.1f}% of a core, {sizes}")


def mixing(voice: Voice, folder: Path, music: str) -> float:
    """Percent of a core to make and mix ten minutes of music, with no device."""
    with closing(Recording(folder / "night.wav", voice, SoundSettings(music=music))) as recording:
        start = time.process_time()
        recording.play([Music(True)])
        recording.wait(600)
        return 100 * (time.process_time() - start) / recording.seconds


def measure(folder: Path, count: int, seconds: float, music: str) -> bool:
    lines = random.Random(0).sample(game_lines(language.load("en"), rulesets.load("sport")), count)
    settings, reports = SoundSettings(music=music), Reports()
    with closing(Voice(english_voice(), "en")) as voice, closing(Speaker(voice, settings, reports.deliver)) as speaker:
        reports.wait(SpeakerStatus)
        on_demand, _ = delays(speaker, reports, lines)
        weigh("With Piper loaded:", 1)

    start = time.monotonic()
    with closing(Voice(english_voice(), "en")) as voice, closing(Speaker(voice, settings, reports.deliver)) as speaker:
        reports.wait(SpeakerStatus)
        print(f"Voice and speaker ready in {time.monotonic() - start:.2f} s with a warm cache")
        speaker.play([Music(True)])
        reports.wait(Finished)
        cached, audible = delays(speaker, reports, lines)
        with closing(Microphone("", lambda block, at: None, reports.deliver)):
            time.sleep(2)
            weigh("With a warm cache, music and the microphone:", seconds)
        mixer = mixing(voice, folder, music)

    print(f"Music and mixer alone: {mixer:.2f}% of a core")
    print(f"`play` to first sample, p95 of {count}: {cached:.1f} ms (target 50); audible after {audible:.0f} ms")
    print(f"Synthesised on demand: {on_demand:.0f} ms, {on_demand / cached:.0f} times slower (target 5)")
    return cached <= 50 and on_demand >= 5 * cached and mixer <= 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=60, help="how many lines to time")
    parser.add_argument("--seconds", type=float, default=20, help="how long to watch the CPU")
    parser.add_argument("--music", default="", metavar="FOLDER", help="in place of the built-in music")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Pulse() as pulse:
        os.environ.update(pulse.overrides, NARRATOR_HOME=home)
        return 0 if measure(Path(home), args.lines, args.seconds, args.music) else 1


if __name__ == "__main__":
    raise SystemExit(main())
