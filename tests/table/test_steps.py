from narrator.game.commands import Command, Verb
from tests.playing import TEN, Game


def test_a_timer_a_click_and_a_late_phrase_end_one_speech():
    game = Game("sport", TEN).until("speech")
    step = game.table.step
    game.play("wait")
    for verb in (Verb.NEXT, Verb.EXPIRE):
        assert game.table.submit(Command(verb, step=step)).refusal.key == "stale"
    assert game.table.state.seat == 2


def test_a_foul_from_the_step_before_still_counts():
    game = Game("sport", TEN).until("speech")
    step = game.table.step
    game.play("wait")
    assert game.table.submit(Command(Verb.FOUL, (3,), step=step)).refusal is None


def test_a_command_from_before_an_undo_does_not_fit_the_reopened_step():
    game = Game("sport", TEN).until("speech")
    step = game.table.step
    game.play("next", "undo")
    assert game.table.submit(Command(Verb.NEXT, step=step)).refusal.key == "stale"


def test_a_count_begun_in_the_window_is_taken_after_it():
    game = Game("sport", TEN).until("speech").play("nominate 5", "next", "nominate 6").until("vote")
    step = game.table.step
    game.play("wait")
    assert game.table.submit(Command(Verb.VOTES, (4,), step=step)).refusal is None


def test_a_hint_lasts_ten_seconds_and_never_nominates_alone():
    game = Game("sport", TEN).until("speech").play("I nominate number five", "wait 10")
    assert game.nominees == []
    assert game.play("accepted").nominees == [5]
    game.play("next", "I nominate number six", "wait 10.5").refuses("accepted")
    assert game.said == ["Which number?"]


def test_a_hint_ends_with_its_speech():
    game = Game("sport", TEN).until("speech").play("I nominate number five", "next")
    assert game.refuses("accepted") == "Which number?"
