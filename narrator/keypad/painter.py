"""Keeps a surface up to date with the scene, and redraws no more of it than has changed."""

import math
from dataclasses import replace

import pygame

from narrator.game.state import MASKED
from narrator.keypad import deal_screen, end_screen, page_screen, table_screen
from narrator.keypad.canvas import DAY, NIGHT, Canvas, Scroll, Spot
from narrator.keypad.controls import Controls, Input
from narrator.keypad.notice import in_turn, notice
from narrator.keypad.scene import Scene
from narrator.keypad.table_screen import Layout

NOTE_SECONDS = 4
"""For each page of a long note, and each of several warnings."""


class Painter:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.spots: list[Spot] = []
        self._drawn: tuple[object, ...] = ()
        self._seconds: int | None = None
        self._bars: int | None = None
        self._place: tuple[str, int] | None = None
        self._top = 0
        self._news: tuple[object, float] = ((), 0.0)

    def at(self, point: tuple[int, int]) -> Input | None:
        """What a touch there gives."""
        gives = next((gives for rect, gives in reversed(self.spots) if rect.collidepoint(point)), None)
        if isinstance(gives, Scroll):
            self._top, self._drawn = gives.top, ()
            return None
        return gives

    def paint(self, scene: Scene, controls: Controls, now: float) -> list[pygame.Rect]:
        """Returns the parts that changed."""
        view, page = scene.view, scene.page
        if scene.secrets != self._news[0]:
            self._news = scene.secrets, now
        told = notice(scene, controls.entry, int((now - self._news[1]) / NOTE_SECONDS))
        if len(scene.warnings) > 1:
            scene = replace(scene, warnings=(in_turn(scene.warnings, int(now / NOTE_SECONDS)),))
        # The timer and the meter change all the time, and have their own small redraws.
        # A language is compared by its code, since `within` makes a new one each time.
        still = replace(view, seconds=None), scene.host, page, dict(scene.names), scene.heard, scene.warnings
        ending, hearing = (scene.results, scene.placing), (scene.level is None, scene.push_to_talk)
        drawn = (*still, *ending, *hearing, scene.late, scene.language.code, told, controls.state)
        seconds, bars = None if view.seconds is None else math.ceil(view.seconds), table_screen.lit_bars(scene.level)
        stale, timer_moved, meter_moved = drawn != self._drawn, seconds != self._seconds, bars != self._bars
        self._drawn, self._seconds, self._bars = drawn, seconds, bars
        if not (stale or timer_moved or meter_moved):
            return []

        dark = view.phase in MASKED or (controls.round is not None and not page) or bool(page and page.dark)
        canvas = Canvas(self.surface, NIGHT if dark else DAY, scene.language.about.direction == "rtl")
        if stale:
            self.surface.fill(canvas.theme.ground)
            place = (page.title, page.cursor) if page else None
            if page:
                top = self._top if self._place and self._place[0] == page.title else 0
                self._top = page_screen.draw(canvas, scene, page, controls.spelling, top, place != self._place)
            elif controls.round:
                deal_screen.draw(canvas, scene, controls.round)
            elif end_screen.is_shown(scene, controls):
                end_screen.draw(canvas, scene, controls.scoring)
            else:
                table_screen.draw(canvas, scene, controls, told)
            self.spots, self._place = canvas.spots, place
            return [self.surface.get_rect()]

        layout, at_table, changed = (
            Layout.of(canvas.whole),
            not (page or controls.round or end_screen.is_shown(scene, controls)),
            [],
        )
        if timer_moved and at_table:
            table_screen.draw_timer(canvas, layout.timer, scene)
            changed.append(layout.timer)
        if meter_moved and (at_table or (page and page.meter)):
            changed.append(layout.meter if at_table else page_screen.meter_box(canvas.whole))
            table_screen.draw_meter(canvas, changed[-1], scene.level)
        return [canvas.rect(box) for box in changed]
