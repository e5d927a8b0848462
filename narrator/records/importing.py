"""Reading a club's list of players from a spreadsheet, and saying what became of each row."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from narrator.errors import Problem
from narrator.language import fold
from narrator.records import headings, names, spreadsheets
from narrator.records.headings import NameColumns, squeezed, words
from narrator.records.spreadsheets import Grid, Rows

_NO_NAME = re.compile(
    r"""
    \#[¡¿]?[^\W\d]+([!?]|/\w!?) | \#[A-ZА-Я_]+ | (Err|Fehler|Ошибка):\d{3}  # a formula's error
    | (?i:n/a) | NULL | NaN | \\N                                            # a program's word for nothing
    | \d{1,4}([-./])\d\d?\3\d{2,4} ([ T]\d\d?:\d\d.*)?                       # a date
    | \d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(-\d+)?
    | (-?\d+\ days?,\ )? \d+:\d\d (:\d\d([.,]\d+)?)? (\ ?(?i:[ap]m))?        # a time or a duration
    | \#[0-9a-fA-F]{6}                                                       # a colour
    | \#+\ .*                                                                # a Markdown title
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Imported:
    players: list[tuple[str, bool | None]]
    """Each name, and whether it is a guest if the file says."""
    heading: str | None
    """Of the columns that were read; None for a bare list."""
    places: list[str] = field(default_factory=list)
    """Where each of `players` stands, such as "row 4"."""
    remarks: list[str] = field(default_factory=list)
    """A sentence for each row or sheet that is skipped, merged or read in another way than the rest."""


def read_players(
    path: Path, *, column: str | None = None, encoding: str = "utf-8", sheet: str | None = None
) -> Imported:
    """`column` is a heading or a column's number, or several joined by +. `sheet` is a sheet's name in a workbook."""
    grids = [grid for grid in spreadsheets.read(path, encoding) if grid.rows]
    sheets = [grid.sheet for grid in grids if grid.sheet is not None]
    if sheet is not None:
        grids = [grid for grid in grids if names.key(grid.sheet or "") == names.key(sheet)]
        if not grids:
            raise Problem(f"{path} has no filled sheet {sheet!r:.60}. It has: {', '.join(sheets) or 'none'}.")
    if not grids:
        raise Problem(f"There are no names in {path}.")
    grid, layout = _find_names(grids, column, path)
    spreadsheets.limit_rows(len(grid.rows), path)
    imported = _Reader(grid, layout, path).read()
    if not imported.players:
        raise Problem(f"There are no names in {path}.")
    if sheet is None:
        unread = (other for other in sheets if other != grid.sheet)
        imported.remarks.extend(f"The sheet {other!r} is not read. To import it, give --sheet." for other in unread)
    return imported


def _find_names(grids: list[Grid], column: str | None, path: Path) -> tuple[Grid, NameColumns]:
    for grid in grids:
        if layout := headings.asked_for(grid.rows, column) if column else headings.recognised(grid.rows):
            return grid, layout
    if not column and (layout := headings.only_column(grids[0].rows)):
        return grids[0], layout
    number, cells = grids[0].rows[0]
    raise Problem(
        f"{path}: which column holds the nicknames? {grids[0].place(number).capitalize()} has {', '.join(cells):.200}. "
        "Give --column with its heading, or with its number if the file has no headings. Join two columns as in 1+2."
    )


def _cell(cells: list[str], column: int | None) -> str:
    """Empty too for what people and spreadsheets write in place of a name, such as a dash."""
    text = cells[column] if column is not None and column < len(cells) else ""
    return "" if _NO_NAME.fullmatch(text) or all(unicodedata.category(it)[0] in "PZ" for it in text) else text


def _joined(cells: list[str], columns: list[int]) -> str:
    parts = list(filter(None, (_cell(cells, column) for column in columns)))
    # Beside "Last name", a column "Name" may already hold both.
    for part in parts:
        if " " in part and all(f" {other} " in f" {part.replace(',', ' ')} " for other in parts if other != part):
            return part
    return " ".join(parts)


def _is_total(text: str) -> bool:
    """True for "Total" and "Total players: 12", but not for the nickname "Total Eclipse"."""
    found = {squeezed(word) for word in fold(text[:100]).split() if word.isalpha()}
    return bool(found & words("totals")) and found <= words("totals") | words("beside_totals") | words("list_headings")


