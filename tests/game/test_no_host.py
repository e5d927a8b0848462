"""A game in which everyone plays."""

import pytest

from narrator import rulesets
from narrator.errors import Problem
from narrator.game import secret
from narrator.game.commands import parse
from narrator.table.confirming import needs_confirming
from tests.playing import CITY, PARTY, Game


def party(**more):
    return Game("party", PARTY, 13, no_host=True, **more)


def city(**more):
    return Game("city", CITY, 14, no_host=True, **more)


@pytest.mark.parametrize("name", ["sport", "club", "tournament"])
def test_a_game_of_speeches_needs_its_referee(name):
    with pytest.raises(Problem, match="needs a referee"):
        rulesets.check_no_host(rulesets.load(name))


def test_it_is_stored_with_the_game(tmp_path):
    party(path=tmp_path / "g").close()
    again = Game(path=tmp_path / "g")
    again.close()
    assert again.table.view().no_host


def test_a_role_is_told_what_to_do_and_has_longer_unless_the_table_chose_a_length():
    game = party().shows(seconds=25)
    assert game.said[-1] == "If that is you, open your eyes, and touch a seat on the screen."
    assert game.play("wait").said[:2] == ["The mafia sleeps.", "Close your eyes."]
    party(options={"night_seconds": 10}).shows(seconds=10)


def test_the_first_answer_is_final_but_a_choice_with_no_answer_can_be_changed():
    game = party().play("target 1", "target 10").until("night", role="detective").play("miss", "target 5")
    for line in ("target 8", "miss", "undo", "swap 3 4"):
        game.refuses(line)
        game.shows(secret=None, said=[])
    assert game.night().out == [10]


@pytest.mark.parametrize("line", ["remove 3", "leave 3", "foul 3", "mafia wins", "more time"])
def test_the_one_player_who_is_awake_can_only_choose(line):
    game = party()
    game.refuses(line)
    assert game.said == [] and parse(line).verb not in game.table.view().verbs


def test_the_called_role_sees_its_own_answer_and_the_next_sees_nothing():
    game = party().until("night", role="detective").play("target 5")
    shown = game.table.role_view()
    assert (shown.answers, shown.can_choose) == (
        (secret.Chosen("detective", 5), secret.Checked("detective", 5, True)),
        False,
    )
    shown = game.play("wait").table.role_view()
    assert (shown.call.role, shown.answers, shown.can_choose) == ("watcher", (), True)
    assert game.until("discussion").table.role_view() is None


def test_a_paused_night_takes_no_choice_and_shows_no_answer():
    game = party().until("night", role="detective").play("pause")
    game.refuses("target 5")
    assert game.play("resume", "target 5", "pause").table.role_view() is None


def test_a_dead_roles_call_takes_no_input_and_sounds_the_same():
    dead, alive = (party().night(mafia=seat).until("night", role="detective") for seat in (3, 1))
    assert (dead.said, dead.seconds) == (alive.said, alive.seconds)
    assert not dead.table.role_view().can_choose
    assert dead.play("target 5").shows(secret=None).table.role_view().answers == ()


def test_the_hosts_view_holds_no_secret_until_the_end():
    game = party().play("target 1")
    assert (game.table.host_view().roles, game.table.host_view().choices) == ({}, {})
    assert game.night().play("draw").table.host_view().roles[3] == "detective"


@pytest.mark.parametrize("lines", [(), ("remove 10",), ("draw",), ("mayor 9",), ("mayor 1",), ("bomb 8 1",)])
def test_undo_neither_reopens_the_night_nor_takes_back_what_showed_a_role(lines):
    city().night(mafia=11).play(*lines).refuses("undo")


def test_undo_is_refused_alike_whether_or_not_anyone_chose_at_night():
    assert party().night().refuses("undo") == party().night(doctor=1).refuses("undo")


def test_a_deal_cannot_be_taken_back():
    Game("party", players=7, no_host=True).play("deal").refuses("undo")


def test_a_slip_by_day_that_showed_nothing_is_taken_back():
    party().night().play("next", "votes 3 for 1", "undo", "undo").shows(phase="discussion")


@pytest.mark.parametrize("claim", ["mayor 1", "bomb 1 2"])
def test_a_claim_is_confirmed_and_a_false_one_is_announced_and_costs_a_foul(claim):
    game = city().night()
    assert needs_confirming(parse(claim), game.table.view(), game.table.host_view())
    game.play(claim).shows(fouls={"1": 1}, phase="discussion")
    assert "that claim is false" in game.heard and "your first foul" in game.heard
    assert game.play(claim, claim).out == [1]


def test_a_bomb_that_the_rules_forbid_is_refused_alike_for_the_bomber_and_anyone_else():
    game = city(options={"bomber": "voted_out"}).night()
    assert game.refuses("bomb 8 1") == game.refuses("bomb 2 1")


@pytest.mark.parametrize("lang", ["en", "ru", "de", "ar"])
def test_the_game_is_explained_on_request_in_few_words_that_can_be_skipped(lang):
    game = Game("party", players=7, no_host=True, lang=lang).play("explain")
    assert 50 < len(game.heard.split()) < 160
    assert all(line.skippable for line in game.answer.cues)
    game.play("deal", "start").refuses("explain")
