"""`narrator play` keeps a finished game from the hall until its end has stood."""

import pytest

from narrator import folders
from narrator.screen.scene import Awarded
from tests.host.room import Room
from tests.tournament.cup import finish_looking


@pytest.fixture
def ended(cup, monkeypatch):
    rooms = []

    def end_a_game(flags=""):
        rooms.append(room := Room(monkeypatch, flags=f"--tournament {cup.new().folder} {flags}"))
        assert room.deal().give("start").run(2).give("red wins").said and room.state.phase == "over"
        return room

    yield end_a_game
    finish_looking()
    rooms[0].evening.close()


def counted(cup):
    return cup.standings["games_counted"]


def test_a_slip_never_reaches_the_folder_and_the_real_end_waits_its_own_minute(cup, ended):
    room = ended().run(50, pace=2)
    assert not cup.journals
    assert room.give("undo").state.phase != "over"
    assert room.give("black wins").said and room.run(50, pace=2).state.phase == "over"
    assert not cup.journals
    room.run(12, pace=2)
    assert counted(cup) == 1
    room.give("undo")
    assert counted(cup) == 0 and not cup.journals
    assert room.give("red wins").said and not cup.journals


MOVING_ON = {
    "points": lambda room: room.give(Awarded(3, 0.3)),
    "sheet": lambda room: room.give("sheet"),
    "leaders": lambda room: room.give("leaders"),
    "next round": lambda room: room.choose("Next round"),
    "new game": lambda room: room.choose("New game"),
    "shut down": lambda room: room.choose("Shut down", "Yes"),
    "quit": lambda room: room.evening.close(),
}


@pytest.mark.parametrize("way", MOVING_ON)
def test_a_host_who_moves_on_hands_the_game_in_at_once(cup, ended, way):
    room = ended()
    assert not cup.journals
    MOVING_ON[way](room)
    assert counted(cup) == 1
    assert not (folders.data() / "to-hand-in.json").exists()


@pytest.mark.parametrize(("before", "after"), [("", ""), ("", "--new"), ("--journal {}/own.jsonl", "")])
def test_a_game_that_waited_at_a_power_cut_is_handed_in_at_the_next_start(cup, ended, tmp_path, before, after):
    room = ended(before.format(tmp_path))
    finish_looking()
    assert not cup.journals
    room.restart(after)
    assert counted(cup) == 1
