"""A number that is meant for one step never fills the next."""

import pytest

from narrator import settings
from narrator.game.commands import Command, Verb
from narrator.language.cues import Line
from narrator.settings import Settings
from tests.playing import TEN

ROLES = [f"role {seat} {role}" for seat, role in TEN.items()]
NOMINATES_NINE = {
    "keys": lambda room: room.keys("9").run(1).keys("Enter"),
    "voice": lambda room: room.run(1.5).say("nominate 9", began_ago=1.5),
    "key and voice": lambda room: room.keys("9").run(0.25).say("accepted"),
}


def speech_of(room, seat, nominees=()):
    room.give(*ROLES, "start", "expire", "expire", "expire")
    for speaker in range(1, seat):
        room.until("speech").give(*(f"nominate {it}" for it in nominees[speaker - 1 : speaker]), "next")
    return room.until("speech").run(3)


def ends(room, how):
    return room.keys("+") if how == "+" else room.run(left := room.evening.hosting.view().seconds + 0.01, pace=left / 6)


def nominations(room):
    events = (event for entry in room.evening.table.journal.entries for event in entry.events)
    return {event.facts["by"]: event.facts["seat"] for event in events if event.kind == "nominated"}


@pytest.mark.parametrize("way", NOMINATES_NINE)
@pytest.mark.parametrize("how", ["+", "timer"])
@pytest.mark.parametrize(("seat", "earlier"), [(3, (2,)), (10, (2, 7)), (10, ())])
def test_a_nomination_within_three_seconds_belongs_to_the_speaker(room, seat, earlier, how, way):
    ends(speech_of(room, seat, earlier), how).run(2.25)
    NOMINATES_NINE[way](room).run(10)
    assert nominations(room) == {**dict(enumerate(earlier, 1)), seat: 9}
    assert not any(entry.command.startswith("votes") for entry in room.evening.table.journal.entries)


def test_one_that_begins_later_belongs_to_the_next_speaker(room):
    speech_of(room, 3).keys("+").run(3.5).keys("9 Enter")
    assert nominations(room) == {4: 9}


def test_one_begun_in_the_speech_may_be_finished_after_it(room):
    speech_of(room, 3).run(50).keys("1").run(12).keys("0 Enter")
    assert nominations(room) == {3: 10}


def test_a_late_accepted_takes_the_seat_that_the_speaker_named(room):
    speech_of(room, 3).say("hint 9").keys("+").run(1).say("accepted")
    assert nominations(room) == {3: 9}


def test_time_is_called_once_and_at_once_after_the_last_speech(room):
    said = len(speech_of(room, 10, (2, 7)).said)
    assert ends(room, "timer").run(0.5).audio.lines[said:] == ["Time."]
    assert room.until("vote").said[said:].count("Time.") == 1


def test_the_end_of_the_last_speech_can_be_taken_back_or_paused(room):
    assert speech_of(room, 10, (2, 7)).keys("+ Backspace Enter").run(10).state.phase == "speech"
    assert room.state.nominees == (2, 7)
    assert room.keys("+ *").run(30).state.phase == "speech"
    assert room.keys("*").run(4).state.phase == "vote"


@pytest.mark.parametrize("again", ["4 Enter", "4"])
def test_a_count_keyed_twice_does_not_fall_on_the_next_nominee(room, again):
    speech_of(room, 10, (2, 7, 8)).keys("+").until("vote").keys(f"4 Enter {again}").until("vote").keys("Enter")
    assert (room.state.seat, room.state.counts) == (7, {2: 4})


def test_a_count_that_ends_the_day_is_not_the_mafias_choice(new_room):
    settings.save(Settings(rules="party"))
    room = new_room().give("role 1 mafia", "start").until("vote").keys("+ 4 Enter")
    assert (room.state.phase, room.state.choices) == ("night", {})


def test_a_count_that_ends_the_game_gives_no_points(new_room):
    settings.save(Settings(rules="party"))
    room = new_room().give("role 1 mafia", "start").until("vote").keys("1 Enter 6 Enter + 2 Enter 4 Enter")
    assert (room.state.phase, room.evening.record().extras) == ("over", [])


def test_the_kill_keyed_twice_names_no_suspect(room):
    room.give(*ROLES, "start").until("dawn").keys("3 Enter 3 Enter").until("best_move")
    assert room.notice.tone == "alarm"
    room.keys("Backspace 1 Enter 2 Enter Enter")
    assert room.evening.table.journal.entries[-1].command == "best move 1 2"


def test_a_spoken_exit_is_confirmed(new_room):
    settings.save(Settings(rules="party"))
    room = new_room().give("role 1 mafia", "start").until("vote").say("out 7").run(2)
    assert (7 in room.state.alive, room.said[-1]) == (True, "Number seven leaves. Sure?")
    assert 7 not in room.say("confirm").state.alive


@pytest.mark.parametrize("by_voice", [True, False])
def test_the_day_reopens_from_the_first_call_once_that_is_confirmed(new_room, by_voice):
    settings.save(Settings(rules="party"))
    room = new_room().give("role 1 mafia", "start").until("vote").give("out 7").until("night")
    room.say("undo") if by_voice else room.keys("Backspace")
    assert room.run(1).state.phase == "night"
    room.say("confirm") if by_voice else room.keys("Enter")
    assert (room.run(20).state.phase, 7 in room.state.alive, room.audio.music_on) == ("vote", True, False)


def test_taken_back_leaves_the_screen_with_the_next_command(room):
    assert "Taken back" in str(speech_of(room, 1).give("nominate 5", "undo").notice)
    assert "Taken back" not in str(room.give("nominate 6").notice)


def test_a_hidden_foul_leaves_the_screen_once_it_is_off(new_room):
    settings.save(Settings(rules="club"))
    room = new_room().give("start", "foul 3", "foul 4", "unfoul 3")
    assert [note.seat for note in room.scene.secrets if note.kind == "hidden_foul"] == [4]


def test_only_a_spoken_command_that_stood_refines_the_lesson(room):
    kept = speech_of(room, 1).clock.now
    room.say("foul 3").run(2).say("nominate 5").run(2).give(Command(Verb.UNDO)).run(30)
    assert room.audio.stood == [kept]


@pytest.mark.parametrize("skip", [lambda room: room.keys("+"), lambda room: room.say("next")])
def test_the_host_can_skip_the_rules_and_no_news_with_them(new_room, skip):
    def opening(act):
        room = new_room(flags="--new --rules city --players 14").deal().give("start")
        act(room.run(1)).until("night")
        assert room.evening.hosting.view().seconds > room.state.seconds - 1
        return [cue for _, cue in room.audio.sounded if isinstance(cue, Line)]

    whole = opening(lambda room: room)
    assert any(line.skippable for line in whole)
    assert set(opening(skip)) == {line for line in whole if not line.skippable}


def test_a_key_that_went_down_as_the_timer_ran_out_belongs_to_the_old_step(room):
    speech_of(room, 3).clock.now += 60
    assert room.keys("+").run(10).state.seat == 4
    assert room.evening.table.journal.entries[-1].command == "next"
