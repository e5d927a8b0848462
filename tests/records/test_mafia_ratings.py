"""The export in the game format of Mafia Ratings."""

import json
import os
from datetime import datetime, timedelta

import pytest

from narrator.records import notes
from tests.playing import CITY, TEN
from tests.records.club import EVENING, NAMES, begin, done, note, ruled, run, tournament_game, vote_out
from tests.records.voting import recorded_game


def exported(capsys, *flags):
    return json.loads(run(capsys, "sheet", "--mafia-ratings", *flags).out)


def speech(round_number, speaker):
    return {"round": round_number, "time": "speaking", "speaker": speaker}


def deaths(found):
    return {seat: it["death"] for seat, it in enumerate(found["players"], 1) if "death" in it}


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
    run(capsys, "sheet", 1, "--mafia-ratings", tmp_path / "game.json", "--lang", "ru", "--event-id", 71)
    game = json.loads((tmp_path / "game.json").read_text("utf-8"))
    players = game.pop("players")
    times = {"startTime": 1773511200, "endTime": 1773514200}
    assert game == {"eventId": 71, "winner": "civ", "language": "ru", "features": "gsdutlnwr", **times}
    assert [it.pop("name") for it in players] == NAMES[:10]
    assert players == [
        {"role": "civ", "death": {"round": 1, "type": "night"}, "legacy": [2, 7, 9], "nominating": [3]},
        {"role": "don", "death": {"round": 1, "type": "day"}, "sheriff": 1, "nominating": [7, 2]},
        {"role": "civ", "sheriff": 2, "nominating": [None, 5]},
        {"role": "sheriff", "death": {"round": 3, "type": "night"}, "nominating": [2], "bonus": 0.4, "comment": "Why"},
        {"role": "civ", "don": 1, "nominating": [None, None, None, 10], "bonus": [-0.2, "worstMove"], "comment": "Why"},
        {"role": "civ", "warnings": [speech(1, 2)], "bonus": "worstMove", "comment": "Why"},
        {"role": "maf", "death": {"round": 0, "type": "day"}},
        {"role": "civ", "warnings": [speech(0, 2), speech(1, 2), speech(2, 3)]},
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
    assert abs(datetime.fromtimestamp(found["endTime"]) - datetime.now()) < timedelta(hours=1)


def test_a_game_with_cards_only_holds_no_checks_and_an_unknown_end_is_its_start(capsys):
    game = begin("club", {}).play("draw")
    note(game, notes.roles, TEN)
    os.utime(done(game), (0, 0))
    found = exported(capsys)
    assert (found["winner"], found["features"], found["endTime"]) == ("tie", "dutnwr", found["startTime"])


def test_each_foul_has_its_moment(capsys):
    game = (
        begin("tournament", options={"technical_fouls": True})
        .play("foul 1")
        .until("speech")
        .play("nominate 3", "next", "nominate 5")
    )
    game.until("vote").play("foul 1", "votes 5").until("tie_speech").play("foul 3")
    game.until("vote").play("votes 5").until("lift").play("foul 3", "votes 6").until("last_word").play("foul 6")
    game.until("night", role="don").play("foul 6", "technical 8", "foul 9", "unfoul 9").until("dawn")
    done(game.play("killed 1").until("last_word").play("foul 8", "foul 9", "unfoul 9", "draw"))
    players = exported(capsys)["players"]
    assert [time for it in players for time in it.get("warnings", ())] == [
        {"round": 0, "time": "arrangement"},
        {"round": 0, "time": "voting", "votingRound": 0, "nominee": 3},
        {"round": 0, "time": "voting", "votingRound": 1, "speaker": 3},
        {"round": 0, "time": "voting kill all", "votingRound": 1},
        {"round": 0, "time": "day kill speaking", "speaker": 3},
        {"round": 1, "time": "don"},
        {"round": 1, "time": "night kill speaking", "speaker": 1},
    ]
    assert players[7]["techFouls"] == [{"round": 1, "time": "don"}]


def test_every_penalty_is_in_the_type_of_a_death(capsys):
    game = (
        begin("tournament", options={"technical_fouls": True})
        .night()
        .night(mafia=1)
        .play("best move 2 7 10")
        .until("last_word")
    )
    game.play("remove 1", "technical 2", "technical 2").night(mafia=3)
    done(vote_out(game, 7).until("last_word").play("forfeit 7"))
    found = exported(capsys)
    assert deaths(found) == {
        1: {"round": 1, "type": "kickOut"},
        2: {"round": 1, "type": "techFouls"},
        3: {"round": 2, "type": "night"},
        7: {"round": 2, "type": "teamKickOut"},
    }
    assert "legacy" not in found["players"][0]


def test_voters_and_colours(capsys):
    done(recorded_game())
    found = exported(capsys)
    assert found["features"] == "gsdutlnvkwro"
    votes = [it["voting"] for it in found["players"][:4]]
    assert votes == [[[7, 3, True]], [[3, 3, False], 4], [[7, 7, False]], [[3, 7, True], 2, 10]]
    assert found["players"][0]["record"] == [
        {"round": 0, "time": "speaking", "record": [5, -9]},
        {"round": 1, "time": "night kill speaking", "record": [-2]},
    ]


def test_one_bare_count_leaves_all_votes_out(capsys):
    game = begin().until("speech").play("nominate 3", "next", "nominate 7").until("vote").play("voters 1 2 3 4 5")
    done(game.until("tie_speech").until("vote").play("votes 6").until("last_word").play("draw"))
    found = exported(capsys)
    assert "v" not in found["features"] and not any("voting" in it for it in found["players"])


def test_beside_votes_a_removal_has_its_time(capsys):
    game = begin().until("speech").play("nominate 3", "next", "nominate 7").until("vote").play("voters 1 2")
    done(game.until("last_word").play("remove 4", "draw"))
    found = exported(capsys)
    time = {"round": 0, "time": "day kill speaking", "speaker": 7}
    assert "c" in found["features"] and deaths(found)[4] == {"round": 0, "type": "kickOut", "time": time}


def test_an_appeal_reaches_the_export(capsys):
    done(begin("tournament").night().night(mafia=1).until("speech").play("remove 3", "red wins"))
    run(capsys, "amend", "--best-move", "2,7,9", "--no-removal", 3, "--removal", 5)
    found = exported(capsys)
    assert deaths(found) == {1: {"round": 1, "type": "night"}, 5: {"round": 1, "type": "kickOut"}}
    assert found["players"][0]["legacy"] == [2, 7, 9]


def test_an_unrated_game_says_so_and_a_merged_nickname_is_its_player(capsys):
    ruled()
    assert "rating" not in exported(capsys)
    run(capsys, "amend", "--unrated")
    run(capsys, "players", "merge", "Fox", "Vixen")
    found = exported(capsys)
    assert (found["rating"], found["players"][0]["name"]) == (False, "Vixen")
    assert "goes with --mafia-ratings" in run(capsys, "sheet", "--event-id", 3, code=2).err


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
