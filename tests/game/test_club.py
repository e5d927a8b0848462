"""Where `club` differs from `sport`. The Don is 2, the mafia 7 and 10, and the Sheriff 4."""

import pytest

from narrator.language import notes
from tests.playing import Game, club, sport


@pytest.mark.parametrize(("new", "gesture"), [(sport, "thumb down"), (club, "nod")])
def test_the_sheriff_is_answered_with_a_nod(new, gesture):
    game = new().until("night", day=2, role="sheriff").play("target 7")
    (note,) = notes.for_host(game.console.language, game.table.state.rules, game.answer.secrets[-1])
    assert note.endswith(gesture)


def test_a_lone_nominee_is_voted_on_on_day_one():
    club().nominate(3).vote(1).shows(phase="last_word", seat=3, day=1)


def test_every_count_is_taken_and_unused_votes_are_dropped():
    game = club().nominate(3, 5).vote(2).play("wait").shows(phase="vote", seat=5, seconds=None)
    game.refuses("votes 9")
    game.play("votes 1").shows(phase="last_word", seat=3)


@pytest.mark.parametrize("nominees", [[3], [3, 5]])
def test_if_no_vote_is_cast_nobody_leaves(nominees):
    assert club().nominate(*nominees).vote(*[0] * len(nominees)).shows(phase="night").out == []


def test_a_lift_needs_more_than_half_of_the_living_and_not_of_the_votes_cast():
    assert club().nominate(3, 5).vote(1, 1, 2, 2).play("votes 5").shows(phase="night").out == []


def test_a_foul_at_night_is_never_spoken_or_shown():
    fouled, clean = club().play("foul 6"), club().play("wait 0")
    assert [secret.kind for secret in fouled.answer.secrets] == ["hidden_foul"]
    for game in (fouled, clean):
        game.night().play("foul 6").until("night").play("draw", "sheet")
    assert fouled.answers == clean.answers


def test_hidden_fouls_count_towards_the_lost_speech_and_the_removal():
    game = club().play("foul 6", "foul 6", "foul 6").until("speech", seat=6).shows(seconds=10, fouls={})
    assert game.play("foul 6").shows(fouls={"6": 1}, seat=7).out == [6]


def test_a_hidden_fourth_foul_removes_at_dawn():
    game = club().until("speech").play("foul 6", "foul 6", "foul 6").until("night").play("foul 6")
    assert game.out == []
    assert game.night().shows(fouls={"6": 3}).out == [6]


def test_a_removal_cancels_no_vote():
    club().nominate(3, 5).play("remove 6").vote(4, 3).shows(phase="last_word", seat=3)
    club().nominate(3).vote(4).play("remove 7").night().nominate(5).until("vote").shows(day=2)


@pytest.mark.parametrize(
    ("removed", "counts", "leaves"), [(3, [2, 1], 5), (5, [3], 3), (5, [5], 6), (6, [2], 3), (8, [3, 3], 3)]
)
def test_a_removed_nominee_is_struck_and_the_counts_taken_stand(removed, counts, leaves):
    game = club().nominate(3, 5, 6).vote(4).play(f"remove {removed}")
    assert removed not in game.nominees
    game.vote(*counts).shows(phase="last_word", seat=leaves)


def test_removing_the_last_nominee_while_called_gives_the_result():
    club().nominate(3, 5).vote(2).play("remove 5").shows(phase="last_word", seat=3)


def test_removing_the_only_nominee_ends_the_vote():
    assert club().nominate(3).until("vote").play("remove 3").shows(phase="night").out == [3]


def test_a_seat_removed_before_any_count_has_no_vote():
    game = club().nominate(3, 5).until("vote").play("remove 8", "votes 5")
    game.refuses("votes 5")


def test_a_seat_removed_after_a_count_may_have_voted_in_it():
    club().nominate(3, 5).vote(5).play("remove 8", "votes 5").shows(phase="tie_speech")


def test_a_tie_goes_on_among_those_who_are_left():
    game = club().nominate(3, 5, 6).vote(3, 3, 3).play("remove 3").shows(phase="tie_speech", seat=5, nominees=[5, 6])
    game.play("remove 6").shows(seat=5).vote(1).shows(phase="last_word", seat=5)


def test_a_lift_goes_on_without_a_removed_seat():
    game = club().nominate(3, 5).vote(5, 5, 5, 5).play("remove 3").shows(phase="lift", nominees=[5])
    game.refuses("votes 10")
    game.play("votes 5").shows(phase="last_word", seat=5)


def test_a_lift_is_dropped_when_a_removal_leaves_only_the_tied():
    game = Game("club", {}).until("speech").play(*(f"remove {seat}" for seat in range(4, 11)))
    game.nominate(1, 2).vote(1, 1, 1, 1).play("remove 3").shows(phase="night", alive=[1, 2])


def test_a_miss_has_its_own_greeting():
    assert "The morning is good." in club().night().night().said
    assert "The morning is good." not in club().night().night(mafia=3).transcript


def test_there_is_no_best_move():
    club().night().night(mafia=3).shows(phase="last_word", seat=3).refuses("best move 1 2 4")


@pytest.mark.parametrize(
    ("story", "last_day"),
    [
        (club, 4),
        (lambda: Game("club", {}), 4),
        (lambda: club().nominate(3).vote(1), 4),
        (lambda: club().night().night().nominate(3).vote(1), 5),
        (lambda: club().until("speech", day=3).play("remove 3"), 6),
        (lambda: club().night().night().night(mafia=3), 6),
        (lambda: club().nominate(3).vote(1).night(mafia=3).night(mafia=3), 4),
    ],
)
def test_red_wins_at_the_dawn_of_the_third_miss_if_nobody_left_between(story, last_day):
    game = story().until("night", day=last_day).night()
    game.shows(phase="over", winner="town", day=last_day)


def test_for_or_against_the_first_with_more_for_than_against_leaves():
    game = club(voting="for_or_against").nominate(3, 5, 6, 8).vote(5).shows(seat=5)
    game.refuses("votes 6 against 5")
    game.play("votes 3 against 3", "votes 3 against 2").shows(phase="last_word", seat=6)


def test_for_or_against_with_no_majority_everyone_stays():
    assert club(voting="for_or_against").nominate(3, 5).vote(5, 5).shows(phase="night").out == []


def test_with_no_lift_any_second_tie_ends_the_day():
    assert club(second_tie="revote").nominate(3, 5, 6).vote(3, 3, 3, 4, 4, 0).shows(phase="night").out == []


def test_from_cards_the_host_is_asked_to_reveal_the_side():
    game = Game("club", {}, options={"reveal_voted": "side"}).nominate(3).vote(1)
    assert "Host, please name the colour." in game.said
