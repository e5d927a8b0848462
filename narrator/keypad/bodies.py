"""Paints each kind of a screen's large area."""

import math

from narrator.keypad.canvas import Box, Canvas, Scroll
from narrator.screen.model import Card, Field, Listing, Menu, Row, Tile, Tiles, Words

ROW_HEIGHT = 58
NOTE_HEIGHT = 68


def tiles(canvas: Canvas, box: Box, body: Tiles) -> None:
    if body.caption:
        caption, box = box.cut_top(28, 4)
        canvas.text(caption, body.caption, 20, canvas.theme.muted)
    rows = 2 if len(body.tiles) <= 10 else 3
    for tile, cell in zip(body.tiles, box.grid(math.ceil(len(body.tiles) / rows), rows), strict=False):
        canvas.touch(cell, tile.gives)
        (_count if body.caption else _seat)(canvas, cell, tile)


def _count(canvas: Canvas, box: Box, tile: Tile) -> None:
    theme = canvas.theme
    ink = theme.calm if tile.gives else theme.raised
    canvas.fill(box, theme.ink if tile.picked else ink, 24)
    canvas.fill(box.inset(2), theme.ink if tile.picked else theme.ground, 22)
    canvas.text(box, tile.figure, 36, theme.ground if tile.picked else ink, bold=True, align="centre")


def _seat(canvas: Canvas, box: Box, tile: Tile) -> None:
    theme = canvas.theme
    face, edge, only_ink = {
        "strong": (theme.accent, theme.accent, theme.ground),
        "muted": (theme.ground, theme.card, theme.faint),
    }.get(tile.tone, (theme.card, theme.card, None))
    canvas.frame(box, theme.ink if tile.picked else edge, face, 4 if tile.picked else 2)
    is_roomy = box.height > 120
    top, rest = box.inset(5, 6).cut_top(20, 0 if is_roomy else -6)
    foot, middle = rest.cut_bottom(42 if is_roomy else 20)
    canvas.text(middle, tile.figure, 50 if is_roomy else 36, only_ink or theme.ink, bold=True, align="centre")
    labels = [it for it in (Words(tile.name, "muted"), tile.note) if it.text][0 if is_roomy else -1 :]
    for label, row in zip(labels, foot.grid(1, len(labels) or 1, 0), strict=False):
        canvas.text(row, label.text, 18, only_ink or theme.of(label.tone), align="centre")
    if tile.badge:
        badge, top = top.cut_end(28)
        paper, ink = (theme.ground, theme.calm) if tile.tone == "strong" else (theme.calm, theme.ground)
        canvas.fill(badge, paper)
        canvas.text(badge, tile.badge, 17, ink, bold=True, align="centre")
    canvas.text(top, tile.marks, 15, only_ink or theme.alarm)


