"""After a game: its record, tonight's leaders, and taking the evening home."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from narrator import records
from narrator.game.events import Refused
from narrator.game.ruleset import DRAW
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped
from narrator.records import notes

TOURNAMENT = "tournament.menu"
"""The section of a language that words a referee's pages."""
_POINTS_STEP = 0.05


class Amendable(Protocol):
    """The game in hand, or an earlier one of a tournament."""

    def record(self) -> records.Record: ...

    def add_note(self, note: notes.Note) -> None: ...


def record_page(menu: Navigator, game: Amendable) -> Menu:
    record, words, rules = game.record(), menu.words, game.record().rules
    pages = [
        (words("names"), names_page, True),
        (words("roles"), _roles, True),
        (words("points"), _points, True),
        (words("result"), _result, True),
        (menu.words_in(TOURNAMENT, "best_move"), _best_move, record.best_mover or record.best_move_offered),
        (menu.words_in(TOURNAMENT, "removals"), _removal, rules.points.removal or rules.points.forfeit),
    ]

    def enter(page: Callable[[Navigator, Amendable], Source]) -> None:
        menu.push(page(menu, game))

    rows = [Row(label, partial(enter, page)) for label, page, applies in pages if applies]
    rate = notes.rated if record.unrated else notes.unrated
    return Menu(words("record"), [*rows, Row(words("rated"), lambda: game.add_note(rate()), ticked=not record.unrated)])


class _Draft:
    """The last rows of a page. Nothing goes into the journal until the host has finished it."""

    def __init__(self, menu: Navigator, game: Amendable) -> None:
        self._menu, self._game, self._why = menu, game, ""

    def rows(self, note: Callable[[str], notes.Note]) -> list[Row]:
        """`note` takes the reason."""
        remark = self._menu.words("remark")
        ask = partial(self._menu.ask, remark, partial(setattr, self, "_why"))
        return [Row(remark, ask, Words(self._why)), self.store_row(lambda: note(self._why))]

    def store_row(self, note: Callable[[], notes.Note]) -> Row:
        menu = self._menu

        def store() -> None:
            try:
                self._game.add_note(note())
            except Refused as refusal:
                menu.tell(menu.words_in("refusals", refusal.key, **refusal.facts))
            else:
                menu.back()
                menu.tell(menu.words("stored"))

        return Row(menu.words("store"), store)


def names_page(menu: Navigator, game: Amendable) -> Source:
    """A name for each seat: fixed seats before a game, or the names of one that is over."""
    draft = _Draft(menu, game)
    record, roster, words = game.record(), records.Roster.load(), menu.words
    seated = dict(record.names)

    def adjust(seat: int, by: int) -> None:
        others = {name for other, name in seated.items() if name and other != seat}
        choices = [name for name in dict.fromkeys(["", *record.present, *roster.names()]) if name not in others]
        seated[seat] = stepped(choices, seated.get(seat, ""), by)

    def note() -> notes.Note:
        sat_out = [name for name in record.sat_out if name not in seated.values()]
        return notes.names(record, {seat: name for seat, name in seated.items() if name}, sat_out)

    def row(seat: int) -> Row:
        name = menu.name(seated[seat]) if seated.get(seat) else words("no_name")
        type_in = partial(menu.ask, words("nickname"), partial(seated.__setitem__, seat))
        return Row(words("seat", seat=seat), type_in, name, partial(adjust, seat))

    return lambda: Menu(words("names"), [*map(row, record.seats), draft.store_row(note)])


def _roles(menu: Navigator, game: Amendable) -> Source:
    record, words, draft = game.record(), menu.words, _Draft(menu, game)
    roles = {seat: record.roles.get(seat, record.rules.cast.filler) for seat in record.seats}

    def adjust(seat: int, by: int) -> None:
        roles[seat] = stepped(list(record.rules.roles), roles[seat], by)

    def row(seat: int) -> Row:
        return Row(words("seat", seat=seat), value=words("role", role=roles[seat]), adjust=partial(adjust, seat))

    return lambda: Menu(words("roles"), [*map(row, record.seats), *draft.rows(partial(notes.roles, record, roles))])