class _Reader:
    def __init__(self, grid: Grid, layout: NameColumns, path: Path) -> None:
        self._grid, self._layout, self._path = grid, layout, path
        self._headings = [] if layout.row is None else grid.rows[layout.row][1]
        self._body = grid.rows[0 if layout.row is None else layout.row + 1 :]
        self._remarks: list[tuple[int, str]] = []
        marks = words("guest_headings") | words("status_headings")
        self._marks = next((at for at, it in enumerate(self._headings) if marks & {*headings.spellings(it)}), None)

    def read(self) -> Imported:
        for number, cells in self._grid.rows[: self._layout.row or 0]:
            self._skip(number, cells, "it stands above the headings")
        for number, line in self._grid.around.items():
            self._skip(number, [line], "it stands outside the list")
        self._name_second_lists()
        people, footer = [], self._footer()
        under_guests, guests = False, set()
        for number, cells in self._body:
            if title := self._group_title(cells):
                under_guests = title in words("guest_titles")
            if reason := "it is a note below the list" if number in footer else self._why_no_player(cells):
                self._skip(number, cells, reason)
            elif self._grid.sheet is None and self._headings and any(cells[len(self._headings) :]):
                raise self._fault(number, "there are more cells than headings. Put a name with a comma in quotes.")
            else:
                people.append((number, cells))
                if under_guests:
                    guests.add(number)
        marks = (self._guest(number, cells, number in guests) for number, cells in people)
        return Imported(
            list(zip(self._names(people), marks, strict=True)),
            self._heading_of(self._layout.sources[0]) if self._headings else None,
            [self._grid.place(number) for number, _ in people],
            [f"{self._grid.place(number).capitalize()} {text}" for number, text in sorted(self._remarks)],
        )

    def _name_second_lists(self) -> None:
        """A printed list may stand in two halves, side by side."""
        if self._layout.row is not None and (column := self._layout.sources[0][0]) < len(self._headings):
            for other, heading in enumerate(self._headings):
                if heading and other != column and squeezed(heading) == squeezed(self._headings[column]):
                    text = f"has {heading!r} in column {other + 1} too, which is not read. To import it, give --column."
                    self._remarks.append((self._grid.rows[self._layout.row][0], text))

    def _heading_of(self, columns: list[int]) -> str:
        return " + ".join("".join(self._headings[column : column + 1]) for column in columns)

    def _source(self, cells: list[str]) -> list[int]:
        return next((columns for columns in self._layout.sources if _joined(cells, columns)), [])

    def _skip(self, number: int, cells: list[str], reason: str) -> None:
        self._remarks.append((number, f"is skipped, since {reason}: {', '.join(filter(None, cells)):.80}"))

    def _fault(self, number: int, text: object) -> Problem:
        return Problem(f"{self._path}, {self._grid.place(number)}: {text}")

    def _footer(self) -> set[int]:
        """The last rows, if an empty row sets them apart and each holds only a sentence, as "Printed on 3 May" is."""
        if not self._headings:
            return set()
        numbers: list[int] = []
        footer = 0
        for (number, cells), (above, _) in zip(self._body[:0:-1], self._body[-2::-1], strict=True):
            text, *others = filter(None, cells)
            if others or not (re.search(r"^[*#]|: ", text) or (len(text.split()) > 2 and re.search(r"\d|\.$", text))):
                break
            numbers.append(number)
            footer = len(numbers) if number > above + 1 else footer
        return set(numbers[:footer])

    def _group_title(self, cells: list[str]) -> str | None:
        first, *others = filter(None, cells)
        return (
            squeezed(first)
            if not others and squeezed(first) in words("list_headings") | words("group_titles")
            else None
        )

    def _why_no_player(self, cells: list[str]) -> str | None:
        name, filled = _joined(cells, self._source(cells)), list(filter(None, cells))
        again = [squeezed(cell) for cell in filled] == [squeezed(cell) for cell in self._headings if cell]
        # Headings in two rows have their merged cells in both.
        if again or (name and name == _joined(self._headings, self._source(cells))):
            return "it repeats the headings"
        if _is_total(name) or (_is_total(filled[0]) and not any(map(str.isalpha, name))):
            return "it is a total"
        if self._group_title(cells):
            return "it is the title of a group"
        return None if name else "it has no name"

    def _names(self, people: Rows) -> list[str]:
        sources, middle = self._layout.sources, self._layout.middle
        middles = defaultdict(set)
        for _, cells in people:
            middles[names.key(_joined(cells, sources[-1]))].add(names.key(_cell(cells, middle)))
        found: list[str] = []
        first_rows: dict[str, tuple[int, list[str]]] = {}
        for number, cells in people:
            source = self._source(cells)
            name = _joined(cells, source)
            if middle is not None and source == sources[-1] and len(middles[names.key(name)]) > 1:
                name = _joined(cells, [source[0], middle, *source[1:]])
            try:
                found.append(names.checked(name))
            except Problem as problem:
                raise self._fault(number, problem) from problem
            if source != sources[0]:
                self._remarks.append((number, f"has no {self._heading_of(sources[0])!r}, so it is read as {name!r}."))
            first, first_cells = first_rows.setdefault(names.key(name), (number, cells))
            if first != number:
                same = list(map(names.key, filter(None, cells))) == list(map(names.key, filter(None, first_cells)))
                doubt = "" if same else " Their other cells differ: if these are two people, give one another name."
                self._remarks.append((number, f"is merged with {self._grid.place(first)}: both are {name!r}.{doubt}"))
        return found

    def _guest(self, number: int, cells: list[str], under_guests: bool) -> bool | None:
        if self._marks is None:
            return under_guests or None
        heading, text = self._headings[self._marks], "".join(cells[self._marks : self._marks + 1])
        mark, by_status = squeezed(text), words("status_headings") & {*headings.spellings(heading)}
        guest = mark in words("guest_headings") or (not by_status and mark in words("yes"))
        if mark and not (guest or by_status or mark in words("no")):
            raise self._fault(number, f"{heading} is {text!r:.60}. Write yes or no.")
        return guest if mark else under_guests
