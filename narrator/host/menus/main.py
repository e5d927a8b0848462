"""The first menu. What it offers depends on whether a game is being set up, played or over."""

import subprocess
from functools import partial
from pathlib import Path

from narrator import language, records
from narrator.errors import Problem
from narrator.game.commands import Command, Verb
from narrator.game.state import Phase
from narrator.host import faults, game_files, games
from narrator.host.evening import Evening
from narrator.host.menus import display, game, hosts, people, remote, results, sound, tournament
from narrator.host.menus.card_draw import CardDraw
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped
from narrator.language import Language
from narrator.language.cues import Label
from narrator.records.names import speakable
from narrator.table.entries import Contents

POWER_OFF = ("systemctl", "--no-ask-password", "poweroff")


def page(evening: Evening, menu: Navigator) -> Source:
    in_hand = evening.table.journal.path
    # An offer that comes later would move the rows under the host's finger.
    has_offer = bool(evening.offered(menu))
    others = {
        "last_game": game_files.last_finished() if evening.state.phase is Phase.SETUP else None,
        "reopen": games.unfinished_or_none() if not evening.in_play else None,
    }

    waiting = [it for it in game_files.prepared() if it[0] != in_hand and (evening.table.paused or not evening.in_play)]

    def choose_prepared() -> None:
        if len(waiting) == 1:
            return reopen(waiting[0][0])
        rows = [Row(_described(evening.language, contents), partial(reopen, path)) for path, contents in waiting]
        return menu.push(lambda: Menu(menu.words("prepared"), rows))

    def reopen(path: Path) -> None:
        evening.reopen(path)
        menu.close()

    def source() -> Menu:
        words = menu.words
        rows = evening.offered(menu) if has_offer else []
        rows += _game_rows(evening, menu)
        rows += [Row(words(key), partial(reopen, path)) for key, path in others.items() if path and path != in_hand]
        rows += [Row(words("prepared"), choose_prepared)] if waiting else []
        rows += [_language_row(evening, menu), *sound.volume_rows(evening, menu)]
        if not evening.in_play or evening.table.paused:
            rows += [] if evening.hosting.asleep else [sound.check_row(evening, menu), hosts.row(evening, menu)]
            rows += [Row(words("sound"), lambda: menu.push(sound.page(evening, menu)))]
        rows += [] if evening.in_play else [*tournament.rows(evening, menu), *results.evening_rows(evening, menu)]
        rows += [display.row(evening, menu), *remote.rows(evening, menu)]
        rows += [
            Row(words("shut_down"), lambda: menu.confirm(words("shut_down_sure"), partial(shut_down, evening, menu)))
        ]
        return Menu(words("title"), rows)

    return source


def _described(words: Language, game: Contents) -> Words:
    """Enough to tell two prepared games apart."""
    names = list(records.record_of(game.header, game.entries).names.values())[:3]
    parts = [game.header.rules.name, words.text("screen.players", players=game.header.players), *names]
    return Words(" · ".join(parts), words.verbatim(Label(speakable(", ".join(parts), words))))


def _game_rows(evening: Evening, menu: Navigator) -> list[Row]:
    words, phase = menu.words, evening.state.phase

    def new_game() -> None:
        evening.new_game()
        menu.close()
        menu.push(page(evening, menu))

    def rematch() -> None:
        menu.close()
        evening.rematch()

    def read_sheet() -> None:
        menu.close()
        evening.submit(Command(Verb.SHEET))

    if phase is Phase.SETUP:
        cards = [Row(words("draw_cards"), lambda: CardDraw(evening, menu).begin())]
        has_cards = evening.state.rules.cast.cards_only and not evening.state.roles
        seats = Row(words("fix_seats"), lambda: menu.push(results.names_page(menu, evening)))
        # A tournament has fixed its rules and its seats.
        choices = [] if evening.record().placing else [*game.rows(evening, menu), *people.rows(evening, menu), seats]
        return [*choices, *cards * has_cards] + ([Row(words("new_game"), new_game)] if not choices else [])
    if phase is Phase.OVER:
        record = Row(words("record"), lambda: menu.push(partial(results.record_page, menu, evening)))
        return [
            Row(words("next_round" if evening.record().placing else "rematch"), rematch),
            Row(words("new_game"), new_game),
            Row(words("sheet"), read_sheet),
            record,
        ]
    return [Row(words("new_game"), lambda: menu.confirm(words("abandon_sure"), new_game))]


def _language_row(evening: Evening, menu: Navigator) -> Row:
    def adjust(by: int) -> None:
        codes = language.available()
        code = evening.store.now.language if evening.store.now.language in codes else evening.language.code
        for _ in codes:
            code = stepped(codes, code, by)
            try:
                return evening.speak_in(code)
            except Problem as problem:
                evening.note_problem(problem)

    name = Words.plain(Label(evening.language.about.name))
    # At night a new voice would have to be rendered while the table waits.
    return Row(menu.words("language"), value=name, adjust=None if evening.hosting.asleep else adjust)


def shut_down(evening: Evening, menu: Navigator) -> None:
    evening.pause()
    evening.require_saved()

    def finish(_: float) -> None:
        if evening.is_appliance:
            done = subprocess.run(POWER_OFF, capture_output=True, text=True, check=False)
            if done.returncode:
                faults.report(f"could not power off: {done.stderr.strip()}")
                evening.passing("no_power_off", "")
                return
        evening.closing = True

    menu.close()
    evening.speech.say(menu.words("goodbye").lines, finish)
