"""Reading a club's list of players from the CSV that a spreadsheet saves."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from narrator.errors import Problem
from narrator.language import fold
from narrator.language.loading import built_in, built_in_tables
from narrator.records import names

MAX_BYTES = 2_000_000
_NO_SEPARATOR = "\x1f"
_TITLE_ROWS = 5
"""How many filled rows may stand above the heading."""

Rows = list[tuple[int, list[str]]]
"""The filled rows, each with its line number."""


@dataclass(frozen=True)
class Imported:
    players: list[tuple[str, bool | None]]
    """Each name, and whether it is a guest if the file says."""
    heading: str | None
    """Of the column that was read; None for a bare list."""


@cache
def _words(key: str) -> list[str]:
    """In every language, since a club's file need not be in the narrator's."""
    return [fold(word) for code in built_in() for word in built_in_tables(code)["pages"]["roster"][key]]


def _text(path: Path, encoding: str) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from error
    if len(raw) > MAX_BYTES:
        raise Problem(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    cure = 'Save it as "CSV UTF-8", or name its encoding, as in --encoding cp1251 or --encoding utf-16.'
    try:
        text = raw.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise Problem(f"There is no encoding {encoding!r}.") from error
    except UnicodeError as error:
        raise Problem(f"{path} is not {encoding} text. {cure}") from error
    if "\0" in text:
        raise Problem(f"{path} is not {encoding} text. {cure}")
    return text


def _rows(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows = ((reader.line_num, [names.tidy(cell) for cell in row]) for row in reader)
    return [(line, cells) for line, cells in rows if any(cells) and cells[0].lower() != "sep="]


def _readings(text: str, path: Path) -> list[Rows]:
    """The file as each separator in it splits it, the likeliest first."""

    def split(rows: Rows) -> int:
        return sum(len(cells) > 1 for _, cells in rows)

    readings, failure = [], None
    for separator in [*(it for it in ";\t,|" if it in text), _NO_SEPARATOR]:
        try:
            readings.append(_rows(text, separator))
        except csv.Error as error:
            failure = error
    if not readings:
        raise Problem(f"{path} is not a CSV file, or a quote in it is never closed: {failure}.")
    tables = sorted(filter(split, readings), key=split, reverse=True)
    # Where few rows split, it may be a bare list: a spreadsheet that saves with semicolons leaves commas unquoted.
    return tables + (readings[-1:] if not tables or 2 * split(tables[0]) <= len(tables[0]) else [])


def _headings(rows: Rows, wanted: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The row and column of each cell that can head the names."""
    is_list = all(sum(map(bool, cells)) == 1 for _, cells in rows[: 2 * _TITLE_ROWS])
    for row, (_, cells) in enumerate(rows[: _TITLE_ROWS + 1]):
        # In a table, a cell alone in its row is a title.
        if is_list or sum(map(bool, cells)) > 1:
            found = ((column, fold(cell)) for column, cell in enumerate(cells))
            # Below the top of a bare list, Nick is a player.
            yield from ((row, at) for at, word in found if word in wanted and not (is_list and row and word == "nick"))


def _heading(rows: Rows, column: str | None) -> tuple[int, int] | None:
    if column:
        return next(_headings(rows, [fold(column)]), None)
    found = [next(_headings(rows, _words(key)), None) for key in ("nickname_headings", "name_headings")]
    # The topmost, and in one row the nickname before the name.
    best = min(filter(None, found), key=lambda place: place[0], default=None)
    return best or next(_headings(rows, _words("list_headings")), None)


def _only_column(rows: Rows, column: str | None, path: Path) -> int:
    """Of a file with no heading: the one asked for, or the one that holds more than a running number."""
    if column and column.isdecimal() and 0 < int(column[:9]) <= max(len(cells) for _, cells in rows):
        return int(column) - 1
    filled = {index for _, cells in rows for index, cell in enumerate(cells) if cell}
    if len(filled) > 1 and all(cells[0].rstrip(".").isdecimal() for _, cells in rows):
        filled.remove(0)
    if column or len(filled) > 1:
        raise Problem(
            f"{path}: which column holds the nicknames? Line {rows[0][0]} has {', '.join(rows[0][1]):.200}. "
            "Give --column with its heading, or with its number if the file has no headings."
        )
    return filled.pop()


def read_players(path: Path, *, column: str | None = None, encoding: str = "utf-8") -> Imported:
    """`column` is a heading, or the number of a column in a file with no heading."""
    readings = _readings(_text(path, encoding), path)
    imported = Imported([], None)
    for rows in readings:
        if place := _heading(rows, None if column and column.isdecimal() else column):
            headings = rows[place[0]][1]
            index = _only_column(rows, column, path) if column and column.isdecimal() else place[1]
            imported = Imported(
                list(_players(rows[place[0] + 1 :], index, headings, path)), "".join(headings[index : index + 1])
            )
            break
    else:
        if rows := readings[0]:
            imported = Imported(list(_players(rows, _only_column(rows, column, path), [], path)), None)
    if not imported.players:
        raise Problem(f"There are no names in {path}.")
    return imported


def _players(rows: Rows, column: int, headings: list[str], path: Path) -> Iterator[tuple[str, bool | None]]:
    guest_words, yes, no = _words("guest_headings"), _words("yes"), _words("no")
    status = _words("status_headings")
    marks = next((index for index, cell in enumerate(headings) if fold(cell) in guest_words + status), None)
    for line, cells in rows:
        if column >= len(cells) or not cells[column] or cells == headings:
            continue
        if headings and any(cells[len(headings) :]):
            raise Problem(
                f"{path}, line {line}: there are more cells than headings. Put a name with a comma in quotes."
            )
        guest = None
        if marks is not None:
            mark = fold(cells[marks]) if marks < len(cells) else ""
            by_status = fold(headings[marks]) in status
            guest = mark in guest_words or (not by_status and mark in yes)
            if mark and not (guest or by_status or mark in no):
                raise Problem(f"{path}, line {line}: {headings[marks]} is {cells[marks]!r:.60}. Write yes or no.")
        try:
            yield names.checked(cells[column]), guest
        except Problem as problem:
            raise Problem(f"{path}, line {line}: {problem}") from problem
