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
