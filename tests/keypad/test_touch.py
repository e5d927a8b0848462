"""Games and menus by touch alone, on the places that the screen really draws."""

import pytest

from narrator.keypad.canvas import Scroll
from narrator.screen.inputs import Key, Letters, MenuKey, Offer, Pick, Press, Touched, Typed
from narrator.screen.scene import Item, Page
from narrator.screen.spelling import MAX_LETTERS, SWITCH
from tests.keypad.hosting import CITY, Host, in_speech, play_whole_game
from tests.playing import TEN

SMALL = (480, 320)
LONG = tuple(Item(f"Player {number}") for number in range(40))


def by_touch(host):
    """Touch what a line of keys would type."""

    def press(keys):
        words = keys.split()
        while words:
            word = words.pop(0)
            if host.controls.round:
                host.touch(Key.DOT if word.isdecimal() else Key(word))
            elif not word.isdecimal():
                host.touch(Key(word))
            else:
                host.touch(Pick(None if host.view.phase == "setup" else int(word)))
                draft = host.controls.entry.draft
                words = words if draft and draft.digits else words[1:]

    return press


@pytest.mark.parametrize(
    ("rules", "players", "lang", "size"),
    [("sport", 10, "de", (800, 480)), ("club", 10, "ru", SMALL), ("party", 15, "ar", SMALL), ("city", 8, "en", SMALL)],
)
def test_a_whole_game_by_touch_alone(rules, players, lang, size):
    host = Host(rules, players=players, lang=lang, size=size)
    assert play_whole_game(host, by_touch(host)) in (*host.view.rules.sides, "draw")


@pytest.mark.parametrize(
    ("touches", "given"),
    [
        ((Key.FOUL, Pick(12)), "foul 12"),
        ((Key.MORE, Pick(3), Pick(12), Key.ENTER), "remove 12"),
        ((Key.MORE, Pick(5), Pick(1), Pick(14), Key.ENTER), "swap 1 14"),
        ((Key.MORE, Pick(6), Pick(0), Key.ENTER), "draw"),
        ((Key.MORE, Pick(7), Pick(3), Pick(9), Key.ENTER, Key.ENTER), "bomb 3 9"),
        ((Key.NEXT, Key.MORE, Pick(9), Pick(9), Key.ENTER), "out 9"),
        ((Key.NEXT, Key.MORE, Pick(10), Pick(2), Pick(9), Key.ENTER), "tie 2 9"),
        ((Key.NEXT, Pick(None), Key.ENTER), "tie"),
    ],
)
def test_the_rarer_commands(touches, given):
    host = Host("city", CITY, 14, size=SMALL).until("discussion")
    host.touch(*touches[:-1])
    assert given not in host.journal
    host.touch(touches[-1])
    assert host.journal[-1] == given


def test_a_role_is_touched_in_from_a_card():
    host = Host()
    host.touch(Pick(2), Pick(4))
    assert host.journal == ["role 2 don"]


def test_a_touch_on_a_seat_only_selects_it():
    host = in_speech()
    host.touch(Pick(5), Pick(5), Pick(7))
    assert (host.view.nominees, host.view.hint) == ((), 7)


def test_a_seat_touched_in_one_step_cannot_be_entered_in_the_next():
    host = Host("sport", TEN).until("night", "mafia")
    host.touch(Pick(5))
    ok = host.spot(Press(Key.ENTER))
    host.says("expire").pixels()
    assert host.painter.at(ok) is None
    host.touch(Pick(4), Key.ENTER)
    assert host.table.state.choices == {"don": 4}


@pytest.mark.parametrize("players", [4, 15])
def test_a_finger_fits_every_place_on_the_small_screen(players):
    host = Host("party", {1: "mafia"}, players, size=SMALL).until("vote")
    for keys in ("", "2 Enter 1", "/"):
        host.press(keys)
        host.pixels()
        assert all(min(rect.size) >= 26 for rect, _ in host.painter.spots)
        assert all(host.painter.at(rect.center) == gives for rect, gives in host.painter.spots)


