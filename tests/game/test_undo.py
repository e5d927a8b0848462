"""Taking a command back, and mending a role that was keyed on the wrong seat."""

import pytest

from narrator.language.cues import Music
from tests.playing import Game, city, club, party, sport

FIELDS = ("phase", "day", "seat", "role", "seconds", "alive", "nominees", "fouls", "silenced", "winner")
STEPS = {
    "speech": lambda: sport().nominate(3).play("next", "wait 12"),
    "nomination": lambda: sport().nominate(3),
    "window": lambda: sport().nominate(3, 5).until("vote").play("wait 1"),
    "count": lambda: sport().nominate(3, 5).until("vote").play("wait"),
    "last nominee": lambda: sport().nominate(3, 5).vote(5),
    "tie speech": lambda: club().nominate(3, 5).vote(5, 5).play("wait 4"),
    "lift": lambda: sport().nominate(3, 5).vote(5, 5, 5, 5),
    "dawn": lambda: sport().until("dawn"),
    "best move": lambda: sport().night().night(mafia=3).play("wait 3"),
    "last word": lambda: sport().night().night(mafia=3).play("wait 30"),
    "discussion": lambda: city().until("discussion").play("wait 33"),
    "free vote": lambda: city().until("vote").play("votes 8 for 10"),
    "drag": lambda: city().night(mafia=7),
    "night": lambda: party().play("wait 20"),
}


@pytest.mark.parametrize(
    ("step", "line", "ends_step"),
    [
        ("speech", "nominate 5", False),
        ("speech", "foul 5", False),
        ("speech", "remove 3", False),
        ("speech", "remove 2", True),
        ("speech", "next", True),
        ("speech", "black wins", True),
        ("nomination", "withdraw", False),
        ("window", "votes 4", True),
        ("count", "votes 4", True),
        ("last nominee", "votes 5", True),
        ("tie speech", "next", True),
        ("tie speech", "leave 3", True),
        ("lift", "votes 8", True),
        ("dawn", "killed 3", True),
        ("dawn", "miss", True),
        ("best move", "best move 1 2 4", True),
        ("best move", "remove 3", True),
        ("last word", "best move 1 2 4", False),
        ("last word", "next", True),
        ("discussion", "bomb 8 10", False),
        ("discussion", "bomb 8 7", True),
        ("discussion", "mayor 9", False),
        ("discussion", "next", True),
        ("free vote", "votes 2 for 10", False),
        ("free vote", "next", True),
        ("free vote", "out 11", True),
        ("drag", "target 2", True),
        ("night", "draw", True),
    ],
)
def test_undo_says_what_it_took_back_and_reopens_an_ended_step_paused_with_its_time(step, line, ends_step):
    game = STEPS[step]()
    before = {field: getattr(game, field) for field in FIELDS}
    game.play(line, "wait 0.5" if ends_step else "wait 0", "undo").shows(**before, paused=ends_step)
    assert game.said
    game.play(line)


def test_undo_skips_pauses_repeats_and_more_time():
    game = sport().nominate(3).play("pause", "resume", "more time", "repeat", "undo")
    game.shows(nominees=[], seconds=75, paused=False)


def test_undo_skips_a_refused_command():
    game = sport().nominate(3)
    game.refuses("nominate 4")
    game.play("undo").shows(nominees=[])


def test_later_expiries_stand_while_they_fit():
    sport().nominate(3).play("wait 200", "undo").shows(seat=4, seconds=40, nominees=[], paused=False)


def test_expiries_stop_standing_at_the_first_step_that_differs():
    game = sport().until("speech").play("remove 3", "wait 130").shows(seat=4)
    assert game.play("undo").shows(seat=3, seconds=60, paused=True).out == []
    assert "Number three is back in the game." in game.said


def test_an_undone_third_foul_gives_the_speaker_the_rest_of_the_minute():
    sport().until("speech").play("foul 2", "foul 2", "foul 2", "wait 64", "undo").shows(seat=2, seconds=56)


def test_an_undone_removal_restores_the_vote():
    sport().nominate(3, 5).play("remove 6", "undo").until("vote").shows(day=1, seat=3)


