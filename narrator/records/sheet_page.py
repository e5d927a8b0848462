"""The game sheet as one A4 page."""

from functools import partial
from math import ceil

from narrator.records import pages
from narrator.records.sheet import Sheet

LARGEST = 10.0
_LINE = 1.3


def _across(sheet: Sheet) -> int:
    """How many nominees fit in a line beside the night's columns."""
    return 10 if len(sheet.columns) <= 3 else 5


def _height(sheet: Sheet, size: float) -> float:
    """In points, and a little over. It follows the spacing in the template, since a page runs no script."""

    def lines(text: str, share: float) -> int:
        return ceil(len(text) / (pages.LETTERS_ACROSS * share / size))

    ems = 22.0
    ems += sum(0.55 + _LINE * max(1, lines(it.name, 0.11 if sheet.placing else 0.13)) for it in sheet.seats)
    for row in sheet.rows:
        night = max((lines(" ".join(action), 0.07) for action in row.actions), default=1)
        grid = 1.05 * (1 + len(row.counts)) * ceil(len(row.nominees) / _across(sheet))
        # A list of voters is broken into lines when many nominees share the width.
        grid += 0.8 * sum(it.has_lists for it in row.counts) * (len(row.nominees) > 3)
        grid += 1.1 * lines("".join("x" * (12 + 4 * len(said)) for _, said in row.colours), 0.3)
        said = sum(lines(result, 0.17) for result in row.results)
        ems += 0.6 + _LINE * max(night, said, grid, lines(row.died, 0.05))
    remarks = (sheet.extras, sheet.corrections, sheet.amendments)
    notes = [*([" ".join(it) for it in listed] for listed in remarks), sheet.decisions]
    for listed in filter(None, notes):
        ems += 3 + _LINE * (sum(lines(note, 0.42) for note in listed) / 2 + 1)
    ems += 2.8 * bool(sheet.best_move) + _LINE * lines(", ".join(sheet.sat_out), 0.7)
    ems += 14 * bool(sheet.placing)
    return ems * size


def _type_size(sheet: Sheet) -> float:
    # Each night role past five and each further part of the points narrows the type, as each round lowers it.
    widest = min(LARGEST, 100 / (5 + len(sheet.columns)), 110 / (7 + len(sheet.parts)))
    return round(pages.fitting(partial(_height, sheet), widest), 2)


def html(first: Sheet, *others: Sheet) -> str:
    """One file, in which each sheet has a page of its own."""
    sheets = [(sheet, _type_size(sheet), _across(sheet)) for sheet in (first, *others)]
    return pages.render("sheet", first.words, sheets=sheets)
