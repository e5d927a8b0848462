"""Keys to commands, against a real table and with no pygame."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.game.commands import Command, Verb
from narrator.screen.controls import Controls
from narrator.screen.entry import DRAFT_SECONDS, SECOND_DIGIT_SECONDS
from narrator.screen.inputs import Key, Press, Release
from narrator.screen.scene import Talk
from narrator.table.door import SECONDS_TO_ANSWER, VOICE
from tests.keypad.hosting import CITY, Host, in_speech, play_whole_game
from tests.playing import TEN

SIZES = [("sport", 10), ("club", 10), *(("party", n) for n in (4, 7, 11, 15)), *(("city", n) for n in (8, 11, 14))]


@pytest.mark.parametrize("has_screen", [True, False])
@pytest.mark.parametrize(("rules", "players"), SIZES)
def test_every_ruleset_runs_whole_from_the_bare_pad(rules, players, has_screen):
    for seed in range(3):
        host = Host(rules, players=players, seed=seed)
        host.controls = Controls(has_screen)
        assert play_whole_game(host, host.press, seed) in (*host.view.rules.sides, "draw")


def test_a_number_does_nothing_until_enter():
    host = in_speech()
    assert host.press("1") == host.press("0") == []
    assert host.press("Enter") == ["nominate 10"]
    assert host.press("0 Enter") == ["withdraw"]


def test_backspace_erases_a_digit_then_a_number_then_the_entry():
    host = Host("city", CITY, 14).until("discussion")
    assert host.press("/ 7 Enter 9 Enter 12 Backspace Backspace Backspace 3 Enter 13 Backspace 4 Enter Enter") == [
        "bomb 3 14"
    ]
    host = in_speech()
    assert host.press("- Backspace 4 Enter") == ["nominate 4"]


def test_a_stuttered_number_is_refused_and_not_cut_down_to_a_seat():
    host = in_speech()
    host.press("10000 Enter")
    assert host.refusal.key == "no_such_seat"


def test_a_wrong_seat_does_not_turn_the_rest_of_an_entry_into_a_command():
    host = in_speech()
    assert host.press("/ 5 Enter 77 Enter 3 Enter") == ["swap 77 3"]
    assert host.view.nominees == ()


def test_a_number_that_is_not_in_the_list_is_asked_for_again():
    host = in_speech()
    assert host.press("/ 44 Enter") == []
    assert host.notice.tone == "alarm"
    assert host.press("1 Enter") == ["more time"]


@pytest.mark.parametrize(("before", "after"), [("5", "Enter"), ("1", "0 Enter"), ("1", "2 Enter")])
def test_a_night_seat_typed_late_never_becomes_the_next_roles_target(before, after):
    host = Host("sport", TEN).until("night", "mafia")
    host.press(before)
    host.says("expire")
    assert host.notice.tone == "alarm"
    host.press(after)
    assert host.refusal.key == "stale"
    assert host.table.state.choices == {}
    host.press("4 Enter")
    assert host.table.state.choices == {"don": 4}


def test_digits_from_a_step_with_no_use_for_them_do_not_spill_into_the_next():
    host = Host("party", {1: "mafia"}).until("discussion")
    host.press("1")
    host.says("next")
    assert host.press("0 Enter") == []


def test_one_backspace_clears_a_late_entry():
    host = Host("sport", TEN).until("night", "mafia")
    host.press("10")
    host.says("expire")
    assert host.press("Backspace 4 Enter") == ["target 4"]
    assert host.refusal is None


def test_more_time_belongs_to_the_step_of_its_first_key():
    host = in_speech()
    host.press("/")
    host.says("expire").press("1 Enter")
    assert host.refusal.key == "stale"


@pytest.mark.parametrize(
    ("before", "after", "given"),
    [("- 1", "0 Enter", "foul 10"), ("- -", "3 Enter Enter", "remove 3"), ("- - 3 Enter", "Enter", "remove 3")],
)
def test_fouls_and_removals_survive_a_step_change(before, after, given):
    host = in_speech()
    host.press(before)
    host.says("expire").press(after)
    assert host.journal[-1] == given


def test_a_forgotten_key_lapses():
    host = in_speech()
    host.press("-")
    host.wait(DRAFT_SECONDS + 1)
    assert host.press("5 Enter") == ["nominate 5"]


GRAVE = ["- - 3 Enter", "/ 3 Enter 3 Enter", "/ 4 Enter 3 Enter", "/ 6 Enter 2 Enter", "- 9 Enter", "Backspace"]


@pytest.mark.parametrize("keys", GRAVE)
def test_what_is_grave_takes_a_second_press(keys):
    host = in_speech().says("foul 9", "foul 9", "foul 9")
    assert host.press(keys) == []
    assert host.notice.answer.label == "Confirm"
    assert len(host.press("Enter")) == 1 and host.refusal is None


@pytest.mark.parametrize("keys", GRAVE)
@pytest.mark.parametrize("instead", ["Backspace", "Escape", "* *", None])
def test_another_key_or_a_wait_drops_the_question(keys, instead):
    host = in_speech().says("foul 9", "foul 9", "foul 9")
    host.press(keys)
    host.press(instead) if instead else host.wait(SECONDS_TO_ANSWER["keys"] + 1)
    assert host.press("Enter") == []


@pytest.mark.parametrize("rules", ["sport", "club"])
def test_fouls_that_are_hidden_or_wait_for_dawn_count_towards_the_question(rules):
    host = Host(rules, TEN)
    assert host.press("- 3 Enter " * 4) == ["foul 3"] * 3
    assert host.press("Enter") == ["foul 3"]


def test_where_fouls_carry_no_penalty_none_needs_a_second_press():
    assert Host("party", {1: "mafia"}).press("- 3 Enter " * 6) == ["foul 3"] * 6


@pytest.mark.parametrize("key", list(Key))
@pytest.mark.parametrize("phase", ["setup", "night", "speech"])
def test_no_single_key_does_more_than_end_a_speech_or_pause(key, phase):
    host = Host() if phase == "setup" else Host("sport", TEN).until(phase)
    before = len(host.journal)
    host.press(key)
    assert set(host.journal[before:]) <= {"next", "pause"}


def test_a_key_that_repeats_acts_once():
    host = in_speech()
    host.press("- - 3")
    for _ in range(5):
        host.hold("Enter")
    assert 3 in host.view.alive


def test_accepted_confirms_the_seat_just_keyed():
    host = in_speech()
    host.press("7")
    host.says("accepted")
    assert host.view.nominees == (7,)
    host.says("next")
    assert host.press("4 Enter") == ["nominate 4"]


def test_one_is_hinted_only_when_no_second_digit_follows():
    host = in_speech()
    host.press("1")
    assert host.view.hint is None
    host.press("0")
    assert host.view.hint == 10
    host.press("Backspace")
    host.wait(SECOND_DIGIT_SECONDS + 0.1)
    assert host.view.hint == 1


def test_an_erased_seat_is_no_hint():
    host = in_speech()
    host.press("7 Backspace")
    host.wait()
    assert host.view.hint is None


def test_a_foul_being_typed_is_no_hint():
    host = in_speech()
    host.press("- 7")
    assert host.view.hint is None


def test_enter_answers_a_spoken_question():
    host = in_speech()
    assert host.press("Enter") == []
    host.submit(Command(Verb.REMOVE, (3,)), VOICE)
    assert host.press("Enter") == ["remove 3"]


def test_votes_for_and_against():
    host = Host("club", TEN, options={"voting": "for_or_against"}).until("speech")
    host.says("nominate 3", "next", "nominate 5").until("vote")
    assert host.press("2 Enter 6 Enter 7 Enter Enter") == ["votes 2 against 6", "votes 7"]
    assert 5 not in host.view.alive


def test_a_tie_may_name_its_seats():
    host = Host("party", {1: "mafia"}, options={"tie": "revote"}).until("vote")
    host.press("/ 10 Enter 4 Enter 10 Enter Enter")
    assert host.view.nominees == (4, 10)


def test_roles_are_keyed_in_from_cards():
    host = Host()
    host.press("2 Enter 4 Enter 4 Enter 2 Enter 7 Enter 3 Enter 10 Enter 3 Enter + +")
    assert host.view.phase == "night"
    assert {seat: role for seat, role in host.table.state.roles.items() if role != "citizen"} == TEN


def test_rulings_have_the_same_numbers_in_every_ruleset():
    rulings = {number: Host("party", {1: "mafia"}).press(f"/ 6 Enter {number} Enter Enter") for number in range(5)}
    assert rulings == {0: ["draw"], 1: ["red wins"], 2: ["black wins"], 3: ["serial_killer wins"], 4: ["jester wins"]}


@pytest.mark.parametrize("key", [".", "PageUp", "Space"])
def test_push_to_talk(key):
    host = in_speech()
    host.extras = {"push_to_talk": True}
    assert host.press(key) == [Talk(True), Talk(False)]
    host.hold(key)
    assert not host.controls.peeking
    host.give(Release())
    assert host.actions[-2:] == [Talk(True), Talk(False)]


def test_with_push_to_talk_the_roles_are_a_key_further():
    host = in_speech()
    host.extras = {"push_to_talk": True}
    host.press("/")
    host.hold(".")
    assert host.controls.peeking and host.actions == []


@given(st.lists(st.sampled_from([*Key, None]), max_size=60), st.sampled_from(["night", "speech", "vote"]))
def test_keys_at_random_give_only_whole_commands_that_carry_a_step(keys, phase):
    host = Host("city", CITY, 14).until(phase) if phase != "speech" else in_speech()
    for key in keys:
        if key:
            host.give(Press(key))
            host.give(Release(key))
        else:
            host.submit(Command(Verb.EXPIRE))
        assert host.screen.title
    assert all(it.step is not None and it.step <= host.view.step for it in host.actions if isinstance(it, Command))
