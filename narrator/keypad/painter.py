"""Keeps a surface up to date with a screen, and redraws no more of it than has changed."""

import pygame
from msgspec.structs import replace

from narrator.keypad import bodies
from narrator.keypad.canvas import DAY, NIGHT, Box, Canvas, Scroll, Spot
from narrator.screen.inputs import Touch
from narrator.screen.model import Card, Clock, Field, Listing, Menu, Panel, Screen, Tiles

METER_BARS = 12
USUAL_VOICE = 0.75


class Painter:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.spots: list[Spot] = []
        self._drawn: Screen | None = None
        self._clock_box: Box | None = None
        self._meter_box: Box | None = None
        self._place: tuple[str, int] | None = None
        """The menu that is open, and its cursor."""
        self._top = 0

    def at(self, point: tuple[int, int]) -> Touch | None:
        """What a touch there gives."""
        gives = next((gives for rect, gives in reversed(self.spots) if rect.collidepoint(point)), None)
        if isinstance(gives, Scroll):
            self._top, self._drawn = gives.top, None
            return None
        return gives

    def paint(self, screen: Screen) -> list[pygame.Rect]:
        """Returns the parts that changed."""
        if screen.level is not None:
            screen = replace(screen, level=round(screen.level * METER_BARS) / METER_BARS)
        was, self._drawn = self._drawn, screen
        if screen == was:
            return []
        canvas = Canvas(self.surface, NIGHT if screen.dark else DAY, screen.rtl)
        # The clock and the meter change all the time, and have their own small redraws.
        is_whole = was is None or replace(screen, clock=was.clock, level=was.level) != was
        if is_whole:
            self._draw(canvas, screen)
        changed = []
        if self._clock_box and screen.clock and (is_whole or (was and was.clock != screen.clock)):
            changed.append(canvas.rect(self._clock_box))
            _clock(canvas, self._clock_box, screen.clock)
        if self._meter_box and (is_whole or (was and was.level != screen.level)):
            changed.append(canvas.rect(self._meter_box))
            _meter(canvas, self._meter_box, screen.level)
        return [self.surface.get_rect()] if is_whole else changed

    def _draw(self, canvas: Canvas, screen: Screen) -> None:
        self.surface.fill(canvas.theme.ground)
        self.spots, self._clock_box, self._meter_box = canvas.spots, None, None
        head, rest = canvas.whole.inset(10, 8).cut_top(48 if screen.back else 40, 8)
        self._head(canvas, head, screen)
        if screen.bar:
            bar, rest = rest.cut_bottom(62, 2 if screen.menu else 10)
            for button, cell in zip(screen.bar, bar.grid(len(screen.bar), 1, 6), strict=True):
                canvas.button(cell, button)
        if screen.menu or screen.strip.text:
            strip, rest = rest.cut_bottom(38, 2)
            canvas.words(strip, screen.strip, 18)
        if screen.panel:
            side, rest = rest.cut_end(290, 10)
            self._clock_box, panel = side.cut_top(122, 8)
            _panel(canvas, panel, screen.panel)
        self._body(canvas, rest, screen)

    def _head(self, canvas: Canvas, box: Box, screen: Screen) -> None:
        if screen.back:
            back, box = box.cut_start(150, 16)
            canvas.button(back, screen.back)
        if screen.menu:
            menu, box = box.cut_end(60, 10)
            canvas.button(menu, screen.menu, 24)
        if screen.clock:
            self._meter_box, box = box.cut_end(96, 10)
            box, heard = box.cut_start(min(canvas.width(screen.title, 26, True), 400), 16)
            canvas.words(heard, screen.heard, 18, align="end")
            for part in (heard, self._meter_box):
                canvas.touch(part, screen.talk.gives if screen.talk else None)
        canvas.text(box, screen.title, 26, canvas.theme.ink, bold=True)

    def _body(self, canvas: Canvas, box: Box, screen: Screen) -> None:
        was, self._place = self._place, None
        match body := screen.body:
            case Tiles():
                bodies.tiles(canvas, box, body)
            case Listing():
                bodies.listing(canvas, box, body)
            case Card():
                bodies.card(canvas, box, body)
            case Field():
                bodies.field(canvas, box, body)
            case Menu():
                if body.meter:
                    meter, box = box.cut_top(90, 10)
                    self._meter_box = meter.inset((meter.width - 480) / 2, 0)
                cursor = next((index for index, row in enumerate(body.rows) if row.picked), 0)
                self._place, top = (screen.title, cursor), self._top if was and was[0] == screen.title else 0
                self._top = bodies.menu(canvas, box, body, top, None if self._place == was else cursor)


def _meter(canvas: Canvas, box: Box, level: float | None) -> None:
    theme = canvas.theme
    canvas.fill(box, theme.ground, 0)
    for index, bar in enumerate(box.inset(0, 6).grid(METER_BARS, 1, box.width / 32) if level is not None else ()):
        is_lit, is_loud = index / METER_BARS < (level or 0), index / METER_BARS >= USUAL_VOICE
        colour = theme.raised if not is_lit else theme.accent if is_loud else theme.calm
        canvas.fill(bar.cut_bottom(bar.height * (0.3 + 0.7 * index / (METER_BARS - 1)))[0], colour, 2)


def _clock(canvas: Canvas, box: Box, clock: Clock) -> None:
    theme = canvas.theme
    canvas.fill(box, theme.ground, 0)
    canvas.frame(box, theme.accent if clock.tone == "muted" else theme.card, theme.card)
    rest = box.inset(12, 8)
    if clock.caption:
        top, rest = rest.cut_top(28)
        canvas.text(top, clock.caption, 22, theme.accent, bold=True, align="centre")
    if not clock.time:
        canvas.words(rest, clock.words, 26 if len(clock.words.text) < 24 else 19, align="centre")
        return
    track, face = rest.cut_bottom(6, 2)
    canvas.text(face, clock.time, 72, theme.of(clock.tone), bold=True, align="centre")
    canvas.fill(track, theme.raised, 3)
    canvas.fill(
        track.cut_start(track.width * clock.share)[0], theme.alarm if clock.tone == "alarm" else theme.accent, 3
    )


def _panel(canvas: Canvas, box: Box, panel: Panel) -> None:
    with canvas.levelled(box, panel.secret):
        theme, rest = canvas.theme, box.inset(14, 12)
        if not panel.secret:
            canvas.frame(box, theme.card if panel.tone == "plain" else theme.of(panel.tone), theme.card)
        if panel.cancel or panel.answer:
            row, rest = rest.cut_bottom(48, 4)
            for cell, button in zip(row.grid(2), (panel.cancel, panel.answer), strict=True):
                canvas.button(cell, button)
        # A long headline is news, and takes as much room as the detail under it.
        detail_share = 0.9 if panel.large else 1.0 if len(panel.headline) > 24 else 2.2
        parts = [
            (panel.headline, 24, 1.0, theme.alarm if panel.tone == "alarm" else theme.ink, not panel.secret),
            (panel.large, 36, 1.6, theme.accent, True),
            (
                panel.detail,
                19 if panel.large else 22,
                detail_share,
                theme.muted if panel.headline else theme.ink,
                False,
            ),
        ]
        parts = [part for part in parts if part[0]]
        unit = rest.height / (sum(part[2] for part in parts) or 1)
        for text, size, share, ink, bold in parts:
            part, rest = rest.cut_top(unit * share)
            canvas.text(part, text, size, theme.ink if panel.secret else ink, bold=bold, align="centre")
