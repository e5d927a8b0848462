"""The ratings as a page, with a chart of how the leaders' points grew."""

from dataclasses import dataclass
from itertools import accumulate, count
from math import ceil, floor

from narrator.language import Language
from narrator.records import columns, pages
from narrator.records.ratings import Ranking, Ratings
from narrator.records.wording import PageWording

LINES = 8
LEFT, RIGHT, TOP, BOTTOM = 44, 590, 14, 234
_LABEL_HEIGHT = 15
_LABEL_LETTERS = 20
_MOST_TICKS = 7


@dataclass(frozen=True)
class Curve:
    name: str
    points: list[tuple[float, float]]
    label_at: float


@dataclass(frozen=True)
class Chart:
    curves: list[Curve]
    levels: list[tuple[float, str]]
    ticks: list[tuple[float, str]]
    by_evening: bool


def _step(span: float) -> float:
    """A round step that cuts the span into five parts at most."""
    steps = (digit * 10.0**power for power in count(-1) for digit in (1, 2, 5))
    return next(step for step in steps if span <= 5 * step)


def chart(ranking: Ranking, words: PageWording) -> Chart:
    """A point for each evening; or for each game, while there are too few evenings to draw a line."""
    last_games = {evening: game for game, evening in enumerate(ranking.evenings)}
    by_evening = len(last_games) > 3
    stops = {game: str(game + 1) for game in range(ranking.games)}
    if by_evening:
        stops = dict(sorted((game, words.date(evening)) for evening, game in last_games.items()))
    leaders = ranking.standings[:LINES]
    running = (list(accumulate(it.gains.get(game, 0) for game in range(ranking.games))) for it in leaders)
    totals = [[0, *(sums[game] for game in stops)] for sums in running]
    least, most = min(map(min, totals), default=0), max(map(max, totals), default=0)
    step = _step(most - least)
    low, high = floor(least / step), max(ceil(most / step), 1)

    def x(stop: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * stop / len(stops), 1)

    def y(points: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (points / step - low) / (high - low), 1)

    curves, free = [], float(TOP)
    for index, (standing, sums) in enumerate(zip(leaders, totals, strict=True)):
        # Each label goes below the one before, and leaves room for those after.
        label_at = min(max(y(sums[-1]), free), BOTTOM - _LABEL_HEIGHT * (len(leaders) - index - 1))
        free, name = label_at + _LABEL_HEIGHT, standing.player.name
        name = name if len(name) <= _LABEL_LETTERS else f"{name[: _LABEL_LETTERS - 1]}…"
        curves.append(Curve(name, [(x(stop), y(points)) for stop, points in enumerate(sums)], label_at))
    levels = [(y(level * step), words.number(level * step)) for level in range(low, high + 1)]
    ticks = [(x(stop), label) for stop, label in enumerate(stops.values(), 1)]
    return Chart(curves, levels, ticks[:: -ceil(len(ticks) / _MOST_TICKS)], by_evening)


def html(ratings: Ratings, language: Language) -> str:
    plain, sections = PageWording(language), []
    for ranking in ratings.rankings:
        words = PageWording(language, ranking.vocabulary)
        sections.append(
            {
                "title": words.ruleset(ranking.ruleset),
                "summary": columns.summary(ranking, words),
                "standings": ranking.standings,
                "overall": columns.overall(ranking, words),
                "by_role": columns.by_role(ranking, words),
                "chart": chart(ranking, words),
            }
        )
    return pages.render(
        "ratings",
        plain,
        sections=sections,
        period=columns.period(ratings, plain),
        left_out=columns.left_out(ratings, plain),
        plot={"left": LEFT, "right": RIGHT, "bottom": BOTTOM},
    )
