"""The gate and the rules around a reading, with no real recogniser."""

import subprocess
import sys

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.game.commands import Command, Verb, parse
from narrator.hearing import HearingSettings
from narrator.hearing.audio import RATE
from narrator.hearing.recogniser import Reading, Unusable
from narrator.hearing.recording import hear
from tests.hearing.sounds import DAY, HOST, Scripted, join, listener_with, named, noise, outcome

FOUL = "foul number three"
HINT = "i nominate number five"
WITH_HINTS = DAY | {Command(Verb.HINT, (5,))}


def test_a_phrase_is_reported_with_its_times_soon_after_it_ends():
    [(at, heard)] = hear(listener_with(Scripted(FOUL)), [join(1, noise(0.8), 1)])
    assert (heard.command, heard.phrase) == (parse("foul 3"), FOUL)
    assert (heard.began, heard.ended) == pytest.approx((1, 1.8), abs=0.03)
    assert at <= 2.1


@given(st.integers(1, 5000))
def test_the_size_of_the_blocks_makes_no_difference(size):
    listener, sound = listener_with(Scripted(FOUL)), join(0.3, noise(0.5), 0.5)
    blocks = [(sound[start : start + size], min(start + size, len(sound))) for start in range(0, len(sound), size)]
    [heard] = [report for block, end in blocks for report in listener.feed(block, end / RATE)]
    assert heard.began == pytest.approx(0.3, abs=0.001)


@pytest.mark.parametrize("sound", [noise(1, HOST - 10), noise(5), noise(0.02)], ids=["player", "speech", "click"])
def test_only_a_short_utterance_at_the_hosts_level_is_read(sound):
    recogniser = Scripted(FOUL)
    assert outcome(listener_with(recogniser), 1, sound, 1) == []
    assert recogniser.grammars == []


def test_a_loud_table_does_not_hold_the_gate_open():
    sound = join(2, noise(0.8), 2) + noise(4.8, HOST - 10, seed=1)
    [(at, _)] = hear(listener_with(Scripted(FOUL)), [sound])
    assert at <= 3.25


def test_a_short_phrase_that_opens_a_sentence_is_no_command():
    assert outcome(listener_with(Scripted("thank you", None)), 1, noise(0.5), 0.32, noise(1), 1) == []


def test_the_end_of_a_sentence_is_not_read_alone():
    [(_, heard)] = hear(listener_with(Scripted(None, FOUL)), [join(1, noise(0.6), 0.4, noise(0.6), 1)])
    assert heard.began == pytest.approx(1, abs=0.03)


def test_two_commands_in_quick_succession_are_both_heard():
    listener = listener_with(Scripted(FOUL, "thank you"))
    assert outcome(listener, 1, noise(0.8), 0.35, noise(0.5), 1) == ["foul 3", "next"]


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (Reading(FOUL, 0.5, clear=False), ["Unsure"]),
        (Reading(FOUL, -0.5), ["NearMiss"]),
        (Reading(FOUL, -2), []),
    ],
)
def test_a_doubtful_reading_is_never_a_command(reading, expected):
    assert outcome(listener_with(Scripted(reading)), 1, noise(0.8), 1) == expected


@pytest.mark.parametrize(
    ("phrase", "confidence", "expected"),
    [(FOUL, 0.05, "NearMiss"), (FOUL, 0.2, "foul 3"), ("pass", 0.2, "NearMiss"), ("pass", 0.4, "next")],
)
def test_after_a_lesson_one_word_must_be_surer_than_a_phrase(phrase, confidence, expected):
    recogniser = Scripted(Reading(phrase, confidence))
    recogniser.name = "learned"
    assert outcome(listener_with(recogniser, player_hints=False), 1, noise(0.8), 1) == [expected]


def test_a_seat_that_the_step_forbids_is_not_taken_for_another():
    recogniser = Scripted(FOUL)
    assert outcome(listener_with(recogniser, {parse("foul 4")}), 1, noise(0.8), 1) == ["NearMiss"]
    assert {command.verb for command in recogniser.grammars[0].phrases.values()} == {Verb.FOUL}


def test_with_nothing_allowed_nothing_is_read():
    recogniser = Scripted(FOUL)
    assert outcome(listener_with(recogniser, ()), 1, noise(0.8), 1) == []
    assert recogniser.grammars == []


def test_the_gate_follows_a_host_who_slowly_gets_quieter():
    fading = [part for step in range(24) for part in (noise(0.6, HOST - step / 4), 0.7)]
    assert len(outcome(listener_with(Scripted(*[FOUL] * 24)), 1, *fading)) == 24
    assert outcome(listener_with(Scripted(FOUL)), 1, fading[-2], 1) == []