def test_repeated_undo_walks_back_one_command_at_a_time_but_never_past_the_start():
    game = sport().until("speech").play("foul 5", "nominate 3", "wait 10", "next", "nominate 6")
    game.play("undo").shows(seat=2, nominees=[3])
    game.play("undo").shows(seat=1, seconds=50, nominees=[3], paused=True)
    game.play("undo").shows(nominees=[], fouls={"5": 1}, paused=True)
    game.play("undo").shows(fouls={}).refuses("undo")


def test_undo_in_setup_takes_back_a_role_without_naming_it():
    game = Game("party", players=4).play("role 1 mafia", "role 2 mafia", "undo")
    assert game.said == ["The last entry is taken back."]
    game.play("start")


def test_undo_reopens_a_game_that_a_wrong_command_ended():
    game = sport().until("speech").play("remove 2", "remove 7", "remove 10", "undo")
    game.shows(phase="speech", winner=None, paused=True)


def test_an_undo_into_a_last_word_does_not_tell_that_the_game_is_decided():
    def reopened(swap):
        game = sport().play(swap).until("speech").play("leave 3", "leave 5", "leave 6").nominate(8, 9).vote(7, 0)
        return game.play("draw", "undo").said

    assert reopened("swap 1 9") == reopened("swap 8 7")


def test_at_night_undo_is_silent_and_the_step_runs_on():
    game = (
        party().play("target 1", "target 10", "wait 20", "undo").shows(role="serial_killer", seconds=10, paused=False)
    )
    assert game.answer.cues == []
    assert game.night().out == [1]


def test_an_undone_shot_is_asked_for_at_dawn():
    sport().until("night", day=2).play("target 3", "wait", "undo", "wait", "wait").shows(phase="dawn")


def test_after_the_first_call_undo_never_reopens_a_step():
    game = sport().until("speech", seat=10).play("next", "wait")
    game.refuses("undo")
    assert game.answer.cues == []


@pytest.mark.parametrize("new", [sport, club, city])
@pytest.mark.parametrize("line", ["foul 6", "remove 6"])
def test_an_order_undone_at_night_leaves_no_trace(new, line):
    game = new().play(line, "undo").night()
    assert game.answers[-1] == new().night().answers[-1]
    assert not game.table.host_view().hidden_fouls


@pytest.mark.parametrize("night", [lambda: club().play("foul 6").night(), lambda: sport().night().night(mafia=3)])
def test_what_was_keyed_at_night_stays_unsaid_when_undone_by_day(night):
    assert night().play("undo").said[0] == "The last entry is taken back."


def test_a_nights_foul_that_dawn_announced_is_taken_back_by_name():
    sport().play("foul 6").night().play("undo").shows(fouls={}, said=["The foul for number six is taken back."])


def test_an_undone_check_changes_nothing_by_day():
    game = party().night(mafia=1, detective=5).play("wait 30", "undo").shows(seconds=150, paused=False)
    assert game.out == [1]


def test_an_undo_that_leads_into_the_night_masks_the_table_first():
    game = sport().nominate(3, 5).until("vote").play("undo").shows(phase="night", day=2, paused=True)
    assert Music(True) in game.answer.cues
    assert "We go back to the night. Masks on again." in game.said


def test_a_swap_is_silent_and_tells_the_host_which_answers_it_changes():
    game = sport().night().night(don=5, sheriff=3).play("swap 3 7").shows(said=[])
    assert game.secret == {"seats": [3, 7], "changed": [{"night": 2, "role": "sheriff", "seat": 3, "answer": True}]}
    assert game.night(sheriff=7).secrets[-1] == {"seat": 7, "answer": False}


def test_a_swap_can_decide_the_game_and_can_reopen_it():
    game = sport().until("speech").play("leave 2", "leave 10", "leave 3", "swap 3 7").shows(winner="town")
    game.play("undo", "resume").nominate(7, 5).vote(7, 0).play("swap 7 5", "next").shows(phase="night")


def test_a_swap_at_night_is_judged_only_at_dawn():
    game = sport().until("speech").play("leave 2", "leave 10", "leave 3").until("night")
    assert len(game.play("swap 3 7").steps("night")) == 3
    game.play("miss").shows(winner="town")
