"""The export in the game format of Mafia Ratings."""

import json
import os
from datetime import datetime, timedelta

import pytest

from narrator.records import notes
from tests.playing import CITY, TEN
from tests.records.club import EVENING, NAMES, begin, done, note, run, tournament_game


def exported(capsys, *flags):
    return json.loads(run(capsys, "sheet", "--mafia-ratings", *flags).out)


def test_a_whole_game(capsys, tmp_path):
    path = done(tournament_game(rules="tournament"))
    run(
        capsys,
        "amend",
        "--points",
        "4=0.4",
        "--points",
        "5=-0.2",
        "--worst-move",
        5,
        "--worst-move",
        6,
        "--note",
        "Why",
    )
    os.utime(path, (0, (EVENING + timedelta(minutes=50)).timestamp()))
    run(capsys, "sheet", 1, "--mafia-ratings", tmp_path / "game.json", "--lang", "ru")
    game = json.loads((tmp_path / "game.json").read_text("utf-8"))
    players = game.pop("players")
    times = {"startTime": "2026-03-14T19:00:00+01:00", "endTime": "2026-03-14T19:50:00+01:00"}
    assert game == {"winner": "civ", "language": "ru", "features": "gsdutlnw", **times}
    assert [it.pop("name") for it in players] == NAMES[:10]
    assert players == [
        {"role": "civ", "death": {"round": 1, "type": "night"}, "legacy": [2, 7, 9], "nominating": [3]},
        {"role": "don", "death": {"round": 1, "type": "day"}, "sheriff": 1, "nominating": [7, 2]},
        {"role": "civ", "sheriff": 2, "nominating": [None, 5]},
        {"role": "sheriff", "death": {"round": 3, "type": "night"}, "nominating": [2], "bonus": 0.4, "comment": "Why"},
        {"role": "civ", "don": 1, "nominating": [None, None, None, 10], "bonus": [-0.2, "worstMove"], "comment": "Why"},
        {"role": "civ", "warnings": 1, "bonus": "worstMove", "comment": "Why"},
        {"role": "maf", "death": {"round": 0, "type": "day"}},
        {"role": "civ", "warnings": 3},
        {"role": "civ"},
        {"role": "maf", "death": {"round": 3, "type": "day"}, "sheriff": 3},
    ]


def test_each_way_of_leaving_and_the_noted_end(capsys):
    game = begin(names=None).until("speech").play(*["foul 1"] * 4, "remove 3", "leave 5", "forfeit 2")
    note(game, lambda _: notes.ended())
    done(game)
    found = exported(capsys)
    types = [it.get("death", {}).get("type") for it in found["players"][:6]]
    assert types == ["warnings", "teamKickOut", "kickOut", None, "giveUp", None] and "name" not in found["players"][0]
    assert abs(datetime.fromisoformat(found["endTime"]) - datetime.now().astimezone()) < timedelta(hours=1)


def test_a_game_with_cards_only_holds_no_checks_and_an_unknown_end_is_left_out(capsys):
    game = begin("club", {}).play("draw")
    note(game, notes.roles, TEN)
    os.utime(done(game), (0, 0))
    found = exported(capsys)
    assert (found["winner"], found["features"], "endTime" in found) == ("tie", "dutnw", False)


@pytest.mark.parametrize(
    ("setup", "ending", "reason"),
    [
        (("sport", TEN), [], "not over"),
        (("sport", {}), ["draw"], "roles are not entered"),
        (("city", CITY, 14), ["draw"], "14 seats"),
        (("party", {1: "mafia", 2: "mafia", 3: "doctor"}, 10), ["draw"], "six citizens"),
    ],
)
def test_any_other_game_is_refused_with_the_reason(capsys, tmp_path, setup, ending, reason):
    done(begin(*setup).play(*ending))
    assert reason in run(capsys, "sheet", "--mafia-ratings", tmp_path / "game.json", code=2).err
    assert not (tmp_path / "game.json").exists()
