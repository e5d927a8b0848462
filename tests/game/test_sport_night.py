"""Nights and mornings. The Don is 2, the mafia 7 and 10, and the Sheriff 4."""

import pytest

from narrator.language.cues import Line, Music
from tests.playing import TEN, Game, sport


def night_two():
    return sport().until("night", day=2)


def test_night_one_is_three_meetings_with_nothing_to_enter():
    game = sport().shows(day=1)
    for role, seconds in (("mafia", 60), ("don", 10), ("sheriff", 10)):
        game.shows(phase="night", role=role, seconds=seconds, seat=None)
        for line in ("target 1", "miss", "killed 1", "next"):
            game.refuses(line)
        game.play("wait")
    assert "missed" not in game.shows(phase="speech", day=1).heard


def test_later_nights_are_the_shot_and_two_checks():
    assert night_two().steps("night") == [("mafia", 15), ("don", 10), ("sheriff", 10)]


def test_the_seats_are_counted_at_an_even_pace_the_empty_ones_too():
    game = sport().nominate(3, 5).vote(10, 0).until("night")
    assert game.said[-1] == "One."
    for word in ("Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"):
        game.play("wait 1.4").shows(said=[]).play("wait 0.1").shows(said=[f"{word}."])


def test_music_plays_from_nightfall_until_just_before_the_table_is_woken():
    game = sport().until("speech", seat=10).play("next")
    cues = list(game.answer.cues)
    for line in ("miss", "wait", "wait", "wait"):
        cues += game.play(line).answer.cues
    assert [cue for cue in cues if isinstance(cue, Music)] == [Music(True), Music(False)]
    assert cues[cues.index(Music(True)) + 1].text.startswith("Night is falling")
    assert next(cue for cue in cues[cues.index(Music(False)) :] if isinstance(cue, Line)).text.startswith("Morning")


@pytest.mark.parametrize("seat", range(1, 11))
def test_the_don_looks_for_the_sheriff_and_the_sheriff_for_blacks(seat):
    game = night_two().night(don=seat, sheriff=seat)
    assert game.secrets == [{"seat": seat, "answer": seat == 4}, {"seat": seat, "answer": seat in (2, 7, 10)}]


def test_a_secret_is_in_one_answer_only():
    game = night_two().until("night", role="don").play("target 4")
    assert game.secret and game.play("wait 1").secret is None


def test_a_second_choice_replaces_the_first_and_the_step_runs_on():
    game = night_two().play("wait 4", "target 3", "miss", "target 5").shows(role="mafia", seconds=11, said=[])
    assert game.out == []
    assert game.night().out == [5]


def test_a_check_on_an_empty_seat_is_answered_and_a_shot_at_one_is_a_miss():
    game = sport().nominate(7, 5).vote(10, 0).night(mafia=7, sheriff=7).shows(phase="speech")
    assert game.secrets == [{"seat": 7, "answer": True}]
    assert "The mafia has missed." in game.said


def test_the_blacks_may_shoot_their_own_and_the_victim_still_checks():
    game = night_two().night(mafia=2, don=4)
    assert (game.out, game.secrets) == ([2], [{"seat": 4, "answer": True}])


def test_a_dead_role_is_called_in_full_and_its_choice_is_ignored():
    game = night_two().night(mafia=4).until("night", role="sheriff")
    game.play("target 2").shows(secret=None, seconds=10, said=[])


def test_every_night_after_the_first_is_the_same_word_for_word_and_second_for_second():
    game, nights = sport(), []
    for day, victim in ((2, 4), (3, 2), (4, 1)):
        heard = game.until("night", day=day).said
        script = [heard[heard.index("Night is falling. Masks on.") :]]
        game.play(f"target {victim}")
        script += [(game.play("wait 1").answer.cues, game.role, game.seconds) for _ in range(34)]
        nights.append(script)
    assert nights[0] == nights[1] == nights[2]


def test_a_shot_that_was_not_keyed_in_is_waited_for():
    game = night_two().play("wait 500").shows(phase="dawn", day=2, seconds=None, role=None)
    for line in ("wait", "next", "killed 11", "nominate 3"):
        game.refuses(line)
    assert game.play("killed 6").out == [6]


def test_a_keyed_miss_needs_no_dawn():
    night_two().play("miss", "wait 35").shows(phase="speech", seat=2)


