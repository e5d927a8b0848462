"""The public display: who may open it, and its address as a QR code."""

from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped
from narrator.language.cues import Label
from narrator.serving.address import is_passed

_USUAL = {"": "display_off", "8080": "display_here", "0.0.0.0:8080": "display_room"}


def row(evening: Evening, menu: Navigator) -> Row:
    return Row(menu.words("display"), lambda: menu.push(_page(evening, menu)))


def _page(evening: Evening, menu: Navigator) -> Source:
    words, choices = menu.words, list(dict.fromkeys([*_USUAL, str(evening.store.now.display)]))

    def page() -> Menu:
        where, link = str(evening.store.now.display), evening.display.link()
        value = words(_USUAL[where]) if where in _USUAL else Words.plain(Label(where))
        # On the Pi the system opens the port, and the narrator can neither open nor close one.
        chosen = Row(value, lambda: evening.move_display(stepped(choices, where, 1)))
        rows = [Row(words("close"), menu.back) if is_passed("display") else chosen]
        if not link:
            return Menu(words("display"), rows, words("display_note"))
        note = words("display_local" if link.is_local else "display_link")
        return Menu(
            words("display"), rows, Words(f"{note.text}\n{link.url.removesuffix('/')}", note.lines), code=link.qr_code
        )

    return page
