"""A host's slips, put right without undoing everything since."""

import pytest

from narrator.game.commands import Command, Verb, parse
from narrator.language.cues import Music
from narrator.table.confirming import needs_confirming
from tests.playing import TEN, Game, city, club, party, sport


def asks(game, line, **how):
    return needs_confirming(parse(line), game.table.view(), game.table.host_view(), **how)


def test_a_count_that_ended_the_day_is_taken_back_in_the_first_call():
    game = sport().nominate(3, 5).vote(5, 5, 5, 5).play("votes 4", "wait 3")
    assert asks(game, "undo", spoken=True)
    game.play("undo").shows(phase="lift", day=1, paused=True)
    assert game.said[:3] == [
        "The mafia withdraws.",
        "Everyone wakes. The day was ended by mistake.",
        "The count is taken back.",
    ]
    assert Music(False) in game.answer.cues
    assert game.play("votes 7").out == [3, 5]


def test_a_night_choice_is_taken_back_before_the_day_is():
    game = party().until("vote").play("out 10", "target 1")
    assert not asks(game, "undo", spoken=True)
    game.play("undo").shows(phase="night", said=[]).play("undo").shows(phase="vote")
    assert game.out == []


@pytest.mark.parametrize(
    "late",
    [lambda: party().until("vote").play("out 10", "wait"), lambda: sport().nominate(3, 5).vote(6, 4).until("night")],
)
def test_after_the_first_call_or_when_a_timer_ended_it_the_day_stays_closed(late):
    game = late()
    game.refuses("undo")
    assert game.said == [] and not asks(game, "undo", spoken=True)


def test_undo_keeps_the_time_that_was_added():
    game = sport().until("speech").play("more time", "wait 5", "next", "undo").shows(seconds=70)
    assert game.table.view().full_seconds == 75


def test_undoing_a_victim_by_day_asks_for_the_masks_again():
    game = Game("sport", {}).night().until("dawn").play("killed 5", "undo").shows(phase="dawn")
    assert "We go back to the night. Masks on again." in game.said


def test_a_foul_comes_off_with_the_penalty_not_yet_served():
    game = sport().until("speech").play("foul 9", "foul 9", "foul 9", "nominate 5", "next", "foul 2", "unfoul 9")
    game.shows(seat=2, nominees=[5], fouls={"2": 1, "9": 2}).until("speech", seat=9).shows(seconds=60)


def test_a_foul_taken_off_before_its_announcement_is_not_announced():
    assert "foul" not in sport().until("speech").play("foul 9", "unfoul 9", "next").shows(fouls={}).heard


def test_a_silence_ends_with_its_foul_unless_the_silencer_gave_it_too():
    city().night(silencer=1).play("foul 1", "foul 1", "foul 3", "foul 3", "unfoul 1", "unfoul 3").shows(silenced=[1])


def test_the_latest_foul_comes_off_and_a_hidden_one_in_silence():
    game = club().until("speech").play("foul 6").until("night").play("foul 6").until("speech").play("unfoul 6")
    assert (game.answer.cues, game.fouls, game.table.host_view().hidden_fouls) == ([], {"6": 1}, {})
    game.play("unfoul 6").shows(fouls={}).refuses("unfoul 6")
    assert game.answer.cues == []


@pytest.mark.parametrize("new", [sport, club])
def test_at_night_a_foul_comes_off_at_dawn(new):
    game = new().until("speech").play("foul 6").until("night").play("foul 6", "unfoul 6", "unfoul 6")
    game.shows(fouls={"6": 1}, said=[]).refuses("unfoul 6")
    game.night().shows(fouls={})


def test_a_seat_that_is_out_keeps_its_fouls():
    sport().until("speech").play(*["foul 6"] * 4).refuses("unfoul 6")


def test_a_technical_foul_comes_off_a_seat_that_has_no_other():
    game = (
        sport(technical_fouls=True).until("speech").play("technical 6", "foul 6", "unfoul 6", "unfoul 6", "technical 6")
    )
    assert (game.out, game.table.state.penalties["technical"]) == ([], {6: 1})


def test_a_forgotten_nomination_takes_its_place_in_the_order_of_the_speeches():
    game = sport().nominate(4).play("next", "next", "nominate 7", "nominate 2 by 2").shows(seat=3, nominees=[4, 2, 7])
    assert game.heard == "Accepted. Number two. That nomination is by number two."
    for line in ("nominate 9 by 2", "nominate 9 by 5", "nominate 9"):
        game.refuses(line)
    game.play("withdraw").shows(nominees=[4, 2])


