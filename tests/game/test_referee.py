"""Technical fouls, the forfeit, a short best move, and a table of eight or nine."""

import pytest

from narrator import rulesets
from narrator.rulesets import loading
from tests.playing import Game, dealt, party, sport


def test_technical_fouls_are_counted_apart_and_the_second_removes():
    game = (
        sport(technical_fouls=True)
        .nominate(3, 5)
        .play("foul 4", "foul 4", "foul 4", "technical 4")
        .shows(fouls={"4": 3})
    )
    assert game.heard == "Number four, your first technical foul."
    assert game.play("technical 4").out == [4]
    assert "Today's vote is cancelled." in game.until("night").said


def test_a_technical_foul_at_night_waits_for_dawn():
    game = sport(technical_fouls=True).play("technical 4", "technical 4").shows(said=[])
    assert (game.out, game.night().out) == ([], [4])


@pytest.mark.parametrize(("seat", "winner"), [(2, "town"), (4, "mafia")])
@pytest.mark.parametrize("phase", ["night", "speech"])
def test_a_forfeit_ends_the_game_against_the_seats_side(seat, winner, phase):
    sport().until(phase).play(f"forfeit {seat}").shows(phase="over", winner=winner).play("undo").shows(phase=phase)


@pytest.mark.parametrize("phase", ["night", "speech"])
def test_with_cards_only_the_host_names_the_winner_of_a_forfeit(phase):
    game = Game("sport", {}).until(phase).play("forfeit 3").shows(phase=phase, seconds=None)
    assert game.refuses("foul 2") == "First name the winner."
    game.play("undo").shows(seconds=60, paused=True).play("forfeit 4", "black wins").shows(winner="mafia")
    assert game.table.state.verdict.reason == "forfeit"


def test_a_forfeit_does_not_change_a_winner_that_is_fixed():
    game = sport().until("speech").play("leave 7", "leave 10").night().nominate(2).vote(8).shows(phase="last_word")
    game.play("forfeit 1").shows(phase="over", winner="town")


def test_party_has_neither():
    for line in ("forfeit 1", "technical 1"):
        party().night().refuses(line)


@pytest.mark.parametrize(("line", "seats"), [("best move 4 8", [4, 8]), ("best move four", [4])])
def test_a_best_move_may_name_fewer_than_three(line, seats):
    game = sport().night().night(mafia=3).play(line).shows(phase="last_word")
    assert game.table.journal.entries[-1].events[0].facts == {"seat": 3, "seats": seats}


@pytest.mark.parametrize("name", ["sport", "club"])
def test_eight_or_nine_can_play_and_ten_is_still_the_default(name):
    assert [dealt(name, players)["mafia"] for players in (8, 9, 10)] == [1, 2, 2]
    rules = rulesets.load(name)
    assert [rulesets.usual_players(rules), *(rulesets.nearest_players(rules, it) for it in (7, 9, 12))] == [
        10,
        10,
        9,
        10,
    ]


def test_a_clubs_own_small_set_still_serves_eight_and_nine(tmp_path):
    (tmp_path / "small.toml").write_text('extends = "sport"\n[cast]\nmin_players = 7\nsuggested.7 = ["mafia", "mafia"]')
    assert dealt(rulesets.load(tmp_path / "small.toml"), 9) == {"mafia": 2, "citizen": 7}


def test_a_ruleset_that_a_club_had_saved_as_tournament_still_opens():
    loading.club_folder().mkdir(parents=True)
    (loading.club_folder() / "tournament.toml").write_text('extends = "club"')
    assert rulesets.load("tournament").family == "club"
