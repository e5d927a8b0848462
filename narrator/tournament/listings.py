"""The schedule and the standings in words: tables that a terminal and a page both show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from narrator.language import Language
from narrator.records import names, terminal
from narrator.records.ratings import LEADERS
from narrator.records.wording import NONE, PageWording, capital
from narrator.tournament import standings
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import TIE_BREAKS
from narrator.tournament.results import Results
from narrator.tournament.standings import COLUMNS, Appearance, Entrant

_GAME_COLUMNS = ("extra_points", "best_move_points", "penalty_points", "compensation", "points")


class RoundListing(NamedTuple):
    heading: str
    tables: list[tuple[str, Sequence[str]]]
    """Each heading, with the names in seat order."""
    resting: list[str]


class _Listing:
    def __init__(self, tournament: Tournament, language: Language, kind: str) -> None:
        self.tournament, self.words = tournament, PageWording(language, tournament.rules.vocabulary)
        self.title, self.kind = tournament.title, self.text(f"pages.{kind}")

    def text(self, key: str, /, **facts: object) -> str:
        return self.words.language.text(f"tournament.{key}", **facts)

    def round_label(self, number: int) -> str:
        """A final's round has a star."""
        return f"{number}{'★' * (self.tournament.stage(number) == 'final')}"

    @property
    def final_legend(self) -> str:
        has_final = len(self.tournament.rounds) > self.tournament.main_rounds
        return f"★ {self.text('stages.final')}" if has_final else ""


class ScheduleListing(_Listing):
    def __init__(self, tournament: Tournament, language: Language) -> None:
        super().__init__(tournament, language, "schedule")
        players, rounds = tournament.players, tournament.rounds
        size = len(set(map(tournament.person, players)) - tournament.statuses.keys())
        self.summary = self.text("pages.size", players=size, rounds=len(rounds), tables=tournament.tables)
        self.rounds = []
        for number, tables in enumerate(rounds, 1):
            main, playing = tournament.stage(number) == "main", {name for game in tables for name in game}
            entered = tournament.lineup.entered(number) if main else ()
            self.rounds.append(
                RoundListing(
                    self.text("pages.round" if main else "pages.final_round", round=number),
                    [
                        (self.text("pages.table", table=table), [name or NONE for name in game])
                        for table, game in enumerate(tables, 1)
                    ],
                    [name for name in players if names.key(name) in entered and name not in playing],
                )
            )

    def lines(self) -> Iterator[str]:
        yield from (f"{self.title} · {self.kind}", self.summary)
        for heading, tables, resting in self.rounds:
            yield from ("", heading)
            for first in range(0, len(tables), 5):
                headings, games = zip(*tables[first : first + 5], strict=True)
                seats = ([str(seat), *row] for seat, row in enumerate(zip(*games, strict=True), 1))
                yield from terminal.table([[self.words("sheet.seat"), *headings], *seats], right=(0,))
            if resting:
                yield f"{self.text('pages.resting')}: {self.words.listing(resting)}"


class CardsListing(_Listing):
    def __init__(self, tournament: Tournament, language: Language, only: str | None = None) -> None:
        super().__init__(tournament, language, "cards")
        self.headings = [self.words(f"sheet.{key}") for key in ("round", "table")] + [self.text("pages.seat")]
        self.cards: dict[str, list[list[str]]] = {name: [] for name in tournament.players if only in (None, name)}
        """By player: the round, the table and the seat of each game."""
        for number, table, seated in tournament.games():
            for seat, name in enumerate(seated, 1):
                self.cards.get(name, []).append([self.round_label(number), str(table), str(seat)])

    def lines(self) -> Iterator[str]:
        yield " · ".join(filter(None, (self.title, self.kind, self.final_legend)))
        for name, games in self.cards.items():
            yield from ("", name, *terminal.table([self.headings, *games], right=range(3)))


