"""The table alone decides who may give a command, and whether to ask first."""

import random

import pytest

from narrator.game.commands import CODES, VERBS, Command, Verb, keyed, parse
from narrator.game.state import MASKED
from narrator.language import notes, script
from narrator.table.confirming import needs_confirming
from narrator.table.door import KEYS, VOICE, Sender
from narrator.table.journal import Journal
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from tests.playing import CITY, PARTY, Game, city, club, sport, tournament

PHONE = Sender("keys", "phone")


def give(game, line, sender=KEYS):
    return game.table.submit(parse(line), sender)


def aloud(game, outcome):
    return " ".join(script.spoken(script.cues(game.console.language, outcome.public)))


def no_host(rules="city", roles=CITY, players=14):
    return Game(rules, roles, players, no_host=True).until("discussion")


def test_a_grave_command_waits_for_its_own_senders_confirm():
    game = sport().until("speech")
    asked = give(game, "remove 4", PHONE)
    assert notes.question(game.console.language, asked.question) == "Remove seat 4?"
    assert (asked.public, asked.command) == ([], None)
    assert all(give(game, "confirm", other).refusal for other in (KEYS, VOICE, Sender("keys", "tablet")))
    assert 4 in game.table.view().alive
    assert give(game, "confirm", PHONE).command == parse("remove 4")
    assert 4 not in game.table.view().alive
    assert give(game, "confirm", PHONE).refusal


def test_a_spoken_question_is_heard_and_the_keypad_may_answer_it():
    game = sport().until("speech")
    assert aloud(game, give(game, "remove 4", VOICE)) == "Number four leaves. Sure?"
    assert Verb.CONFIRM in game.table.view().spoken
    assert give(game, "confirm").command == parse("remove 4")
    assert Verb.CONFIRM not in game.table.view().spoken


@pytest.mark.parametrize(("sender", "between"), [(VOICE, "wait 5.1"), (KEYS, "wait 10.1"), (KEYS, "foul 2")])
def test_a_question_lapses(sender, between):
    game = sport().until("speech")
    give(game, "remove 4", sender)
    assert give(game.play(between), "confirm", sender).refusal
    assert 4 in game.table.view().alive


def test_what_would_be_refused_is_not_asked_about():
    game = sport().until("speech").play("leave 5")
    assert give(game, "remove 5").refusal.key == "seat_is_out"


def test_only_a_penalty_that_would_remove_is_asked_about():
    game = tournament().until("speech")
    for verb, times in (("foul 3", 3), ("technical 4", 1)):
        assert all(give(game, verb).command for _ in range(times))
        assert give(game, verb).question
        assert needs_confirming(parse(verb), game.table.view(), game.table.host_view())


@pytest.mark.parametrize("sender", [KEYS, VOICE])
def test_the_question_tells_an_onlooker_nothing_of_hidden_fouls(sender):
    def seen(hidden):
        game = club().play(*["foul 3"] * hidden).until("speech")
        outcome = give(game, "foul 3", sender)
        return outcome.question.words, outcome.public, game.table.view()

    assert seen(0) == seen(1) == seen(3)


def test_a_secret_is_not_taken_by_voice():
    game = club().until("night", day=2)
    assert all(give(game, line, VOICE).refusal for line in ("target 3", "foul 3"))
    assert not {Verb.TARGET, Verb.FOUL} & game.table.view().spoken
    assert give(game, "target 3").command


def test_with_no_host_a_third_foul_is_announced_and_the_table_may_object():
    game = no_host()
    assert give(game, "foul 1").command and give(game, "foul 1").command
    assert aloud(game, give(game, "foul 1")) == "Number one leaves. Sure?"
    assert not game.table.may_confirm(KEYS)
    assert give(game, "confirm").refusal.key == "may_object"
    assert give(game.play("wait 1.5"), "confirm").command == parse("foul 1")


def test_with_no_host_closing_a_vote_says_who_would_leave():
    game = no_host("party", PARTY, 13).until("vote").play("votes 1 for 4")
    assert aloud(game, give(game, "next")) == "Number four would leave, with one vote out of thirteen. Any objection?"
    assert give(game.play("votes 1 for 5", "wait 2"), "confirm").refusal
    assert aloud(game, give(game, "next")) == "Nobody would leave. Any objection?"


