"""Each table decision changes the game as it says, and is read out when it does."""

import pytest

from narrator import rulesets
from tests.playing import CITY, Game, city, club, party, sport

NEW = {"sport": sport, "club": club, "party": party, "city": city}


def points(name):
    return lambda game: getattr(game.table.journal.header.rules.points, name)


def accepts(game, line):
    return game.send(line)


def short_speech(game):
    game.until("speech").play("foul 9", "foul 9", "foul 9", *(f"leave {seat}" for seat in (2, 10, 3, 4, 5, 6)))
    return game.until("speech", seat=9).seconds


def reveals(game):
    return [line for line in game.said if line.startswith(("The role was", "The side was"))]


def doctor_again(game, seat, between):
    return accepts(game.night(doctor=seat).night(doctor=between).until("night", role="doctor"), f"target {seat}")


def removing(game, *seats):
    return game.night().play(*(f"remove {seat}" for seat in seats))


def discussion(game):
    return game.until("discussion").seconds


# Each: another value, what to look at, what it is by default, and what it is with that value.
SPEECHES = {
    "meeting_seconds": (20, lambda game: [it for _, it in game.steps("night")], [60, 10, 10], [60, 20, 20]),
    "withdrawals": (False, lambda game: accepts(game.nominate(3), "withdraw"), True, False),
    "vote_seconds": (5, lambda game: game.nominate(3, 5).until("vote").seconds, 2, 5),
}
CASES = {
    "sport": {
        **SPEECHES,
        "draws": (False, lambda game: game.until("speech", day=4, seat=3).play("next").winner, "draw", None),
        "red_points": (2.5, points("town_win"), 1, 2.5),
        "black_points": (2, points("mafia_win"), 1, 2),
        "best_move_two": (0.3, points("best_move_two"), 0.25, 0.3),
        "best_move_three": (1, points("best_move_three"), 0.5, 1),
    },
    "club": {
        **SPEECHES,
        "red_points": (3, points("town_win"), 4, 3),
        "black_points": (4, points("mafia_win"), 5, 4),
        "short_speech_seats": (4, short_speech, 10, 30),
        "voting": ("for_or_against", lambda game: game.nominate(3, 5).vote(4, 3).out, [3], []),
        "second_tie": ("revote", lambda game: game.nominate(3, 5).vote(5, 5, 5, 5).phase, "lift", "night"),
        "reveal_voted": ("side", lambda game: reveals(game.nominate(2).vote(1)), [], ["The side was black."]),
        "outnumber": (True, lambda game: removing(game, 3, 5, 6, 8).winner, "mafia", None),
    },
    "party": {
        "night_seconds": (25, lambda game: {it for _, it in game.steps("night")}, {15}, {25}),
        "killer_beats_doctor": (False, lambda game: game.night(serial_killer=1, doctor=1).out, [1], []),
        "doctor_self": ("once", lambda game: doctor_again(game, 4, 1), True, False),
        "mastermind_disguised": (False, lambda game: game.night(detective=2).secrets[0]["answer"], False, True),
        "discussion_seconds": (60, discussion, 180, 60),
        "tie": ("revote", lambda game: game.point({1: 2, 3: 2}).phase, "night", "vote"),
        "reveal_victims": ("role", lambda game: reveals(game.night(mafia=4)), [], ["The role was the doctor."]),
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
        "quorum": (False, lambda game: game.point({10: 1}).out, [], [10]),
        "reveal": (
            "side",
            lambda game: reveals(game.night(mafia=3)),
            ["The role was the doctor."],
            ["The side was town."],
        ),
        "last_word_seconds": (40, lambda game: game.point({10: 9}).seconds, 15, 40),
        "victims_speak": (True, lambda game: game.night(mafia=10).phase, "discussion", "last_word"),
        "hidden_set": (True, lambda game: "At this table:" in game.said, True, False),
        "boss_disguised": (True, lambda game: game.night(detective=2).secrets[0]["answer"], True, False),
        "discussion_seconds": (300, discussion, 180, 300),
    },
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
    assert len(set(NEW[name](**{key: CASES[name][key][0]}).said) - set(NEW[name]().said)) == 1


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
