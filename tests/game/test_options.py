"""Each table decision changes the game as it says, and is read out when it does."""

import pytest

from narrator import rulesets
from tests.playing import CITY, Game, city, club, party, sport, tournament

NEW = {"sport": sport, "club": club, "party": party, "city": city, "tournament": tournament}


def points(name):
    return lambda game: getattr(game.table.journal.header.rules.points, name)


def accepts(game, line):
    return game.send(line)


def short_speech(game):
    game.until("speech").play("foul 9", "foul 9", "foul 9", *(f"leave {seat}" for seat in (2, 10, 3, 4, 5, 6)))
    return game.until("speech", seat=9).seconds


def reveals(game):
    return [line for line in game.said if line.startswith("That was")]


def doctor_again(game, seat, between):
    return accepts(game.night(doctor=seat).night(doctor=between).until("night", role="doctor"), f"target {seat}")


def removing(game, *seats):
    return game.night().play(*(f"remove {seat}" for seat in seats))


def discussion(game):
    return game.until("discussion").seconds


def calls_with_no_host(game):
    rules, roles = game.table.state.rules, game.table.state.roles
    return {seconds for _, seconds in Game(rules, roles, len(roles), no_host=True).steps("night")}


def tied_twice(game, alive, tied):
    """On day 2, with so many alive, so many seats tie twice."""
    game.until("speech").play(*(f"leave {seat}" for seat in (10, 7, 9, 8, 6, 5)[: 10 - alive])).night()
    return game.nominate(*range(1, tied + 1)).vote(*[alive // tied] * 2 * tied).phase


def won_by_a_vote(game):
    return game.until("speech").play("leave 7", "leave 10").night().nominate(2).vote(8).phase


def settling(game):
    return sum(seconds for role, seconds in game.steps("night") if role is None)


def after_three_fouls(game):
    return game.until("speech").play("foul 9", "foul 9", "foul 9").until("speech", seat=9).seconds


# Each: another value, what to look at, what it is by default, and what it is with that value.
SPEECHES = {
    "meeting_seconds": (20, lambda game: [it for _, it in game.steps("night")], [60, 10, 10], [60, 20, 20]),
    "withdrawals": (False, lambda game: accepts(game.nominate(3), "withdraw"), True, False),
    "vote_seconds": (5, lambda game: game.nominate(3, 5).until("vote").seconds, 2, 5),
    "repeat_nominee": (False, lambda game: game.nominate(3).heard, "Accepted. Number three.", "Accepted."),
    "opener": ("after_last", lambda game: game.night().night(mafia=1).until("speech").seat, 2, 3),
    "first_vote": ("no_exit", lambda game: game.nominate(3, 5).vote(6, 4).phase, "last_word", "night"),
    "revote_order": ("reverse", lambda game: game.nominate(3, 5).vote(5, 5).until("vote").nominees, [3, 5], [5, 3]),
    "lift_all": ("draw", lambda game: tied_twice(game, 4, 4), "night", "lift"),
    "lift_two_of_four": (False, lambda game: tied_twice(game, 4, 2), "lift", "night"),
    "lift_three_of_nine": (False, lambda game: tied_twice(game, 9, 3), "lift", "night"),
    "third_foul": ("short_speech", after_three_fouls, 10, 30),
    "technical_fouls": (True, lambda game: accepts(game, "technical 3"), False, True),
    "final_word": (False, won_by_a_vote, "last_word", "over"),
    "settle_seconds": (30, settling, 0, 30),
}
CASES = {
    "sport": {
        **SPEECHES,
        "draws": (False, lambda game: game.until("speech", day=4, seat=3).play("next").winner, "draw", None),
        "red_points": (2.5, points("town_win"), 1, 2.5),
        "black_points": (2, points("mafia_win"), 1, 2),
        "best_move_two": (0.3, points("best_move_two"), 0.25, 0.3),
        "best_move_three": (1, points("best_move_three"), 0.5, 1),
        "best_move_masked": (True, lambda game: "Everyone wakes" in game.night().night(mafia=3).heard, True, False),
    },
    "club": {
        **SPEECHES,
        "red_points": (3, points("town_win"), 4, 3),
        "black_points": (4, points("mafia_win"), 5, 4),
        "short_speech_seats": (4, short_speech, 10, 30),
        "voting": ("for_or_against", lambda game: game.nominate(3, 5).vote(4, 3).out, [3], []),
        "second_tie": ("revote", lambda game: game.nominate(3, 5).vote(5, 5, 5, 5).phase, "lift", "night"),
        "reveal_voted": ("side", lambda game: reveals(game.nominate(2).vote(1)), [], ["That was a black player."]),
        "outnumber": (True, lambda game: removing(game, 3, 5, 6, 8).winner, "mafia", None),
    },
    "party": {
        "night_seconds": (25, lambda game: {it for _, it in game.steps("night")}, {15}, {25}),
        "killer_beats_doctor": (False, lambda game: game.night(serial_killer=1, doctor=1).out, [1], []),
        "doctor_self": ("once", lambda game: doctor_again(game, 4, 1), True, False),
        "mastermind_disguised": (False, lambda game: game.night(detective=2).secrets[0]["answer"], False, True),
        "discussion_seconds": (60, discussion, 180, 60),
        "no_host_seconds": (40, calls_with_no_host, {25}, {40}),
        "tie": ("revote", lambda game: game.point({1: 2, 3: 2}).phase, "night", "vote"),
        "reveal_victims": ("role", lambda game: reveals(game.night(mafia=4)), [], ["That was the doctor."]),
        "count_neutrals": (True, lambda game: removing(game, 1, 10, 11, 12, 13).winner, "mafia", None),
    },
    "city": {
        "first_kill": ("off", lambda game: game.night(mafia=10).out, [10], []),
        "doctor_self": ("always", lambda game: doctor_again(game, 3, 1), False, True),
        "doctor_repeats": (
            True,
            lambda game: accepts(game.night(doctor=1).until("night", role="doctor"), "target 1"),
            False,
            True,
        ),
        "sniper_bullets": (2, lambda game: game.night(sniper=2).night(sniper=4).night(sniper=6).out, [2], [2, 4]),
        "sniper_penalty": ("unless_saved", lambda game: game.night(sniper=10, doctor=10).out, [5], []),
        "silenced_vote": (
            False,
            lambda game: accepts(game.night(silencer=1).until("vote"), "votes 14 for 2"),
            True,
            False,
        ),
        "bomber": ("voted_out", lambda game: accepts(game.night(), "bomb 8 1"), True, False),
        "no_host_seconds": (40, calls_with_no_host, {25}, {40}),
        "quorum": (False, lambda game: game.point({10: 1}).out, [], [10]),
        "reveal": (
            "side",
            lambda game: reveals(game.night(mafia=3)),
            ["That was the doctor."],
            ["That was a town player."],
        ),
        "last_word_seconds": (40, lambda game: game.point({10: 9}).seconds, 15, 40),
        "victims_speak": (True, lambda game: game.night(mafia=10).phase, "discussion", "last_word"),
        "hidden_set": (True, lambda game: "At this table:" in game.said, True, False),
        "boss_disguised": (True, lambda game: game.night(detective=2).secrets[0]["answer"], True, False),
        "discussion_seconds": (300, discussion, 180, 300),
    },
}
CASES["tournament"] = CASES["sport"] | {
    "technical_fouls": (False, lambda game: accepts(game, "technical 3"), True, False),
    "lift_three_of_nine": (True, lambda game: tied_twice(game, 9, 3), "night", "lift"),
    "settle_seconds": (0, settling, 20, 0),
    "meeting_seconds": (20, lambda game: [it for _, it in game.steps("night")], [60, 10, 10, 20], [60, 20, 20, 20]),
    "best_move_two": (0.3, points("best_move_two"), 0.5, 0.3),
    "best_move_three": (1, points("best_move_three"), 0.7, 1),
    "played_points": (0.2, points("played"), 0.3, 0.2),
    "removal_penalty": (0.8, points("removal"), 0.5, 0.8),
    "forfeit_penalty": (1, points("forfeit"), 0.7, 1),
    "compensation": (0.4, points("compensation"), 0.5, 0.4),
    "compensation_share": (0.5, points("compensation_share"), 0.4, 0.5),
}
OPTIONS = [(name, key) for name, cases in CASES.items() for key in cases]


@pytest.mark.parametrize("name", rulesets.BUILT_IN)
def test_every_option_has_a_case(name):
    assert CASES[name].keys() == rulesets.load(name).decisions.keys()


@pytest.mark.parametrize(("name", "key"), OPTIONS)
def test_an_option_shows_both_behaviours(name, key):
    value, look, usual, changed = CASES[name][key]
    assert usual != changed
    assert (look(NEW[name]()), look(NEW[name](**{key: value}))) == (usual, changed)


@pytest.mark.parametrize(("name", "key"), OPTIONS)
def test_a_changed_option_adds_one_line_to_the_read_out(name, key):
    def read_out(**options):
        roles = NEW[name]().table.state.roles
        game = Game(name, roles, len(roles), options=options, no_host=key == "no_host_seconds")
        return {cue for cue in game.answer.cues if getattr(cue, "skippable", False)}

    assert len(read_out(**{key: CASES[name][key][0]}) - read_out()) == 1


def test_city_reads_only_the_decisions_that_bear_on_its_set():
    heard = Game("city", {1: "boss", 2: "mafia", 3: "detective", 4: "doctor"}, 8).heard
    assert "doctor may" in heard
    assert not any(word in heard for word in ("bomber", "sniper", "silenced", "chooses a victim"))


def test_a_hidden_set_is_not_told_by_the_decisions_that_are_read():
    hidden = {"hidden_set": True}
    one, other = ({1: "boss", 2: "mafia", 3: role} for role in ("sniper", "doctor"))
    assert Game("city", one, 8, options=hidden).said == Game("city", other, 8, options=hidden).said


def test_the_third_foul_can_cost_nothing():
    assert after_three_fouls(sport(third_foul="nothing")) == 60


def test_the_first_days_winner_can_stay_and_speak():
    game = sport(first_vote="speech").nominate(3, 5).vote(6, 4).shows(phase="tie_speech", seat=3, seconds=30)
    assert game.play("next").shows(phase="night").out == []
    assert game.nominate(3, 5).vote(6, 4).out == [3]


def test_a_first_day_with_no_exit_still_has_its_lift():
    assert sport(first_vote="no_exit").nominate(3, 5).vote(5, 5, 5, 5).play("votes 6").out == [3, 5]


def test_each_revote_turns_the_order_round_again():
    game = sport(revote_order="reverse").nominate(1, 3, 5, 6).vote(3, 3, 3, 1).until("vote").shows(nominees=[5, 3, 1])
    game.vote(5, 5, 0).shows(phase="tie_speech", seat=5).until("vote").shows(nominees=[3, 5])
    game.vote(5, 5).shows(phase="lift")


@pytest.mark.parametrize(("votes", "phase", "winner"), [(3, "over", "draw"), (2, "night", None)])
def test_a_lift_of_the_whole_table_draws_the_game_if_it_passes(votes, phase, winner):
    game = sport(lift_all="draw")
    tied_twice(game, 4, 4)
    game.play(f"votes {votes}").shows(phase=phase, winner=winner)


def test_the_last_speech_moves_on_by_one_living_seat_each_day():
    game = sport(opener="after_last", draws=False)
    assert [game.night().steps("speech")[-1][0] for _ in range(3)] == [10, 1, 2]


def test_with_no_final_word_a_winning_shot_ends_the_game_at_dawn():
    game = Game("sport", {1: "don", 2: "mafia", 3: "mafia", 4: "sheriff"}, 9, options={"final_word": False})
    game.until("speech").play("leave 9").night(mafia=8).night(mafia=7).shows(phase="over", winner="mafia")


def test_a_masked_best_move_comes_before_the_morning():
    game = sport(best_move_masked=True).night().night(mafia=3).shows(phase="best_move", seat=3)
    assert "died" not in game.heard
    assert game.play("best move 2 7").shows(phase="last_word").said[:2] == [
        "Morning has come. Everyone wakes.",
        "Number three died in the night.",
    ]


def test_points_are_read_out_with_their_value():
    assert "A win for red earns two point five points." in sport(red_points=2.5).said


@pytest.mark.parametrize(("name", "count"), [("sport", 0), ("club", 0), ("party", 0), ("city", 11)])
def test_only_city_reads_its_defaults(name, count):
    assert sum(event.kind == "decision" for event in NEW[name]().table.state.events) == count


def test_a_small_city_can_have_a_first_kill():
    assert Game("city", {1: "boss", 2: "mafia"}, 8, options={"first_kill": "on"}).night(mafia=3).out == [3]


def test_a_city_can_reveal_nothing():
    game = city(CITY, reveal="nothing").night(mafia=3).play("remove 4").point({10: 9})
    assert not any(" was " in line for line in game.transcript)


def test_a_bomber_limited_to_the_vote_still_bombs_then():
    assert city(bomber="voted_out").point({8: 9}).play("next", "target 1").out == [1, 8]


def test_a_night_victims_last_word_comes_before_the_drag():
    city(victims_speak=True).night(mafia=7).shows(phase="last_word", seconds=15).play("next").shows(phase="drag")


def test_a_silenced_seat_without_a_vote_lowers_the_quorum():
    assert city(CITY, 13, silenced_vote=False).night(silencer=1).point({10: 6}).out == [10]


def test_a_lenient_sniper_still_dies_for_a_town_seat_that_is_not_saved():
    assert city(sniper_penalty="unless_saved").night(sniper=10, doctor=5).out == [5, 10]
