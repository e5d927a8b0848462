"""What the console understands, and its virtual clock."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.game.commands import Verb, parse
from narrator.table import plain
from tests.game.random_play import Host
from tests.playing import TEN, Game, party, sport

LANGUAGES = ("en", "ru", "de", "ar")
WORDS = [*(word for verb in Verb for word in verb.split("_")), "for", "against", "wins", "red", "wait", "#", "number"]
WORDS += ["0", "1", "3", "10", "16", "9999", "9" * 400, "٣", "²", "1.5", "-1", ",", "don", "{seat}", "\0"]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_short_forms_work_in_every_language_and_letter_case(lang):
    game = Game("sport", lang=lang).play("ROLE 2 Don", "role 4 SHERIFF", "Role 7 mafia", "role 10 mafia", "Start")
    game.play("WAIT 80", "Nominate 3", "More Time", "FOUL 2").shows(nominees=[3], seconds=75, fouls={"2": 1})
    game.play("Black Wins").shows(winner="mafia")


@pytest.mark.parametrize(
    ("phrase", "short"),
    [
        ("Thank you.", "next"),
        ("number five accepted", "nominate 5"),
        ("number 5 accepted", "nominate 5"),
        ("foul number three", "foul 3"),
        ("remove number three", "remove 3"),
        ("pause the game", "pause"),
        ("repeat that", "repeat"),
        ("the town wins", "red wins"),
        ("foul ٣", "foul 3"),
    ],
)
def test_a_spoken_phrase_does_what_its_short_form_does_with_no_confirmation(phrase, short):
    assert sport().until("speech").play(phrase).answers == sport().until("speech").play(short).answers


@pytest.mark.parametrize("name", ["serial killer", "serial_killer", "Serial-Killer"])
def test_a_role_goes_by_its_key_or_its_name(name):
    Game("party", players=4).play(f"role 1 {name}", "start").shows(role="serial_killer")


@pytest.mark.parametrize("line", ["role 11 don", "role 0 don", "role 1 wizard", "role 1", "next", "foul 1", "undo"])
def test_a_slip_in_setup_is_refused(line):
    Game().refuses(line)


@pytest.mark.parametrize("line", ["role 1 don", "deal", "start", "target 1", "killed 1", "votes 1", "jester wins"])
def test_a_command_out_of_its_phase_is_refused(line):
    sport().until("speech").refuses(line)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join) | st.text(), st.sampled_from([0, 80, 680]))
def test_no_line_crashes_the_console(line, seconds):
    game = Game("sport", TEN).play("wait 80", "nominate 3", "next", "nominate 5", f"wait {seconds}")
    assert game.send(line) == (game.error is None)
    assert not (command := parse(line)) or parse(str(command)) == command


def test_seconds_are_rounded_up_and_a_wait_runs_across_steps():
    sport().play("wait 0.5").shows(seconds=60).play("wait 0,5").shows(seconds=59).play("wait 85").shows(
        seat=1, seconds=54
    )


def test_a_bare_wait_ends_one_step_and_is_refused_with_no_timer_running():
    game = sport().play("wait").shows(role="don", seconds=10).play("pause")
    game.refuses("wait")
    Game().refuses("wait")


@pytest.mark.parametrize("phase", ["night", "speech", "vote", "last_word"])
def test_a_paused_timer_never_runs_out_and_more_time_adds_fifteen_seconds(phase):
    game = sport().nominate(3, 5) if phase != "night" else sport()
    left = (game.vote(9) if phase == "last_word" else game).until(phase).play("wait 1").seconds
    game.play("pause", "pause", "wait 9999").shows(phase=phase, seconds=left, paused=True)
    game.play("more time", "resume", "resume", "wait 1").shows(phase=phase, seconds=left + 14, paused=False)


def test_a_command_given_while_paused_counts_and_the_game_stays_paused():
    sport().until("speech").play("pause", "nominate 3", "next", "wait 99").shows(seat=2, seconds=60, paused=True)


def test_repeat_says_the_announcement_again_and_leaves_the_timer():
    game = sport().until("speech", seat=2)
    said = game.said
    game.play("wait 5", "repeat").shows(said=said, seconds=55)


@pytest.mark.parametrize("line", ["pause", "resume", "more time", "target 1", "miss", "foul 1", "target 2", "what"])
def test_at_night_no_command_and_no_refusal_makes_a_sound(line):
    game = party()
    game.send(line)
    assert game.answer.cues == []


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(("name", "players"), [("sport", 10), ("club", 10), ("party", 15), ("city", 14)])
def test_the_plain_mode_has_words_for_a_whole_random_game(lang, name, players):
    host = Host(name, players, 3, lang=lang)
    for line in host.lines():
        host.send(line)
        console, view = host.game.console, host.game.table.view()
        shown = plain.render(console, host.game.answer) + plain.hint(view) + plain.help_text(console.language, view)
        assert "{" not in shown
