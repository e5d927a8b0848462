from itertools import pairwise

import pytest

from narrator.hearing import NearMiss, Unsure
from narrator.language.cues import Line, Tone
from tests.host.paper import LINE_SECONDS

PARTY = {1: "mafia", 2: "detective", 3: "doctor"}


def test_a_timer_starts_when_the_line_has_ended(started):
    room = started().until("speech").give("next").run(2)
    assert (room.view.seat, room.view.seconds) == (2, 60)
    assert room.run(10).view.seconds == pytest.approx(50, abs=0.3)


def test_a_tone_warns_at_ten_seconds(started):
    room = started().until("speech").until("speech", seat=2)
    times = {cue: at for at, cue in room.audio.sounded}
    assert times[Line("Time.")] - times[Tone.WARNING] == pytest.approx(10, abs=0.2)


def test_a_phrase_begun_in_the_speech_before_is_not_the_next_speakers(started):
    room = started().until("speech").until("speech", seat=2)
    assert room.say("next", began_ago=6).say("nominate 5", began_ago=6).view.seat == 2
    assert room.table.journal.entries[-1].command == "nominate 5 by 1"


def test_a_speech_cannot_be_ended_before_it_is_announced(started):
    room = started().until("speech").until("speech", seat=2, announced=False).run(1)
    assert room.say("next").give("next").view.seat == 2
    assert room.run(4).say("next").view.seat == 3


def test_a_count_said_twice_does_not_fall_on_the_next_nominee(started):
    room = started("club").until("speech").give("nominate 5").until("speech", seat=2).give("nominate 6").until("vote")
    room.say("votes 4").run(1).say("votes 4")
    assert (room.view.seat, room.view.counts) == (6, {5: 4})


@pytest.mark.parametrize(("order", "fouls"), [("remove 3", 0), ("leave 3", 0), ("foul 3", 3), ("red wins", 0)])
def test_a_grave_phrase_needs_confirming_within_five_seconds_of_the_question(started, order, fouls):
    room = started().until("speech").give(*["foul 3"] * fouls)
    before = room.state
    room.say(order).run(LINE_SECONDS + 5.5).say("confirm")
    assert room.state is before
    assert room.audio.lines[-1].endswith("Sure?")
    room.say(order).run(LINE_SECONDS + 4.5).say("confirm")
    assert 3 not in room.view.alive or room.view.winner == "town"


def test_a_question_can_be_answered_before_its_end(started):
    assert 3 not in started().until("speech").say("remove 3").run(1).say("confirm").view.alive


@pytest.mark.parametrize(("seconds", "is_taken"), [(14, True), (16, False)])
def test_a_question_closes_though_the_speaker_has_stalled(started, seconds, is_taken):
    room = started().until("speech").say("remove 3")
    room.clock.now += seconds
    assert (3 not in room.say("confirm").view.alive) == is_taken


def test_another_command_drops_the_question(started):
    room = started().until("speech").say("remove 3").say("foul 4").run(1).say("confirm")
    assert (len(room.view.alive), room.view.fouls) == (10, {4: 1})


def test_nothing_but_a_word_or_a_tone_sounds_over_a_player(started):
    room = started().until("speech")
    before = len(room.audio.sounded)
    for line in ("foul 3", "nominate 5", "nominate 6", "more time"):
        room.say(line).run(5)
    assert [cue for _, cue in room.audio.sounded[before:]] == [
        Tone.DONE,
        Line("Accepted."),
        Line("Number five."),
        Tone.REFUSED,
        Tone.DONE,
    ]


def test_pause_cuts_the_news_and_resume_finishes_it(started):
    room = started().until("speech").until("dawn").say("killed 3").run(4)
    assert room.audio.lines[-1] == "Number three died in the night."
    room.say("pause").run(20).say("resume").run(8)
    assert room.audio.lines[-4:-2] == ["Paused.", "Number three died in the night."]
    assert room.view.seconds > 17


def test_thank_you_ends_neither_a_paused_speech_nor_an_uncounted_free_vote(started):
    assert started().until("speech").say("pause").run(3).say("next").view.seat == 1
    room = started("party", PARTY, 6).until("vote")
    assert room.say("next").view.phase == "vote"
    assert room.say("votes 3 for 4").say("next").view.phase == "night"


def test_a_night_choice_is_never_taken_by_voice(started):
    room = started("party", PARTY, 6).until("night").say("target 4").say("miss")
    assert room.state.choices == {}


def test_the_night_sounds_the_same_whatever_is_keyed_or_half_heard(started):
    def night(*keys):
        room = started("party", PARTY, 6)
        began = room.clock.now
        while room.view.phase == "night":
            room.run(1).run(pace=0).run(pace=0)
            if keys and room.view.phase == "night":
                room.give(*keys, pace=0)
                room.evening.hosting.hear(Unsure(room.clock.now))
                room.evening.hosting.hear(NearMiss(room.clock.now))
        return [(round(at - began, 3), cue) for at, cue in room.run(10).audio.sounded]

    assert night() == night("target 1", "target 5", "target 16", "undo", "miss", "next", "foul 2", "undo")


def test_the_seats_are_counted_at_an_even_pace(started):
    room = started().until("speech").until("night", day=2)
    room.table.tick()
    due = []
    while room.view.call.role == "mafia":
        due.append(room.table.next_due())
        room.clock.now = due[-1]
        room.table.tick()
    assert [round(later - earlier, 3) for earlier, later in pairwise(due)] == [1.5] * 9


def test_doubt_is_asked_about_by_day(started):
    room = started().until("speech")
    room.evening.hosting.hear(Unsure(room.clock.now))
    room.evening.hosting.hear(NearMiss(room.clock.now))
    assert [cue for _, cue in room.run(3).audio.sounded[-2:]] == [Line("Which number?"), Tone.AGAIN]


def test_a_lost_speaker_pauses_the_game_and_its_line_is_said_again(started):
    room = started().until("speech").give("next").run(1)
    room.audio.plug(False)
    assert (room.run(90).view.paused, room.view.seconds) == (True, 60)
    room.audio.plug(True)
    assert room.run(5).audio.lines.count("Number two, your minute.") == 2


def test_the_music_follows_an_undo_back_into_the_night(started):
    room = started().until("speech").until("dawn").say("killed 3").until("best_move")
    assert not room.evening.speech.music_on
    assert room.say("undo").view.phase == "dawn"
    assert room.evening.speech.music_on