def test_a_late_nomination_starts_the_vote_again_until_its_first_count():
    game = (
        sport()
        .nominate(4, 7)
        .until("vote")
        .play("wait", "nominate 8 by 10")
        .shows(seat=4, seconds=2, nominees=[4, 7, 8])
    )
    assert "The vote starts again." in game.said
    game.play("votes 1").refuses("nominate 6 by 5")


@pytest.mark.parametrize("seat", [4, 7, 9])
def test_a_closed_count_never_grows(seat):
    game = sport().nominate(2, 7, 4).vote(4, 0).play(f"leave {seat}").shows(phase="vote", seat=2)
    assert (game.nominees, game.table.view().counts) == ([it for it in (2, 7, 4) if it != seat], {})


def test_where_unused_votes_are_dropped_the_counts_stand():
    assert club().nominate(2, 7, 4).vote(4, 0).play("leave 4").out == [2, 4]


def test_roles_are_keyed_in_silence_as_they_wake():
    game = Game("sport", {}).play("role 2 mafia", "role 7 mafia", "role 10 mafia", "wait", "role 2 don").shows(said=[])
    assert not game.table.view().has_roles
    game.until("speech").play("role 4 sheriff")
    assert game.answer.cues == []
    game.refuses("role 5 sheriff")
    assert game.answer.cues == []
    assert game.night(sheriff=7).secrets == [{"seat": 7, "answer": True}]


def test_a_set_that_is_not_whole_by_the_second_night_leaves_the_game_with_cards_only():
    game = Game("sport", {}).play("role 2 don", "role 7 mafia", "role 10 mafia").until("night", day=2)
    game.refuses("role 4 sheriff")
    assert game.night(sheriff=7).secrets == []


def test_roles_that_show_a_side_to_have_won_end_the_game():
    game = Game("sport", {}).until("speech").play("remove 2", "remove 7", "remove 10")
    game.play(*(f"role {seat} {role}" for seat, role in TEN.items())).shows(phase="over", winner="town")


def test_what_needs_confirming():
    game = club(technical_fouls=True).play("foul 3", "foul 3", "foul 3").until("speech").play("technical 4", "leave 5")
    lines = (
        "foul 3",
        "foul 4",
        "technical 3",
        "technical 4",
        "remove 3",
        "remove 5",
        "forfeit 5",
        "draw",
        "next",
        "out 3",
    )
    assert [line for line in lines if asks(game, line)] == [
        "foul 3",
        "foul 4",
        "technical 4",
        "remove 3",
        "forfeit 5",
        "draw",
    ]


def restarted(game):
    game.close()
    again = Game(path=game.table.journal.path)
    again.close()
    return again


def test_a_restart_gives_a_checks_answer_again_once(tmp_path):
    game = restarted(Game("sport", TEN, path=tmp_path / "g").night().until("night", role="sheriff").play("target 7"))
    assert game.play("resume").secret == {"seat": 7, "answer": True}
    assert game.play("pause", "resume").secret is None


def test_a_restart_gives_the_watchers_answer_again(tmp_path):
    game = Game("party", {1: "mafia", 2: "watcher"}, 6, path=tmp_path / "g").play(
        "target 5", "wait", "target 5", "wait"
    )
    assert restarted(game).play("resume").secret == {"seat": 5, "visitors": [1]}


@pytest.mark.parametrize(("lines", "again"), [((), True), (("wait 2",), False), (("foul 5",), False)])
def test_a_restart_just_after_dawn_wakes_the_table_and_names_the_dead(tmp_path, lines, again):
    game = restarted(Game("club", TEN, path=tmp_path / "g").night().night(mafia=3).play(*lines)).play("resume")
    assert ("Everyone wakes. Number three died" in game.heard) == again


def test_a_restart_just_after_nightfall_masks_the_table(tmp_path):
    game = restarted(Game("sport", TEN, path=tmp_path / "g").night().until("night")).play("resume")
    assert "Night is falling. Masks on." in game.said


def test_a_late_nomination_is_never_stale():
    game = sport().until("speech")
    step = game.table.step
    assert game.play("next").table.submit(Command(Verb.NOMINATE_BY, (5, 1), step=step)).refusal is None
