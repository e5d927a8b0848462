"""Restarts, changes of rules, a second narrator and a full disk."""

import signal

import pytest

from narrator import cli, folders, records, settings
from narrator.host import game_files, running
from narrator.screen.inputs import Quit
from narrator.settings import Settings
from narrator.table.journal import journals_in, serial
from tests.playing import TEN

NAMES = "Fox,Owl,Elk,Bee,Ant,Cat,Bear"
PARTY = f"--rules party --players 7 --names {NAMES}"
ROLES = [f"role {seat} {role}" for seat, role in TEN.items()]


def set_up(room):
    return room.state.rules, room.state.players, room.state.roles, room.state.cast, room.scene.names


@pytest.mark.parametrize("again", ["", PARTY])
@pytest.mark.parametrize("clean", [True, False])
def test_a_prepared_game_reopens_with_its_rules_names_and_seats(new_room, again, clean):
    room = new_room(flags=PARTY)
    before = set_up(room)
    assert set_up(room.restart(again, clean=clean)) == before
    assert len(room.scene.names) == 7


def test_rules_from_a_flag_outlast_a_power_cut_but_not_a_quit(new_room):
    room = new_room(flags="--rules city --players 9")
    assert room.restart().state.rules.name == "city"
    assert room.restart(clean=True).state.rules.name == "sport"


def test_a_game_that_never_started_takes_no_number(new_room):
    room = new_room(flags=PARTY).deal()
    room.restart("--new --rules club").restart("--new --rules city --deal").restart("--new")
    assert not journals_in(folders.games())
    room.give("start")
    assert [serial(path) for path in journals_in(folders.games())] == [1]


def test_starting_a_game_keeps_the_other_prepared_games_in_the_menu(new_room):
    room = new_room(flags=PARTY).deal()
    before = set_up(room)
    room.restart("--new --rules city --deal").restart("--new").give("start", "draw").restart(clean=True)
    assert (room.state.rules.name, room.state.roles) == ("sport", {})
    listed = [item.label for item in room.choose("Back to the prepared game").scene.page.items]
    assert [label.split()[0] for label in listed] == ["city", "party"]
    assert set_up(room.choose(listed[1])) == before


def test_a_game_cut_off_between_its_start_and_its_number_is_found(room, monkeypatch):
    with monkeypatch.context() as cut:
        cut.setattr(game_files.GameFiles, "keep", lambda *_: None)
        room.give(*ROLES, "start")
    assert (room.restart().state.phase, serial(room.evening.table.journal.path)) == ("night", 1)


@pytest.mark.parametrize("row", ["Save as the club's ruleset", "A split vote"])
def test_saving_or_changing_the_rules_keeps_the_deal_on_the_disk(new_room, row):
    room = new_room(flags=PARTY).deal()
    _, *before = set_up(room)
    rules = room.choose("Table decisions", row).state.rules
    assert set_up(room.restart()) == (rules, *before)
    assert (room.controls.round, len(list(folders.prepared().iterdir()))) == (None, 1)


@pytest.mark.parametrize("row", ["Ruleset", "Head count", "No host"])
def test_a_change_that_drops_the_roles_asks_first_and_keeps_the_names(new_room, row):
    room = new_room(flags=PARTY).deal()
    before = set_up(room)
    assert set_up(room.choose(row, "No")) == before
    room.choose(row, "Yes")
    assert (room.state.roles, room.scene.names) == ({}, before[-1])


def test_a_smaller_table_keeps_everyone_on_the_list(new_room):
    room = new_room(flags=PARTY).adjust("Head count", -2)
    assert (len(room.scene.names), sorted(room.evening.record().present)) == (5, sorted(NAMES.split(",")))
    assert len(room.adjust("Head count", 2).scene.names) == 7


def test_a_second_narrator_is_refused_before_any_game(capsys):
    with game_files.only_narrator():
        assert cli.main(["play", "--appliance"]) == 2
    assert "another narrator" in capsys.readouterr().err


def test_a_restart_gives_the_watchers_answer_again(new_room):
    settings.save(Settings(rules="party"))
    room = new_room().give("role 1 mafia", "role 2 watcher", "start").until("night").keys("5 Enter")
    room.until("night", role="watcher").keys("5 Enter").run(20)
    answer = room.notice
    assert "1" in answer.headline
    assert room.restart().keys("*").until("night").notice == answer


def test_a_restart_just_after_dawn_wakes_the_table_and_names_the_dead(room):
    room.give(*ROLES, "start").until("dawn").keys("3 Enter").restart()
    assert any("three" in line and "night" in line for line in room.keys("*").run(20).said)


def test_quitting_is_refused_while_the_disk_has_not_taken_the_game(room):
    room.give("start").disk_full = True
    assert not room.give("foul 3", Quit()).evening.closing
    running._asked_to_end(room.evening, signal.SIGINT, None)
    assert room.evening.closing, "a second request from the terminal is the way out"
    room.evening.closing = room.disk_full = False
    assert room.give(Quit()).evening.closing
    assert len(room.restart().state.held_for_dawn) == 1


def test_a_first_interrupt_does_not_lose_an_unsaved_game(room):
    room.give("start").disk_full = True
    running._asked_to_end(room.give("foul 3").evening, signal.SIGINT, None)
    assert not room.evening.closing


def test_the_rematch_asks_first_and_the_last_game_stays_in_the_menu(new_room):
    room = new_room(flags=PARTY).deal().give("start", "red wins").until("over")
    assert room.keys("+ + +").state.phase == "over"
    rematch = set_up(room.keys("Enter").deal())
    assert room.state.phase == "setup"
    room.choose("Open the last game").run(5).keys("2 Enter . 4 Enter")
    assert records.Archive().latest().record.parts(2).extra == 0.4
    assert set_up(room.choose("Back to the prepared game")) == rematch


def test_a_finished_game_reopens_after_a_power_cut_and_not_after_a_quit(room):
    assert room.give("start", "draw").restart().state.phase == "over"
    assert room.restart(clean=True).state.phase == "setup"


@pytest.mark.parametrize("text", [b"", b"\xff", b"[]", b'{"version": 1, "folder": "games", "file": "gone"}'])
def test_a_damaged_bookmark_loses_nothing(room, text):
    room.give("start")
    (folders.data() / "in-hand.json").write_bytes(text)
    assert room.restart().state.phase == "night"


def test_the_files_of_a_prepared_game_are_private(room):
    assert room.deal().evening.table.journal.path.stat().st_mode & 0o077 == 0