def listing(canvas: Canvas, box: Box, body: Listing) -> None:
    with canvas.levelled(box, body.secret):
        box = box.inset(24, 20) if body.secret else box
        if body.heads:
            heads, box = box.cut_top(22)
            for cell in heads.grid(2, 1, 4):
                _cells(canvas, cell.inset(6, 0), tuple(Words(it, "muted") for it in body.heads), 15)
        columns = 2 if len(body.rows) <= 16 else 3
        height = max(4, math.ceil(len(body.rows) / columns))
        places = box.grid(columns, height, 4)
        for index, row in enumerate(body.rows):
            _numbered(canvas, places[index % height * columns + index // height], row)


def _numbered(canvas: Canvas, box: Box, row: Row) -> None:
    theme = canvas.theme
    if row.gives:
        face = theme.card if row.cells else theme.raised
        canvas.frame(box, theme.accent if row.picked else face, face, 2)
        canvas.touch(box, row.gives)
    figure, rest = box.inset(4, 1).cut_start(34, 6) if box.width > 200 else box.inset(2, 1).cut_start(24, 2)
    canvas.text(figure, row.figure, 22, theme.of(row.tone), bold=True, align="centre")
    if row.cells:
        rest = _cells(canvas, rest, row.cells, 20)
    canvas.text(rest, row.label, 21, theme.muted if row.tone == "muted" else theme.ink, bold=row.tone == "alarm")


def _cells(canvas: Canvas, box: Box, cells: tuple[Words, ...], size: int) -> Box:
    """A text, then numbers, at the end of the box. Returns what is left of it."""
    for cell in reversed(cells[1:]):
        part, box = box.cut_end(58)
        canvas.words(part.inset(2, 0), cell, size, align="end")
    part, box = box.cut_end(120, 4)
    canvas.words(part, cells[0], min(size, 18))
    return box


def card(canvas: Canvas, box: Box, body: Card) -> None:
    canvas.touch(box, body.gives)
    with canvas.levelled(box, body.secret):
        theme, rest = canvas.theme, box.inset(60, 24)
        canvas.fill(box, theme.card, 16)
        if body.above:
            top, rest = rest.cut_top(40)
            canvas.text(top, body.above, 24, theme.muted, align="centre")
        if body.sign:
            top, rest = rest.cut_top(rest.height * 0.46)
            disc = top.inset((top.width - 124) / 2, (top.height - 124) / 2)
            canvas.fill(disc, theme.of("alarm") if body.is_alarm else theme.raised, 62)
            canvas.text(disc, body.sign, 68, theme.ground if body.is_alarm else theme.ink, bold=True, align="centre")
        if body.detail:
            foot, rest = rest.cut_bottom(rest.height * (0.55 if body.headline else 1))
            ink = theme.alarm if body.is_alarm else theme.muted if body.sign else theme.ink
            canvas.text(foot, body.detail, 24 if body.sign else 28, ink, align="centre")
        canvas.text(rest, body.headline, 60 if body.secret else 40, theme.ink, bold=True, align="centre")


def menu(canvas: Canvas, box: Box, body: Menu, top: int, cursor: int | None) -> int:
    """Shows the rows from `top` on, or as near as brings `cursor` into view. Returns the first that it did show."""
    theme, count = canvas.theme, len(body.rows)
    if body.code:
        square, box = box.cut_end(min(box.height, 320), 10)
        canvas.qr_code(square, body.code)
    spare = box.height - ROW_HEIGHT * count - 6
    # A full list keeps room for a note, or its rows would move under the finger as notes come and go.
    if body.note or spare < NOTE_HEIGHT:
        note, box = box.cut_bottom(max(NOTE_HEIGHT, spare), 6)
        canvas.text(note.inset(12, 0), body.note, 24 if spare > 120 else 19, theme.muted, align="centre")
    room = max(1, int((box.height + 7) // ROW_HEIGHT))
    if cursor is not None:
        top = max(min(top, cursor), cursor - room + 1)
    top = max(0, min(top, count - room))
    if count > room:
        side, box = box.cut_end(64, 8)
        _scroll_bar(canvas, side, top, room, count)
    for row, place in zip(body.rows[top:], box.grid(1, room, 6), strict=False):
        _row(canvas, place, row)
    return top


def _scroll_bar(canvas: Canvas, box: Box, top: int, room: int, count: int) -> None:
    theme = canvas.theme
    up, rest = box.cut_top(box.height * 0.3, 6)
    down, track = rest.cut_bottom(box.height * 0.3, 6)
    for part, sign, to, works in ((up, "▲", top - room, top > 0), (down, "▼", top + room, top + room < count)):
        canvas.fill(part, theme.raised if works else theme.card)
        canvas.text(part, sign, 19, theme.ink if works else theme.faint, align="centre")
        canvas.touch(part, Scroll(to) if works else None)
    track = track.inset(28, 0)
    canvas.fill(track, theme.card, 4)
    thumb = Box(track.x, track.y + track.height * top / count, track.width, track.height * room / count)
    canvas.fill(thumb, theme.muted, 4)


def _row(canvas: Canvas, box: Box, row: Row) -> None:
    theme = canvas.theme
    canvas.frame(box, theme.accent if row.picked else theme.card, theme.raised if row.picked else theme.card)
    canvas.touch(box, row.gives)
    rest = box.inset(16, 3)
    if row.ticked is not None:
        tick, rest = rest.cut_start(30, 12)
        tick = tick.inset(0, (tick.height - 30) / 2)
        canvas.frame(tick, theme.calm if row.ticked else theme.faint, theme.calm if row.ticked else theme.ground, 2)
        canvas.text(tick, "✓" if row.ticked else "", 22, theme.ground, bold=True, align="centre")
    if row.more:
        dial, rest = rest.cut_end(340, 8)
        less, dial = dial.cut_start(58, 4)
        more, value = dial.cut_end(58, 4)
        for part, sign, gives in ((less, "−", row.less), (more, "+", row.more)):
            canvas.fill(part.inset(0, 4), theme.ground)
            canvas.text(part, sign, 26, theme.ink, bold=True, align="centre")
            canvas.touch(part, gives)
        canvas.words(value, row.cells[0], 22, align="centre")
    elif row.cells:
        value, rest = rest.cut_end(min(canvas.width(row.cells[0].text, 22), rest.width * 0.55), 12)
        canvas.words(value, row.cells[0], 22, align="end")
    canvas.text(rest, row.label, 23, theme.ink)


def field(canvas: Canvas, box: Box, body: Field) -> None:
    theme = canvas.theme
    line, rest = box.cut_top(60, 2)
    note, board = rest.cut_top(44, 2)
    erase, line = line.cut_end(90, 8)
    canvas.frame(line, theme.accent, theme.card, 2)
    words = line.inset(16, 6)
    canvas.text(words, body.text, 30, theme.ink)
    typed = canvas.width(body.text, 30) + 10 * body.text.endswith(" ")
    canvas.fill(Box(words.x + min(typed, words.width), words.y + 6, 3, words.height - 12), theme.accent, 0)
    canvas.button(erase, body.erase)
    canvas.text(note, body.note, 18, theme.muted, align="centre")
    lines = board.grid(1, len(body.keys), 6)
    done, lines[-1] = lines[-1].cut_end(200, 6)
    canvas.button(done, body.done)
    for keys, row in zip(body.keys, lines, strict=True):
        # A keyboard is laid out from the left in every language.
        for key, cell in zip(keys, row.grid(len(keys), 1, 6)[:: -1 if canvas.rtl else 1], strict=True):
            canvas.button(cell, key, 26)
