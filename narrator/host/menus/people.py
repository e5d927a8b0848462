"""Who plays: the roster, and the lots for seats."""

import random
from collections.abc import Sequence
from functools import partial

from narrator import records, rulesets
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words


def ruleset_words(menu: Navigator, name: str) -> Words:
    return menu.words_in("pages.rulesets", name) if name in rulesets.BUILT_IN else menu.name(name)


def draw(evening: Evening, present: Sequence[str]) -> Words:
    """Draw the seats and store them. Returns the announcement."""
    seating = evening.draw_seats(present)
    text = " · ".join(f"{seat} {name}" for seat, name in seating.names.items())
    if seating.sat_out:
        text += " · " + evening.language.text("host.menu.sit_out", names=seating.sat_out)
    return Words(text, seating.lines(evening.language))


def rows(evening: Evening, menu: Navigator) -> list[Row]:
    return [
        Row(menu.words("players"), lambda: menu.push(_players_page(evening, menu))),
        Row(menu.words("lots"), lambda: menu.push(_lots_page(evening, menu))),
    ]


def last_present(evening: Evening) -> list[str]:
    if present := evening.record().present:
        return present
    tonight = records.Archive().tonight()
    return tonight[-1].record.present if tonight else []


def _players_page(evening: Evening, menu: Navigator) -> Source:
    roster, words = records.Roster.load(), menu.words
    present = {roster.player(name).name for name in last_present(evening)}

    def joined(player: records.Player) -> None:
        present.add(player.name)
        roster.save()
        menu.tell(menu.name(player.name))

    def draw_seats() -> None:
        announcement = draw(evening, sorted(present))
        menu.close()
        evening.speech.say(announcement.lines)

    def page() -> Menu:
        everyone = dict.fromkeys([*roster.names(), *sorted(present)])
        ticks = [
            Row(menu.name(name), partial(present.symmetric_difference_update, [name]), ticked=name in present)
            for name in everyone
        ]
        actions = [
            Row(words("draw_seats"), draw_seats if present else None, words("number", count=len(present))),
            Row(words("add_name"), lambda: menu.ask(words("nickname"), lambda name: joined(roster.add(name)))),
            Row(words("add_guest"), lambda: joined(roster.add_guest(evening.language))),
        ]
        return Menu(words("players"), [*actions, *ticks], words("players_note"))

    return page


def _lots_page(evening: Evening, menu: Navigator) -> Source:
    """With no names: each player presses once, and hears a seat."""
    seats = list(evening.state.seats)
    random.SystemRandom().shuffle(seats)

    def draw_one() -> None:
        drawn = menu.words("your_seat", seat=seats.pop())
        menu.tell(drawn, aloud=True)

    def page() -> Menu:
        row = Row(menu.words("draw_lot"), draw_one) if seats else Row(menu.words("close"), menu.back)
        return Menu(menu.words("lots"), [row], menu.words("lots_note"))

    return page