def test_the_first_victim_has_a_best_move_and_then_a_last_word():
    game = night_two().night(mafia=5).shows(phase="best_move", seat=5, seconds=20)
    for line in ("best move 5 1 2", "best move 1 1 2", "best move", "best move 1 2 11", "nominate 1"):
        game.refuses(line)
    game.play("best move 2 7 10").shows(phase="last_word", seat=5, seconds=60)


def test_the_best_move_may_come_in_that_last_word_and_no_other():
    game = night_two().night(mafia=5).play("wait", "wait 9", "best move 1 2 3").shows(phase="last_word", seconds=51)
    game.until("speech").refuses("best move 1 2 3")
    game.nominate(1).until("last_word").refuses("best move 2 3 4")


def test_a_best_move_is_never_graded_aloud():
    right, wrong = (night_two().night(mafia=5).play(f"best move {seats}") for seats in ("2 7 10", "1 3 6"))
    assert (right.answers[-1], right.answer.cues) == (wrong.answers[-1], wrong.answer.cues)


def test_only_the_victim_of_night_two_has_a_best_move():
    game = night_two().night().night(mafia=5).shows(phase="last_word", day=3)
    game.refuses("best move 1 2 3")


@pytest.mark.parametrize(
    ("day_one", "phase"),
    [
        (lambda game: game.nominate(3, 7).vote(10, 0), "best_move"),
        (lambda game: game.nominate(3, 7).vote(5, 5, 5, 5).play("votes 6"), "last_word"),
        (lambda game: game.nominate(3, 7).vote(10, 0).play("remove 7"), "last_word"),
        (lambda game: game.play("remove 3", "remove 7").night(), "last_word"),
        (lambda game: game.nominate(3, 7).vote(10, 0).until("night").play("remove 7"), "best_move"),
    ],
)
def test_there_is_no_best_move_if_two_seats_left_on_day_one(day_one, phase):
    day_one(sport()).night(mafia=5).shows(phase=phase, seat=5)


def test_black_wins_at_dawn_and_the_victim_still_speaks():
    game = sport().until("speech").play("leave 3").night(mafia=5).night(mafia=6).night(mafia=8)
    game.shows(phase="last_word", seat=8, winner=None).play("next").shows(phase="over", winner="mafia", day=4)


def test_no_role_is_spoken_by_day_before_the_end():
    game = sport().nominate(2, 5).vote(10, 0).night(mafia=4).until("speech")
    days = [answer["said"] for answer in game.answers if answer["phase"] in ("last_word", "speech")]
    assert not any(word in line for said in days for line in said if "sleeps" not in line for word in ("Don", "Sher"))
    game.refuses("sheet")


def test_the_sheet_tells_every_role_and_each_night():
    game = night_two().night(mafia=5, don=4, sheriff=1).play("draw", "sheet")
    assert "Number two. The Don." in game.heard
    assert "The Don chose: Number four. The answer: that is the Sheriff." in game.heard
    assert game.heard.endswith("The answer: that player is not black. Number five died.")


def test_cards_only_answers_no_check_and_calls_no_winner():
    game = Game("sport", {}).night()
    for victim in (1, 3, 5, 6, 8, 9):
        game.until("night", role="don").play("target 4").shows(secret=None)
        game.until("dawn").play(f"number {victim} is killed").until("speech")
    game.shows(alive=[2, 4, 7, 10], winner=None).refuses("swap 2 4")
    game.play("black wins").shows(winner="mafia")


def test_cards_only_takes_a_shot_that_was_keyed_in():
    Game("sport", {}).until("night", day=2).play("target 3", "wait 35").shows(phase="best_move", seat=3)


def test_it_is_a_draw_when_nobody_is_alive():
    game = Game("sport", {}).until("speech").play(*(f"remove {seat}" for seat in range(1, 11)))
    game.shows(phase="over", winner="draw", alive=[])


@pytest.mark.parametrize(
    "roles", [{**TEN, 1: "mafia"}, {**TEN, 4: "citizen"}, {**TEN, 7: "don"}, {3: "don"}, {1: "citizen"}]
)
def test_any_other_set_is_refused(roles):
    game = Game("sport").play(*(f"role {seat} {role}" for seat, role in roles.items()))
    game.refuses("start")
    game.shows(said=[])
