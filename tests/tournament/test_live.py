"""A table and the hall follow a folder that other machines add to."""

import shutil
import threading
from pathlib import Path

import pytest

from narrator import language, records, tournament
from narrator.tournament import hall as hall_page
from narrator.tournament import merging, results, storage
from tests.host.room import Room
from tests.tournament.cup import ANIMALS, finish_looking, won_by
from tests.tournament.hall import hall, until


@pytest.fixture
def table(cup, monkeypatch):
    """Table 1 of two, with its first game seated. `cup` is the organiser, who works in the same folder."""
    room = Room(monkeypatch, flags=f"--tournament {cup.new(20, 2).folder} --table 1")
    yield room
    finish_looking()
    room.evening.close()


def runs_until(room, condition):
    for _ in range(200):
        if condition():
            return room
        room.run(1, pace=0.5)
        finish_looking()
    raise AssertionError("it never happened")


def play(room, result="red wins"):
    return room.deal().give("start").run(2).give(result).run(5)


def test_a_waiting_table_hears_of_a_substitute_and_reads_the_seats_again(cup, table):
    cup.do("substitute", cup.seats(1)[3], "Yak")
    runs_until(table, lambda: table.evening.record().names[3] == "Yak")
    assert "Yak" in " ".join(table.said)


def test_the_end_screen_and_the_leaders_follow_an_appeal_and_the_other_table(cup, table):
    runs_until(play(table), lambda: cup.journals)
    cup.amend(1, "--points", "2=0.4")
    runs_until(table, lambda: table.evening.record().parts(2).awarded == 0.4)
    table.evening.add_note(records.notes.extra_total(table.evening.record(), 2, 0.3))
    assert cup.rows[cup.seats(1)[2]]["extra_points"] == 0.6 and not cup.do("standings").err
    cup.play(won_by("red"), 2)
    own = merging.own_copies() / table.evening.record().placing.tournament
    runs_until(table, lambda: len(results.current(own).counted) == 2)
    shutil.rmtree(cup.folder)
    assert len(tournament.leaders(table.evening.record(), 20)) == 20


def test_a_game_that_has_begun_keeps_its_seats(cup, table):
    seated = cup.seats(1)
    table.deal().give("start")
    runs_until(table, lambda: results.current(cup.folder).begun)
    assert "from round 2" in cup.do("substitute", seated[1], "Yak").out
    assert "rounds from 2 on" in cup.do("redraw").out and cup.seats(1) == seated


def test_a_folder_that_hangs_holds_up_no_timer(cup, table, monkeypatch):
    asked, answered = threading.Event(), threading.Event()

    def hang():
        asked.set()
        answered.wait()

    table.deal().give("start").until("speech")
    with monkeypatch.context() as patch:
        patch.setattr(merging, "catch_up", lambda _: hang())
        try:
            while not asked.wait(0.001):
                table.run(0.5)
            speaker = table.state.seat
            table.run(70, pace=1)
            assert table.state.seat != speaker
        finally:
            answered.set()


def test_a_folder_that_stays_unreadable_is_told_of_once(cup, table, monkeypatch):
    told = []
    monkeypatch.setattr(table.evening, "note_problem", told.append)
    storage.write(cup.folder / "changes" / "later.json", b'{"version": 3}')
    began = table.clock.now
    runs_until(table, lambda: told)
    assert table.clock.now - began >= storage.ARRIVING_SECONDS
    runs_until(table, lambda: table.clock.now - began > 3 * storage.ARRIVING_SECONDS)
    assert ["format version 3" in str(it) for it in told] == [True]


def test_a_stick_that_is_pulled_during_a_merge_is_not_made_again(cup, monkeypatch):
    cup.new().play(won_by("red"))
    monkeypatch.setattr(merging, "_require_same", lambda *_: shutil.rmtree(cup.folder))
    with cup.at_home():
        assert "safe on this machine" in str(merging.catch_up(*merging.own_copies().glob("*/")))
    assert not cup.folder.exists()


def test_a_half_arrived_file_is_damage_only_once_it_has_stopped_growing(cup, monkeypatch):
    office = cup.new().other_machine("office")
    (journal,) = cup.play(won_by("red")).journals
    arriving = storage.write(office.folder / "journals" / journal.name, journal.read_bytes()[:5000])
    assert not results.current(office.folder, patient=True).notices
    with monkeypatch.context() as patch:
        patch.setattr(storage, "ARRIVING_SECONDS", 0)
        assert "damaged" in str(*results.current(office.folder, patient=True).notices)
    shutil.copy(journal, arriving)
    assert len(results.current(office.folder, patient=True).counted) == 1


def test_the_halls_page_follows_the_folder_and_outlasts_its_absence(cup, tmp_path):
    name = cup.new().seats(1)[4]
    with hall(cup.folder, tmp_path / "hall") as wall:
        assert wall.rows[name] == ["1", "0", "0", "1", "1", "4"]
        away = Path(shutil.move(cup.folder, tmp_path / "away"))
        assert wall.rows[name][1] == "0"
        away.rename(cup.folder)
        seat = next(seat for seat, it in cup.seats(2).items() if it == name)
        cup.play(won_by("red"))
        until(lambda: wall.rows[name] == ["1", "1.3", "1", "2", "1", str(seat)])


@pytest.mark.parametrize("code", ["en", "ru", "de", "ar"])
def test_the_halls_page_keeps_names_as_text_and_names_no_file(cup, code):
    cup.new(10, 1, "--team", "<i>=<b>Ant", names=["<b>Ant", *ANIMALS[1:]]).play(won_by("red"))
    cup.journals[0].write_bytes(b"?")
    page, notices = hall_page.page(results.current(cup.folder), words := language.load(code))
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;Ant" in page
    assert ".jsonl" in notices[0] and ".jsonl" not in page and words.text("tournament.pages.provisional") in page
