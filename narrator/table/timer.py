"""A step's countdown, on a clock that is passed in."""

from collections.abc import Callable

Clock = Callable[[], float]
"""Monotonic seconds."""


class VirtualClock:
    def __init__(self) -> None:
        self.now = 0.0

    def __call__(self) -> float:
        return self.now


class Timer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._left: float | None = None
        self.deadline: float | None = None
        """Set only while the timer runs."""

    @property
    def left(self) -> float | None:
        return self._left if self.deadline is None else max(0.0, round(self.deadline - self._clock(), 3))

    def set(self, left: float | None) -> None:
        """It stays stopped until `run`."""
        self._left, self.deadline = left, None

    def run(self, since: float | None = None) -> None:
        if self.deadline is None and self._left is not None:
            self.deadline = (self._clock() if since is None else since) + self._left

    def stop(self) -> None:
        self.set(self.left)

    def add(self, seconds: float) -> None:
        if self.deadline is not None:
            self.deadline += seconds
        elif self._left is not None:
            self._left += seconds
