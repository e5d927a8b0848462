import io
import shutil

import pytest

from narrator.records import Archive
from tests.records.club import begin, done, ruled, run


def test_an_amendment_only_appends(capsys):
    path = ruled()
    before = path.read_bytes()
    run(capsys, "amend", "--name", "1=Vixen", "--name", "2=", "--winner", "Чёрные", "--lang", "ru", "--unrated")
    run(capsys, "amend", "--rated", "--points", "7=0.1", "--points", "7=0.2")
    record = Archive().latest().record
    assert path.read_bytes().startswith(before)
    assert (record.names[1], 2 in record.names, record.winner, record.unrated) == ("Vixen", False, "mafia", False)
    assert record.points[7] == 1.3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "Say what to add"),
        ("--points 11=1", "no seat 11"),
        ("--points 1=nan", "Extra points are"),
        ("--points 1=0.125", "two decimals"),
        ("--points 1=much", "not a number"),
        ("--points 1", "a seat and a value"),
        ("--names A,B", "2 names, and the game has 10"),
        ("--name 1=OWL", "named twice"),
        (f"--name 1={'x' * 41}", "at most 40"),
        ("--winner jester", "town, mafia, draw"),
        ("--roles 1=don,2=mafia,3=sheriff", "--roles: "),
        ("--roles 1=don,1=mafia", "a seat twice"),
        ("--roles 1=pope", "pope"),
        (f"--unrated --note {'x' * 121}", "at most 120"),
    ],
)
def test_a_bad_amendment_names_its_cause_and_stores_nothing(flags, cause, capsys):
    path = ruled(roles={})
    before = path.read_bytes()
    assert cause in run(capsys, "amend", *(["--sat-out", "Yak"] if flags else []), *flags.split(), code=2).err
    assert path.read_bytes() == before


def test_roles_that_were_keyed_wrongly_are_amended_and_the_played_ones_are_kept(capsys):
    ruled()
    run(capsys, "amend", "--roles", "1=don,2=mafia,3=mafia,4=sheriff", "--note", "Miskeyed")
    record = Archive().latest().record
    assert (record.points[1], record.points[7], record.played_roles[7]) == (0, 1, "mafia")
    assert record.amendments[0].why == "Miskeyed"


def test_an_unfinished_game_takes_names_but_no_result_and_still_resumes(capsys):
    game = begin(names=None).night()
    assert "another narrator" in run(capsys, "amend", "--name", "1=Fox", code=2).err
    path = done(game)
    assert "not over" in run(capsys, "amend", "--winner", "red", code=2).err
    assert "Fox" in run(capsys, "amend", "--name", "1=Fox").out
    resumed = type(game)(path=path)
    assert (resumed.phase, done(resumed)) == ("speech", path)


def test_a_page_is_never_written_over_a_journal(capsys):
    path = ruled()
    before = path.read_bytes()
    assert "must end in .html" in run(capsys, "sheet", "--html", path, code=2).err
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--best-move 2,7,11", "no seat 11"),
        ("--best-move 2,2", "different seats"),
        ("--best-move 1,2", "not seat 1"),
        ("--best-move 2,3,4,5", "up to three"),
        ("--best-move black", "takes seats"),
        ("--no-removal 4", "no removal"),
        ("--removal 0", "no seat 0"),
    ],
)
def test_a_bad_appeal_names_its_cause_and_stores_nothing(flags, cause, capsys):
    path = done(begin().night().night(mafia=1).play("red wins"))
    before = path.read_bytes()
    assert cause in run(capsys, "amend", "--unrated", *flags.split(), code=2).err and path.read_bytes() == before


def test_a_game_with_no_first_victim_has_no_best_move_to_amend(capsys):
    ruled()
    assert "Nobody had the best move" in run(capsys, "amend", "--best-move", "2,7", code=2).err


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_points_above_a_wins_worth_are_questioned(capsys, monkeypatch):
    ruled()
    assert "Seat 9 (Lynx) now has +0.4 from the referee, and 1.4 in all" in run(capsys, "amend", "--points", "9=.4").out
    assert "--points 9=-4 takes it back" in run(capsys, "amend", "--points", "9=4").err
    monkeypatch.setattr("sys.stdin", Terminal("\nyes\n"))
    assert "Nothing was stored" in run(capsys, "amend", "--points", "9=4", code=2).err
    assert "now has +8.4" in run(capsys, "amend", "--points", "9=4").out


def test_two_copies_of_a_club_game_keep_every_amendment(capsys, tmp_path):
    home = ruled(folder=tmp_path / "both")
    stick = shutil.copy(home, tmp_path / "stick.jsonl")
    run(capsys, "amend", home, "--points", "1=0.4", "--name", "4=Yak", "--winner", "draw")
    run(capsys, "amend", stick, "--points", "2=0.5", "--name", "7=Zebra", "--winner", "black")
    shutil.copy(stick, home.parent)
    assert "different ways: the result" in run(capsys, "ratings", "--folder", home.parent).err
    run(capsys, "amend", home, "--winner", "red")
    assert not run(capsys, "ratings", "--folder", home.parent).err
    record = Archive(home.parent).latest().record
    assert (record.points[1], record.points[2], record.names[4], record.names[7]) == (1.4, 0.5, "Yak", "Zebra")
