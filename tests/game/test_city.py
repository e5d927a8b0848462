"""Boss 2, mafia 4, silencer 6, bomber 8; detective 1, doctor 3, sniper 5, good guy 7, mayor 9."""

from collections import Counter

import pytest

from tests.playing import CITY, Game, city, dealt

NINE = {2: "boss", 4: "mafia", 6: "silencer", 1: "detective", 3: "doctor", 5: "sniper", 7: "good_guy"}


def discussing(**options):
    return city(**options).until("discussion")


@pytest.mark.parametrize("players", range(8, 15))
def test_the_suggested_sets(players):
    roles = ["boss", "mafia", "detective", "doctor"] + ["silencer", "sniper"] * (players >= 9)
    roles += ["good_guy"] * (players >= 11) + ["bomber", "mayor"] * (players >= 13)
    assert dealt("city", players) == Counter(roles + ["citizen"] * (players - len(roles)))


@pytest.mark.parametrize(
    ("players", "roles"),
    [(12, "boss mafia bomber"), (9, "boss mafia"), (11, "boss mafia mafia mafia"), (8, "boss boss"), (8, "boss don")],
)
def test_a_set_that_the_rules_forbid_is_refused(players, roles):
    Game("city", players=players).refuses(f"set {roles}")


def test_the_set_and_every_table_decision_are_read_out_whoever_sits_where():
    game = city()
    for words in ("The sniper.", "kill on the first night", "self-save", "one bullet", "silenced", "bomber may"):
        assert words in game.heard
    for words in ("half of the votes", "reveals the role", "fifteen seconds", "Night victims"):
        assert words in game.heard
    assert city({15 - seat: role for seat, role in CITY.items()}).said == game.said


def test_a_hidden_set_sounds_the_same_whatever_was_dealt():
    plain = {seat: "mafia" if seat < 5 else "citizen" for seat in CITY}
    full, bare = (city(roles, hidden_set=True).night() for roles in (CITY, plain))
    assert full.answers == bare.answers


def test_the_night_order_and_the_bosss_hand_on_night_one_only():
    game = city()
    assert "The boss raises a hand." in game.said
    assert game.steps("night") == [(role, 15) for role in ("mafia", "silencer", "detective", "doctor", "sniper")]
    assert "The boss raises a hand." not in game.until("night").said


@pytest.mark.parametrize(("players", "dead"), [(9, []), (10, []), (11, [8]), (12, [8])])
def test_the_first_night_has_a_kill_from_eleven_players(players, dead):
    assert city(NINE, players).night(mafia=8).out == dead


def test_without_a_first_kill_only_the_detective_acts_and_nothing_is_used_up():
    game = city(NINE, 9).night(mafia=8, silencer=9, detective=2, doctor=3, sniper=4).shows(silenced=[])
    assert (game.out, game.secrets) == ([], [{"seat": 2, "answer": True}])
    assert game.night(mafia=3, doctor=3, sniper=4).out == [4]


@pytest.mark.parametrize(
    ("role", "seat"), [("mafia", 6), ("mafia", 8), ("mafia", 2), ("silencer", 6), ("detective", 1), ("sniper", 5)]
)
def test_nobody_but_the_doctor_picks_self_and_the_mafia_never_their_own(role, seat):
    city().until("night", role=role).refuses(f"target {seat}")


def test_a_silence_is_announced_at_dawn_and_lasts_the_day():
    game = city().until("night", role="silencer").play("target 4").shows(silenced=[]).night().shows(silenced=[4])
    assert "Number four may not speak today." in game.said
    game.until("vote").play("votes 14 for 10").until("night").shows(silenced=[])


def test_a_silence_is_not_announced_if_its_target_died():
    assert city().night(mafia=10, silencer=10).shows(silenced=[]).said == city().night(mafia=10).said


