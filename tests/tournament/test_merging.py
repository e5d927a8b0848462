"""Copies of the folder come together in any order, and nothing is lost or counted twice."""

import json
import shutil
from itertools import permutations
from pathlib import Path

import pytest

from narrator.cli import tournament as command
from narrator.tournament import Tournament
from tests.tournament.cup import Cup, Rehearsal, won_by

SAMPLE = Path(__file__).parent / "samples" / "cup-v1"


def test_copies_merge_to_the_same_tournament_in_any_order(cup, tmp_path, capsys):
    second = cup.new(20, 2).other_machine("second")
    office = cup.play(won_by("red")).other_machine("office")
    second.play(won_by("black"), 2).do("substitute", second.seats(1, 2)[1], "Yak")
    cup.run("amend", "--points", "1=0.5")
    office.amend(1, "--points", "3=0.2", "--worst-move", 5)
    office.do("final", "--now")
    seen = set()
    for number, order in enumerate(permutations((cup, second, office))):
        stick = Cup(tmp_path / f"stick{number}", capsys)
        for machine in (*order, order[0]):
            machine.copy_to(stick)
        seen.add(stick.do("standings", "--json").out + stick.do("schedule", "--json").out)
    assert len(seen) == 1 and stick.standings["games_counted"] == 2
    (told,) = stick.do("standings").err.splitlines()
    assert "Seat the final again" in told
    assert [stick.rows[cup.seats(1)[seat]]["extra_points"] for seat in (1, 3, 5, 6)] == [0.8, 0.5, 0, 0.3]
    assert "Yak" in stick.rows and stick.seats(3) == office.seats(3)


def test_a_stick_carries_games_both_ways(cup, tmp_path, monkeypatch):
    second = cup.new(20, 2).other_machine("second").play(won_by("red"), 2)
    (stick := tmp_path / "stick").mkdir()
    monkeypatch.setattr(command, "usb_sticks", list)
    assert "No USB stick" in cup.do("merge", code=2).err
    monkeypatch.setattr(command, "usb_sticks", lambda: [stick])
    cup.play(won_by("black")).do("substitute", cup.seats(1)[1], "Yak")
    assert "received: 0; sent: 1" in cup.do("merge").out
    assert "received: 1; sent: 1" in second.do("merge").out
    assert "received: 1; sent: 0" in cup.do("merge").out
    assert "received: 0; sent: 0" in cup.do("merge").out
    assert cup.standings == second.standings and "Yak" in second.rows and len(list(stick.iterdir())) == 1


def test_two_games_for_one_round_and_table_are_named_and_neither_counts_until_one_is_kept(cup):
    second = cup.new().other_machine("second").play(won_by("black"))
    (black,), (red,) = second.journals, cup.play(won_by("red")).journals
    second.copy_to(cup)
    told = cup.do("standings").err
    assert "Round 1, table 1 has different games" in told and black.name in told and red.name in told
    assert cup.standings["games_counted"] == 0 and len(cup.standings["conflicts"][0]["journals"]) == 2
    assert black.name in cup.do("standings", "--html").out
    for kept, wins in ((red, 1), (black, 0), (red, 1)):
        assert not cup.do("keep", f"journals/{kept.name}").err
        second.copy_to(cup)
        assert (cup.rows[cup.seats(1)[1]]["games"], cup.rows[cup.seats(1)[1]]["wins"]) == (1, wins)


def test_an_unrated_game_gives_way_to_its_replay(cup):
    cup.new().play(won_by("red")).amend(1, "--unrated")
    assert "keep" not in cup.console(won_by("black")).err
    assert not cup.do("standings").err and cup.rows[cup.seats(1)[2]]["wins"] == 1


