"""Tables for a terminal."""

import unicodedata
from collections.abc import Container, Sequence


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    shown = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in shown)


def table(rows: Sequence[Sequence[str]], *, right: Container[int] = (), ruled: bool = True) -> list[str]:
    """`right` holds the columns of figures. With `ruled`, the first row is a heading."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        space = " " * (widths[index] - _width(cell))
        return space + cell if index in right else cell + space

    lines = ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]
    return [lines[0], "  ".join("-" * width for width in widths).rstrip(), *lines[1:]] if ruled else lines
