"""What a referee puts on record, mends and asks."""

import pytest

from narrator.game import marks, public, secret
from narrator.table import entries
from tests.playing import TEN, Game, city, club, party, sport, tournament


def stored(game, *kinds):
    events = (entries.typed(it) for entry in entries.standing(game.table.journal.entries) for it in entry.events)
    return [event for event in events if isinstance(event, kinds)]


def hands(game):
    return [(it.seat, list(it.voters)) for it in stored(game, public.VotersNamed)]


def test_one_nomination_is_struck_and_the_rest_stand():
    game = sport(withdrawals=False).nominate(2, 7, 9).play("withdraw by 1", "nominate 6 by 1")
    game.shows(seat=3, nominees=[6, 7, 9])
    assert game.play("withdraw by 3").refuses("withdraw by 3") == "Number 3 has no nomination standing."
    game.play("nominate 4").shows(nominees=[6, 7, 4])


def test_striking_a_nominee_starts_the_vote_again_until_its_first_count():
    game = sport().nominate(2, 7, 9).until("vote").play("withdraw by 1").shows(phase="vote", seat=7, nominees=[7, 9])
    assert "too late" in game.play("votes 1").refuses("withdraw by 2")


def test_the_voters_are_counted_and_the_rest_go_to_the_last_nominee():
    game = sport().nominate(2, 7, 9, 4).until("vote").play("voters 3 1")
    assert game.table.view().voters == {2: (1, 3)}
    assert game.refuses("voters 3 5") == "Number 3 has already voted."
    game.play("votes 0", "voters 10", "wait").shows(phase="last_word", seat=4)
    assert hands(game) == [(2, [1, 3]), (9, [10]), (4, [2, 4, 5, 6, 7, 8, 9])]


def test_after_a_bare_count_the_rest_are_not_known():
    assert hands(sport().nominate(2, 7).vote(3).play("wait")) == []


def test_a_seat_that_is_out_does_not_vote_and_a_revote_and_a_lift_start_afresh():
    game = sport().until("speech").play("leave 9", "leave 8").nominate(2, 7).until("vote")
    assert "left the game" in game.refuses("voters 9")
    for _ in range(2):
        game.until("vote").play("voters 1 2 3 4", "wait")
    game.until("lift").play("voters 1 2 3")
    assert hands(game) == [(2, [1, 2, 3, 4]), (7, [5, 6, 7, 10])] * 2 + [(None, [1, 2, 3])]
    assert game.out == [8, 9]


def test_a_colour_goes_on_record_in_silence():
    game = sport().until("speech", seat=2).play("says red 5")
    assert game.answer.cues == []
    assert stored(game.play("says black 9"), public.ColourSaid)[1] == public.ColourSaid(9, 2, "black").on(1)
    assert game.until("night").refuses("says red 5")


@pytest.mark.parametrize(("phase", "sounds"), [("speech", 1), ("night", 0)])
def test_a_forgotten_best_move_is_taken_once_until_the_game_ends(phase, sounds):
    game = sport().night().night(mafia=5).until(phase)
    assert game.table.view().plain != "best_move"
    assert len(game.play("best move 2 7 1").answer.cues) == sounds
    assert [(it.seat, list(it.seats)) for it in stored(game, public.BestMoveNamed)] == [(5, [2, 7, 1])]
    assert game.refuses("best move 2 7 10")


def shot(seat):
    return sport().night().night(mafia=seat, don=4, sheriff=7)


def test_a_wrong_shot_is_mended_and_the_checks_and_fouls_stand():
    game = shot(5).play("foul 3", "next", "shot 6").shows(phase="best_move", seat=6, fouls={"3": 1})
    assert game.heard.startswith("The night's result is corrected. Number five is back in the game. Number six died")
    assert game.out == [6]
    assert game.table.state.nights[1].choices == {"mafia": 6, "don": 4, "sheriff": 7}
    assert [it.seat for it in stored(game, public.SeatLeft, public.FoulGiven)] == [6, 3]
    assert [it.seat for it in stored(game, secret.Checked)] == [4, 7]
    assert len(stored(game, secret.NightEnded)) == len(stored(game, public.Morning)) == 2


def test_a_shot_becomes_a_miss_and_back_and_undo_takes_a_mending_back():
    game = shot(5).play("shot missed").shows(phase="speech", seat=2)
    assert game.out == stored(game, public.SeatLeft) == []
    assert [it.seat for it in stored(game.play("shot 8"), public.SeatLeft)] == game.out == [8]
    game.play("undo", "undo").shows(phase="best_move", seat=5)
    assert [it.seat for it in stored(game, public.SeatLeft)] == [5]