def test_two_awards_to_one_seat_both_count_and_are_named_until_one_copy_is_kept(cup):
    office = cup.new().play(won_by("red")).other_machine("office")
    cup.amend(1, "--points", "1=0.5")
    office.amend(1, "--points", "1=0.4")
    chosen = office.journals[-1].name
    office.copy_to(cup)
    assert "amended in two ways: the points of seat 1" in cup.do("standings").err
    assert cup.rows[cup.seats(1)[1]]["extra_points"] == 1.2
    cup.do("keep", chosen)
    cup.amend(1, "--points", "1=0.1")
    assert cup.rows[cup.seats(1)[1]]["extra_points"] == 0.8 and not cup.do("standings").err


def test_amending_by_path_changes_no_file_so_an_old_copy_cannot_undo_it(cup):
    old = cup.new().play(won_by("red")).other_machine("old")
    (path,) = cup.journals
    for _ in range(2):
        cup.run("amend", path, "--points", "1=0.5")
        old.copy_to(cup)
    assert path.read_bytes() == old.journals[0].read_bytes()
    assert cup.rows[cup.seats(1)[1]]["extra_points"] == 1.3 and "+1" in cup.run("sheet", path).out


def test_a_game_that_is_reopened_counts_once_with_its_last_result(cup):
    cup.new().play([*won_by("red"), "undo", "black wins"])
    assert len(cup.journals) == 1 and cup.rows[cup.seats(1)[2]]["wins"] == 1


def test_a_game_whose_end_is_undone_leaves_the_folder_and_counts_on_no_copy(cup):
    office = cup.new().play(won_by("red")).other_machine("office")
    office.amend(1, "--points", "2=0.5")
    (journal,) = (cup.root / "home/data/games").glob("*.jsonl")
    cup.play(["undo"], 1, "--round", 1, "--journal", journal)
    assert cup.journals == [] and not list((cup.root / "home/data/tournaments").rglob("*.jsonl"))
    cup.copy_to(office)
    assert office.standings["games_counted"] == 0 and "Sheriff:" not in office.do("standings").out
    cup.play(["black wins"]).copy_to(office)
    assert office.rows[cup.seats(1)[2]]["points"] == 1.8 and not office.do("standings").err


def test_a_game_that_a_mended_shot_reopens_counts_on_no_copy(cup):
    game = Rehearsal(final_word=False).until("speech").play("remove 1", "remove 3", "remove 5").night().night(mafia=6)
    office = cup.new(10, 1, "--option", "final_word=off").play(game.shows(phase="over").lines).other_machine("office")
    (journal,) = (cup.root / "home/data/games").glob("*.jsonl")
    cup.play(["shot 7"], 1, "--round", 1, "--journal", journal).do("merge", office.folder)
    assert cup.journals == [] and office.standings["games_counted"] == 0


def test_a_running_game_stays_out_of_the_folder_and_is_resumed(cup):
    cup.new().play(Rehearsal().until("speech").play("foul 3").lines)
    assert cup.journals == [] and not list((cup.root / "home/data/tournaments").rglob("*.jsonl"))
    assert json.loads(cup.console([]).out)["fouls"] == {"3": 1}
    assert cup.play(["red wins"]).standings["games_counted"] == 1
    assert json.loads(cup.console([]).out)["phase"] == "setup"


def test_an_amendment_made_while_the_stick_is_away_arrives_with_the_next_game(cup, tmp_path):
    cup.new().play(won_by("red")).folder.rename(tmp_path / "pocket")
    assert "safe on this machine" in cup.run("amend", "--points", "1=0.5").err and not cup.folder.exists()
    (tmp_path / "pocket").rename(cup.folder)
    assert cup.play([]).rows[cup.seats(1)[1]]["extra_points"] == 0.8


def test_a_game_that_ended_just_before_a_power_cut_is_collected(cup):
    cup.new().play(won_by("red"))
    shutil.rmtree(cup.folder / "journals")
    shutil.rmtree(cup.root / "home/data/tournaments")
    (spare := cup.root / "spare").mkdir()
    assert "own games: 1" in cup.do("merge", spare).out and cup.standings["games_counted"] == 1
    assert len(list(spare.rglob("*.jsonl"))) == 1


