"""The ratings as one file: the rankings with their charts, and behind each name that player's page."""

from narrator.language import Language
from narrator.records import charts, columns, names, pages
from narrator.records.career_page import CareerPage
from narrator.records.careers import Careers
from narrator.records.ratings import Ranking, Ratings
from narrator.records.wording import PageWording

LATEST_GAMES = 20


def chart(ranking: Ranking, words: PageWording) -> charts.Chart:
    lines = [(it.player.name, it.gains) for it in ranking.standings[: charts.LINES]]
    return charts.chart(lines, ranking.evenings, words, height=220)


def html(ratings: Ratings, careers: Careers, language: Language) -> str:
    plain, sections = PageWording(language), []
    players = {names.key(it.player.name): it.player for ranking in ratings.rankings for it in ranking.standings}
    anchors = {key: f"player-{number}" for number, key in enumerate(players, 1)}
    for ranking in ratings.rankings:
        words = PageWording(language, ranking.vocabulary)
        sections.append(
            {
                "title": words.ruleset(ranking.ruleset),
                "summary": columns.summary(ranking, words),
                "standings": [(it, anchors[names.key(it.player.name)]) for it in ranking.standings],
                "overall": columns.overall(ranking, words),
                "by_role": columns.by_role(ranking, words),
                "chart": chart(ranking, words),
            }
        )
    return pages.render(
        "ratings",
        plain,
        sections=sections,
        careers={
            anchors[key]: CareerPage(careers.of(it), language, latest=LATEST_GAMES) for key, it in players.items()
        },
        period=columns.period(ratings.evenings, plain),
        order=columns.order(ratings, plain),
        by_average=ratings.order.average,
        left_out=columns.left_out(ratings, plain),
    )
