import json
import shutil
from datetime import date, timedelta

import pytest

from narrator import folders
from narrator.errors import Problem
from narrator.records import Archive, export, usb_sticks
from tests.playing import Game
from tests.records.club import EVENING, begin, done, ruled, run


def numbers(games):
    return [game.number for game in games]


def fox(capsys, *flags):
    (ranking,) = json.loads(run(capsys, "ratings", "--json", *flags).out)["rankings"]
    return next((row["games"], row["points"]) for row in ranking["players"] if row["name"] == "Fox")


@pytest.mark.parametrize("command", ["games", "ratings", "ratings --tonight --html", "ratings --leaders", "players"])
def test_having_no_games_is_no_error(command, capsys):
    printed = run(capsys, *command.split())
    assert not printed.err
    assert any(words in printed.out for words in ("no games yet", "No rated games", "Nobody has", "is empty"))


def test_a_journal_that_never_left_setup_is_no_game(capsys):
    done(begin(roles=None).play("deal"))
    (folders.games() / "empty.jsonl").touch()
    assert "no games yet" in run(capsys, "sheet", code=2).err
    assert "no games to export" in run(capsys, "export", folders.data(), code=2).err
    assert Archive().problems == {}


def test_two_tables_give_one_ranking_in_which_the_fuller_copy_counts(capsys, tmp_path):
    first = ruled(folder=tmp_path / "all" / "a")
    ruled(folder=tmp_path / "all" / "b", started=EVENING - timedelta(minutes=5))
    copy = shutil.copy(first, tmp_path / "all" / "a copy.jsonl")
    (tmp_path / "all" / "._a copy.jsonl").write_bytes(b"\0\5\x16\7")
    run(capsys, "amend", copy, "--points", "1=0.5")
    assert fox(capsys, "--folder", tmp_path / "all") == (2, 2.5)
    archive = Archive(tmp_path / "all")
    assert (archive.find("2").path, archive.problems) == (copy, {})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"format"', b"\xff"),
        (b'journal","version":', b'journal","version":9'),
        (b'"started":"2026', b'"started":"soon'),
        (b'{"n":3,', b"garbage"),
        (b'"2":"don"', b'"2":"pope"'),
        (b'"winner":"town"', b'"winner":[]'),
        (b'"version":1,"kind":"names"', b'"version":2,"kind":"names"'),
        (b'"names":["Fox"', b'"names":[7'),
    ],
)
def test_a_damaged_journal_is_named_and_skipped(old, new, capsys):
    ruled()
    path = ruled()
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))
    assert fox(capsys) == (1, 1)
    for command in ("games", "ratings", "sheet"):
        assert run(capsys, command).err.count(path.name) == 1
    assert "Name the GAME" in run(capsys, "amend", "--unrated", code=2).err


def test_a_recovered_journal_stands_for_the_damaged_one(capsys):
    path = done(begin().night().play("foul 1", "foul 2", "foul 3", "foul 4"))
    path.write_bytes(path.read_bytes().replace(b'"foul 1"', b'"foul 5"'))
    done(Game(path=path).play("red wins"))
    assert fox(capsys) == (1, 1)
    assert not run(capsys, "games").err
    assert "Winner: red" in run(capsys, "sheet", path).out


def test_the_sheet_of_a_damaged_journal_stops_at_the_damage(capsys):
    path = done(begin().night().play("foul 1", "foul 2", "red wins"))
    path.write_bytes(path.read_bytes().replace(b'"command":"foul 2"', b"?"))
    printed = run(capsys, "sheet", "1")
    assert "Unfinished" in printed.out and "stops there" in printed.err
    assert "damaged" in run(capsys, "amend", "1", "--unrated", code=2).err


def test_an_evening_runs_past_midnight_and_dates_select_whole_evenings(capsys):
    for hours in (0, 4, 6.5, 24 * 7, 24 * 7 + 5.5):
        ruled(started=EVENING + timedelta(hours=hours))
    archive = Archive()
    assert numbers(archive.games(date(2026, 3, 14), date(2026, 3, 14))) == [1, 2, 3]
    assert numbers(archive.tonight(EVENING + timedelta(days=7, hours=7))) == [4, 5]
    assert archive.tonight(EVENING + timedelta(days=14)) == []
    assert [fox(capsys, *flags)[0] for flags in (["--tonight"], ["--to", "2026-03-20"], [])] == [2, 3, 5]
    assert "later than" in run(capsys, "games", "--from", "2026-04-01", "--to", "2026-03-01", code=2).err


def test_the_latest_game_is_found_though_the_clock_went_back():
    ruled()
    ruled(started=EVENING.replace(year=1999))
    assert numbers([Archive().latest(), *Archive().last_evening()]) == [2, 2]


def test_a_game_is_found_by_number_id_or_name():
    path = ruled()
    ruled()
    archive = Archive()
    assert numbers(map(archive.find, ["1", "0001", path.stem[-6:], path.name, str(path)])) == [1] * 5
    with pytest.raises(Problem, match="no game or journal '3'"):
        archive.find("3")


def test_two_tables_export_to_one_stick_and_no_amended_copy_is_overwritten(capsys, tmp_path):
    ruled()
    ruled(folder=tmp_path / "other")
    folder = export(tmp_path / "stick").folder
    (copy,) = folder.glob("journals/*")
    run(capsys, "amend", copy, "--points", "1=0.5")
    export(tmp_path / "stick")
    export(tmp_path / "stick", archive=Archive(tmp_path / "other"))
    assert json.loads((folder / "ratings.json").read_text())["rankings"][0]["players"][0]["points"] == 2.5


def test_an_export_that_cannot_be_written_says_so(capsys, tmp_path):
    ruled()
    (tmp_path / "file").touch()
    assert "failed: Not a directory" in run(capsys, "export", tmp_path / "file", code=2).err


def test_only_mount_points_are_sticks(tmp_path, monkeypatch):
    stick, pulled = tmp_path / "pi" / "STICK", tmp_path / "pi" / "PULLED"
    for folder in (stick, pulled):
        folder.mkdir(parents=True)
    assert usb_sticks([tmp_path, tmp_path / "absent"]) == []
    monkeypatch.setattr("os.path.ismount", lambda path: path == stick)
    assert usb_sticks([tmp_path]) == [stick]
