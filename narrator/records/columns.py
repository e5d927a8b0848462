"""What a ranking shows, in the terminal and on the page alike."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from narrator.records.ratings import Ranking, Ratings, Standing
from narrator.records.wording import NONE, PageWording

_MOST_NUMBERS = 12


class Column(NamedTuple):
    heading: str
    cell: Callable[[Standing], str]


def _shares(ranking: Ranking, words: PageWording, group: str, headings: dict[str, str]) -> list[Column]:
    """One column for each side or role that somebody has played."""

    def cell(key: str, standing: Standing) -> str:
        return words.share(getattr(standing, group).get(key))

    used = {key for standing in ranking.standings for key in getattr(standing, group)}
    return [Column(heading, partial(cell, key)) for key, heading in headings.items() if key in used]


def overall(ranking: Ranking, words: PageWording) -> list[Column]:
    penalties = Column(
        words("sheet.penalty"), lambda it: words.number(it.penalty_points) if it.penalty_points else NONE
    )
    return [
        Column(words("sheet.points"), lambda it: words.number(it.points)),
        Column(words("ratings.games"), lambda it: str(it.wins.tries)),
        Column(words("ratings.per_game"), lambda it: words.number(it.average)),
        Column(
            words("sheet.extra"), lambda it: words.number(it.extra_points, signed=True) if it.extra_points else NONE
        ),
        *([penalties] if any(it.penalty_points for it in ranking.standings) else []),
        Column(words("ratings.wins"), lambda it: words.share(it.wins)),
        *_shares(ranking, words, "sides", {side: words.side(side) for side in ranking.sides}),
    ]


def by_role(ranking: Ranking, words: PageWording) -> list[Column]:
    columns = _shares(ranking, words, "roles", {role: words.role(role) for role in ranking.roles})
    columns += _shares(ranking, words, "checks", {it: words("ratings.hits", role=it) for it in ranking.checkers})
    if any(standing.best_moves.tries for standing in ranking.standings):
        columns.append(Column(words("ratings.best_moves"), lambda it: words.share(it.best_moves)))
    return columns


def summary(ranking: Ranking, words: PageWording) -> str:
    wins = words.listing(f"{words.side(side)} {count}" for side, count in ranking.winners.most_common())
    return words("ratings.summary", games=ranking.games, wins=wins)


def period(evenings: Sequence[date], words: PageWording) -> str:
    return " – ".join(map(words.date, dict.fromkeys([min(evenings), max(evenings)]))) if evenings else ""


def order(ratings: Ratings, words: PageWording) -> str:
    """Empty for a ranking of everybody by points."""
    average, least = ratings.order
    return " ".join([words("ratings.by_average")] * average + [words("ratings.min_games", games=least)] * (least > 1))


def left_out(ratings: Ratings, words: PageWording) -> list[str]:
    return [
        words(
            "ratings.left_out",
            why=words(f"obstacles.{reason}"),
            games=words.listing([*["…"] * (len(numbers) > _MOST_NUMBERS), *numbers[-_MOST_NUMBERS:]]),
        )
        for reason, numbers in ratings.left_out.items()
    ]