class StandingsListing(_Listing):
    def __init__(self, results: Results, language: Language) -> None:
        super().__init__(results.tournament, language, "standings")
        self.entrants, self.teams = standings.standings(results), standings.teams(results)
        scheduled = sum(map(len, self.tournament.rounds))
        self.summary = self.text("pages.progress", counted=len(results.counted), scheduled=scheduled)
        self.notices = [notice.text(self.words.language) for notice in standings.notices(results)]
        self.headings = [self.text(f"columns.{key}") for key in COLUMNS]
        self.game_headings = [self.words(f"sheet.{key}") for key in ("round", "table")]
        self.game_headings += [self.text("pages.seat"), self.words("sheet.role"), self.text("pages.result")]
        self.game_headings += [self.text(f"columns.{key}") for key in _GAME_COLUMNS]
        self._roles = {role: capital(self.words.role(role)) for role in self.tournament.rules.roles}
        self._results = {result: self.text(f"pages.{result}") for result in ("won", "lost", "draw")}
        self._figures: dict[float, str] = {}
        self._scores: dict[object, list[str]] = {}
        self.awards = [
            (
                self.text("pages.best_in_role", role=it.role) if it.role else self.text("pages.best_player"),
                it.names,
                self.words.number(it.points),
            )
            for it in standings.awards(results)
        ]
        self.penalties = [
            (entrant.name, self.words.number(it.points, signed=True), names.tidy(it.note))
            for entrant in self.entrants
            for it in entrant.penalties
        ]

    @property
    def legend(self) -> list[str]:
        order, final = self.tournament.plan.tie_breaks, self.tournament.lineup.final
        tests = [self.text(f"tie_breaks.{key}") for key in order]
        lines = [self.text("pages.legend") if order == TIE_BREAKS else self.text("pages.tie_breaks", tests=tests)]
        if final and any(it.finalist for it in self.entrants):
            lines.append(self.text("pages.finalists", carry=final.carry, weight=final.weight))
        return lines if order else lines[1:]

    def place(self, entrant: Entrant) -> str:
        return str(entrant.place or NONE)

    def is_top(self, entrant: Entrant) -> bool:
        return bool(entrant.games and entrant.place and entrant.place <= LEADERS)

    def status(self, entrant: Entrant) -> str:
        return self.text(f"statuses.{entrant.status}") if entrant.status else ""

    def remark(self, entrant: Entrant) -> str:
        """What follows a name."""
        return " ★" * entrant.finalist + (f" ({self.status(entrant)})" if entrant.status else "")

    def _figure(self, value: float, zero: str = NONE) -> str:
        # Thousands of cells hold a few dozen figures.
        if value not in self._figures:
            self._figures[value] = self.words.number(value)
        return self._figures[value] if value else zero

    def cells(self, entrant: Entrant) -> list[str]:
        points, *others = entrant.columns.values()
        return [self._figure(points, "0"), *map(self._figure, others)]

    def game_cells(self, game: Appearance) -> list[str]:
        where = [self.round_label(game.round), str(game.table), str(game.seat)]
        if (score := (game.parts, game.compensation)) not in self._scores:
            *figures, points = map(game.columns.__getitem__, _GAME_COLUMNS)
            self._scores[score] = [*map(self._figure, figures), self._figure(points, "0")]
        return [*where, self._roles.get(game.role, game.role), self._results[game.result], *self._scores[score]]

    def lines(self, *, games: bool = False, only: str | None = None) -> Iterator[str]:
        """`games` adds each player's games. `only` gives one player's alone."""
        yield from (f"{self.title} · {self.kind}", self.summary, "")
        shown = [it for it in self.entrants if only in (None, it.name)]
        rows = [[self.words("ratings.place"), self.words("sheet.player"), *self.headings]]
        rows += [[self.place(it), it.name + self.remark(it), *self.cells(it)] for it in shown]
        yield from terminal.table(rows, right={0, *range(2, len(rows[0]))})
        if any(it.finalist for it in shown):
            yield self.legend[-1]
        if self.teams and not only:
            rows = [[self.words("ratings.place"), self.text("pages.team"), self.headings[0], ""]]
            for team in self.teams:
                rows.append(
                    [str(team.place), team.name, self.words.number(team.points), self.words.listing(team.players)]
                )
            yield from ("", *terminal.table(rows, right=(0, 2)))
        if penalties := [f"  {name}: {points} {note}" for name, points, note in self.penalties if only in (None, name)]:
            yield from ("", self.text("pages.penalties"), *penalties)
        if self.awards and not only:
            yield from ("", self.text("pages.awards"))
            yield from (f"  {title}: {self.words.listing(who)} ({points})" for title, who, points in self.awards)
        for entrant in shown if games or only else ():
            rows = [self.game_headings, *map(self.game_cells, entrant.games)]
            yield from ("", entrant.name, *terminal.table(rows, right={0, 1, 2, *range(5, len(rows[0]))}))
