"""The cells of a CSV file or an Excel workbook, as text."""

import csv
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

from narrator.errors import Problem
from narrator.records import names, pasted

MAX_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 20_000_000
"""Of a workbook, packed or unpacked."""
MAX_ROWS = 20_000
MAX_CELLS = 2_000_000
"""Of a workbook, with the empty cells that stand before filled ones."""
_NO_SEPARATOR = "\x1f"
_ZIP = b"PK\3\4"
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")
_SAVE_AS = 'Save it as an Excel workbook (.xlsx) or as "CSV UTF-8"'

Rows = list[tuple[int, list[str]]]
"""The filled rows, each with its number."""


@dataclass(frozen=True)
class Grid:
    rows: Rows
    sheet: str | None = None
    """None for a CSV file."""
    around: dict[int, str] = field(default_factory=dict)
    """The lines before and after a pasted list, by number."""

    def place(self, number: int) -> str:
        return f"{'line' if self.sheet is None else 'row'} {number}"


def read(path: Path, encoding: str) -> list[Grid]:
    """A workbook's visible sheets, or each way in which a CSV file can be split, the likeliest first."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_UNPACKED_BYTES + 1)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from error
    limit = MAX_UNPACKED_BYTES if raw.startswith(_ZIP) else MAX_BYTES
    if len(raw) > limit:
        raise Problem(f"{path} is larger than the limit of {limit:,} bytes.")
    if raw.startswith(_ZIP):
        return _workbook(raw, path)
    text = _text(raw, path, encoding)
    limit_rows(len(re.findall(r"\w[^\r\n]*", text)), path)
    text, around = pasted.list_in(text)
    return [Grid(rows, around=around) for rows in _splittings(text, path)]


def limit_rows(filled: int, path: Path) -> None:
    if filled > MAX_ROWS:
        raise Problem(f"{path} has more than the limit of {MAX_ROWS:,} filled rows.")


def _text(raw: bytes, path: Path, encoding: str) -> str:
    cure = f"{_SAVE_AS}, or name its encoding, as in --encoding cp1251 or --encoding utf-16."
    try:
        text = raw.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise Problem(f"There is no encoding {encoding!r}.") from error
    except UnicodeError as error:
        raise Problem(f"{path} is not {encoding} text. {cure}") from error
    if "\0" in text:
        raise Problem(f"{path} is not {encoding} text. {cure}")
    return text


def _split(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows = ((reader.line_num, [pasted.cell(cell) for cell in row]) for row in reader)
    return [(line, cells) for line, cells in rows if any(cells) and cells[0].lower() != "sep="]


def _splittings(text: str, path: Path) -> list[Rows]:
    def split_rows(rows: Rows) -> int:
        return sum(len(cells) > 1 for _, cells in rows)

    found, failure = [], None
    for separator in [*(it for it in ";\t,|" if it in text), _NO_SEPARATOR]:
        try:
            found.append(_split(text, separator))
        except csv.Error as error:
            failure = error
    if not found:
        raise Problem(f"{path} is not a CSV file, or a quote in it is never closed: {failure}.")
    tables = sorted(filter(split_rows, found), key=split_rows, reverse=True)
    # Where few rows split, it may be a bare list: a spreadsheet that saves with semicolons leaves commas unquoted.
    return tables + (found[-1:] if not tables or 2 * split_rows(tables[0]) <= len(tables[0]) else [])


def _workbook(raw: bytes, path: Path) -> list[Grid]:
    try:
        # zipfile never unpacks more than the size that a part declares.
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist()) > MAX_UNPACKED_BYTES:
            raise Problem(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, which we do not read.
            return list(_sheets(raw, path))
    except Problem:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise Problem(f"{path} is damaged, or is not an Excel workbook. {_SAVE_AS}.") from error


def _sheets(raw: bytes, path: Path) -> Iterator[Grid]:
    import openpyxl

    book: Any = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
    seen = 0
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs store a wrong size, and the rows beyond it would be lost.
            rows = []
            for number, row in enumerate(sheet.iter_rows(), 1):
                seen = _limited(seen + max(len(row), 1), path)
                if any(cells := [_shown(cell) for cell in row]):
                    rows.append((number, cells))
            for column, spanned in _merged_cells(sheet, rows):
                seen = _limited(seen + len(spanned) * (column + 1), path)
                _fill_down(column, spanned)
            yield Grid(rows, names.tidy(sheet.title))


def _limited(cells: int, path: Path) -> int:
    if cells > MAX_CELLS:
        raise Problem(f"{path} has more than the limit of {MAX_CELLS:,} cells.")
    return cells


def _merged_cells(sheet: Any, rows: Rows) -> Iterator[tuple[int, Rows]]:
    """The column and the filled rows of each. openpyxl knows them only if it holds every cell in memory."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        for letters, top, bottom in _MERGED.findall(source.read()):
            first = bisect_left(rows, int(top), key=itemgetter(0))
            spanned = rows[first : bisect_right(rows, int(bottom), key=itemgetter(0))]
            if len(spanned) > 1:
                yield column_index_from_string(letters.decode()) - 1, spanned


def _fill_down(column: int, spanned: Rows) -> None:
    """A merged cell is stored in its top row alone, and holds for all of its rows."""
    for _, cells in spanned:
        cells += [""] * (column + 1 - len(cells))
        cells[column] = spanned[0][1][column]


def _shown(cell: Any) -> str:
    """As the spreadsheet shows it, and would write it to a CSV file."""
    from openpyxl.utils.escape import unescape

    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case int(value) | float(value) if value % 1 == 0:
            # The nickname 007 may be the number 7 in the format 000.
            return str(int(value)).zfill(0 if cell.number_format.strip("0") else len(cell.number_format))
        case value:
            return pasted.cell(unescape(str(value)))