def test_the_gate_never_sinks_to_the_tables_level():
    listener = listener_with(Scripted(*[FOUL] * 100))
    outcome(listener, *[part for step in range(100) for part in (noise(0.3, HOST - step / 5), 0.4)])
    assert listener.host_level == HOST - 6


def test_with_a_wake_word_a_bare_phrase_is_nothing():
    listener = listener_with(Scripted(FOUL, None, f"narrator {FOUL}"), wake_word=True)
    [(_, heard)] = hear(listener, [join(1, noise(0.8), 2, noise(0.5), 0.7, noise(0.8), 1)])
    assert heard.phrase == FOUL
    assert heard.began == pytest.approx(3.8, abs=0.03)


def test_a_wake_word_that_the_model_lacks_is_named():
    with pytest.raises(Unusable, match="wake word 'narrator'"):
        listener_with(Scripted(unknown={"narrator"}), wake_word=True)


def test_push_to_talk_hears_only_while_held_and_release_ends_the_phrase():
    listener = listener_with(Scripted(FOUL, FOUL), push_to_talk=True)
    reports = listener.feed(join(noise(1), 1, noise(2)), 4)
    listener.push_to_talk(True)
    reports += listener.feed(noise(1), 5)
    listener.push_to_talk(False)
    reports += listener.feed(noise(2), 7)
    assert named(reports) == ["foul 3"]
    assert (reports[0].began, reports[0].ended) == pytest.approx((4, 5.2), abs=0.05)


def test_a_player_may_give_a_hint_and_nothing_else():
    player = noise(1.2, HOST - 18)
    assert outcome(listener_with(Scripted(HINT, FOUL), WITH_HINTS), 1, player, 1, player, 1) == ["hint 5"]


def test_a_hint_at_the_hosts_level_is_reported_once():
    assert outcome(listener_with(Scripted(HINT, HINT), WITH_HINTS), 1, noise(1.2), 1) == ["hint 5"]


@pytest.mark.parametrize(
    ("line", "phrase", "expected"),
    [
        ("Thank you.", "thank you", []),
        ("A foul for number eight.", "foul number eight", []),
        ("A foul for number eight.", "foul number three", []),
        ("has four votes.", "no votes", []),
        ("Number four, your minute.", "pause the game", ["pause"]),
        ("Number four is back in the game.", "pause the game", ["pause"]),
        ("Say: pause the game.", "pause the game", []),
    ],
)
def test_what_the_narrator_is_saying_is_dropped(line, phrase, expected):
    listener = listener_with(Scripted(phrase))
    listener.narrator_says(line, 0.9, 2)
    assert outcome(listener, 1, noise(0.8), 1) == expected


def test_a_line_that_is_cut_short_stops_counting():
    listener = listener_with(Scripted("thank you"))
    listener.narrator_says("Thank you, and good night.", 0.1, 3)
    listener.narrator_says("Thank you, and good night.", 0.1, 0.4)
    assert outcome(listener, 1, noise(0.5), 1) == ["next"]


def test_the_host_may_answer_the_narrator_at_once():
    listener = listener_with(Scripted(None, "four votes"))
    listener.narrator_says("Who is against number two?", 1, 2)
    [(_, heard)] = hear(listener, [join(1, noise(1), 0.4, noise(0.6), 1)])
    assert heard.began == pytest.approx(2.4, abs=0.03)


def test_samples_that_are_not_numbers_do_no_lasting_harm():
    broken = np.array([np.nan, np.inf, -np.inf] * 100, np.float32)
    assert outcome(listener_with(Scripted(FOUL)), broken, 1, noise(0.8), 1) == ["foul 3"]


def test_commands_and_seats_with_no_spelling_are_named():
    status = listener_with(Scripted(unknown={"pass", "undo", "seven"})).status
    assert status.missing_seats == (7,)
    assert {parse("undo"), parse("votes 7")} <= set(status.missing)
    assert not {parse("next"), parse("foul 7")} & set(status.missing)


@pytest.mark.parametrize("table", [{"host_level": 3}, {"recogniser": 3}, {"gate": 1}])
def test_bad_settings_are_refused(table):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(table, HearingSettings)


def test_the_settings_load_without_numpy():
    code = "import sys, narrator.hearing.settings; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("pause", "heard"), [(0.4, "best move 1 4"), (0.7, "best move 1")])
def test_a_best_move_waits_for_the_next_suspect(pause, heard):
    listener = listener_with(
        Scripted("best move one", "best move one four"), {parse("best move 1"), parse("best move 1 4")}
    )
    assert outcome(listener, 1, noise(0.8), pause, noise(0.3), 1)[0] == heard
