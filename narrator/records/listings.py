"""Sheets, ratings and the list of games, as text for a terminal."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from narrator.language import Language
from narrator.records import columns, terminal
from narrator.records.archive import Game
from narrator.records.career_page import CareerPage
from narrator.records.lots import Seating
from narrator.records.names import tidy
from narrator.records.ratings import Ratings
from narrator.records.roster import Roster
from narrator.records.sheet import RoundRow, Sheet
from narrator.records.wording import NONE, PageWording, capital


def sheet_lines(sheet: Sheet) -> Iterator[str]:
    words = sheet.words
    yield " · ".join([sheet.title, sheet.ruleset, sheet.started])
    if sheet.placing:
        yield " · ".join(f"{label}: {value}" for label, value in sheet.placing if value)
    yield " · ".join(filter(None, [sheet.result, sheet.reason]))
    yield ""
    details = sheet.parts if sheet.placing or sheet.record.has_worst_move else []
    who = [words(f"sheet.{key}") for key in ("seat", "player", "role")]
    outcome = [words(f"sheet.{key}") for key in ("points", "timeline", "out")]
    rows = [[*who, *sheet.counters, *(heading for heading, _ in details), *outcome]]
    for seat in sheet.seats:
        counts = [str(it.total or "") + "*" * bool(it.hidden) for it in seat.counters]
        figures = [*(cells[seat.number - 1] for _, cells in details), seat.points]
        bar = "─" * (seat.stay - bool(seat.sign)) + seat.sign
        left = words.listing(filter(None, (seat.left, seat.cause)))
        rows.append([str(seat.number), seat.name, seat.role, *counts, *figures, bar, left])
    yield from terminal.table(rows, right=(0, *range(len(who), len(rows[0]) - 2)))
    if sheet.has_hidden:
        yield f"* {words('sheet.hidden_foul')}"
    if sheet.sat_out:
        yield f"{words('sheet.sat_out')}: {words.listing(sheet.sat_out)}"
    if sheet.best_move:
        yield f"{words('sheet.best_move')}: {sheet.best_move}"
    for row in sheet.rows:
        yield from _round_lines(sheet, row)
    sections = {
        "extra_points": [f"{seat}: {points} {why}".strip() for seat, points, why in sheet.extras],
        "corrections": [it.text for it in sheet.corrections],
        "amendments": [f"{text}: {why}" if why else text for text, why in sheet.amendments],
        "decisions": sheet.decisions,
    }
    for key, lines in sections.items():
        if lines:
            yield from ("", words(f"sheet.{key}"), *(f"  {line}" for line in lines))


def _round_lines(sheet: Sheet, row: RoundRow) -> Iterator[str]:
    words = sheet.words
    yield from ("", words("sheet.night_number", number=row.number))
    for (role, ability), (seat, answer) in zip(sheet.columns, row.actions, strict=True):
        if seat or answer.isalpha():
            yield f"  {role} ({ability}): {words.listing(filter(None, (seat, answer)))}"
    if not row.dawned:
        return
    yield f"  {words('sheet.died')}: {row.died}"
    if row.nominees or row.results or row.colours:
        yield words("sheet.day_number", number=row.number)
    if row.nominees:
        grid = [[words("sheet.nominee"), *map(str, row.nominees)], *([it.label, *it.cells] for it in row.counts)]
        yield from (f"  {line}" for line in terminal.table(grid, right=range(1, len(grid[0])), ruled=False))
    for speaker, said in row.colours:
        colours = [words(f"sheet.colours.{colour}", seat=seat) for seat, colour in said.items()]
        yield f"  {words('sheet.on_record', seat=speaker)} {words.listing(colours)}"
    yield from (f"  {result}" for result in row.results)


def games_lines(games: Iterable[Game], language: Language) -> list[str]:
    plain, within = PageWording(language), cache(partial(PageWording, language))
    rows = [[plain(f"games.{key}") for key in ("number", "started", "rules", "players", "winner", "id", "remark")]]
    for game in games:
        record = game.record
        rows.append(
            [
                str(game.number),
                f"{plain.date(game.started)} {game.started:%H:%M}",
                tidy(record.rules.name),
                str(record.header.players),
                capital(within(record.rules.vocabulary).side(record.winner)) if record.winner else "",
                tidy(record.header.game)[:6],
                plain(f"obstacles.{record.obstacle}") if record.obstacle else "",
            ]
        )
    return terminal.table(rows, right=(0, 3)) if rows[1:] else [plain("games.none")]


def ratings_lines(ratings: Ratings, language: Language) -> Iterator[str]:
    plain = PageWording(language)
    yield " · ".join(filter(None, [plain("ratings.title"), columns.period(ratings.evenings, plain)]))
    if order := columns.order(ratings, plain):
        yield order
    if not ratings.rankings:
        yield plain("ratings.none")
    for ranking in ratings.rankings:
        words = PageWording(language, ranking.vocabulary)
        yield from ("", f"{words.ruleset(ranking.ruleset)} · {columns.summary(ranking, words)}")
        for table in (columns.overall(ranking, words), columns.by_role(ranking, words)):
            rows = [[words("ratings.place"), words("sheet.player"), *(capital(it.heading) for it in table)]]
            for standing in ranking.standings:
                name = standing.player.name + (f" ({words('ratings.guest')})" if standing.player.guest else "")
                rows.append([str(standing.place or NONE), name, *(it.cell(standing) for it in table)])
            yield from ("", *terminal.table(rows, right={0, *range(2, len(rows[0]))}))
    if left_out := columns.left_out(ratings, plain):
        yield from ("", *left_out)


def career_lines(page: CareerPage) -> Iterator[str]:
    words = page.words
    yield " · ".join(filter(None, [page.player.name, words("ratings.guest") * page.player.guest, page.period]))
    if not page.games:
        yield words("ratings.none")
        return
    yield from ("", *terminal.table(page.figures, right=(1,), ruled=False))
    for table in (page.points, page.roles, page.partners):
        if table.rows:
            yield from ("", *terminal.table([table.headings, *table.rows], right=range(1, len(table.headings))))
    yield from ("", *terminal.table([page.game_headings, *map(page.cells, page.games)], right=(0, 3, 6)))


def roster_lines(roster: Roster, language: Language) -> list[str]:
    words = PageWording(language)
    rows = [[it.name, words("ratings.guest") if it.guest else "", words.listing(it.also)] for it in roster.players]
    heading = [words("sheet.player"), capital(words("ratings.guest")), words("players.also")]
    return terminal.table([heading, *rows]) if rows else [words("players.none")]


def seating_lines(seating: Seating, language: Language) -> list[str]:
    words = PageWording(language)
    rows = [[words("sheet.seat"), words("sheet.player")], *([str(seat), name] for seat, name in seating.names.items())]
    waiting = [words("spoken.sit_out", names=seating.sat_out)] if seating.sat_out else []
    return [*terminal.table(rows, right=(0,)), *waiting]
