"""A chart of how points grew, as coordinates for a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, count
from math import ceil, floor

from narrator.records.record import exact
from narrator.records.wording import PageWording

LINES = 8
LEFT, RIGHT, TOP = 44, 590, 14
_LABEL_HEIGHT = 15
_LABEL_LETTERS = 20
_MOST_TICKS = 7


@dataclass(frozen=True)
class Curve:
    name: str
    points: list[tuple[float, float]]
    label_at: float

    @property
    def path(self) -> str:
        return " ".join(f"{x},{y}" for x, y in self.points)


@dataclass(frozen=True)
class Chart:
    curves: list[Curve]
    levels: list[tuple[float, str]]
    ticks: list[tuple[float, str]]
    by_evening: bool
    bottom: int
    left: int = LEFT
    right: int = RIGHT


def _step(span: float) -> float:
    """A round step that cuts the span into five parts at most."""
    steps = (digit * 10.0**power for power in count(-1) for digit in (1, 2, 5))
    return next(step for step in steps if span <= 5 * step)


def chart(
    lines: Sequence[tuple[str, Mapping[int, float]]], evenings: Sequence[date], words: PageWording, *, height: int
) -> Chart:
    """Each line is a name, and its points by game. `evenings` has one for each game.

    There is a point for each evening; or for each game, while there are too few evenings to draw a line.
    """
    bottom, games = TOP + height, range(len(evenings))
    last_games = {evening: game for game, evening in enumerate(evenings)}
    by_evening = len(last_games) > 3
    stops = {game: str(game + 1) for game in games}
    if by_evening:
        stops = dict(sorted((game, words.date(evening)) for evening, game in last_games.items()))
    lines = sorted(lines, key=lambda line: -exact(sum(line[1].values())))
    running = (list(accumulate(gains.get(game, 0) for game in games)) for _, gains in lines)
    totals = [[0, *(sums[game] for game in stops)] for sums in running]
    least, most = min(map(min, totals), default=0), max(map(max, totals), default=0)
    step = _step(most - least)
    low, high = floor(least / step), max(ceil(most / step), 1)

    def x(stop: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * stop / len(stops), 1)

    def y(points: float) -> float:
        return round(bottom - height * (points / step - low) / (high - low), 1)

    curves, free = [], float(TOP)
    for index, ((name, _), sums) in enumerate(zip(lines, totals, strict=True)):
        # Each label goes below the one before, and leaves room for those after.
        label_at = min(max(y(sums[-1]), free), bottom - _LABEL_HEIGHT * (len(lines) - index - 1))
        free = label_at + _LABEL_HEIGHT
        label = name if len(name) <= _LABEL_LETTERS else f"{name[: _LABEL_LETTERS - 1]}…"
        curves.append(Curve(label, [(x(stop), y(points)) for stop, points in enumerate(sums)], label_at))
    levels = [(y(level * step), words.number(level * step)) for level in range(low, high + 1)]
    ticks = [(x(stop), label) for stop, label in enumerate(stops.values(), 1)]
    return Chart(curves, levels, ticks[:: -ceil(len(ticks) / _MOST_TICKS)], by_evening, bottom)
