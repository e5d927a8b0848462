from itertools import pairwise

import pytest

from narrator.hearing import NearMiss, Unsure
from narrator.language.cues import Line, Tone
from tests.host.paper import LINE_SECONDS, Hosted
from tests.playing import TEN

PARTY = {1: "mafia", 2: "detective", 3: "doctor"}


def speaking(rules="sport"):
    return Hosted(rules, TEN).until("speech")


def test_a_timer_starts_when_the_line_has_ended():
    table = speaking().press("next").run(2)
    assert (table.view.seat, table.view.seconds) == (2, 60)
    assert table.run(10).view.seconds == pytest.approx(50, abs=0.3)


def test_a_tone_warns_at_ten_seconds():
    table = speaking().until("speech", seat=2)
    times = {cue: at for at, cue in table.sounded}
    assert times[Line("Time.")] - times[Tone.WARNING] == pytest.approx(10, abs=0.2)


def test_a_phrase_begun_in_the_speech_before_is_not_the_next_speakers():
    table = speaking().until("speech", seat=2)
    assert table.say("next", began_ago=6).say("nominate 5", began_ago=6).view.seat == 2
    assert table.table.journal.entries[-1].command == "nominate 5 by 1"


def test_a_speech_cannot_be_ended_before_it_is_announced():
    table = speaking().until("speech", seat=2, announced=False).run(1)
    assert table.say("next").press("next").view.seat == 2
    assert table.run(4).say("next").view.seat == 3


def test_a_count_said_twice_does_not_fall_on_the_next_nominee():
    table = speaking("club").press("nominate 5").until("speech", seat=2).press("nominate 6").until("vote")
    table.say("votes 4").run(1).say("votes 4")
    assert (table.view.seat, table.view.counts) == (6, {5: 4})


@pytest.mark.parametrize(("order", "fouls"), [("remove 3", 0), ("leave 3", 0), ("foul 3", 3), ("red wins", 0)])
def test_a_grave_phrase_needs_confirming_within_five_seconds_of_the_question(order, fouls):
    table = speaking().press(*["foul 3"] * fouls)
    before = table.table.state
    table.say(order).run(LINE_SECONDS + 5.5).say("confirm")
    assert table.table.state is before
    assert table.lines[-1].endswith("Sure?")
    table.say(order).run(LINE_SECONDS + 4.5).say("confirm")
    assert 3 not in table.view.alive or table.view.winner == "town"


def test_a_question_can_be_answered_before_its_end():
    assert 3 not in speaking().say("remove 3").run(1).say("confirm").view.alive


@pytest.mark.parametrize(("seconds", "is_taken"), [(14, True), (16, False)])
def test_a_question_closes_though_the_speaker_has_stalled(seconds, is_taken):
    table = speaking().say("remove 3")
    table.clock.now += seconds
    assert (3 not in table.say("confirm").view.alive) == is_taken


def test_another_command_drops_the_question():
    table = speaking().say("remove 3").say("foul 4").run(1).say("confirm")
    assert (len(table.view.alive), table.view.fouls) == (10, {4: 1})


def test_nothing_but_a_word_or_a_tone_sounds_over_a_player():
    table = speaking()
    before = len(table.sounded)
    for line in ("foul 3", "nominate 5", "nominate 6", "more time"):
        table.say(line).run(5)
    assert [cue for _, cue in table.sounded[before:]] == [
        Tone.DONE,
        Line("Accepted."),
        Line("Number five."),
        Tone.REFUSED,
        Tone.DONE,
    ]


def test_pause_cuts_the_news_and_resume_finishes_it():
    table = speaking().until("dawn").say("killed 3").run(4)
    assert table.lines[-1] == "Number three died in the night."
    table.say("pause").run(20).say("resume").run(8)
    assert table.lines[-4:-2] == ["Paused.", "Number three died in the night."]
    assert table.view.seconds > 17


def test_thank_you_ends_neither_a_paused_speech_nor_an_uncounted_free_vote():
    assert speaking().say("pause").run(3).say("next").view.seat == 1
    table = Hosted("party", PARTY, 6).until("vote")
    assert table.say("next").view.phase == "vote"
    assert table.say("votes 3 for 4").say("next").view.phase == "night"


def test_a_night_choice_is_never_taken_by_voice():
    table = Hosted("party", PARTY, 6).until("night").say("target 4").say("miss")
    assert table.table.state.choices == {}


def test_the_night_sounds_the_same_whatever_is_keyed_or_half_heard():
    def night(*keys):
        table = Hosted("party", PARTY, 6)
        while table.view.phase == "night":
            table.run(1)
            if keys and table.view.phase == "night":
                table.press(*keys)
                table.hosting.hear(Unsure(table.clock.now))
                table.hosting.hear(NearMiss(table.clock.now))
        return table.run(10).sounded

    assert night() == night("target 1", "target 5", "target 16", "undo", "miss", "next", "foul 2", "undo")


def test_the_seats_are_counted_at_an_even_pace():
    table = speaking().until("night", day=2)
    table.table.tick()
    due = []
    while table.view.call.role == "mafia":
        due.append(table.table.next_due())
        table.clock.now = due[-1]
        table.table.tick()
    assert [round(later - earlier, 3) for earlier, later in pairwise(due)] == [1.5] * 9


def test_doubt_is_asked_about_by_day():
    table = speaking()
    table.hosting.hear(Unsure(0))
    table.hosting.hear(NearMiss(0))
    assert [cue for _, cue in table.run(3).sounded[-2:]] == [Line("Which number?"), Tone.AGAIN]


def test_a_lost_speaker_pauses_the_game_and_its_line_is_said_again():
    table = speaking().press("next").run(1)
    table.hosting.lose_speaker()
    table.cut()
    assert (table.run(90).view.paused, table.view.seconds) == (True, 60)
    table.hosting.regain_speaker()
    assert table.run(5).lines.count("Number two, your minute.") == 2


def test_the_music_follows_an_undo_back_into_the_night():
    table = speaking().until("dawn").say("killed 3").until("best_move")
    assert not table.speech.music_on
    assert table.say("undo").view.phase == "dawn"
    assert table.speech.music_on
