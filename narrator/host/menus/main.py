"""The first menu. What it offers depends on whether a game is being set up, played or over."""

import subprocess
from functools import partial
from pathlib import Path

from narrator import language
from narrator.errors import Problem
from narrator.game.commands import Command, Verb
from narrator.game.state import Phase
from narrator.host import faults, game_files, games
from narrator.host.evening import Evening
from narrator.host.menus import display, game, hosts, people, results, sound, tournament
from narrator.host.menus.card_draw import CardDraw
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped

POWER_OFF = ("systemctl", "--no-ask-password", "poweroff")


def page(club: Evening, menu: Navigator) -> Source:
    in_hand = club.table.journal.path
    others = {
        "last_game": game_files.last_finished() if club.state.phase is Phase.SETUP else None,
        "reopen": games.unfinished_or_none() if not club.in_play else None,
        "prepared": game_files.prepared(besides=in_hand) if not club.in_play or club.table.paused else None,
    }

    def reopen(path: Path) -> None:
        menu.close()
        club.reopen(path)

    def source() -> Menu:
        words = menu.words
        rows = _game_rows(club, menu)
        rows += [Row(words(key), partial(reopen, path)) for key, path in others.items() if path and path != in_hand]
        rows += [_language_row(club, menu), *sound.volume_rows(club, menu)]
        if not club.in_play or club.table.paused:
            rows += [] if club.hosting.asleep else [sound.check_row(club, menu), hosts.row(club, menu)]
            rows += [Row(words("sound"), lambda: menu.push(sound.page(club, menu)))]
        rows += [] if club.in_play else [*tournament.rows(club, menu), *results.evening_rows(club, menu)]
        rows += [display.row(club, menu)]
        rows += [
            Row(words("shut_down"), lambda: menu.confirm(words("shut_down_sure"), partial(_shut_down, club, menu)))
        ]
        return Menu(words("title"), rows)

    return source


def _game_rows(club: Evening, menu: Navigator) -> list[Row]:
    words, phase = menu.words, club.state.phase

    def new_game() -> None:
        club.new_game()
        menu.close()
        menu.push(page(club, menu))

    def rematch() -> None:
        menu.close()
        club.rematch()

    def read_sheet() -> None:
        menu.close()
        club.submit(Command(Verb.SHEET))

    if phase is Phase.SETUP:
        cards = [Row(words("draw_cards"), lambda: CardDraw(club, menu).begin())]
        has_cards = club.state.rules.cast.cards_only and not club.state.roles
        seats = Row(words("fix_seats"), lambda: menu.push(results.names_page(club, menu)))
        # A tournament has fixed its rules and its seats.
        choices = [] if club.record().placing else [*game.rows(club, menu), *people.rows(club, menu), seats]
        return [*choices, *cards * has_cards] + ([Row(words("new_game"), new_game)] if not choices else [])
    if phase is Phase.OVER:
        record = Row(words("record"), lambda: menu.push(partial(results.record_page, club, menu)))
        return [
            Row(words("next_round" if club.record().placing else "rematch"), rematch),
            Row(words("new_game"), new_game),
            Row(words("sheet"), read_sheet),
            record,
        ]
    return [Row(words("new_game"), lambda: menu.confirm(words("abandon_sure"), new_game))]


def _language_row(club: Evening, menu: Navigator) -> Row:
    def adjust(by: int) -> None:
        codes = language.available()
        code = club.store.now.language if club.store.now.language in codes else club.language.code
        for _ in codes:
            code = stepped(codes, code, by)
            try:
                return club.speak_in(code)
            except Problem as problem:
                club.note_problem(problem)

    name = Words.plain(club.language.about.name)
    # At night a new voice would have to be rendered while the table waits.
    return Row(menu.words("language"), value=name, adjust=None if club.hosting.asleep else adjust)


def _shut_down(club: Evening, menu: Navigator) -> None:
    club.pause()
    club.require_saved()

    def finish(_: float) -> None:
        if club.is_appliance:
            done = subprocess.run(POWER_OFF, capture_output=True, text=True, check=False)
            if done.returncode:
                faults.report(f"could not power off: {done.stderr.strip()}")
                club.passing("no_power_off", "")
                return
        club.closing = True

    menu.close()
    club.speech.say(menu.words("goodbye").lines, finish)
