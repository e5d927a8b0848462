"""Mastermind 2, mafia 5 and 8; detective 3, doctor 4, watcher 6; jester 7, serial killer 9."""

from collections import Counter

import pytest

from tests.playing import Game, dealt, party

SMALL = {1: "mafia", 2: "detective", 3: "doctor"}


@pytest.mark.parametrize("players", range(4, 16))
def test_the_suggested_sets(players):
    wanted = Counter(mafia=1 + (players >= 6) + (players >= 13), detective=1, doctor=1)
    wanted.update(["mastermind", "watcher"] * (players >= 9) + ["jester"] * (players >= 11))
    wanted.update(["serial_killer"] * (players >= 13))
    assert dealt("party", players) == wanted + Counter(citizen=players - wanted.total())


def test_each_deal_is_a_new_shuffle_and_is_not_spoken():
    game = Game("party").play("deal", "deal")
    assert game.secrets[0] != game.secrets[1]
    assert game.said == []


@pytest.mark.parametrize(
    "roles", [{}, {1: "doctor"}, {1: "mafia", 2: "doctor", 3: "doctor"}, {1: "mafia", 2: "mafia", 3: "mastermind"}]
)
def test_no_set_a_repeated_special_role_or_a_set_that_has_won_is_refused(roles):
    Game("party", players=6).play(*(f"role {seat} {role}" for seat, role in roles.items())).refuses("start")


def test_a_lopsided_set_gets_a_private_warning():
    Game("party", players=12).play("set mafia doctor").shows(secret={"warning": "few_mafia"}, said=[])


def test_the_night_calls_each_role_in_order_and_the_watcher_twice():
    roles = ["mafia", "serial_killer", "detective", "watcher", "doctor", "watcher"]
    assert party().steps("night") == [(role, 15) for role in roles]


@pytest.mark.parametrize(
    ("roles", "called"),
    [({1: "mastermind", 2: "doctor"}, ["mafia", "doctor"]), ({1: "serial_killer"}, ["serial_killer"])],
)
def test_only_roles_in_the_set_are_called(roles, called):
    assert [role for role, _ in party(roles, 6).steps("night")] == called


def test_no_choice_is_no_action_and_there_is_no_dawn_step():
    assert party().play("wait 90").shows(phase="discussion", seconds=180, seat=None).out == []


@pytest.mark.parametrize(
    ("role", "seat"), [("mafia", 2), ("mafia", 5), ("mafia", 8), ("serial_killer", 9), ("detective", 3), ("watcher", 6)]
)
def test_nobody_but_the_doctor_picks_self_and_the_mafia_never_their_own(role, seat):
    game = party().until("night", role=role)
    game.refuses(f"target {seat}")
    assert game.answer.cues == []


def test_a_refused_choice_leaves_the_one_before():
    game = party().play("target 1")
    game.refuses("target 5")
    assert game.night().out == [1]


def test_a_seat_that_is_out_cannot_be_targeted_or_voted_for():
    game = party().night(mafia=1).until("vote")
    game.refuses("votes 1 for 1")
    game.until("night").refuses("target 1")


@pytest.mark.parametrize(
    ("choices", "dead"),
    [
        ({"mafia": 11, "serial_killer": 1}, [1, 11]),
        ({"mafia": 1, "serial_killer": 1}, [1]),
        ({"mafia": 9, "serial_killer": 5}, [5, 9]),
        ({"mafia": 1, "doctor": 1}, []),
        ({"mafia": 4, "doctor": 4}, []),
        ({"mafia": 1, "serial_killer": 4, "doctor": 1}, [4]),
        ({"mafia": 1, "serial_killer": 1, "doctor": 1}, [1]),
        ({"mafia": 7, "serial_killer": 7}, []),
    ],
)
def test_all_actions_take_effect_together(choices, dead):
    assert party().night(**choices).out == dead


def test_dawn_names_the_dead_in_seat_order_and_never_how():
    one, other = party().night(mafia=11, serial_killer=1), party().night(mafia=1, serial_killer=11)
    assert one.said == other.said
    assert one.heard.index("Number one died") < one.heard.index("Number eleven died")


def test_a_save_the_jester_and_no_choice_sound_the_same():
    assert party().night(mafia=1, doctor=1).said == party().night(mafia=7).said == party().night().said


@pytest.mark.parametrize(("seat", "answer"), [(5, True), (2, False), (7, False), (9, False), (1, False)])
def test_the_detective_learns_mafia_or_not_and_may_ask_again(seat, answer):
    assert party().night(detective=seat).night(detective=seat).secrets == [{"seat": seat, "answer": answer}] * 2


