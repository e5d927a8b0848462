"""The large area of the table's screen: the seats, or the counts or the list that an entry picks from."""

import math

from narrator.game.commands import Verb
from narrator.game.ruleset import MAFIA
from narrator.game.state import MASKED, Phase
from narrator.keypad import tasks
from narrator.keypad.canvas import Box, Canvas
from narrator.keypad.controls import Controls, Pick
from narrator.keypad.entry import Draft
from narrator.keypad.lettering import capitalised
from narrator.keypad.scene import Scene


def draw(canvas: Canvas, box: Box, scene: Scene, controls: Controls) -> None:
    view, draft = scene.view, controls.entry.open_draft(scene.view)
    if draft.is_late(view):
        draft = Draft(tasks.of_step(view), view.step)
    if controls.peeking:
        _roles(canvas, box, scene)
    elif draft.field in tasks.LISTED_FIELDS:
        _list(canvas, box, scene, draft)
    elif draft.field in tasks.SEAT_FIELDS:
        # At night a lit seat would show the table that a choice is being keyed.
        is_lit = draft.task != "none" and view.phase not in MASKED
        picked = {*draft.numbers, int(draft.digits or 0)} if is_lit else set()
        for seat, tile in enumerate(_tiles(box, view.players), 1):
            _seat(canvas, tile, scene, seat, seat in picked)
    else:
        _counts(canvas, box, scene, draft)


def _tiles(box: Box, count: int) -> list[Box]:
    rows = 2 if count <= 10 else 3
    return box.grid(math.ceil(count / rows), rows)[:count]


def _mark(scene: Scene, seat: int) -> str:
    view = scene.view
    cause = next((gone.cause for gone in view.exits if gone.seat == seat), None)
    mark = cause or ("silenced" if seat in view.silenced else "mayor" if seat in view.mayors else None)
    return scene.language.text(f"screen.marks.{mark}") if mark else ""


def _seat(canvas: Canvas, tile: Box, scene: Scene, seat: int, picked: bool) -> None:
    theme, view = canvas.theme, scene.view
    alive, speaking = seat in view.alive, seat == view.seat
    face, ink, small, warm = theme.card, theme.ink, theme.muted, theme.alarm
    if speaking:
        face, ink, small, warm = theme.accent, theme.ground, theme.ground, theme.ground
    elif not alive:
        face, ink, small, warm = theme.ground, theme.faint, theme.faint, theme.faint
    canvas.frame(tile, theme.ink if picked else face if alive or speaking else theme.card, face, 4 if picked else 2)
    canvas.touch(tile, Pick(seat))

    inner = tile.inset(5, 6)
    top, rest = inner.cut_top(20)
    labels = [it for it in (scene.names.get(seat, ""), _mark(scene, seat)) if it]
    roomy = tile.height > 120
    foot, middle = rest.cut_bottom(42 if roomy else 20)
    if not roomy:
        middle = Box(middle.x, middle.y - 6, middle.width, middle.height + 6)
    canvas.text(middle, str(seat), 50 if roomy else 36, ink, bold=True, align="centre")
    if labels:
        shown = labels if roomy else labels[-1:]
        for label, row in zip(shown, foot.grid(1, len(shown), 0), strict=True):
            is_silenced = seat in view.silenced and label is labels[-1]
            canvas.text(row, label, 18, warm if is_silenced else small, align="centre")

    fouls = view.fouls.get(seat, 0)
    if fouls > 4:
        canvas.text(top, f"●{fouls}", 16, warm, bold=True)
    for index in range(fouls if fouls <= 4 else 0):
        canvas.fill(Box(top.x + 2 + index * 12, top.y + 4, 10, 10), warm, 5)
    badge, _ = top.cut_end(30)
    if view.phase is Phase.VOTE and seat in view.counts:
        _badge(canvas, badge, str(view.counts[seat]), speaking)
    elif seat in view.nominees and alive and view.phase is not Phase.OVER:
        _badge(canvas, badge, "⚑", speaking)


def _badge(canvas: Canvas, box: Box, text: str, on_accent: bool) -> None:
    theme = canvas.theme
    canvas.fill(box, theme.ground if on_accent else theme.calm, 10)
    canvas.text(box, text, 17, theme.calm if on_accent else theme.ground, bold=True, align="centre")


def _counts(canvas: Canvas, box: Box, scene: Scene, draft: Draft) -> None:
    theme, view = canvas.theme, scene.view
    most = view.unused_votes
    if draft.task is Verb.VOTES_FOR:
        most += view.counts.get(draft.numbers[0], 0)
    elif draft.numbers:
        most -= draft.numbers[0]
    # Every count keeps its place through a vote, so that the finger can learn it.
    counts = len(view.alive) + len(view.mayors) + 1
    title, box = box.cut_top(28, 4)
    canvas.text(title, scene.language.text("screen.how_many"), 20, theme.muted)
    for count, tile in enumerate(_tiles(box, counts)):
        picked, possible = draft.digits == str(count), count <= most
        canvas.fill(tile, theme.ink if picked else theme.calm if possible else theme.card, 24)
        canvas.fill(tile.inset(2), theme.ink if picked else theme.ground, 22)
        ink = theme.ground if picked else theme.calm if possible else theme.raised
        canvas.text(tile, str(count), 36, ink, bold=True, align="centre")
        if possible:
            canvas.touch(tile, Pick(count))


def _list(canvas: Canvas, box: Box, scene: Scene, draft: Draft) -> None:
    theme, language, view = canvas.theme, scene.language, scene.view
    rows = tasks.listed(draft.field, view.rules)
    if draft.field == "code":
        offered = {code: task for code, task in rows.items() if tasks.is_offered(task, view)}
        labels = {code: language.text(f"screen.tasks.{task}") for code, task in offered.items()}
    else:
        labels = {number: language.name(f"{draft.field}s", key) for number, key in rows.items()}
    cells = box.grid(2, max(4, math.ceil(len(labels) / 2)), 6)
    for (number, label), cell in zip(labels.items(), cells, strict=False):
        canvas.frame(cell, theme.ink if draft.digits == str(number) else theme.raised, theme.raised)
        figure, words = cell.inset(6, 3).cut_start(38, 6)
        canvas.text(figure, str(number), 24, theme.accent, bold=True, align="centre")
        canvas.text(words, capitalised(label), 21, theme.ink)
        canvas.touch(cell, Pick(number))


def _roles(canvas: Canvas, box: Box, scene: Scene) -> None:
    language, view, host = scene.language, scene.view, scene.host
    with canvas.levelled(box):
        theme, inner = canvas.theme, box.inset(24, 20)
        if not host.roles:
            canvas.text(inner, language.text("screen.no_roles"), 24, theme.ink, align="centre")
            return
        rows = math.ceil(view.players / 2)
        cells = inner.grid(2, rows, 2)
        for seat, cell in zip(range(1, view.players + 1), [*cells[::2], *cells[1::2]], strict=False):
            role = host.roles.get(seat, view.rules.cast.filler)
            is_black = view.rules.roles[role].side == MAFIA
            ink = theme.muted if role == view.rules.cast.filler else theme.ink
            label = language.name("roles", role) + (" †" if seat not in view.alive else "")
            figure, words = cell.cut_start(38, 8)
            canvas.text(figure, str(seat), 22, ink, bold=True, align="end")
            canvas.text(words, f"{label} {'•' * host.hidden_fouls.get(seat, 0)}", 22, ink, bold=is_black)
