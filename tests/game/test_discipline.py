"""Fouls, removals and departures in `sport`. The Don is 2, the mafia 7 and 10, and the Sheriff 4."""

import pytest

from narrator.language.cues import Tone
from tests.playing import sport


def fouled(game, seat, times):
    return game.play(*[f"foul {seat}"] * times)


def has_a_vote(game):
    """Whether the coming day's nominations are put to the vote."""
    day = game.nominate(8, 9).day
    game.steps("speech")
    return (game.phase, game.day) == ("vote", day)


def test_a_foul_does_not_talk_over_the_speaker_and_is_announced_afterwards():
    game = sport().until("speech").play("wait 5", "foul 6").shows(fouls={"6": 1}, seat=1, seconds=55)
    assert game.answer.cues == [Tone.DONE]
    assert game.play("next").said[:2] == ["Number six,", "your first foul."]


def test_the_third_foul_costs_the_next_regular_speech_once():
    game = fouled(sport().until("speech", seat=3), 3, 3).shows(seconds=60)
    game.night().until("speech", seat=3).shows(day=2, seconds=10).play("nominate 5", "withdraw")
    game.night().until("speech", seat=3).shows(day=3, seconds=60)


@pytest.mark.parametrize(("gone", "seconds"), [((2, 10, 3, 4, 5), 10), ((2, 10, 3, 4, 5, 6), 30)])
def test_with_four_alive_as_it_starts_that_speech_has_thirty_seconds(gone, seconds):
    game = fouled(sport().until("speech"), 9, 3).play(*(f"leave {seat}" for seat in gone))
    game.until("speech", seat=9).shows(seconds=seconds)


def test_tie_speeches_and_last_words_are_never_cut():
    game = fouled(sport().nominate(3, 5).until("vote"), 3, 3).vote(5, 5).shows(phase="tie_speech", seat=3, seconds=30)
    game.vote(6, 4).shows(phase="last_word", seat=3, seconds=60)


def test_a_tie_speech_does_not_use_up_the_penalty():
    game = fouled(sport().nominate(3, 5).until("vote"), 3, 3).vote(5, 5, 4, 6).night()
    game.until("speech", seat=3).shows(seconds=10)


def test_the_fourth_foul_removes_with_no_last_word():
    game = fouled(sport().until("speech"), 5, 4).shows(phase="speech", seat=1, fouls={"5": 4})
    assert 5 not in [seat for seat, _ in game.steps("speech")]
    assert game.shows(phase="night").out == [5]


def test_a_removed_speaker_stops_and_the_nomination_stands():
    sport().nominate(6).play("remove 1").shows(phase="speech", seat=2, nominees=[6])


def test_a_removed_nominee_is_struck_and_frees_the_speaker_to_name_another():
    sport().nominate(6).play("remove 6").shows(seat=1, nominees=[]).play("nominate 5")


@pytest.mark.parametrize("seat", [3, 5, 6])
@pytest.mark.parametrize(
    "before_the_result",
    [
        lambda game: game,
        lambda game: game.until("vote"),
        lambda game: game.until("vote").play("wait"),
        lambda game: game.vote(9),
        lambda game: game.vote(5, 5),
        lambda game: game.vote(5, 5, 5),
        lambda game: game.vote(5, 5, 5, 5),
        lambda game: game.vote(5, 5, 5, 5).play("wait"),
    ],
)
def test_a_removal_before_the_result_cancels_todays_vote_only(before_the_result, seat):
    game = before_the_result(sport().nominate(3, 5)).play(f"remove {seat}")
    since = len(game.answers) - 1
    game.until("night")
    assert {answer["phase"] for answer in game.answers[since:]} <= {"speech", "night"}
    assert game.out == [seat]
    assert has_a_vote(game)


def test_a_removal_after_the_result_cancels_tomorrows_vote():
    game = sport().nominate(3, 5).vote(10, 0).play("remove 7").shows(phase="last_word", seat=3)
    assert not has_a_vote(game)
    assert has_a_vote(game)


