"""The first menu. What it offers depends on whether a game is being set up, played or over."""

import subprocess
from functools import partial

from narrator import language
from narrator.errors import Problem, Worded
from narrator.game.commands import Command, Verb
from narrator.game.state import Phase
from narrator.host import faults, games
from narrator.host.evening import Evening
from narrator.host.menus import game, people, results, sound
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped

POWER_OFF = ("systemctl", "--no-ask-password", "poweroff")


def page(club: Evening, menu: Navigator) -> Source:
    earlier = None if games.has_begun(club.table.journal) else games.unfinished_or_none()

    def reopen() -> None:
        assert earlier
        menu.close()
        club.reopen(earlier)

    def source() -> Menu:
        words = menu.words
        rows = _game_rows(club, menu)
        rows += [Row(words("reopen"), reopen)] if earlier else []
        rows += [_language_row(club, menu), *sound.volume_rows(club, menu)]
        if not club.in_play or club.table.paused:
            rows += [] if club.hosting.asleep else [sound.check_row(club, menu)]
            rows += [Row(words("sound"), lambda: menu.push(sound.page(club, menu)))]
        rows += [] if club.in_play else results.evening_rows(club, menu)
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
        return [*game.rows(club, menu), *people.rows(club, menu)]
    if phase is Phase.OVER:
        record = Row(words("record"), lambda: menu.push(partial(results.record_page, club, menu)))
        return [
            Row(words("rematch"), rematch),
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
    club.save()
    if club.unsaved:
        raise Worded("host.faults.not_saved")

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
