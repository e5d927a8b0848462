"""The host's remote: turning it on, its address, and the devices that are let in."""

from functools import partial

from narrator.host.evening import Evening
from narrator.host.live_remote import LiveRemote, address_lines
from narrator.host.menus.navigator import Menu, Navigator, Row, Words
from narrator.serving import machine
from narrator.serving.address import is_passed
from narrator.settings import setting

USUAL = "0.0.0.0:8443"
_SECTION = "host.remote"


def rows(evening: Evening, menu: Navigator) -> list[Row]:
    if not (live := evening.remote):
        return []
    return [Row(menu.words_in(_SECTION, "menu"), lambda: menu.push(partial(_page, evening, menu, live)))]


def _page(evening: Evening, menu: Navigator, live: LiveRemote) -> Menu:
    words, link = partial(menu.words_in, _SECTION), live.remote.link()

    def switch(where: str) -> None:
        evening.change(setting(remote=where))
        live.later(live.open)

    def forget(device: str) -> None:
        live.later(partial(live.remote.forget, device))

    rows = [Row(words("connect"), lambda: menu.push(partial(_connecting, evening, menu, live)))] if link else []
    for number, device in enumerate(live.remote.pairing.devices(), 1):
        about = Words(f"{device.kind} {device.since:%Y-%m-%d %H:%M}".strip())
        choose = partial(menu.confirm, words("forget"), partial(forget, device.id))
        rows.append(Row(words("device", number=number), choose, about))
    # On the Pi the system opens the port, and the narrator can neither open nor close one.
    if not link:
        rows.insert(0, Row(words("turn_on"), partial(switch, USUAL)))
    elif not is_passed("remote"):
        rows.append(Row(words("turn_off"), partial(menu.confirm, words("turn_off"), partial(switch, ""))))
    return Menu(words("menu"), rows, words("about"))


def _connecting(evening: Evening, menu: Navigator, live: LiveRemote) -> Menu:
    words, link = partial(menu.words_in, _SECTION), live.remote.link()
    rows = [Row(menu.words("close"), menu.back)]
    if not link:
        return Menu(words("connect"), rows)
    if live.may_pair(menu) and live.has_own_screen:
        rows.append(Row(words("code"), partial(menu.ask, words("code"), live.pair)))
    places = [link.url.removesuffix("/")]
    places += [f"https://{machine.local_name()}:{link.address.port}"] if is_passed("remote") else []
    advice = [menu.words("display_local")] if link.is_local else []
    text = "\n".join([*places, *(it.text for it in advice), evening.language.text("remote.warning")])
    spoken = advice[0].lines if advice else address_lines(evening.language, link)
    return Menu(words("connect"), rows, Words(text, spoken), code=link.qr_code, pairs=live.may_pair(menu))
