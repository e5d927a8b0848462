"""A tournament from the keypad's menu alone."""

import shutil

import pytest

from narrator import records
from tests.host.room import Room
from tests.tournament.cup import Rehearsal, finish_looking, won_by


@pytest.fixture
def sticks(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    return []


@pytest.fixture
def room(monkeypatch, sticks):
    room = Room(monkeypatch)
    monkeypatch.setattr(records, "usb_sticks", lambda: sticks)
    yield room
    finish_looking()
    room.evening.close()


def note(room):
    return room.loop.menu.page().note


def play(room, result="red wins"):
    room.deal().give("start").run(2).give(result).run(5)
    assert room.state.phase == "over"


def test_a_table_opens_it_from_a_stick_plays_on_without_it_and_merges(cup, sticks, room):
    assert "No tournament was found" in note(room.choose("Tournament"))
    sticks.append(cup.new(20, 2, "--title", "Spring").root)
    room.choose("Tournament", "Spring").adjust("Table").choose("Seat the players")
    assert room.evening.record().names == cup.seats(1, 2) and room.state.rules.name == "tournament"
    assert "Round one. Table two. Number one." in " ".join(map(str, room.said))

    next_seats = cup.seats(2, 2)
    finish_looking()
    pocket = shutil.move(cup.folder, sticks.pop().parent / "pocket")
    play(room)
    assert not cup.folder.exists()
    room.choose("Next round")
    assert room.evening.record().names == next_seats

    finish_looking()
    shutil.move(pocket, cup.folder)
    leaves = cup.seats(2, 2)[1]
    cup.play(won_by("black"), 1).do("substitute", leaves, "Yak", "--from-round", 2)
    shutil.move(cup.folder, cup.root / "renamed")
    cup.folder = cup.root / "renamed"
    sticks.append(cup.root)
    room.choose("Tournament", "Merge through a stick")
    assert room.evening.record().names[1] == "Yak" and cup.standings["games_counted"] == 2
    leader = cup.standings["players"][0]["name"]
    assert note(room.choose("The tournament's leaders")).startswith(f"1. {leader} 1.3")
    assert "In first place:" in map(str, room.said)


def test_it_opens_from_the_disk_outlasts_a_power_cut_and_asks_before_a_replay(cup, tmp_path, room):
    cup.folder = tmp_path / "user" / "Documents" / "cup"
    cup.new()
    room.choose("Tournament", "cup", "Seat the players")
    play(room.restart())
    room.run(80, pace=2)
    assert cup.standings["games_counted"] == 1
    room.choose("Tournament").adjust("Round", -1)
    assert "has been played" in note(room)
    play(room.choose("Seat the players", "Yes"), "black wins")
    assert "different games" in note(room.choose("Tournament").point_at("For the organiser"))


def test_an_appeal_from_the_menu_reaches_the_game_in_hand_and_an_earlier_one(cup, sticks, room):
    sticks.append(cup.new().root)
    cup.play(Rehearsal().night().night(mafia=1).until("speech").play("remove 3", "red wins").lines)
    room.choose("Tournament", "cup", "Seat the players")
    play(room)
    room.choose("This game's record", "Removals").adjust("Player").choose("Give the penalty of a removal").leave_menu()
    room.choose("Tournament").adjust("Round", -2).choose("This game's record", "Removals", "Lift the penalty")
    room.choose("Best move", "Seat 7", "Seat 2", "Seat 9", "Seat 9", "Store")
    games = {(it["round"], it["seat"]): it for row in cup.rows.values() for it in row["results"]}
    assert [games[place]["penalty_points"] for place in ((1, 3), (2, 2))] == [0, -0.5]
    assert games[1, 1]["best_move_points"] == 0.5


def test_a_damaged_tournament_is_listed_and_says_what_is_wrong(cup, sticks, room):
    sticks.append(cup.new().root)
    next(cup.folder.iterdir()).write_text("{")
    assert "is damaged" in note(room.choose("Tournament", "cup"))
