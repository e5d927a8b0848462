"""The end of a game: every seat's name, role and points, and the keys that set the referee's own points."""

import math

from narrator.game.ruleset import DRAW
from narrator.keypad import table_screen
from narrator.keypad.canvas import Box, Canvas
from narrator.keypad.controls import Controls, Pick
from narrator.keypad.keys import Key, Press
from narrator.keypad.lettering import capitalised
from narrator.keypad.scene import Scene, SeatResult
from narrator.keypad.scoring import TOUCH_STEP, Award, Scoring


def is_shown(scene: Scene, controls: Controls) -> bool:
    """A question or the list of codes needs the table's screen."""
    return bool(scene.results) and not (controls.entry.draft or controls.entry.asking or scene.question)


def draw(canvas: Canvas, scene: Scene, scoring: Scoring | None) -> None:
    theme, language, layout = canvas.theme, scene.language, table_screen.Layout.of(canvas.whole)
    winner, award = scene.view.winner or DRAW, scoring and scoring.award
    title = language.text("screen.end.draw" if winner == DRAW else "screen.end.winner", side=winner)
    canvas.text(layout.title, title, 26, theme.accent, bold=True)
    table_screen.draw_menu_button(canvas, layout.menu)

    rows = max(4, math.ceil(len(scene.results) / 2))
    cells = Box(layout.bar.x, layout.seats.y, layout.bar.width, layout.seats.height).grid(2, rows, 4)
    chosen = award.was.seat if award else int(scoring.digits) if scoring else 0
    for result, cell in zip(scene.results, [*cells[::2], *cells[1::2]], strict=False):
        _row(canvas, cell, scene, result, result.seat == chosen)

    if scene.warnings and not award:
        table_screen.draw_warnings(canvas, layout.strip, scene)
    elif not (award or scene.results[0].role):
        canvas.text(layout.strip, language.text("screen.end.no_roles"), 18, theme.alarm)
    else:
        advice = language.text("screen.end.keys" if award else "screen.end.choose", seat=chosen)
        canvas.text(layout.strip, scene.refusal or advice, 18, theme.alarm if scene.refusal else theme.muted)
    if award:
        _editor(canvas, layout.bar, scene, award)
    else:
        table_screen.draw_bar(canvas, layout.bar, scene)


def _signed(scene: Scene, points: float) -> str:
    return ("+" if points > 0 else "") + scene.language.numbers.written(points)


def _row(canvas: Canvas, box: Box, scene: Scene, result: SeatResult, chosen: bool) -> None:
    theme, language = canvas.theme, scene.language
    canvas.frame(box, theme.accent if chosen else theme.card, theme.card, 2)
    canvas.touch(box, Pick(result.seat))
    won = result.role is not None and scene.view.rules.roles[result.role].side == scene.view.winner
    figure, rest = box.inset(6, 1).cut_start(32, 6)
    total, rest = rest.cut_end(52, 2)
    extra, rest = rest.cut_end(56, 0)
    name, role = rest.cut_start(rest.width * 0.44, 4)
    canvas.text(figure, str(result.seat), 22, theme.accent if won else theme.ink, bold=True, align="centre")
    canvas.text(name, scene.names.get(result.seat, ""), 20, theme.ink)
    canvas.text(role, capitalised(language.name("roles", result.role)) if result.role else "", 18, theme.muted)
    marks = "✗" * bool(result.worst_move) + (_signed(scene, result.extra) if result.extra else "")
    canvas.figures(extra, marks, 17, theme.alarm if result.extra < 0 or result.worst_move else theme.calm)
    canvas.figures(total, language.numbers.written(result.total), 22, theme.ink, bold=True)


def _editor(canvas: Canvas, box: Box, scene: Scene, award: Award) -> None:
    theme, language = canvas.theme, scene.language
    cancel, less, value, more, worst, done = box.grid(6, 1, 6)
    canvas.button(cancel, language.text("screen.buttons.cancel"), Press(Key.ESCAPE))
    for cell, key, step in ((less, Key.DOWN, -TOUCH_STEP), (more, Key.UP, TOUCH_STEP)):
        canvas.button(cell, "", Press(key))
        canvas.figures(cell, _signed(scene, step), 24, theme.ink, align="centre")
    canvas.frame(value, theme.accent, theme.card, 2)
    canvas.figures(value, award.typed or _signed(scene, award.extra), 30, theme.accent, bold=True, align="centre")
    if award.worst_move is not None:
        label = language.text("screen.end.worst_move")
        canvas.button(worst, label, Press(Key.PAUSE), key="∗", strong=award.worst_move)
    canvas.button(done, language.text("screen.buttons.ok"), Press(Key.ENTER), key="↵", strong=True)
