"""Builds the whole screen: a menu, the deal, the game or its results."""

from collections.abc import Iterator

from msgspec.structs import replace

from narrator.screen import ending, game, notice
from narrator.screen.controls import Controls
from narrator.screen.dealing import Round
from narrator.screen.inputs import Key, Letters, MenuKey, Press, Release, Touch, Touched, Typed
from narrator.screen.model import Button, Card, Field, Listing, Menu, Row, Screen, Tiles, Words, capitalised
from narrator.screen.scene import Item, Page, Scene
from narrator.screen.spelling import Spelling
from narrator.table.view import MASKED

NOTE_SECONDS = 4
"""For each page of a long note, and each of several warnings."""


def screen_of(scene: Scene, controls: Controls, now: float) -> Screen:
    view, language, page = scene.view, scene.language, scene.page
    blank = Screen(str(view.step), language.code, "", Card(""), language.about.direction == "rtl", view.phase in MASKED)
    if controls.round and not page:
        return _deal(blank, scene, controls.round)
    if page:
        screen = _page(blank, scene, page, controls.spelling)
    elif ending.is_shown(scene, controls):
        screen = ending.screen(blank, scene, controls.scoring)
    else:
        screen = game.screen(blank, scene, controls, int((now - controls.news[1]) / NOTE_SECONDS))
    if scene.warnings and not controls.scoring:
        return replace(screen, strip=Words(f"⚠ {notice.in_turn(scene.warnings, int(now / NOTE_SECONDS))}", "alarm"))
    if scene.offer and not (page or controls.scoring or screen.strip.tone == "alarm"):
        return replace(screen, strip=Words(scene.offer[1], "calm"))
    return screen


def touches(screen: Screen) -> Iterator[tuple[Touch, bool]]:
    """All that a finger can give, each with whether it is held."""
    body, panel = screen.body, screen.panel
    buttons = [screen.back, screen.menu, screen.talk, *screen.offers, *screen.bar]
    buttons += [panel.cancel, panel.answer] if panel else []
    match body:
        case Tiles():
            buttons += [Button("", tile.gives) for tile in body.tiles]
        case Listing() | Menu():
            buttons += [Button("", gives) for row in body.rows for gives in (row.gives, row.less, row.more)]
        case Card():
            buttons.append(Button("", body.gives, hold=body.hold))
        case Field():
            buttons += [body.erase, body.done, *(key for row in body.keys for key in row)]
    return ((it.gives, it.hold) for it in buttons if it and it.gives)


def inputs(screen: Screen, touch: Touch, stamp: str) -> list[Touch]:
    """What a touch from a picture with this stamp amounts to. Nothing, if it no longer means the same."""
    if isinstance(touch, Release):
        return [Release()]
    offered = dict(touches(screen))
    if stamp != screen.stamp or not (isinstance(screen.body, Field) if isinstance(touch, Typed) else touch in offered):
        return []
    return [touch, Release(touch.key)] if isinstance(touch, Press) and not offered[touch] else [touch]


def _page(blank: Screen, scene: Scene, page: Page, spelling: Spelling) -> Screen:
    body: Menu | Card | Field
    if page.asks_text:
        body = _field(scene, page, spelling)
    elif page.items:
        rows = tuple(_row(item, index, page.cursor) for index, item in enumerate(page.items))
        body = Menu(rows, page.note, page.meter, page.code)
    else:
        body = Card("", detail=page.note, gives=MenuKey.CHOOSE)
    return replace(
        blank,
        stamp=f"menu {page.title}",
        title=page.title,
        body=body,
        dark=blank.dark or page.dark,
        back=Button(scene.language.text("screen.buttons.back"), MenuKey.BACK, "⌫"),
        level=scene.level if page.meter else None,
    )


def _row(item: Item, index: int, cursor: int) -> Row:
    less, more = (Touched(index, key) if item.adjustable else None for key in (MenuKey.LESS, MenuKey.MORE))
    value = (Words(item.value, "strong"),) if item.value or item.adjustable else ()
    return Row(item.label, Touched(index), "", value, less, more, item.ticked, picked=index == cursor)


def _field(scene: Scene, page: Page, spelling: Spelling) -> Field:
    language, cursor = scene.language, spelling.cursor(scene.language)

    def key(letter: str, place: tuple[int, int]) -> Button:
        label = language.text("screen.buttons.space") if letter == " " else letter
        return Button(label, Letters(letter, on_screen=True), strong=place == cursor)

    rows = enumerate(spelling.rows(language))
    keys = tuple(tuple(key(letter, (y, x)) for x, letter in enumerate(letters)) for y, letters in rows)
    erase = Button("⌫", Press(Key.BACK) if spelling.text else None)
    return Field(spelling.text, page.note or language.text("screen.spell"), keys, erase, notice.answer(scene))


def _deal(blank: Screen, scene: Scene, passing: Round) -> Screen:
    """A neutral screen for each player, and their card while they hold it."""
    language, seat = scene.language, min(passing.seat, passing.players)

    def button(label: str, key: Key, cap: str, strong: bool = False) -> Button:
        return Button(language.text(f"screen.{label}"), Press(key), cap, strong)

    bar: tuple[Button | None, ...] = button("deal.stop", Key.BACK, "⌫"), button("deal.again", Key.MORE, "/")
    if passing.stopping or scene.question:
        card = Card(scene.question.text if scene.question else language.text("screen.questions.stop"))
        bar = button("buttons.cancel", Key.ESCAPE, "⌫"), None, button("buttons.confirm", Key.NEXT, "+", True), None
    elif passing.is_done:
        advice, label = ("to_the_middle", "ready") if scene.view.no_host else ("hand_back", "host")
        card = Card(language.text("screen.deal.done"), "✓", detail=language.text(f"screen.deal.{advice}"))
        # Not where "pass on" was, so that the last player's double tap does not open the host's screen.
        bar += (button(f"deal.{label}", Key.NEXT, "+", True), None)
    else:
        card, onward = _players_card(scene, passing), button("deal.pass_on", Key.ENTER, "↵", True)
        bar += (None, onward if passing.seen else replace(onward, gives=None, strong=False))
    title = language.text("screen.deal.title", seat=seat, players=passing.players)
    return replace(blank, stamp=f"deal {passing.seat}", title=title, body=card, dark=True, bar=bar)


def _players_card(scene: Scene, passing: Round) -> Card:
    language, seat = scene.language, passing.seat
    who = scene.names.get(seat) or language.text("screen.seat", seat=seat)
    if not passing.held:
        advice = scene.advice(f"deal.{'seen' if passing.seen else 'hold'}")
        sign = "!" if passing.seen else str(seat)
        return Card(who, sign, detail=advice, gives=Press(Key.DOT), hold=True, is_alarm=passing.seen)
    role = scene.host.roles.get(seat, scene.view.rules.cast.filler)
    about = language.text(key) if language.has(key := f"roles.{role}.card") else ""
    return Card(capitalised(language.name("roles", role)), "", who, about, Press(Key.DOT), hold=True, secret=True)
