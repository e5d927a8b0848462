"""Splits a line into runs of one direction each. SDL_ttf joins Arabic letters, but would draw 12 as 21."""

import itertools
import re
import unicodedata

_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "1", "AN": "1"}
_IN_NUMBER = ("CS", "ES", "ET")
_PAIR = re.compile(r"\([^()]*\)")


def is_rtl(text: str, default: bool = False) -> bool:
    """By its first letter."""
    kinds = (_KINDS.get(unicodedata.bidirectional(char)) for char in text)
    return next((kind == "R" for kind in kinds if kind in ("R", "L")), default)


def _kinds(text: str, base: str) -> str:
    """`R`, `L`, `1` for a figure among right-to-left words, or a space for a sign that follows its neighbours."""
    classes = [unicodedata.bidirectional(char) for char in text]
    kinds, letter = "", base
    for index, name in enumerate(classes):
        kind = _KINDS.get(name, " ")
        after_figure = index > 0 and classes[index - 1] in ("EN", "AN")
        before_figure = classes[index + 1 : index + 2] in (["EN"], ["AN"])
        if name == "NSM" and kinds:
            kind = kinds[-1]
        elif name in _IN_NUMBER and after_figure and (before_figure or name == "ET"):
            kind = "1"
        letter = kind if kind in "RL" else letter
        kinds += "L" if kind == "1" and letter == "L" else kind
    # A closing bracket goes with the opening one, as in "Max (2)".
    for pair in _PAIR.finditer(text):
        before, inside = kinds[: pair.start()].rstrip()[-1:], set(kinds[pair.start() : pair.end()]) - {" "}
        if before and inside == {before}:
            kinds = kinds[: pair.end() - 1] + before + kinds[pair.end() :]
    return kinds


def runs(text: str, rtl: bool) -> list[tuple[str, bool]]:
    """From left to right, each run's text and whether it reads right to left. `rtl` is the line's own direction."""
    base = "R" if rtl else "L"
    kinds = _kinds(text, base)
    sides = f"{base}{kinds}{base}".replace("1", "R")
    for gap in re.finditer(" +", kinds):
        before, after = sides[gap.start()], sides[gap.end() + 1]
        kinds = kinds[: gap.start()] + (before if before == after else base) * len(gap[0]) + kinds[gap.end() :]
    pieces = [(text[run.start() : run.end()], run[0][0]) for run in re.finditer("R+|L+|1+", kinds)]
    ordered: list[tuple[str, str]] = []
    for backwards, stretch in itertools.groupby(pieces, key=lambda piece: rtl or piece[1] != "L"):
        ordered += list(stretch)[:: -1 if backwards else 1]
    return [(piece, kind == "R") for piece, kind in ordered]