def on_page(page, **settings):
    host = in_speech(**settings)
    host.extras = {"page": page}
    return host


def test_on_a_page_keys_steer_the_menu_and_never_the_game():
    host = on_page(Page("Menu", LONG))
    assert host.press("8 2 4 6 - + Enter Backspace * 0 PageDown Escape") == [
        *(MenuKey.UP, MenuKey.DOWN, MenuKey.LESS, MenuKey.MORE, MenuKey.LESS, MenuKey.MORE),
        *(MenuKey.CHOOSE, MenuKey.BACK, MenuKey.DOWN, MenuKey.BACK),
    ]


def test_a_long_list_follows_the_cursor_and_scrolls_by_touch():
    host = on_page(Page("Players", LONG, cursor=39), size=SMALL)
    host.touch(Touched(39))
    while not any(gives == Touched(0) for _, gives in host.painter.spots):
        host.touch(next(gives for _, gives in host.painter.spots if isinstance(gives, Scroll)))
        host.pixels()
    host.touch(Touched(0))
    assert host.actions == [Touched(39), Touched(0)]


def test_a_name_is_spelled_by_touch_in_two_alphabets():
    host = on_page(Page("Name", asks_text=True), lang="ru")
    host.touch(*(Letters(letter, on_screen=True) for letter in f"ёжж {SWITCH}ox"), Key.BACK, Key.ENTER)
    assert host.actions == [Typed("Ёжж O")]


def test_a_name_is_spelled_on_the_bare_pad():
    host = on_page(Page("Name", asks_text=True))
    assert host.press("2 5 4 4 5 5 Backspace 5 Enter Backspace") == [Typed("All"), MenuKey.BACK]


def test_a_name_has_a_limit_and_no_control_characters():
    host = on_page(Page("Name", asks_text=True))
    host.give(Letters("a\0\n" * 5000))
    assert host.press("Enter") == [Typed("a" * MAX_LETTERS)]


def at_vote():
    return in_speech().says("nominate 3", "next", "nominate 5", "next", "nominate 6").until("vote")


def test_the_voters_seats_are_touched_and_a_keyed_number_is_still_a_count():
    host = at_vote()
    host.touch(Offer("voters"), Pick(1), Pick(4), Pick(9), Pick(4))
    assert [tile.figure for tile in host.screen.body.tiles if tile.picked] == ["1", "9"]
    host.touch(Key.ENTER, Pick(2), Key.ENTER)
    assert host.view.voters == {3: (1, 9), 5: (2,)}
    assert host.press("7 Enter") == ["votes 7"]


def test_the_number_pad_names_voters_colours_and_a_late_best_move():
    assert at_vote().press("/ 20 Enter 1 Enter 10 Enter Enter") == ["voters 1 10"]
    assert in_speech().press("/ 21 Enter 4 Enter / 22 Enter 7 Enter") == ["says red 4", "says black 7"]
    host = Host("sport", TEN).until("night", "mafia").says("target 1").until("speech")
    assert (host.press("/ 23 Enter 2 Enter 7 Enter 9 Enter"), host.refusal) == (["best move 2 7 9"], None)


def test_one_entry_is_mended_and_the_rest_stands():
    host = in_speech().says("nominate 3", "next", "nominate 5", "next")
    host.touch(Key.MORE, Pick(19), Pick(1))
    assert host.view.nominees == (5,)
    host = Host("sport", TEN).until("night", "mafia").says("target 1").until("last_word")
    host.press("/ 24 Enter 3 Enter Enter")
    assert (1 in host.view.alive, 3 in host.view.alive) == (True, False)


def test_a_tile_shows_every_mark_of_its_seat():
    host = in_speech(options={"technical_fouls": True}).says("foul 3", "foul 3", "technical 3")
    assert host.screen.body.tiles[2].marks == "●●T"
