"""The notation of a phrase: `(this|that)`, `[optional]` and `<part>`."""

import re
from collections.abc import Mapping

MAX_WORDINGS = 500
"""For one template."""
MAX_LETTERS = 5000

_PART = re.compile(r"<([^<>]*)>")
_MARK = re.compile(r"([()\[\]|])")
_CLOSES = {"(": ")", "[": "]"}


class BadTemplate(ValueError):
    """Its text ends a sentence that begins with the template."""


def wordings(template: str, parts: Mapping[str, str] | None = None) -> list[str]:
    text = _with_parts(template, parts or {})
    # For each open bracket: the mark that closes it, the wordings before it, and its choices so far.
    opened: list[tuple[str, list[str], list[str]]] = []
    current = [""]
    for piece in _MARK.split(text):
        if piece in _CLOSES:
            opened.append((_CLOSES[piece], current, []))
            current = [""]
        elif piece == "|" and opened:
            opened[-1][2].extend(current)
            current = [""]
        elif opened and piece == opened[-1][0]:
            _, before, choices = opened.pop()
            choices += current + [""] * (piece == "]")
            if len(before) * len(choices) > MAX_WORDINGS:
                raise BadTemplate(f"has more than {MAX_WORDINGS} wordings")
            current = [start + choice for start in before for choice in choices]
        elif _MARK.fullmatch(piece):
            raise BadTemplate(f"has a stray {piece}")
        else:
            current = [start + piece for start in current]
    if opened:
        raise BadTemplate(f"lacks a {opened[-1][0]}")
    return list(dict.fromkeys(" ".join(wording.split()) for wording in current))


def _with_parts(template: str, parts: Mapping[str, str]) -> str:
    names = _PART.findall(template)
    for name in names:
        if name not in parts:
            raise BadTemplate(f"uses <{name}>, which is not under [parts]")
    if len(template) + sum(len(parts[name]) for name in names) > MAX_LETTERS:
        raise BadTemplate(f"is longer than {MAX_LETTERS} characters")
    text = _PART.sub(lambda part: f"({parts[part[1]]})", template)
    if "<" in text or ">" in text:
        raise BadTemplate("has a stray < or >, or a part inside a part")
    return text
