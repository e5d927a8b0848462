"""The screen of a game: a heading, the seats, the timer, the host's notice, and buttons that mirror the pad."""

import math
from contextlib import nullcontext
from dataclasses import dataclass

from narrator.game.commands import Verb
from narrator.game.state import FLOOR, MASKED, Phase
from narrator.keypad import seats, tasks
from narrator.keypad.canvas import Box, Canvas
from narrator.keypad.controls import Controls, Input, Pick
from narrator.keypad.keys import Key, Press
from narrator.keypad.lettering import capitalised
from narrator.keypad.notice import Notice, cast_line, phrases
from narrator.keypad.scene import Scene
from narrator.table.table import WARNING_SECONDS

METER_BARS = 12
USUAL_VOICE = 0.75


@dataclass(frozen=True, slots=True)
class Layout:
    title: Box
    meter: Box
    menu: Box
    seats: Box
    timer: Box
    notice: Box
    strip: Box
    bar: Box

    @classmethod
    def of(cls, whole: Box) -> "Layout":
        head, rest = whole.inset(10, 8).cut_top(40, 8)
        menu, head = head.cut_end(60, 10)
        meter, title = head.cut_end(96, 10)
        bar, rest = rest.cut_bottom(62, 2)
        strip, rest = rest.cut_bottom(38, 2)
        side, seating = rest.cut_end(290, 10)
        timer, notice = side.cut_top(122, 8)
        return cls(title, meter, menu, seating, timer, notice, strip, bar)


def draw(canvas: Canvas, scene: Scene, controls: Controls, notice: Notice) -> None:
    layout = Layout.of(canvas.whole)
    _heading(canvas, layout, scene, controls)
    seats.draw(canvas, layout.seats, scene, controls)
    draw_timer(canvas, layout.timer, scene)
    _notice(canvas, layout.notice, scene, notice)
    _strip(canvas, layout.strip, scene)
    draw_bar(canvas, layout.bar, scene)


def _heading(canvas: Canvas, layout: Layout, scene: Scene, controls: Controls) -> None:
    theme, language, view = canvas.theme, scene.language, scene.view
    phase = language.text(f"status.phases.{view.phase}", day=view.day)
    title, rest = layout.title.cut_start(min(canvas.width(phase, 26, True), 400), 16)
    canvas.text(title, phase, 26, theme.ink, bold=True)
    if scene.heard and not controls.talking:
        canvas.text(rest, language.text("screen.quoted", text=scene.heard), 18, theme.calm, align="end")
    elif scene.push_to_talk:
        words = language.text("screen.listening" if controls.talking else "screen.talk")
        canvas.text(rest, words, 18, theme.accent if controls.talking else theme.muted, align="end")
    if scene.push_to_talk:
        canvas.touch(layout.meter, Press(Key.PEDAL))
        canvas.touch(rest, Press(Key.PEDAL))
    draw_meter(canvas, layout.meter, scene.level)
    draw_menu_button(canvas, layout.menu)


def draw_menu_button(canvas: Canvas, box: Box) -> None:
    canvas.fill(box, canvas.theme.card)
    canvas.text(box, "☰", 24, canvas.theme.muted, align="centre")
    canvas.touch(box, Press(Key.MENU))


def lit_bars(level: float | None) -> int | None:
    return None if level is None else round(level * METER_BARS)


def draw_meter(canvas: Canvas, box: Box, level: float | None) -> None:
    theme, lit = canvas.theme, lit_bars(level)
    canvas.fill(box, theme.ground, 0)
    for index, bar in enumerate(box.inset(0, 6).grid(METER_BARS, 1, box.width / 32) if lit is not None else ()):
        loud = index >= USUAL_VOICE * METER_BARS
        colour = theme.raised if index >= (lit or 0) else theme.accent if loud else theme.calm
        canvas.fill(bar.cut_bottom(bar.height * (0.3 + 0.7 * index / (METER_BARS - 1)))[0], colour, 2)


def _whose_turn(scene: Scene) -> str:
    language, view = scene.language, scene.view
    if view.call:
        return capitalised(language.name("roles", view.call.role))
    if view.seat:
        name = scene.names.get(view.seat, "")
        return language.text("screen.seat", seat=view.seat) + (f" · {name}" if name else "")
    if view.phase is Phase.SETUP:
        return scene.placing or f"{language.text('screen.players', players=view.players)} · {view.rules.name}"
    return language.text("screen.winner") if view.winner else ""


def draw_timer(canvas: Canvas, box: Box, scene: Scene) -> None:
    theme, language, view = canvas.theme, scene.language, scene.view
    canvas.fill(box, theme.ground, 0)
    canvas.frame(box, theme.accent if view.paused else theme.card, theme.card)
    rest = box.inset(12, 8)
    who = " · ".join(filter(None, [language.text("screen.paused") if view.paused else "", _whose_turn(scene)]))
    if who:
        top, rest = rest.cut_top(28)
        canvas.text(top, who, 22, theme.accent, bold=True, align="centre")
    if view.phase is Phase.SETUP:
        canvas.text(rest, cast_line(scene), 19, theme.muted, align="centre")
    elif view.winner:
        canvas.text(rest, capitalised(language.name("sides", view.winner)), 44, theme.ink, bold=True, align="centre")
    elif view.seconds is None:
        canvas.text(rest, language.text("screen.waiting"), 26, theme.muted, align="centre")
    else:
        left = math.ceil(view.seconds)
        urgent = view.phase in FLOOR and left <= WARNING_SECONDS
        track, face = rest.cut_bottom(6, 2)
        ink = theme.muted if view.paused else theme.alarm if urgent else theme.ink
        canvas.text(face, "{}:{:02}".format(*divmod(left, 60)), 72, ink, bold=True, align="centre")
        canvas.fill(track, theme.raised, 3)
        share = min(1.0, left / (view.full_seconds or 1))
        canvas.fill(track.cut_start(track.width * share)[0], theme.alarm if urgent else theme.accent, 3)


