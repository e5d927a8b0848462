"""A list that was copied from a chat, a web page or a terminal, without the markup that came along."""

import html
import re

from narrator.records import names

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_TAG = re.compile(r"</?(a|b|br|div|em|font|i|p|span|strong|u)(\s[^<>]*)?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{2,8};")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_FENCE = re.compile(r"\s*(```|~~~)\w*\s*")
_BULLET = re.compile(r"\s*([-*+•–—]|\d{1,4}[.)]) +(?=\S)")


def cell(text: str) -> str:
    untagged = _TAG.sub(" ", _COLOUR_CODE.sub("", text))
    plain = names.tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), untagged))
    return bold[1] if (bold := _BOLD.fullmatch(plain)) else plain


def list_in(text: str) -> tuple[str, dict[int, str]]:
    """The text of the list, in which each line keeps its number; and by number, the lines that stand around it."""
    # A colour code holds semicolons, so it goes before the cells are split.
    lines = re.split(r"\r\n|\r|\n", _COLOUR_CODE.sub("", text))
    kept = _bulleted(_fenced(dict(enumerate(lines, 1))))
    others = ((number, line) for number, line in enumerate(lines, 1) if number not in kept)
    around = {number: cell(line) for number, line in others if line.strip() and not _FENCE.fullmatch(line)}
    return "\n".join(kept.get(number, "") for number in range(1, len(lines) + 1)), around


def _fenced(lines: dict[int, str]) -> dict[int, str]:
    """What stands between Markdown's fences. A lone fence is half of a pair that was not copied whole."""
    fences = {number for number, line in lines.items() if _FENCE.fullmatch(line)}
    inside, kept = False, {}
    for number, line in lines.items():
        if number in fences:
            inside = not inside
        elif inside or len(fences) < 2:
            kept[number] = line
    return kept


def _bulleted(lines: dict[int, str]) -> dict[int, str]:
    """If most lines have a bullet or a number, those are the list."""
    items = {number: line[bullet.end() :] for number, line in lines.items() if (bullet := _BULLET.match(line))}
    filled = sum(bool(line.strip()) for line in lines.values())
    return items if len(items) > 1 and 2 * len(items) >= filled else lines