@pytest.mark.parametrize(
    ("choices", "dead"),
    [
        ({"mafia": 10, "sniper": 4}, [4, 10]),
        ({"sniper": 4, "doctor": 4}, []),
        ({"sniper": 10}, [5, 10]),
        ({"sniper": 10, "doctor": 10}, [5]),
        ({"sniper": 10, "doctor": 5}, [5, 10]),
        ({"mafia": 10, "sniper": 10, "doctor": 10}, [5]),
        ({"mafia": 5, "sniper": 2}, [2, 5]),
        ({"mafia": 5, "sniper": 2, "doctor": 5}, [2]),
        ({"mafia": 3, "sniper": 4, "doctor": 4}, [3]),
        ({"sniper": 8}, [8]),
    ],
)
def test_the_nights_actions_are_simultaneous(choices, dead):
    assert city().night(**choices).shows(phase="discussion").out == dead


def test_a_silencer_who_dies_tonight_still_silences():
    city().night(silencer=10, sniper=6).shows(silenced=[10]).night(silencer=10).shows(silenced=[])


def test_the_bullet_is_spent_even_on_a_saved_target_but_not_by_holding_it():
    assert city().night(sniper=4, doctor=4).night(sniper=4).out == []
    assert city().until("night", role="sniper").play("target 2", "miss").night().night(sniper=4).out == [4]


def test_the_doctor_picks_self_once_and_never_one_seat_twice_running():
    game = city().night(doctor=3).night(doctor=10).until("night", role="doctor")
    game.refuses("target 3")
    game.refuses("target 10")
    assert game.night().night(mafia=10, doctor=10).out == []


def test_a_self_save_that_was_replaced_is_not_used_up():
    game = city().until("night", role="doctor").play("target 3", "target 10").night()
    assert game.night(mafia=3, doctor=3).out == []


def test_dawn_names_the_dead_with_their_roles_and_gives_no_last_word():
    game = city().night(mafia=1, sniper=6).shows(phase="discussion")
    assert "one died in the night. That was the detective. Number six died in the night. That was" in game.heard


def test_a_good_guy_killed_at_night_must_take_a_living_seat_along():
    game = city().night(mafia=7, sniper=4).shows(phase="drag", seat=7, seconds=None)
    for line in ("miss", "target 7", "target 4", "next", "wait"):
        game.refuses(line)
    assert "That was the boss." in game.play("target 2").shows(phase="discussion", seconds=180).said


def test_the_win_is_checked_after_the_drag():
    game = city(NINE, 9, first_kill="on").night(mafia=8).play("remove 9").night(mafia=7).shows(phase="drag")
    game.play("target 2").shows(phase="discussion")


@pytest.mark.parametrize("orders", [["remove 7"], ["foul 7"] * 3, ["leave 7"]])
def test_a_removed_good_guy_drags_nobody_by_day_or_night(orders):
    assert "That was the good guy." in discussing().play(*orders).shows(phase="discussion").said
    city().play(*orders).night(mafia=7).shows(phase="discussion")


def test_no_drag_is_owed_once_a_removal_has_fixed_the_winner():
    game = discussing().play("remove 2", "remove 6", "remove 8").until("night").play("remove 4")
    game.night(mafia=7).shows(phase="over", winner="town")


@pytest.mark.parametrize(("alive", "votes", "leaves"), [(14, 7, True), (14, 6, False), (13, 7, True), (13, 6, False)])
def test_the_leader_needs_half_of_the_possible_votes(alive, votes, leaves):
    assert (10 in city(CITY, alive).point({10: votes}).out) == leaves


def test_a_tie_at_the_quorum_means_nobody_leaves():
    assert city().point({10: 7, 11: 7}).shows(phase="night").out == []


def test_a_revealed_mayor_adds_a_vote_and_raises_the_quorum_while_alive():
    game = discussing().play("mayor 9")
    game.refuses("mayor 9")
    assert game.point({10: 7}).out == []
    game.until("vote").refuses("votes 16 for 10")
    game.play("votes 15 for 9", "next").night().until("vote").refuses("votes 14 for 10")


