"""Drawing in the units of an 800x480 screen, scaled to the real one and mirrored for a right-to-left language."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import pygame

from narrator.keypad import bidi, glow, lettering
from narrator.keypad.lettering import Colour
from narrator.screen.inputs import Touch
from narrator.screen.model import Button, Tone, Words

SMALLEST_TYPE = 15
_NUMBER = re.compile(r"✗?[-+]?[\d.,٫]*")
"""With its sign, it reads from the left in every language."""
Align = Literal["start", "centre", "end"]


@dataclass(frozen=True, slots=True)
class Theme:
    ground: Colour
    card: Colour
    raised: Colour
    faint: Colour
    muted: Colour
    ink: Colour
    accent: Colour
    alarm: Colour
    calm: Colour

    def of(self, tone: Tone) -> Colour:
        return {"muted": self.muted, "strong": self.accent, "alarm": self.alarm, "calm": self.calm}.get(tone, self.ink)


DAY = Theme(
    ground=(18, 20, 26),
    card=(33, 37, 47),
    raised=(50, 56, 70),
    faint=(112, 120, 138),
    muted=(168, 176, 192),
    ink=(240, 238, 232),
    accent=(240, 184, 80),
    alarm=(244, 116, 106),
    calm=(104, 200, 168),
)
NIGHT = Theme(
    ground=(4, 6, 14),
    card=(13, 18, 36),
    raised=(22, 30, 56),
    faint=(66, 78, 118),
    muted=(112, 128, 174),
    ink=(160, 176, 220),
    accent=(128, 148, 216),
    alarm=(200, 112, 120),
    calm=(84, 150, 150),
)
_BLACK, _DARK, _LIGHT, _WHITE = ((grey, grey, grey) for grey in (0, 85, 170, 255))
_STENCIL = Theme(_BLACK, _BLACK, _DARK, _DARK, _LIGHT, _WHITE, _WHITE, _WHITE, _WHITE)
"""For what `glow.level` will recolour."""


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    def inset(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def cut_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        """The part cut off, and the rest."""
        return replace(self, height=height), Box(self.x, self.y + height + gap, self.width, self.height - height - gap)

    def cut_bottom(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self.cut_top(self.height - height - gap, gap)[::-1]

    def cut_start(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        return replace(self, width=width), Box(self.x + width + gap, self.y, self.width - width - gap, self.height)

    def cut_end(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self.cut_start(self.width - width - gap, gap)[::-1]

    def grid(self, columns: int, rows: int = 1, gap: float = 8) -> list["Box"]:
        across, down = (self.width + gap) / columns, (self.height + gap) / rows
        corners = ((self.x + column * across, self.y + row * down) for row in range(rows) for column in range(columns))
        return [Box(x, y, across - gap, down - gap) for x, y in corners]


@dataclass(frozen=True, slots=True)
class Scroll:
    """Show a menu from this item on."""

    top: int


Spot = tuple[pygame.Rect, Touch | Scroll]


@lru_cache(maxsize=128)
def _disc(radius: int, colour: Colour) -> pygame.Surface:
    large = pygame.Surface((radius * 8, radius * 8), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.circle(large, colour, (radius * 4, radius * 4), radius * 4)
    return pygame.transform.smoothscale(large, (radius * 2, radius * 2))


class Canvas:
    def __init__(self, surface: pygame.Surface, theme: Theme, rtl: bool) -> None:
        self.surface, self.theme, self.rtl = surface, theme, rtl
        self.scale = min(surface.get_width() / 800, surface.get_height() / 480)
        self.whole = Box(0, 0, surface.get_width() / self.scale, surface.get_height() / self.scale)
        self.spots: list[Spot] = []
        """What a touch gives; the later of two lies on top."""

    def rect(self, box: Box) -> pygame.Rect:
        x = self.whole.width - box.x - box.width if self.rtl else box.x
        left, top = round(x * self.scale), round(box.y * self.scale)
        right, bottom = round((x + box.width) * self.scale), round((box.y + box.height) * self.scale)
        return pygame.Rect(left, top, max(0, right - left), max(0, bottom - top))

    def touch(self, box: Box, gives: Touch | Scroll | None) -> None:
        if gives:
            self.spots.append((self.rect(box.inset(-3)), gives))

    def fill(self, box: Box, colour: Colour, radius: float = 10) -> None:
        rect = self.rect(box)
        r = min(round(radius * self.scale), rect.width // 2, rect.height // 2)
        self.surface.fill(colour, rect.inflate(-2 * r, 0))
        self.surface.fill(colour, rect.inflate(0, -2 * r))
        for right, low in ((0, 0), (0, 1), (1, 0), (1, 1)) if r else ():
            corner = rect.x + right * (rect.width - r), rect.y + low * (rect.height - r)
            self.surface.blit(_disc(r, colour), corner, (right * r, low * r, r, r))

    def frame(self, box: Box, colour: Colour, inside: Colour, weight: float = 3) -> None:
        self.fill(box, colour)
        self.fill(box.inset(weight), inside, 10 - weight)

    def qr_code(self, box: Box, rows: Sequence[Sequence[bool]]) -> None:
        """Black on white in whole pixels, and never mirrored, so that a phone can read it."""
        rect, modules = self.rect(box), pygame.Surface((len(rows), len(rows)), depth=32)
        for y, row in enumerate(rows):
            for x, is_dark in enumerate(row):
                modules.set_at((x, y), _BLACK if is_dark else _WHITE)
        code = pygame.transform.scale_by(modules, max(1, min(rect.size) // len(rows)))
        self.surface.blit(code, code.get_rect(center=rect.center))

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return lettering.width(lettering.cleaned(text), round(size * self.scale), bold, self.rtl) / self.scale + 2

    def text(
        self, box: Box, text: str, size: float, colour: Colour, *, bold: bool = False, align: Align = "start"
    ) -> None:
        """Wraps and shrinks to fit the box, and is centred in its height."""
        text = lettering.cleaned(text)
        rect, rtl = self.rect(box), bidi.is_rtl(text, self.rtl) and not _NUMBER.fullmatch(text)
        most, least = max(1, round(size * self.scale)), max(1, round(SMALLEST_TYPE * self.scale))
        pixels, lines = lettering.fitted(text, rect.size, most, least, bold, rtl)
        pitch = lettering.line_height(pixels)
        share = 0.5 if align == "centre" else float((align == "end") != self.rtl)
        for row, words in enumerate(lines):
            line = lettering.line(words, pixels, bold, rtl, colour)
            y = rect.centery + (row - (len(lines) - 1) / 2) * pitch - line.get_height() / 2
            self.surface.blit(line, (round(rect.x + (rect.width - line.get_width()) * share), round(y)))

    def words(self, box: Box, words: Words, size: float, *, align: Align = "start") -> None:
        self.text(box, words.text, size, self.theme.of(words.tone), align=align)

    def button(self, box: Box, button: Button | None, size: float = 19) -> None:
        if button is None:
            return
        theme, label = self.theme, button.label
        face, ink, cap = theme.raised, theme.ink, theme.muted
        self.touch(box, button.gives)
        if button.gives is None and button.strong:
            face, ink, size = theme.card, theme.accent, 30
        elif button.gives is None:
            face, ink, cap = theme.card, theme.faint, theme.faint
        elif theme is _STENCIL:
            # In a levelled panel a filled button would use up all the ink.
            face = theme.card
            self.fill(box.inset(-2), theme.muted, 12)
        elif button.strong:
            face, ink, cap = theme.accent, theme.ground, theme.ground
        self.fill(box, face)
        inner = box.inset(4)
        if button.key and box.height >= 56:
            top, inner = inner.cut_top(inner.height * 0.42)
            self.text(top, button.key, 22, cap, bold=True, align="centre")
        elif button.key:
            label = f"{label} {button.key}"
        self.text(inner, label, size, ink, bold=button.strong, align="centre")

    @contextmanager
    def levelled(self, box: Box, is_secret: bool) -> Iterator[None]:
        """Whatever secret is drawn in the box meanwhile, it gives off the same light."""
        if not is_secret:
            yield
            return
        theme, rect = self.theme, self.rect(box).clip(self.surface.get_rect())
        self.surface.set_clip(rect)
        self.surface.fill((0, 0, 0))
        self.theme = _STENCIL
        try:
            yield
        finally:
            self.theme = theme
            self.surface.set_clip(None)
            glow.level(self.surface.subsurface(rect), theme.card, theme.ink)
