"""Speeches, nominations and the vote. The Don is 2, the mafia 7 and 10, and the Sheriff 4."""

import pytest

from narrator.language.cues import Tone
from tests.playing import sport

EVERYONE = list(range(1, 11))


def day_two(**options):
    return sport(**options).night().night()


def test_every_living_seat_speaks_for_a_minute_in_seat_order():
    assert sport().steps("speech") == [(seat, 60) for seat in EVERYONE]


def test_each_day_is_opened_by_the_next_living_seat():
    game = sport().nominate(3, 5).vote(10).night(mafia=2)
    assert [seat for seat, _ in game.steps("speech")] == [4, 5, 6, 7, 8, 9, 10, 1]
    game.night().shows(day=3, seat=5)


def test_the_opener_moves_on_from_one_who_has_since_left():
    game = sport().nominate(1, 5).vote(10).night()
    game.shows(phase="speech", seat=2)


def test_the_opener_wraps_round_the_table():
    game = sport(draws=False)
    assert [game.night().seat for _ in range(12)] == [*EVERYONE, 1, 2]


def test_a_tone_warns_at_ten_seconds_and_the_narrator_calls_time():
    game = sport().until("speech").play("wait 49")
    assert game.answer.cues == []
    assert game.play("wait 1").answer.cues == [Tone.WARNING]
    assert game.play("wait").said[0] == "Time."


@pytest.mark.parametrize("words", ["next", "thank you", "pass", "next player"])
def test_a_speech_can_end_early(words):
    game = sport().until("speech").play("wait 5", words).shows(seat=2, seconds=60)
    assert "Time." not in game.said


def test_a_speaker_has_one_nomination_of_any_living_seat_not_yet_nominated():
    game = sport().until("speech").play("nominate 1").shows(nominees=[1], said=["Accepted.", "Number one."])
    game.refuses("nominate 6")
    game.play("next").refuses("nominate 1")
    game.play("nominate 6").shows(nominees=[1, 6])


def test_a_speaker_withdraws_only_their_own_nomination():
    game = sport().nominate(5).play("next")
    game.refuses("withdraw")
    game.play("nominate 6", "withdraw", "nominate 3").shows(nominees=[5, 3])
    game.play("next", "nominate 6").shows(nominees=[5, 3, 6])


def test_accepted_confirms_the_speakers_words_for_ten_seconds():
    game = sport().until("speech")
    assert game.refuses("accepted") == "Which number?"
    game.play("I nominate number five").shows(nominees=[])
    game.play("wait 11").refuses("accepted")
    game.play("I nominate number five", "wait 9", "accepted").shows(nominees=[5])


def test_nobody_nominates_in_a_tie_speech_or_a_last_word():
    game = sport().nominate(3, 5).vote(5, 5).shows(phase="tie_speech")
    game.refuses("nominate 6")
    game.refuses("withdraw")
    game.vote(6, 4).shows(phase="last_word").refuses("nominate 6")


def test_the_list_is_first_read_at_the_vote_and_called_in_the_order_nominated():
    game = sport().nominate(9, 3, 6).until("speech", seat=10)
    assert "We vote on:" not in game.transcript
    game.play("next").shows(phase="vote", seat=9, seconds=2, nominees=[9, 3, 6])
    assert game.heard.startswith("We vote on: Number nine. Number three. Number six.")
    game.play("votes 1").shows(seat=3).play("votes 1").shows(seat=6)


def test_the_window_closes_with_thank_you_and_then_waits_for_the_count():
    game = sport().nominate(3, 5).until("vote").play("wait").shows(seat=3, seconds=None, said=["Thank you."])
    for line in ("wait", "next", "more time", "votes 1 for 5"):
        game.refuses(line)
    game.play("wait 600").shows(phase="vote", seat=3).play("votes 2").shows(seat=5, seconds=2)


def test_a_count_above_the_unused_votes_is_refused():
    game = sport().nominate(3, 5, 6).vote(4)
    assert "6" in game.refuses("votes 7")
    game.play("votes 6").shows(seat=6).refuses("votes 1")
    game.play("votes 0").shows(phase="last_word", seat=5)


@pytest.mark.parametrize("ending", ["wait", "votes 0", "votes 2", "votes 7"])
def test_unused_votes_go_to_the_last_nominee_and_each_count_is_read(ending):
    game = sport().nominate(3, 5).vote(3).play(ending).shows(phase="last_word", seat=5, seconds=60)
    assert game.has_read({3: 3, 5: 7})
    assert game.out == [5]


def test_with_no_nominee_there_is_no_vote():
    game = sport().until("speech", seat=10).play("next").shows(phase="night", day=2)
    assert "no vote" in game.heard


