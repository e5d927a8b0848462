"""Who plays: the roster, the lots for seats, and the rematch."""

import random
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

from narrator import records
from narrator.game.commands import Command, Verb
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words
from narrator.records.names import speakable
from narrator.table.journal import Journal


@lru_cache(maxsize=1)
def _record(journal: Journal, entries: int) -> records.Record:
    return records.record_of(journal.header, journal.entries[:entries])


def record(club: Evening) -> records.Record:
    return _record(club.table.journal, len(club.table.journal.entries))


def names(club: Evening) -> Mapping[int, str]:
    """Names change only with a note, so the record is not made again for every command."""
    journal = club.table.journal
    return _record(journal, next((it.n for it in reversed(journal.entries) if it.note), 0)).names


def name_words(club: Evening, name: str) -> Words:
    return Words(name, club.language.verbatim(speakable(name, club.language)))


def seating_note(club: Evening) -> records.notes.Note | None:
    now = record(club)
    return records.notes.names(now, now.names, now.sat_out) if now.present else None


def draw(club: Evening, present: Sequence[str]) -> Words:
    """Draw the seats and store them. Returns the announcement."""
    seating = records.draw_seats(present, club.table.state.players)
    club.table.journal.add_note(records.notes.names(record(club), seating.names, seating.sat_out))
    text = " · ".join(f"{seat} {name}" for seat, name in seating.names.items())
    if seating.sat_out:
        text += " · " + club.language.text("host.menu.sit_out", names=seating.sat_out)
    return Words(text, seating.lines(club.language))


def rematch(club: Evening, *, start: bool = False) -> None:
    """The same rules and the same people, on new seats. With no seats or deal to wait for, `start` begins it."""
    present, had_roles = record(club).present, bool(club.table.state.roles)
    club.speech.cut()
    club.new_game()
    if present:
        club.speech.say(draw(club, present).lines)
    elif start and not had_roles and club.table.state.rules.cast.cards_only:
        club.hosting.press(Command(Verb.START))
    else:
        club.speech.say(club.language.aloud("host", "new_game"))


def rows(club: Evening, menu: Navigator) -> list[Row]:
    return [
        Row(menu.words("players"), lambda: menu.push(_players_page(club, menu))),
        Row(menu.words("lots"), lambda: menu.push(_lots_page(club, menu))),
    ]


def _last_present(club: Evening) -> list[str]:
    if present := record(club).present:
        return present
    tonight = records.Archive().tonight()
    return tonight[-1].record.present if tonight else []


def _players_page(club: Evening, menu: Navigator) -> Source:
    roster, words = records.Roster.load(), menu.words
    present = {roster.player(name).name for name in _last_present(club)}

    def joined(player: records.Player) -> None:
        present.add(player.name)
        roster.save()
        menu.tell(name_words(club, player.name))

    def draw_seats() -> None:
        announcement = draw(club, sorted(present))
        menu.close()
        club.speech.say(announcement.lines)

    def page() -> Menu:
        everyone = dict.fromkeys([*roster.names(), *sorted(present)])
        ticks = [
            Row(name_words(club, name), partial(present.symmetric_difference_update, [name]), ticked=name in present)
            for name in everyone
        ]
        actions = [
            Row(words("draw_seats"), draw_seats if present else None, words("number", count=len(present))),
            Row(words("add_name"), lambda: menu.ask(words("nickname"), lambda name: joined(roster.add(name)))),
            Row(words("add_guest"), lambda: joined(roster.add_guest(club.language))),
        ]
        return Menu(words("players"), [*actions, *ticks], words("players_note"))

    return page


def _lots_page(club: Evening, menu: Navigator) -> Source:
    """With no names: each player presses once, and hears a seat."""
    seats = list(club.table.state.seats)
    random.SystemRandom().shuffle(seats)

    def draw_one() -> None:
        drawn = menu.words("your_seat", seat=seats.pop())
        menu.tell(drawn, aloud=True)

    def page() -> Menu:
        row = Row(menu.words("draw_lot"), draw_one) if seats else Row(menu.words("close"), menu.back)
        return Menu(menu.words("lots"), [row], menu.words("lots_note"))

    return page
