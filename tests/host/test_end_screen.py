"""Every seat's name, role and points on one screen, where the referee adds their own."""

import pytest

from narrator import settings
from narrator.screen.inputs import Key, Pick
from narrator.settings import Settings
from tests.playing import TEN


def over(new_room, rules="sport"):
    settings.save(Settings(rules=rules))
    roles = (f"role {seat} {role}" for seat, role in TEN.items())
    return new_room().give(*roles, "start", "red wins").until("over")


def row(room, seat):
    result = room.scene.results[seat - 1]
    return result.role, result.extra, result.total


@pytest.mark.parametrize(
    ("keys", "extra"),
    [
        (". 3 Enter", 0.3),
        ("0 . 2 5 9 Enter", 0.25),
        ("- . 5 Enter", -0.5),
        (". 5 - Enter", -0.5),
        ("1 Enter", 1),
        ("4 Enter", 0),
        ("4 Enter Enter", 4),
        ("4 Enter Backspace . 4 Enter", 0.4),
        (". 7 Backspace 4 Enter", 0.4),
        (". 3 Escape", 0),
        ("- Enter", 0),
        (". . 1 + Enter", 0.1),
    ],
)
def test_a_seats_number_and_its_points(new_room, keys, extra):
    room = over(new_room).keys(f"1 Enter {keys}")
    assert row(room, 1) == ("citizen", extra, 1 + extra)
    assert room.state.phase == "over"


def test_a_second_entry_replaces_the_first_and_a_bare_enter_keeps_it(new_room):
    room = over(new_room).keys("2 Enter . 3 Enter 2 Enter . 1 Enter 2 Enter Enter 4 4 Enter")
    assert row(room.restart(), 2) == ("don", 0.1, 0.1)


def test_by_touch_with_the_worst_move_in_a_tournament(new_room):
    room = over(new_room, "tournament").touch(Pick(10), Key.UP, Key.UP, Key.UP, Key.DOWN, Key.ENTER)
    assert row(room, 10) == ("mafia", 0.2, 0.5)
    assert row(room.touch(Pick(10), Key.PAUSE, Key.ENTER), 10) == ("mafia", 0.2, 0.2)


def test_the_sheet_and_undo_are_still_within_reach(new_room):
    room = over(new_room)
    said = len(room.said)
    assert len(room.keys("/ 1 1 Enter").said) > said + 10
    assert (room.keys("Backspace Enter").state.phase, room.scene.results) == ("night", ())


def test_the_points_are_labelled_and_more_than_a_win_is_asked_about(new_room):
    screen = over(new_room).keys("9 Enter 4 Enter").shown
    assert screen.body.heads == ("Role", "Extra", "Points")
    assert "more than a win" in screen.strip.text