def test_a_lone_nominee_stays_on_day_one():
    assert sport().nominate(3).until("speech", seat=10).play("next").shows(phase="night", nominees=[]).out == []


@pytest.mark.parametrize("ending", ["wait", "votes 0"])
def test_a_lone_nominee_on_a_later_day_is_called_and_leaves(ending):
    day_two().nominate(3).until("vote").shows(seat=3, seconds=2).play(ending).shows(phase="last_word", seat=3)


def test_tied_seats_speak_in_vote_order_and_the_table_votes_again_among_them():
    game = sport().nominate(8, 1, 3).vote(4, 2, 4).shows(nominees=[8, 3])
    assert game.steps("tie_speech") == [(8, 30), (3, 30)]
    game.shows(phase="vote", seat=8).vote(4, 6).shows(phase="last_word", seat=3)


def test_when_fewer_seats_tie_the_round_is_repeated_before_any_lift():
    game = sport().nominate(1, 3, 5, 6).vote(3, 3, 3, 1).vote(5, 0, 5)
    assert game.steps("tie_speech") == [(1, 30), (5, 30)]
    game.vote(5, 5).shows(phase="lift", seat=None, seconds=2, nominees=[1, 5])


def at_lift():
    return sport().nominate(7, 3).vote(5, 5, 5, 5).shows(phase="lift")


def test_a_lift_of_more_than_half_gives_each_a_last_word_in_vote_order():
    game = at_lift().play("votes 6")
    assert game.out == [3, 7]
    assert game.steps("last_word") == [(7, 60), (3, 60)]


def test_a_lift_waits_for_its_count_and_half_is_too_few():
    game = at_lift().play("wait").shows(phase="lift", seconds=None)
    game.refuses("votes 11")
    assert game.play("votes 5").shows(phase="night").out == []


def test_there_is_no_lift_when_every_living_seat_ties():
    game = sport().nominate(*EVERYONE).vote(*[1] * 10)
    assert len(game.steps("tie_speech")) == 10
    assert game.vote(*[1] * 10).shows(phase="night").out == []


def test_yesterdays_tie_does_not_count_today():
    game = at_lift().play("votes 0").night().nominate(7, 3).vote(5, 5)
    game.shows(phase="tie_speech")


def test_a_seat_that_is_out_cannot_speak_vote_or_be_nominated():
    game = sport().nominate(3, 5).vote(10, 0).night().until("speech")
    game.refuses("nominate 3")
    game.nominate(5, 6)
    assert 3 not in [seat for seat, _ in game.steps("speech")]
    game.refuses("votes 10")


def test_red_wins_when_no_black_is_alive_after_the_last_word():
    game = sport().until("speech").play("leave 2", "leave 10").nominate(7, 3).vote(8, 0)
    game.shows(phase="last_word", seat=7, winner=None).play("wait").shows(phase="over", winner="town", seat=None)


def test_nothing_in_the_last_word_changes_the_result():
    game = sport().until("speech").play("leave 3", "leave 5", "leave 6").nominate(8, 9).vote(7, 0)
    game.play("remove 2", "remove 7", "remove 10").shows(phase="last_word", seat=8)
    game.play("next").shows(phase="over", winner="mafia")


def test_a_lift_is_judged_once_all_its_seats_have_left():
    game = sport().until("speech").play("leave 2", "leave 10", *(f"leave {seat}" for seat in (4, 5, 6, 8)))
    game.nominate(3, 7).vote(2, 2, 2, 2).play("votes 3")
    assert game.steps("last_word") == [(3, 60), (7, 60)]
    game.shows(winner="town")


def test_a_draw_comes_as_the_third_quiet_day_ends():
    game = sport().until("speech", day=4, seat=3).play("next").shows(phase="over", winner="draw", day=4)
    assert "nobody leaving" in game.heard


@pytest.mark.parametrize(
    ("story", "last_day"),
    [
        (lambda: sport().nominate(3, 5).vote(10, 0), 4),
        (lambda: sport().night().night(mafia=3), 5),
        (lambda: sport().until("speech", day=4).play("remove 3"), 7),
    ],
)
def test_any_exit_starts_the_quiet_count_again(story, last_day):
    story().until("over").shows(winner="draw", day=last_day)


@pytest.mark.parametrize(("words", "winner"), [("red wins", "town"), ("black wins", "mafia"), ("draw", "draw")])
@pytest.mark.parametrize("phase", ["night", "speech", "dawn"])
def test_a_ruling_ends_the_game_at_once(phase, words, winner):
    game = sport().until(phase).play(words).shows(phase="over", winner=winner, seconds=None, role=None, seat=None)
    for line in ("next", "foul 1", "red wins", "wait"):
        game.refuses(line)
