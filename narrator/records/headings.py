"""Which columns of a club's list hold the names. Headings are known in every built-in language."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from narrator.language import fold
from narrator.language.loading import built_in, built_in_tables
from narrator.records.spreadsheets import Rows

TITLE_ROWS = 5
"""How many filled rows may stand above the heading."""
_LONGEST = 100
_ALSO_NICKNAMES = {"nick", "first", "last"}
_KINDS = ("first_name", "middle_name", "nickname", "last_name", "either_name", "name", "whole_name", "list")
"""The first list that holds a heading decides what it is."""


@dataclass(frozen=True)
class NameColumns:
    row: int | None
    """The index of the headings among the filled rows. None if there are none."""
    sources: list[list[int]]
    """The columns that are joined into a name. Where a row leaves one source empty, the next is used."""
    middle: int | None = None
    """The middle name, which is added only to tell two people apart."""


@lru_cache(maxsize=1024)
def squeezed(text: str) -> str:
    """First name, first_name and FirstName are one heading."""
    return re.sub("[ -]", "", fold(text[:_LONGEST]))


@cache
def words(key: str) -> frozenset[str]:
    """In every language, since a club's file need not be in the narrator's."""
    return frozenset(squeezed(word) for code in built_in() for word in built_in_tables(code)["pages"]["roster"][key])


def spellings(heading: str) -> list[str]:
    """Itself, then its halves as in "Name / Имя", with no remark in brackets."""
    bare = re.sub(r"\(.*?\)|\[.*?\]", "", heading[:_LONGEST])
    return [squeezed(text) for text in (heading, bare, *bare.split("/"))]


def _kind(heading: str) -> str | None:
    kind = next((kind for text in spellings(heading) for kind in _KINDS if text in words(f"{kind}_headings")), None)
    return "name" if kind == "whole_name" else kind


def _candidates(rows: Rows) -> list[int]:
    """The rows that may hold the headings."""
    is_list = all(sum(map(bool, cells)) == 1 for _, cells in rows[: 2 * TITLE_ROWS])
    top = enumerate(cells for _, cells in rows[: TITLE_ROWS + 1])
    if is_list:
        # Below the top of a bare list, Nick is a player.
        return [row for row, cells in top if not (row and squeezed("".join(cells)) in _ALSO_NICKNAMES)]
    # In a table, a cell alone in its row is a title.
    return [row for row, cells in top if sum(map(bool, cells)) > 1]


def _layout(rows: Rows, row: int) -> NameColumns:
    cells = rows[row][1]
    at = {_kind(cell): column for column, cell in reversed(list(enumerate(cells))) if cell}
    for part in at.keys() & {"first_name", "last_name", "name"} if at.keys() & {"either_name", "nickname"} else ():
        # Beside the names, "First" may count first places, "Last" may hold a date, and "Player" a number.
        values = "".join(cell for _, below in rows[row + 1 :] for cell in below[at[part] : at[part] + 1])
        if values and not any(map(str.isalpha, values)):
            del at[part]
    # One Arabic word means both nickname and surname. Beside "first name" it is the surname.
    may_be_surname = "nickname" in at and squeezed(cells[at["nickname"]]) in words("last_name_headings")
    if may_be_surname and "first_name" in at and "last_name" not in at:
        at["last_name"] = at.pop("nickname")
    parts = [at[kind] for kind in ("first_name", "either_name", "last_name") if kind in at]
    # "Name" is the first name beside "Surname", the last beside "Vorname", and the whole name beside both.
    whole = [parts.pop(1)] if len(parts) == 3 else []
    sources = [*([at[kind]] for kind in ("nickname", "name") if kind in at), whole, parts]
    return NameColumns(row, list(filter(None, sources)), at.get("middle_name"))


def recognised(rows: Rows) -> NameColumns | None:
    candidates = _candidates(rows)
    layouts = [layout for row in candidates if (layout := _layout(rows, row)).sources]
    # "Players" is often a title, so it heads the names only if nothing else does.
    lists = ((row, column) for row in candidates for column, cell in enumerate(rows[row][1]) if _kind(cell) == "list")
    if not layouts:
        return next((NameColumns(row, [[column]]) for row, column in lists), None)
    # A title such as "Player, Fox" knows fewer headings than the real row below it.
    return max(layouts, key=lambda layout: sum(map(len, layout.sources)))


def asked_for(rows: Rows, column: str) -> NameColumns | None:
    """`column` is a heading or a number, or several joined by +."""
    parts = [part.strip() for part in column.split("+")]
    if all(part.isdecimal() and 0 < int(part[:9]) <= max(len(cells) for _, cells in rows) for part in parts):
        found = recognised(rows)
        return NameColumns(found.row if found else None, [[int(part) - 1 for part in parts]])
    for row in _candidates(rows):
        cells = [squeezed(cell) for cell in rows[row][1]]
        for wanted in ([squeezed(column)], list(map(squeezed, parts))):
            if all(wanted) and set(wanted) <= set(cells):
                return NameColumns(row, [list(map(cells.index, wanted))])
    return None


def only_column(rows: Rows) -> NameColumns | None:
    """Of a file with no heading: the one column that holds more than a running number."""
    filled = {index for _, cells in rows for index, cell in enumerate(cells) if cell}
    if len(filled) > 1 and all(cells[0].rstrip(".").isdecimal() for _, cells in rows):
        filled.remove(0)
    return NameColumns(None, [list(filled)]) if len(filled) == 1 else None