def test_a_journal_that_was_cut_short_is_named_and_mended_by_a_merge(cup):
    second = cup.new().play(won_by("red")).other_machine("second")
    (path,) = second.journals
    path.write_bytes(path.read_bytes()[:-40])
    assert path.name in second.do("standings").err and second.standings["games_counted"] == 0
    second.do("merge", cup.folder)
    assert second.standings == cup.standings and cup.standings["games_counted"] == 1


def test_another_tournament_is_never_mixed_in(cup, tmp_path, capsys):
    other = Cup(tmp_path / "other", capsys).new(10, 2).play(won_by("red"))
    assert "another tournament" in cup.new().do("merge", other.folder, code=2).err
    shutil.copytree(other.folder / "journals", cup.folder / "journals")
    assert "no game of this tournament" in cup.do("standings").err and cup.standings["games_counted"] == 0
    other.do("substitute", "Fox", "Yak")
    other.copy_to(cup)
    assert "different tournaments" in cup.do("standings", code=2).err
    (cup.folder / next(other.folder.glob("*.json")).name).unlink()
    assert "Yak" not in cup.rows


def test_a_new_tournament_with_the_same_names_and_seed_is_another(cup, tmp_path, capsys):
    spring = Cup(tmp_path / "spring", capsys).new().play(won_by("red"))
    assert "another tournament" in cup.new().do("merge", spring.folder, code=2).err
    cup.do("merge", spring.root)
    assert cup.standings["games_counted"] == 0 and len(list(spring.root.glob("cup*"))) == 2


def test_a_mistyped_merge_target_is_not_made(cup):
    assert "no folder" in cup.new().do("merge", cup.root / "stikc", code=2).err and not (cup.root / "stikc").exists()


def test_changes_that_contradict_each_other_are_named(cup):
    second = cup.new().other_machine("second")
    for machine, substitute in ((cup, "Yak"), (second, "Emu")):
        machine.do("substitute", "Fox", substitute)
        machine.do("final", "--now")
    second.copy_to(cup)
    told = cup.do("schedule").err
    assert "for Fox is not used" in told and "different finals" in told
    assert len({"Yak", "Emu"} & set(cup.seats(1).values())) == 1
    (used,) = {"Yak", "Emu"} & set(cup.seats(1).values())
    cup.do("substitute", used, "Wren")
    cup.do("final", "--now", *(f"--without={name}" for name in {"Yak", "Emu"} & set(cup.rows)))
    assert not cup.do("schedule").err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 1', b'"version": 3', "format version 3"),
        (b'"rounds"', b'"round"', "damaged"),
        (b'"Fox"', b'"Elk"', "damaged"),
        (b'"id": "', b'"id": "../', "damaged"),
        (b'"filler": "citizen"', b'"filler": "yak"', "damaged"),
        (b"{", b" " * 2_000_000 + b"{", "limit of 2 MB"),
    ],
    ids=["newer", "key", "two seats", "id", "rules", "size"],
)
def test_a_plan_that_cannot_be_used_is_named(cup, old, new, message):
    (path,) = shutil.copytree(SAMPLE, cup.folder).glob("*.json")
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    told = cup.do("standings", code=2).err
    assert message in told and path.name in told


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "Say which this is"),
        ("--table 3", "no table 3"),
        ("--table 1 --round 9", "no round 9"),
        ("--table 1 --rules sport", "its own rules"),
        ("--table 1 --option draws=off", "its own rules"),
        ("--table 1 --players 9", "have 10 seats"),
        ("--table 1 --seats A,B", "gives the seats"),
    ],
)
def test_flags_that_disagree_with_the_tournament_are_refused(cup, flags, message):
    assert message in cup.new(20, 1).console([], *flags.split(), code=2).err


def test_a_folder_of_version_1_still_opens(cup):
    shutil.copytree(SAMPLE, cup.folder)
    assert [Tournament(cup.folder).stage(number) for number in (2, 3)] == ["main", "final"]
    assert not cup.do("standings").err and cup.standings["games_counted"] == 1
    assert "Yak" in cup.seats(2).values() and cup.rows[cup.seats(1)[1]]["points"] == 1.8
