"""Penalties, the points for playing and the worst move, in a record and in the ratings."""

import json

import pytest

from narrator.errors import Problem
from narrator.records import notes
from narrator.records.record import rounded
from narrator.table import entries
from tests.records.club import begin, done, note, record, run


def at_speech(**options):
    return begin("tournament", options={"technical_fouls": True, **options}).until("speech")


@pytest.mark.parametrize(
    ("commands", "penalty"),
    [
        (["foul 3"] * 3, 0),
        (["foul 3"] * 4, -0.5),
        (["technical 3"], 0),
        (["technical 3"] * 2, -0.5),
        (["remove 3"], -0.5),
        (["remove 3", "undo"], 0),
        (["leave 3"], -0.5),
        (["forfeit 3"], -0.7),
    ],
)
def test_what_costs_a_penalty(commands, penalty):
    game = at_speech().play(*commands)
    assert not any(record(game).points.values()) or game.phase == "over"
    done(game if game.phase == "over" else game.play("black wins"))
    assert record(game).parts(3) == (0, 0, 0.3, 0, penalty)
    assert record(game).points[3] == round(0.3 + penalty, 2)


@pytest.mark.parametrize(("commands", "penalty"), [(["remove 3", "draw"], -0.5), (["forfeit 3"], -0.7)])
def test_an_offence_in_a_last_word_costs_the_same(commands, penalty):
    game = begin("tournament").night().night(mafia=3).until("last_word").play(*commands)
    done(game)
    assert record(game).parts(3).penalty == penalty and record(game).is_first_victim(3)


def test_each_of_the_points_is_an_option_and_sport_has_no_penalty():
    own = at_speech(played_points=0.1, removal_penalty=1, forfeit_penalty=2).play("remove 3", "forfeit 5")
    sport = begin().until("speech").play("remove 3", "forfeit 5")
    for game, points in ((own, [0.1, 1.1, -0.9, -1.9]), (sport, [0, 1, 0, 0])):
        done(game)
        assert [record(game).points[seat] for seat in (1, 2, 3, 5)] == points
    with pytest.raises(Problem, match="no worst move"):
        notes.worst_move(record(sport), 1)


def test_the_ratings_apply_penalties_and_the_worst_move(capsys):
    def fox():
        rows = json.loads(run(capsys, "ratings", "--json").out)["rankings"][0]["players"]
        return [
            row[key] for row in rows if row["name"] == "Fox" for key in ("points", "extra_points", "penalty_points")
        ]

    done(at_speech().play("remove 1", "red wins"))
    assert fox() == [0.8, 0.3, -0.5] and "Penalty" in run(capsys, "ratings").out
    assert "Seat 1: worst move Peeked" in run(capsys, "amend", "--worst-move", 1, "--note", "Peeked").out
    assert fox() == [0.5, 0, -0.5]
    assert "worst move" not in run(capsys, "amend", "--no-worst-move", 1).out and fox() == [0.8, 0.3, -0.5]


def test_a_seats_extra_points_can_be_set_to_a_total():
    game = at_speech().play("red wins")
    for total in (0.3, 0.1, -0.2, 0):
        note(game, notes.extra_total, 1, total)
        assert record(game).parts(1).awarded == total and notes.extra_total(record(game), 1, total) is None
    for total in (float("nan"), 101, 0.001):
        with pytest.raises(Problem, match="Extra points are"):
            notes.extra_total(record(game), 1, total)
    done(game)


def test_fixed_seats_take_one_name_for_each_seat():
    assert notes.seats(["Fox", " ", " Owl "], 3)["names"] == ["Fox", None, "Owl"]
    for names, message in ((["Fox"], "1 names for 2 seats"), (["Fox", "fox"], "named twice")):
        with pytest.raises(Problem, match=message):
            notes.seats(names, 2)


@pytest.mark.parametrize("version", [2, entries.VERSION])
@pytest.mark.parametrize(
    ("by_day", "at_night", "penalty"),
    [
        ([], ["remove 3"], -0.5),
        ([], ["leave 3"], -0.5),
        (["foul 3"] * 3, ["foul 3"], -0.5),
        (["technical 3"], ["technical 3"], -0.5),
        (["foul 3"] * 3, ["foul 3", "unfoul 3"], 0),
        (["foul 3"] * 2, ["foul 3"], 0),
        ([], ["remove 3", "undo"], 0),
    ],
)
def test_a_nights_removal_costs_though_the_game_ends_that_night(by_day, at_night, penalty, version, monkeypatch):
    monkeypatch.setattr(entries, "VERSION", version)
    game = at_speech().play(*by_day).until("night").play(*at_night, "draw")
    done(game)
    assert record(game).header.version == version and record(game).parts(3).penalty == penalty


@pytest.mark.parametrize(("points", "shown"), [(8.625, 8.63), (1.005, 1.01), (0.1 + 0.2, 0.3), (-0.001, 0)])
def test_a_half_rounds_up(points, shown):
    assert str(rounded(points)) == str(float(shown))
