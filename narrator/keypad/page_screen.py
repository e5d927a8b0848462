"""A menu's page: a list that scrolls, or a text field with its keyboard."""

from narrator.keypad import lettering
from narrator.keypad.canvas import Box, Canvas, Scroll
from narrator.keypad.controls import Letters
from narrator.keypad.keys import Key, Press
from narrator.keypad.scene import Item, MenuKey, Page, Scene, Touched
from narrator.keypad.spelling import Spelling
from narrator.keypad.table_screen import draw_meter, draw_warnings

ROW_HEIGHT = 58
NOTE_HEIGHT = 68
METER_HEIGHT = 90


def meter_box(whole: Box) -> Box:
    return Box(whole.width / 2 - 240, 66, 480, METER_HEIGHT)


def draw(canvas: Canvas, scene: Scene, page: Page, spelling: Spelling, top: int, follows_cursor: bool) -> int:
    """`top` is the first item to show. Returns the first that it did show."""
    theme = canvas.theme
    head, body = canvas.whole.inset(10, 8).cut_top(48, 10)
    back, title = head.cut_start(150, 16)
    canvas.button(back, scene.language.text("screen.buttons.back"), MenuKey.BACK, key="⌫")
    canvas.text(title, page.title, 28, theme.ink, bold=True)
    if page.meter:
        draw_meter(canvas, meter_box(canvas.whole), scene.level)
        _, body = body.cut_top(METER_HEIGHT, 10)
    if scene.warnings:
        strip, body = body.cut_bottom(38, 4)
        draw_warnings(canvas, strip, scene)
    if page.asks_text:
        _text_field(canvas, body, scene, page, spelling)
        return 0
    if page.code:
        square, body = body.cut_end(min(body.height, 320), 10)
        canvas.qr_code(square, page.code)
    if not page.items:
        canvas.fill(body, theme.card, 16)
        canvas.text(body.inset(40, 16), page.note, 28, theme.ink, align="centre")
        canvas.touch(body, MenuKey.CHOOSE)
        return 0
    spare = body.height - ROW_HEIGHT * len(page.items) - 6
    # A full list keeps room for a note, or its rows would move under the finger as notes come and go.
    if page.note or spare < NOTE_HEIGHT:
        note, body = body.cut_bottom(max(NOTE_HEIGHT, spare), 6)
        canvas.text(note.inset(12, 0), page.note, 24 if spare > 120 else 19, theme.muted, align="centre")
    return _rows(canvas, body, page, top, follows_cursor)


def _rows(canvas: Canvas, box: Box, page: Page, top: int, follows_cursor: bool) -> int:
    room, count = max(1, int((box.height + 7) // ROW_HEIGHT)), len(page.items)
    if follows_cursor:
        top = max(min(top, page.cursor), page.cursor - room + 1)
    top = max(0, min(top, count - room))
    if count > room:
        side, box = box.cut_end(64, 8)
        up, rest = side.cut_top(side.height * 0.3, 6)
        down, track = rest.cut_bottom(side.height * 0.3, 6)
        canvas.button(up, "▲", Scroll(top - room) if top else None)
        canvas.button(down, "▼", Scroll(top + room) if top + room < count else None)
        track = track.inset(28, 0)
        canvas.fill(track, canvas.theme.card, 4)
        thumb = Box(track.x, track.y + track.height * top / count, track.width, track.height * room / count)
        canvas.fill(thumb, canvas.theme.muted, 4)
    for index, row in zip(range(top, count), box.grid(1, room, 6), strict=False):
        _row(canvas, row, page.items[index], index, index == page.cursor)
    return top


def _row(canvas: Canvas, box: Box, item: Item, index: int, current: bool) -> None:
    theme = canvas.theme
    canvas.frame(box, theme.accent if current else theme.card, theme.raised if current else theme.card)
    canvas.touch(box, Touched(index))
    rest = box.inset(16, 3)
    if item.ticked is not None:
        tick, rest = rest.cut_start(30, 12)
        tick = tick.inset(0, (tick.height - 30) / 2)
        canvas.frame(tick, theme.calm if item.ticked else theme.faint, theme.calm if item.ticked else theme.ground, 2)
        canvas.text(tick, "✓" if item.ticked else "", 22, theme.ground, bold=True, align="centre")
    if item.adjustable:
        dial, rest = rest.cut_end(340, 8)
        less, dial = dial.cut_start(58, 4)
        more, value = dial.cut_end(58, 4)
        for part, sign, key in ((less, "−", MenuKey.LESS), (more, "+", MenuKey.MORE)):
            canvas.fill(part.inset(0, 4), theme.ground)
            canvas.text(part, sign, 26, theme.ink, bold=True, align="centre")
            canvas.touch(part, Touched(index, key))
        canvas.text(value, item.value, 22, theme.accent, align="centre")
    elif item.value:
        value, rest = rest.cut_end(min(canvas.width(item.value, 22), rest.width * 0.55), 12)
        canvas.text(value, item.value, 22, theme.accent, align="end")
    canvas.text(rest, item.label, 23, theme.ink)


def _text_field(canvas: Canvas, box: Box, scene: Scene, page: Page, spelling: Spelling) -> None:
    theme, language = canvas.theme, scene.language
    field, rest = box.cut_top(60, 2)
    note, board = rest.cut_top(44, 2)
    erase, field = field.cut_end(90, 8)
    canvas.frame(field, theme.accent, theme.card, 2)
    words = field.inset(16, 6)
    canvas.text(words, spelling.text, 30, theme.ink)
    typed = canvas.width(lettering.cleaned(spelling.text), 30) + 10 * spelling.text.endswith(" ")
    canvas.fill(Box(words.x + min(typed, words.width), words.y + 6, 3, words.height - 12), theme.accent, 0)
    canvas.button(erase, "⌫", Press(Key.BACK) if spelling.text else None)
    canvas.text(note, page.note or language.text("screen.spell"), 18, theme.muted, align="centre")

    rows, cursor = spelling.rows(language), spelling.cursor(language)
    lines = board.grid(1, len(rows), 6)
    done, lines[-1] = lines[-1].cut_end(200, 6)
    canvas.button(done, language.text("screen.buttons.ok"), Press(Key.ENTER), key="↵", strong=True)
    for row, (letters, line) in enumerate(zip(rows, lines, strict=True)):
        # A keyboard is laid out from the left in every language.
        cells = line.grid(len(letters), 1, 6)[:: -1 if canvas.rtl else 1]
        for column, (letter, cell) in enumerate(zip(letters, cells, strict=True)):
            canvas.frame(cell, theme.accent if (row, column) == cursor else theme.raised, theme.raised)
            label = language.text("screen.buttons.space") if letter == " " else letter
            canvas.text(cell, label, 26, theme.ink, align="centre")
            canvas.touch(cell, Letters(letter, on_screen=True))