@pytest.mark.parametrize(
    ("choices", "visitors"),
    [({}, []), ({"doctor": 7}, [4]), ({"mafia": 7, "serial_killer": 7, "detective": 7, "doctor": 1}, [2, 3, 9])],
)
def test_the_watcher_learns_who_came_even_in_vain(choices, visitors):
    assert party().night(watcher=7, **choices).secrets[-1] == {"seat": 7, "visitors": visitors}


def test_the_watcher_is_answered_as_the_second_step_begins_even_if_dying():
    game = party().play("target 6").until("night", role="watcher").play("target 1").shows(secret=None)
    game.play("wait", "target 1", "wait").shows(role="watcher", secret={"seat": 1, "visitors": [4]})
    game.refuses("target 2")


def test_the_mafias_visitor_is_their_lowest_living_seat_and_the_dead_visit_nobody():
    game = party().night(mafia=4).point({2: 3}).night(mafia=1, doctor=1, watcher=1)
    assert game.secrets == [{"seat": 1, "visitors": [5]}]
    assert game.out == [1, 2, 4]


def test_a_dead_watcher_is_called_twice_and_told_nothing():
    game = party().night(mafia=6).until("night")
    assert game.night(watcher=1).secrets == []
    assert len(game.steps("night")) == 6


def test_the_seat_with_most_votes_leaves_with_its_role_revealed_and_no_last_word():
    game = party().until("discussion").play("next").shows(phase="vote", seat=None, seconds=None)
    game.point({3: 2, 1: 1}).shows(phase="night", day=2)
    assert game.out == [3]
    assert game.has_read({1: 1, 3: 2})
    assert "That was the detective." in game.said


def test_a_second_count_replaces_the_first_and_the_total_is_limited():
    game = party().until("vote").play("votes 8 for 1", "votes 5 for 3")
    for line in ("votes 1 for 4", "votes 9 for 1", "votes 3", "wait", "nominate 3"):
        game.refuses(line)
    assert game.play("votes 4 for 1", "votes 4 for 4", "next").out == [3]


@pytest.mark.parametrize("counts", [{}, {1: 0}, {1: 3, 7: 3, 4: 2}])
def test_with_a_tie_or_no_votes_nobody_leaves(counts):
    assert party().point(counts).shows(phase="night").out == []


def test_a_revote_is_among_the_tied_and_happens_once():
    game = party(tie="revote").point({10: 3, 1: 3, 4: 2}).shows(phase="vote", nominees=[1, 10])
    game.refuses("votes 1 for 4")
    assert game.point({1: 2, 10: 2}).shows(phase="night").out == []


def test_the_host_may_name_the_loser_or_a_tie_without_counts():
    assert party().until("vote").play("number ten is out").out == [10]
    assert party().until("vote").play("votes 3 for 1", "tie").shows(phase="night").out == []


def test_votes_for_a_seat_removed_in_mid_vote_are_void():
    game = party().until("vote").play("votes 9 for 1", "votes 1 for 3", "remove 1", "votes 11 for 10")
    assert game.play("next").out == [1, 10]


def test_fouls_are_counted_and_cost_nothing():
    party().until("discussion").play(*["foul 1"] * 6).shows(fouls={"1": 6}, silenced=[], alive=list(range(1, 14)))


def test_the_jester_wins_by_the_vote_before_any_other_side():
    party({1: "mafia", 2: "jester"}, 4).point({2: 1}).shows(phase="over", winner="jester")


def test_a_removed_jester_wins_nothing():
    party().until("discussion").play("remove 7").shows(phase="discussion")


@pytest.mark.parametrize(
    ("roles", "choices", "gone", "winner"),
    [
        (SMALL, {}, [1], "town"),
        (SMALL, {"mafia": 4}, [2], "mafia"),
        ({1: "mafia", 2: "serial_killer"}, {}, [1], None),
        ({1: "mafia", 2: "serial_killer"}, {}, [1, 3], None),
        ({1: "mafia", 2: "serial_killer"}, {}, [1, 3, 4], "serial_killer"),
        ({1: "mafia", 2: "serial_killer"}, {"mafia": 2, "serial_killer": 1}, [], "town"),
        ({1: "mafia", 2: "serial_killer"}, {"mafia": 3, "serial_killer": 4}, [], "mafia"),
        ({1: "serial_killer", 2: "jester"}, {"serial_killer": 3}, [4], "serial_killer"),
        ({1: "mafia", 2: "jester"}, {"mafia": 3}, [], "mafia"),
        ({1: "mafia", 2: "jester"}, {}, [1], "town"),
    ],
)
def test_who_wins(roles, choices, gone, winner):
    party(roles, 4).night(**choices).play(*(f"remove {seat}" for seat in gone)).shows(winner=winner)


def test_a_jester_left_alone_is_a_draw():
    game = party({1: "mafia", 2: "serial_killer", 3: "jester"}, 5, count_neutrals=True).night(mafia=4, serial_killer=5)
    game.night(mafia=2, serial_killer=1).shows(winner="draw", alive=[3])
