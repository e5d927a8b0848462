"""A player's page in words, for the terminal and for the page alike."""

from typing import NamedTuple

from narrator.language import Language
from narrator.records import charts, columns
from narrator.records.careers import Career, Played
from narrator.records.wording import NONE, PageWording, capital

PARTNERS = 8


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    """A name, then figures."""


class CareerPage:
    def __init__(self, career: Career, language: Language, *, latest: int | None = None) -> None:
        """`latest` is the most games to list."""
        self._career = career
        self.words = words = PageWording(language, career.vocabulary)
        self.player = career.player
        self.period = columns.period([it.evening for it in career.games], words)
        self.games = career.games[::-1][:latest]
        self.games_title = words("career.latest" if len(self.games) < len(career.games) else "ratings.games")
        self.game_headings = [
            *(words(key) for key in ("games.number", "career.evening", "games.rules", "career.seat", "sheet.role")),
            *(words(key) for key in ("career.result", "sheet.points")),
            "",
        ]
        self._rulesets = {name: words.ruleset(name) for name in career.by_rules}

    @property
    def figures(self) -> list[tuple[str, str]]:
        career, words = self._career, self.words
        tallies = {
            "ratings.wins": career.totals.wins,
            "career.shot_first": career.shot_first,
            "ratings.best_moves": career.totals.best_moves,
            "career.red_votes": career.red_votes,
        }
        return [(words(key), words.share(tally)) for key, tally in tallies.items()]

    @property
    def points(self) -> Table:
        words, rows = self.words, []
        for name, games in self._career.by_rules.items():
            total = sum(it.points for it in games)
            rows.append([self._rulesets[name], str(len(games)), words.number(total), words.number(total / len(games))])
        headings = [words(key) for key in ("games.rules", "ratings.games", "sheet.points", "ratings.per_game")]
        return Table(words("sheet.points"), headings, rows)

    @property
    def roles(self) -> Table:
        words, totals = self.words, self._career.totals
        played = sorted(totals.roles.items(), key=lambda it: -it[1].tries)
        rows = [
            [capital(words.role(role)), words.share(wins), words.share(totals.checks.get(role))]
            for role, wins in played
        ]
        headings = [words(key) for key in ("sheet.role", "ratings.wins", "career.checks")]
        return Table(words("career.roles"), headings, rows)

    @property
    def partners(self) -> Table:
        words = self.words
        rows = [[name, words.share(wins)] for name, wins in self._career.best_partners[:PARTNERS] if wins.hits]
        return Table(words("career.partners"), [words("sheet.player"), words("career.together")], rows)

    @property
    def chart(self) -> charts.Chart:
        games = self._career.games
        lines = [
            (title, {index: it.points for index, it in enumerate(games) if it.rules == name})
            for name, title in list(self._rulesets.items())[: charts.LINES]
        ]
        return charts.chart(lines, [it.evening for it in games], self.words, height=130)

    def cells(self, game: Played) -> list[str]:
        words = self.words
        remarks = [words("career.was_shot_first")] if game.shot_first else []
        if game.blacks_named is not None:
            remarks.append(words("career.best_move", count=game.blacks_named))
        return [
            str(game.number or NONE),
            words.date(game.evening),
            self._rulesets[game.rules],
            str(game.seat),
            capital(words.role(game.role)),
            words(f"career.results.{game.result}"),
            words.number(game.points),
            words.listing(remarks),
        ]


def html(career: Career, language: Language) -> str:
    from narrator.records import pages

    page = CareerPage(career, language)
    return pages.render("player", page.words, page=page)
