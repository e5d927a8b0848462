"""Plays scenes to a listener, and counts what it makes of them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from hearing_bench.scenes import Scene
from narrator.hearing import Heard, Report
from narrator.hearing.audio import FRAME, RATE
from narrator.hearing.listener import Listener

HEADING = "| Scene | Minutes | Heard | Wrong | Wrong an hour | Asked again | Delay, p95 | CPU |\n" + "|---" * 8 + "|"
_SPEAKER_LEAD = 3 * FRAME
_LATEST_S = 2


@dataclass
class Tally:
    seconds: float = 0
    cpu_s: float = 0
    commands: int = 0
    asked_again: int = 0
    delays: list[float] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    def add(self, listener: Listener, scene: Scene) -> None:
        waiting = list(scene.labels)
        for at, report in self._play(listener, scene):
            now = [label for label in waiting if label[0] < at < label[1] + _LATEST_S]
            if not isinstance(report, Heard):
                self.asked_again += bool(now)
            elif label := next((label for label in now if label[2] == str(report.command)), None):
                waiting.remove(label)
                self.delays.append(at - label[1])
            else:
                said = [text for start, end, text in (*now, *scene.remarks, *scene.lines) if start < at < end + 1]
                self.wrong.append(f"{scene.voice} at {at:.1f} s: {report.command} for {' / '.join(said) or '?'}")
        self.missed += [f"{scene.voice} at {start:.1f} s: {command}" for start, _, command in waiting]
        self.commands += len(scene.labels)
        self.seconds += len(scene.sound) / RATE

    def _play(self, listener: Listener, scene: Scene) -> Iterator[tuple[float, Report]]:
        """Each report, with the time at which it would have come had the scene been live, on a core of its own."""
        lines, busy_until = list(scene.lines), 0.0
        sound = np.concatenate([scene.sound, np.zeros(RATE, np.float32)])
        for start in range(0, len(sound), FRAME):
            now, started = (start + FRAME) / RATE, time.process_time()
            while lines and lines[0][0] <= now:
                began, ended, text = lines.pop(0)
                listener.narrator_says(text, began, ended)
            if scene.played is not None:
                listener.speaker_played(scene.played[start + _SPEAKER_LEAD :][:FRAME], now + _SPEAKER_LEAD / RATE)
            reports = listener.feed(sound[start : start + FRAME], now)
            spent = time.process_time() - started
            self.cpu_s += spent
            busy_until = max(busy_until, now) + spent
            yield from ((busy_until, report) for report in reports)

    def meets(self, share: float) -> bool:
        return self.seconds > 0 and not self.wrong and self.share_heard >= share

    @property
    def share_heard(self) -> float:
        return len(self.delays) / self.commands if self.commands else 1.0

    def row(self, kind: str) -> str:
        cells = (
            kind,
            f"{self.seconds / 60:.1f}",
            f"{len(self.delays)} of {self.commands} ({self.share_heard:.0%})" if self.commands else "",
            len(self.wrong),
            f"{len(self.wrong) / self.seconds * 3600:.0f}",
            self.asked_again if self.commands else "",
            f"{np.percentile(self.delays, 95):.2f} s" if self.delays else "",
            f"{self.cpu_s / self.seconds:.1%}",
        )
        return f"| {' | '.join(map(str, cells))} |"