def _player_row(menu: Navigator, record: records.Record, seat: int, adjust: Callable[[int], object]) -> Row:
    name = Words(record.names.get(seat, ""))
    return Row(menu.words("player"), value=menu.words("seat", seat=seat), adjust=adjust, note=name)


def _points(menu: Navigator, game: Amendable) -> Source:
    record, words, draft = game.record(), menu.words, _Draft(menu, game)
    seat, points = 1, 0.0

    def change(seats: int = 0, steps: int = 0) -> None:
        nonlocal seat, points
        seat, points = stepped(record.seats, seat, seats), round(points + steps * _POINTS_STEP, 2) or 0.0

    def page() -> Menu:
        amount = Row(words("points"), value=words("number", count=points), adjust=lambda by: change(steps=by))
        last = draft.rows(partial(notes.extra_points, record, seat, points))
        return Menu(words("points"), [_player_row(menu, record, seat, change), amount, *last])

    return page


def _result(menu: Navigator, game: Amendable) -> Source:
    record, words, draft = game.record(), menu.words, _Draft(menu, game)
    winner = record.winner or DRAW

    def adjust(by: int) -> None:
        nonlocal winner
        winner = stepped([*record.rules.sides, DRAW], winner, by)

    def page() -> Menu:
        row = Row(words("winner"), value=words("side", side=winner), adjust=adjust)
        return Menu(words("result"), [row, *draft.rows(partial(notes.result, record, winner))])

    return page


def _best_move(menu: Navigator, game: Amendable) -> Source:
    record, draft = game.record(), _Draft(menu, game)
    named, mover = list(record.best_move), record.best_mover or record.best_move_offered

    def row(seat: int) -> Row:
        tick = partial(named.remove if seat in named else named.append, seat)
        return Row(menu.words("seat", seat=seat), tick, Words(record.names.get(seat, "")), ticked=seat in named)

    def page() -> Menu:
        rows = [row(seat) for seat in record.seats if seat != mover]
        title = menu.words_in(TOURNAMENT, "best_move_of", seat=mover)
        return Menu(title, [*rows, *draft.rows(partial(notes.best_move, record, named))])

    return page


def _removal(menu: Navigator, game: Amendable) -> Source:
    record, draft = game.record(), _Draft(menu, game)
    seat = next(filter(record.is_penalised, record.seats), 1)

    def adjust(by: int) -> None:
        nonlocal seat
        seat = stepped(record.seats, seat, by)

    def page() -> Menu:
        gives = not record.is_penalised(seat)
        *last, store = draft.rows(partial(notes.removal, record, seat, gives))
        store = replace(store, label=menu.words_in(TOURNAMENT, "give_removal" if gives else "lift_removal"))
        return Menu(menu.words_in(TOURNAMENT, "removals"), [_player_row(menu, record, seat, adjust), *last, store])

    return page


def evening_rows(evening: Evening, menu: Navigator) -> list[Row]:
    def leaders() -> None:
        lines = records.leaders(evening.language)
        menu.tell(Words("", lines), aloud=True)

    def export_to(stick: Path) -> None:
        evening.require_saved()
        done = records.export(stick, evening.language)
        news = [menu.words("exported"), *([menu.words("left_at_home")] if done.unfinished else [])]
        menu.tell(Words(" ".join(it.text for it in news), [line for it in news for line in it.lines]))
        for problem in done.problems:
            evening.note_problem(problem)

    def export() -> None:
        sticks = records.usb_sticks()
        if len(sticks) > 1:
            rows = [Row(menu.name(stick.name), partial(export_to, stick)) for stick in sticks]
            menu.push(lambda: Menu(menu.words("export"), rows))
        elif sticks:
            export_to(sticks[0])
        else:
            menu.tell(menu.words("no_stick"))

    return [Row(menu.words("leaders"), leaders), Row(menu.words("export"), export)]