def test_a_game_that_a_wrong_shot_ended_goes_on():
    game = sport(final_word=False).until("speech").play("leave 1", "leave 3", "leave 5").night(mafia=6)
    game.shows(winner="mafia").play("shot missed").shows(phase="speech", winner=None)
    assert stored(game, public.GameOver) == []


def test_a_shot_stands_once_the_day_has_built_on_it():
    assert shot(5).nominate(3).refuses("shot 6")
    assert shot(5).until("speech", seat=3).refuses("shot 6")
    assert sport().until("speech").refuses("shot 6")
    assert city().night(mafia=7).until("drag").play("target 10").refuses("shot 11")


def test_a_mended_shot_that_was_stopped_is_not_named():
    game = party().night(mafia=1, doctor=10).play("shot 10")
    assert game.out == [] and "ten" not in game.heard + game.play("undo").heard


@pytest.mark.parametrize(
    ("orders", "ending"),
    [(["remove 1"], "black wins"), (["technical 1"] * 2, "forfeit 3"), (["foul 1"] * 4, "draw")],
)
def test_a_nights_removal_does_not_lapse_when_the_game_ends_that_night(orders, ending):
    game = tournament().play(*orders, ending).shows(phase="over")
    assert [(it.seat, it.cause) for it in stored(game, public.SeatLeft)] == [(1, "removed")]


def test_the_marks_of_the_stored_events_are_the_hosts():
    game = club(technical_fouls=True).play("foul 3", "technical 4").until("speech").play("foul 3", "foul 5", "unfoul 5")
    counted = marks.counted(game.table.view().rules, stored(game, object))
    assert counted == game.table.host_view().marks and set(counted) == {3, 4}


def test_the_host_sees_which_roles_are_still_missing():
    game = Game("sport", {}).play("role 2 don", "role 7 mafia").until("speech")
    assert sorted(game.table.host_view().missing_roles) == ["mafia", "sheriff"]
    assert game.play("role 4 sheriff", "role 10 mafia").table.host_view().missing_roles == ()
    assert game.table.host_view().roles.items() >= TEN.items()


def test_the_questions_are_answered_and_change_nothing():
    game = tournament().nominate(7, 4).play("foul 8", "foul 8", "technical 8", "leave 1", "wait 12")
    before = game.table.state, len(game.table.journal.entries)
    assert [game.play(f"ask {it}").heard for it in ("nominees", "time", "fouls")] == [
        "Nominated so far: Number seven. Number four.",
        "About fifty seconds left.",
        "Number eight. Fouls: two. Technical fouls: one.",
    ]
    assert game.play("who is still in").heard.startswith("Still playing: Number two. Number three.")
    assert (game.table.state, len(game.table.journal.entries)) == before


def test_no_question_tells_a_secret():
    game = club().play("foul 4")
    for question in ("nominees", "alive", "time", "fouls"):
        assert game.refuses(f"ask {question}") and game.answer.cues == []
    assert game.until("speech").play("ask fouls").said == ["Nobody has a foul."]


def test_the_explanation_has_each_role_in_play_and_every_way_to_win():
    small, large = (Game("party", players=players).play("explain").heard for players in (5, 13))
    assert all(words in small for words in ("The detective checks", "The doctor protects", "as many as"))
    assert all(words in large and words not in small for words in ("The watcher", "jester wins", "killer wins"))
    assert "red or black" in Game("sport").play("explain").heard and "phones away" in sport().heard
    assert "miss too many nights" in Game("club").play("explain").heard


def test_the_explanation_of_a_hidden_set_tells_nothing_of_it():
    one, other = (city({1: "boss", 2: "mafia", 3: it}, 8, hidden_set=True) for it in ("sniper", "doctor"))
    assert one.until("discussion").play("explain").said == other.until("discussion").play("explain").said


def test_nothing_is_said_twice_as_a_vote_ends():
    game = sport().nominate(2, 7).vote(5, 5).vote(5, 5).shows(phase="lift")
    assert "I count" not in game.heard and "Split" not in game.heard


def test_the_sheet_says_what_each_check_asked():
    heard = shot(5).play("red wins", "sheet").heard
    assert "that is the Sheriff" in heard and "that player is black" in heard


def test_the_journal_remembers_its_language(tmp_path):
    game = Game("sport", {}, path=tmp_path / "game.jsonl")
    game.table.journal.set_language("ru")
    game.play("foul 3").close()
    contents = entries.read(tmp_path / "game.jsonl")
    assert (contents.header.language, len(contents.entries)) == ("ru", 2)
    assert [path.name for path in tmp_path.iterdir()] == ["game.jsonl"]