def test_a_removal_in_the_mornings_last_word_cancels_that_days_vote():
    game = sport().night().night(mafia=3).until("last_word").play("remove 7")
    assert not has_a_vote(game)
    assert has_a_vote(game)


def test_two_removals_in_a_day_cancel_one_vote():
    game = sport().until("speech").play("remove 3", "remove 7")
    assert not has_a_vote(game)
    assert has_a_vote(game)


@pytest.mark.parametrize("orders", [["remove 3"], ["foul 3"] * 4])
@pytest.mark.parametrize(
    ("leaving", "then"),
    [
        (lambda: sport().nominate(3, 5).vote(10, 0), "night"),
        (lambda: sport().night().night(mafia=3), "speech"),
        (lambda: sport().night().night(mafia=3).until("last_word"), "speech"),
    ],
)
def test_removing_a_seat_that_is_leaving_only_ends_its_last_word(leaving, then, orders):
    assert has_a_vote(leaving().play(*orders).shows(phase=then))


def test_a_lifted_seat_removed_while_it_waits_loses_its_last_word():
    game = sport().nominate(3, 7).vote(5, 5, 5, 5).play("votes 6", "remove 7")
    assert game.steps("last_word") == [(3, 60)]
    assert has_a_vote(game)


def test_a_seat_can_be_fouled_until_its_last_word_ends():
    game = sport().nominate(3, 7).vote(5, 5, 5, 5).play("votes 6", "foul 3", "foul 7", "next", "foul 7")
    for line in ("foul 3", "remove 3", "leave 3"):
        game.refuses(line)
    game.shows(fouls={"3": 1, "7": 2})


def test_a_foul_at_night_is_announced_at_dawn():
    game = fouled(sport(), 1, 3).shows(fouls={}, said=[])
    assert game.answer.cues == []
    game.night().shows(fouls={"1": 3}, seat=1, seconds=10)
    assert "Number one, your first foul." in game.heard


@pytest.mark.parametrize("orders", [["remove 6"], ["foul 6"] * 4, ["foul 6"] * 6])
def test_a_removal_at_night_takes_effect_at_dawn_before_the_deaths(orders):
    game = sport().until("night", day=2).play(*orders).shows(said=[])
    assert game.out == []
    game.night(mafia=3)
    assert game.heard.index("six is removed") < game.heard.index("three died")
    assert not has_a_vote(game)
    assert has_a_vote(game)


def test_a_shot_at_a_seat_removed_that_night_is_a_miss():
    game = sport().until("night", day=2).play("remove 6")
    game.refuses("remove 6")
    assert "The mafia has missed." in game.night(mafia=6).shows(phase="speech").said


def test_a_removal_that_decides_the_game_ends_it_at_once():
    sport().until("speech").play("remove 2", "remove 7", "remove 10").shows(phase="over", winner="town")


def test_a_win_is_checked_after_each_removal_of_a_night():
    game = sport().until("speech").play("leave 3", "leave 5", "leave 6").until("night")
    game.play("remove 8", "remove 7").night().shows(phase="over", winner="mafia")


def test_a_win_is_checked_between_a_nights_removal_and_its_death():
    game = sport().until("speech").play("leave 3", "leave 5", "leave 6").until("night")
    game.play("remove 8").night(mafia=7).shows(phase="last_word", seat=7).play("next").shows(winner="mafia")


@pytest.mark.parametrize("phase", ["night", "speech"])
def test_a_player_who_goes_home_cancels_no_vote(phase):
    game = sport().until(phase).play("leave 6")
    assert has_a_vote(game)
    assert game.out == [6]


def test_a_vote_with_no_count_yet_goes_on_without_a_nominee_who_goes_home():
    game = sport().nominate(3, 5, 6).until("vote").play("leave 5").shows(phase="vote", seat=3, nominees=[3, 6])
    assert game.play("votes 2", "wait").has_read({3: 2, 6: 7})