def test_a_drag_is_asked_about():
    game = city().point({8: 9}).until("drag")
    assert give(game, "target 3").question


def test_the_time_to_object_runs_from_the_end_of_the_line():
    played, clock = no_host(), VirtualClock()
    journal = Journal(played.table.journal.header)
    journal.entries = list(played.table.journal.entries)
    table = Table(journal, clock, speech_takes_time=True)
    question = table.submit(parse("remove 3"), KEYS).question
    clock.now = 5
    assert not table.may_confirm(KEYS)
    table.question_heard(question, 4)
    assert not table.may_confirm(KEYS)
    clock.now = 5.5
    assert table.may_confirm(KEYS)


def test_with_no_host_the_players_neither_set_nor_see_the_roles_and_each_deal_is_announced():
    game = Game("party", players=8, no_host=True)
    assert give(game, "role 1 mafia").refusal
    first = give(game, "deal")
    assert (first.secrets, aloud(game, first)) == ([], "The roles are dealt.")
    assert give(game, "undo").refusal and give(game, "swap 1 2").refusal and give(game, "set").command
    assert "dealt again" in aloud(game, give(game, "deal"))


@pytest.mark.parametrize("seed", range(6))
def test_random_presses_with_no_host_remove_nobody_by_day_without_a_spoken_question(seed):
    dice = random.Random(seed)
    game = no_host(*dice.choice([("city", CITY, 14), ("party", PARTY, 13)]))
    table, heard, removals = game.table, None, 0
    while table.view().phase != "over":
        before = table.view()
        verb = dice.choice([*sorted(before.verbs - {Verb.RULING, Verb.PAUSE}), *[Verb.CONFIRM] * 3])
        numbers = tuple(dice.randint(1, before.players) for _ in VERBS[verb].shape)
        outcome = table.submit(Command(verb, numbers), KEYS)
        if outcome.question and aloud(game, outcome):
            heard = outcome.question.command
        if table.view().alive != before.alive:
            assert verb is Verb.CONFIRM and outcome.command == heard and before.phase not in MASKED
            removals += 1
        game.send("wait 2")
    assert removals


def test_the_evenings_verbs_are_permitted_and_handed_back():
    game = Game("sport", {}).play("red wins")
    assert game.refuses("next game")
    assert Verb.WAS not in game.table.view().verbs
    game.table.in_evening, stored = True, len(game.table.journal.entries)
    assert give(game, "was 3 don", VOICE).command == Command(Verb.WAS, (3,), ("don",))
    assert aloud(game, give(game, "plus 3 for 4", VOICE)) == "Number four. Plus zero point three points. Sure?"
    assert give(game, "confirm", VOICE).command == parse("plus 3 for 4")
    assert give(game, "start", VOICE).command == Command(Verb.NEXT_GAME, words=("start",))
    assert give(game, "next game").question and give(game, "switch off", VOICE).question
    assert give(game, "plus 3 for 11", VOICE).refusal and give(game, "draw seats", VOICE).refusal
    assert len(game.table.journal.entries) == stored


def test_no_evening_verb_is_listened_for_in_a_game():
    game = sport().until("speech")
    game.table.in_evening = True
    assert not [verb for verb in game.table.view().spoken if VERBS[verb].evening]
    assert give(game, "switch off", VOICE).refusal


def test_each_code_is_one_verbs_and_its_keyed_numbers_make_a_short_form():
    rules = sport().table.view().rules
    assert len(CODES) == sum(action.code is not None for action in VERBS.values())
    for verb in CODES.values():
        command = keyed(verb, range(1, len(VERBS[verb].fields) + 1), rules)
        assert parse(str(command)) == command


def test_marks_are_public_or_the_hosts():
    game = club(technical_fouls=True).play("foul 3").until("speech").play("foul 3", "technical 5").until("night")
    language, table = game.play("remove 6").console.language, game.table

    def signs(marks):
        return {seat: "".join(notes.sign(language, it) for it in own) for seat, own in marks.items()}

    assert signs(table.view().marks) == {3: "●", 5: "T"}
    assert signs(table.host_view().marks) == {3: "●○", 5: "T", 6: "☾"}
    assert [(it.count, it.limit) for seat in (3, 5) for it in table.view().marks[seat]] == [(1, 4), (1, 2)]