def _notice(canvas: Canvas, box: Box, scene: Scene, notice: Notice) -> None:
    """At night, all that may depend on a secret is in this one panel."""
    masked = scene.view.phase in MASKED
    with canvas.levelled(box) if masked else nullcontext():
        theme, rest = canvas.theme, box.inset(14, 12)
        if not masked:
            edge = theme.alarm if notice.is_alarm else theme.accent if notice.answer == "confirm" else theme.card
            canvas.frame(box, edge, theme.card)
        if notice.answer or notice.can_cancel:
            row, rest = rest.cut_bottom(48, 4)
            cancel, answer = row.grid(2)
            if notice.can_cancel:
                canvas.button(cancel, scene.language.text("screen.buttons.cancel"), Press(Key.ESCAPE))
            if notice.answer:
                label = scene.language.text(f"screen.buttons.{notice.answer}")
                canvas.button(answer, label, Press(Key.ENTER), key="↵", strong=True)
        # A long headline is news, and takes as much room as the detail under it.
        detail_share = 0.9 if notice.large else 1.0 if len(notice.headline) > 24 else 2.2
        parts = [
            (notice.headline, 24, 1.0, theme.alarm if notice.is_alarm else theme.ink, not masked),
            (notice.large, 36, 1.6, theme.accent, True),
            (
                notice.detail,
                19 if notice.large else 22,
                detail_share,
                theme.muted if notice.headline else theme.ink,
                False,
            ),
        ]
        parts = [part for part in parts if part[0]]
        unit = rest.height / (sum(part[2] for part in parts) or 1)
        for text, size, share, ink, bold in parts:
            part, rest = rest.cut_top(unit * share)
            canvas.text(part, text, size, theme.ink if masked else ink, bold=bold, align="centre")


def draw_warnings(canvas: Canvas, box: Box, scene: Scene) -> None:
    sign, words = box.cut_start(26, 4)
    canvas.text(sign, "⚠", 22, canvas.theme.alarm)
    canvas.text(words, "  ".join(scene.warnings), 18, canvas.theme.alarm)


def _strip(canvas: Canvas, box: Box, scene: Scene) -> None:
    if scene.warnings:
        draw_warnings(canvas, box, scene)
    elif scene.view.phase is Phase.SETUP and not (scene.view.has_roles or scene.view.no_host or scene.names):
        say = [f"{scene.language.text('screen.say')} {example}" for example in phrases(scene)[:1]]
        canvas.text(box, " · ".join([*say, scene.language.text("screen.no_host.offer")]), 18, canvas.theme.muted)
    elif examples := phrases(scene):
        line = f"{scene.language.text('screen.say')} {examples[0]}"
        for example in examples[1:]:
            if canvas.width(f"{line} · {example}", 18) < box.width:
                line += f" · {example}"
        canvas.text(box, line, 18, canvas.theme.muted)


def draw_bar(canvas: Canvas, box: Box, scene: Scene) -> None:
    language, view = scene.language, scene.view
    nobody = tasks.for_nobody(tasks.of_step(view), view)
    onward = {Phase.SETUP: "start", Phase.OVER: "next_round" if scene.placing else "rematch"}.get(
        view.phase, "resume" if view.paused else "next"
    )
    if view.no_host and view.phase is Phase.SETUP and not view.has_roles:
        onward = "deal"
    playing = Verb.FOUL in view.verbs
    roles = "/ •", "buttons.roles", Press(Key.ROLES), view.has_roles
    explain = "?", "buttons.explain", Press(Key.ROLES), Verb.EXPLAIN in view.verbs
    buttons: list[tuple[str, str, Input, bool]] = [
        ("⌫", "buttons.undo", Press(Key.BACK), Verb.UNDO in view.verbs),
        ("−", "buttons.foul", Press(Key.FOUL), playing),
        ("/", "buttons.more", Press(Key.MORE), True),
        ("∗", "buttons.resume" if view.paused else "buttons.pause", Press(Key.PAUSE), playing),
        explain if view.no_host else roles,
        (
            "0 ↵",
            f"tasks.{nobody or Verb.MISS}",
            Pick(None),
            nobody in view.verbs and not (view.no_host and nobody is Verb.DEAL),
        ),
        ("+", f"buttons.{onward}", Press(Key.NEXT), onward != "next" or Verb.NEXT in view.verbs),
    ]
    for (key, label, gives, works), cell in zip(buttons, box.grid(len(buttons), 1, 6), strict=True):
        canvas.button(cell, language.text(f"screen.{label}"), gives if works else None, key=key, strong=key == "+")
