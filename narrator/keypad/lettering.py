"""Lines of text in any of our scripts, in the font that ships with the package."""

import re
from functools import lru_cache
from pathlib import Path

import pygame

from narrator.keypad import bidi

Colour = tuple[int, int, int]

FONTS = Path(__file__).parent / "fonts"
MAX_TEXT = 600
"""More than any box can show."""
_UNSHOWN = re.compile("[\u064b-\u0652\u200e\u200f\u202a-\u202e\u2066-\u2069]")
"""Arabic vowel marks are there for the voice, and blur small print; direction marks would show as boxes."""


def cleaned(text: str) -> str:
    text = _UNSHOWN.sub("", text[:MAX_TEXT])
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text).strip()


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool, rtl: bool) -> pygame.Font:
    font = pygame.Font(FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), pixels)
    if rtl:
        font.set_script("Arab")
        font.set_direction(pygame.DIRECTION_RTL)
    return font


@lru_cache(maxsize=4096)
def width(text: str, pixels: int, bold: bool, rtl: bool) -> int:
    return sum(_font(pixels, bold, backwards).size(run)[0] for run, backwards in bidi.runs(text, rtl))


@lru_cache(maxsize=256)
def line(text: str, pixels: int, bold: bool, rtl: bool, colour: Colour) -> pygame.Surface:
    runs = [(_font(pixels, bold, backwards), run) for run, backwards in bidi.runs(text, rtl)]
    drawn = [font.render(run, True, colour) for font, run in runs if font.size(run)[0]]
    # The dots under some Arabic letters hang below the font's own height.
    margin = pixels // 3
    size = sum(piece.get_width() for piece in drawn), _font(pixels, bold, False).get_height() + 2 * margin
    surface, x = pygame.Surface(size, pygame.SRCALPHA), 0
    for piece in drawn:
        surface.blit(piece, (x, margin))
        x += piece.get_width()
    return surface


def _wrapped(text: str, room: int, pixels: int, bold: bool, rtl: bool) -> list[str]:
    lines: list[str] = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in paragraph.split():
            longer = f"{lines[-1]} {word}".lstrip()
            if lines[-1] and width(longer, pixels, bold, rtl) > room:
                lines.append(word)
            else:
                lines[-1] = longer
    return lines


def line_height(pixels: int) -> int:
    return round(pixels * 1.2)


@lru_cache(maxsize=512)
def fitted(text: str, room: tuple[int, int], most: int, least: int, bold: bool, rtl: bool) -> tuple[int, list[str]]:
    """The largest type in which the text fits, and its lines. In the smallest type, the rest is cut off."""
    for pixels in (*range(most, least, -max(1, most // 12)), min(most, least)):
        lines, rows = _wrapped(text, room[0], pixels, bold, rtl), max(1, room[1] // line_height(pixels))
        if len(lines) <= rows and all(width(it, pixels, bold, rtl) <= room[0] for it in lines):
            return pixels, lines

    def cut(it: str) -> str:
        while len(it) > 1 and width(it, pixels, bold, rtl) > room[0]:
            it = it[:-2].rstrip() + "…"
        return it

    return pixels, [cut(it[:200]) for it in (*lines[: rows - 1], " ".join(lines[rows - 1 :]))]


def forget() -> None:
    """Fonts do not outlive `pygame.font.quit`."""
    _font.cache_clear()
