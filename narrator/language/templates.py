"""The notation of a phrase: `(this|that)`, `[optional]` and `<part>`. hassil expands it, within our limits."""

import math
import re
from collections.abc import Mapping
from typing import Any

MAX_WORDINGS = 500
"""For one template."""
MAX_LETTERS = 5000

_PART = re.compile(r"<([^<>]*)>")
_INNERMOST = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
_EMPTY = re.compile(r"(?<=\()(?=\))|(?<=\[)(?=\])")
"""hassil refuses brackets with nothing in them, but takes a choice between two nothings."""
_MARK = re.compile(r"[()\[\]|]")
_LITERAL = re.compile(r"[{};\\]")
"""hassil's other marks. A slot stays text here, since `phrases` fills it."""


class BadTemplate(ValueError):
    """Its text ends a sentence that begins with the template."""


def wordings(template: str, parts: Mapping[str, str] | None = None) -> list[str]:
    import hassil  # It is slow to load, and a console that is given only short forms never needs it.

    text = _with_parts(template, parts or {})
    _require_paired(text)
    try:
        expression = hassil.parse_sentence(_LITERAL.sub(r"\\\g<0>", _EMPTY.sub("|", text.strip() or "()"))).expression
        if _count(expression) > MAX_WORDINGS:
            raise BadTemplate(f"has more than {MAX_WORDINGS} wordings")
        return list(dict.fromkeys(" ".join(wording.split()) for wording in hassil.sample_expression(expression)))
    except RecursionError as error:
        raise BadTemplate("has too many brackets inside one another") from error


def _count(expression: Any) -> int:
    import hassil

    counts = map(_count, getattr(expression, "items", ()))
    return sum(counts) if isinstance(expression, hassil.Alternative) else math.prod(counts)


def _require_paired(text: str) -> None:
    """hassil's own errors do not name the bracket."""
    while _INNERMOST.search(text):
        text = _INNERMOST.sub("", text)
    if mark := _MARK.search(text):
        raise BadTemplate({"(": "lacks a )", "[": "lacks a ]"}.get(mark[0], f"has a stray {mark[0]}"))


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