@pytest.mark.parametrize("line", ["mayor 10", "bomb 4 10"])
def test_a_false_claim_is_refused_without_a_sound(line):
    game = discussing()
    game.refuses(line)
    assert game.answer.cues == []


@pytest.mark.parametrize("phase", ["night", "vote"])
@pytest.mark.parametrize("line", ["mayor 9", "bomb 8 10"])
def test_the_mayor_and_the_bomb_belong_to_the_discussion(line, phase):
    city().until(phase).refuses(line)


def test_after_a_bomb_the_discussion_goes_on():
    game = discussing().play("wait 50")
    game.refuses("bomb 8 8")
    assert game.play("bomb 8 10").shows(phase="discussion", seconds=130).out == [8, 10]
    game.refuses("bomb 8 11")


def test_a_bombed_good_guy_drags_and_the_discussion_keeps_its_time():
    game = discussing().play("wait 50", "bomb 8 7").shows(phase="drag", seat=7).play("wait 99", "target 2")
    assert game.shows(phase="discussion", seconds=130).out == [2, 7, 8]


def test_a_bomb_can_end_the_game():
    discussing().play("remove 2", "remove 4", "remove 6", "bomb 8 10").shows(phase="over", winner="town")


@pytest.mark.parametrize(("choice", "out"), [("miss", [8]), ("target 10", [8, 10])])
def test_a_bomber_voted_out_has_the_last_word_and_then_may_decline(choice, out):
    game = city().point({8: 9}).shows(phase="last_word", seat=8, seconds=15).play("wait").shows(phase="drag", seat=8)
    assert game.play(choice).shows(phase="night").out == out


def test_a_dragged_bomber_does_nothing_and_has_no_last_word():
    assert city().point({7: 9}).play("next", "target 8").shows(phase="night").out == [7, 8]


def test_the_last_mafia_voted_out_still_bombs_before_the_check():
    game = discussing().play("remove 2", "remove 4", "remove 6").point({8: 9}).play("next", "target 7")
    game.shows(phase="drag", seat=7, winner=None).play("target 1").shows(phase="over", winner="town")


def test_a_chain_that_leaves_nobody_alive_is_a_draw():
    game = discussing().play(*(f"remove {seat}" for seat in (2, 4, 6, 1, 3, 5, 9, 10, 11, 12, 13)))
    game.play("bomb 8 7", "target 14").shows(phase="over", winner="draw", alive=[])


def test_a_drag_with_nobody_left_to_take_does_not_hang():
    game = discussing().play(*(f"remove {seat}" for seat in (2, 4, 6, 1, 3, 5, 9, 10, 11, 12, 13)))
    game.play("bomb 8 7", "remove 14").shows(phase="over", winner="draw")


def test_a_good_guy_removed_in_his_last_word_loses_only_that():
    city().point({7: 9}).play("remove 7").shows(phase="drag", seat=7)


def test_with_roles_hidden_a_drag_does_not_tell_the_bomber_from_the_good_guy():
    swapped = {**CITY, 7: "bomber", 8: "good_guy"}
    good, bad = (city(roles, reveal="nothing").point({7: 9}).play("next") for roles in (CITY, swapped))
    assert good.answers == bad.answers
    good.refuses("miss")
    assert good.answer.cues == []


def test_fouls_warn_then_silence_for_the_day_then_remove():
    game = discussing().play("foul 10").shows(silenced=[]).play("foul 10").shows(silenced=[10])
    game.night().shows(silenced=[]).play("foul 10").shows(phase="discussion")
    assert game.point({11: 7}).out == [10, 11]


def test_a_second_foul_at_night_silences_for_the_coming_day():
    city().play("foul 10", "foul 10").shows(silenced=[], fouls={}).night().shows(silenced=[10])


def test_the_mafia_win_when_as_many_as_the_town():
    game = city({1: "boss", 2: "mafia"}, 8).night().play("remove 3", "remove 4", "remove 5").shows(winner=None)
    game.night(mafia=6).shows(phase="over", winner="mafia")
