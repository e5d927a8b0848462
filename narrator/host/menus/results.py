"""After a game: its record, tonight's leaders, and taking the evening home."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from narrator import records
from narrator.game.events import Refused
from narrator.game.ruleset import DRAW
from narrator.host.evening import Evening
from narrator.host.menus import people
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped
from narrator.records import notes

_POINTS_STEP = 0.05


def record_page(evening: Evening, menu: Navigator) -> Menu:
    record, words, add = evening.record(), menu.words, evening.add_note
    pages = {"names": names_page, "roles": _roles, "points": _points, "result": _result}
    rows = [
        Row(words(key), partial(lambda page: menu.push(page(evening, menu)), page))
        for key, page in pages.items()
        if key != "roles" or record.cards_only
    ]
    rated = Row(
        words("rated"), lambda: add(notes.rated() if record.unrated else notes.unrated()), ticked=not record.unrated
    )
    return Menu(words("record"), [*rows, rated])


def _store_row(evening: Evening, menu: Navigator, note: Callable[[], notes.Note]) -> Row:
    """Nothing goes into the journal until the host has finished a page."""

    def store() -> None:
        try:
            evening.add_note(note())
        except Refused as refusal:
            menu.tell(Words.of(evening.language, f"refusals.{refusal.key}", **refusal.facts))
        else:
            menu.back()
            menu.tell(menu.words("stored"))

    return Row(menu.words("store"), store)


def names_page(evening: Evening, menu: Navigator) -> Source:
    """A name for each seat: fixed seats before a game, or the names of one that is over."""
    record, roster, words = evening.record(), records.Roster.load(), menu.words
    seated = dict(record.names)

    def adjust(seat: int, by: int) -> None:
        others = {name for other, name in seated.items() if name and other != seat}
        choices = [name for name in dict.fromkeys(["", *record.present, *roster.names()]) if name not in others]
        seated[seat] = stepped(choices, seated.get(seat, ""), by)

    def note() -> notes.Note:
        sat_out = [name for name in record.sat_out if name not in seated.values()]
        return notes.names(record, {seat: name for seat, name in seated.items() if name}, sat_out)

    def row(seat: int) -> Row:
        name = people.name_words(evening, seated[seat]) if seated.get(seat) else words("no_name")
        type_in = partial(menu.ask, words("nickname"), partial(seated.__setitem__, seat))
        return Row(words("seat", seat=seat), type_in, name, partial(adjust, seat))

    return lambda: Menu(words("names"), [*map(row, record.seats), _store_row(evening, menu, note)])


def _roles(evening: Evening, menu: Navigator) -> Source:
    record, words = evening.record(), menu.words
    roles = {seat: record.roles.get(seat, record.rules.cast.filler) for seat in record.seats}

    def adjust(seat: int, by: int) -> None:
        roles[seat] = stepped(list(record.rules.roles), roles[seat], by)

    def row(seat: int) -> Row:
        return Row(words("seat", seat=seat), value=words("role", role=roles[seat]), adjust=partial(adjust, seat))

    return lambda: Menu(
        words("roles"), [*map(row, record.seats), _store_row(evening, menu, partial(notes.roles, record, roles))]
    )


def _points(evening: Evening, menu: Navigator) -> Source:
    record, words = evening.record(), menu.words
    seat, points, why = 1, 0.0, ""

    def change(seats: int = 0, steps: int = 0, text: str | None = None) -> None:
        nonlocal seat, points, why
        seat, points = stepped(record.seats, seat, seats), round(points + steps * _POINTS_STEP, 2) or 0.0
        why = why if text is None else text

    def page() -> Menu:
        rows = [
            Row(words("player"), value=words("seat", seat=seat), adjust=change, note=Words(record.names.get(seat, ""))),
            Row(words("points"), value=words("number", count=points), adjust=lambda by: change(steps=by)),
            Row(words("remark"), lambda: menu.ask(words("remark"), lambda text: change(text=text)), Words(why)),
        ]
        return Menu(
            words("points"), [*rows, _store_row(evening, menu, partial(notes.extra_points, record, seat, points, why))]
        )

    return page


def _result(evening: Evening, menu: Navigator) -> Source:
    record, words = evening.record(), menu.words
    winner = record.winner or DRAW

    def adjust(by: int) -> None:
        nonlocal winner
        winner = stepped([*record.rules.sides, DRAW], winner, by)

    def page() -> Menu:
        row = Row(words("winner"), value=words("side", side=winner), adjust=adjust)
        return Menu(words("result"), [row, _store_row(evening, menu, partial(notes.result, record, winner))])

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
            rows = [Row(people.name_words(evening, stick.name), partial(export_to, stick)) for stick in sticks]
            menu.push(lambda: Menu(menu.words("export"), rows))
        elif sticks:
            export_to(sticks[0])
        else:
            menu.tell(menu.words("no_stick"))

    return [Row(menu.words("leaders"), leaders), Row(menu.words("export"), export)]
