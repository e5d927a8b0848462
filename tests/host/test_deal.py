"""While the keypad is with a player, nothing opens the host's screen but the host's own key."""

import pytest

from narrator import settings
from narrator.game.commands import Command, Verb
from narrator.screen.inputs import Key, MenuKey
from narrator.settings import Settings

STAGES = {"unseen": "", "seen": "5", "third": "5 Enter 5 Enter", "done": "5 Enter " * 7}


@pytest.fixture
def room(new_room):
    settings.save(Settings(rules="party", players=7))
    return new_room()


def test_the_deal_flag_starts_the_round(new_room):
    room = new_room(flags="--rules party --players 7 --deal")
    assert (room.controls.round.seat, len(room.state.roles)) == (1, 7)


@pytest.mark.parametrize("stage", STAGES)
def test_a_restart_leaves_the_keypad_with_the_same_player(room, stage):
    before, roles = room.give("deal").keys(STAGES[stage]).controls.round, room.state.roles
    assert before
    assert (room.restart().controls.round, room.state.roles) == (before, roles)


@pytest.mark.parametrize("stage", STAGES)
def test_no_phrase_is_obeyed_and_no_menu_opens_during_the_round(room, stage):
    room.give("deal").keys(STAGES[stage]).run(1)
    assert room.audio.commands == []
    room.say("start").say("deal").say("undo").give(Command(Verb.START), MenuKey.OPEN)
    assert (room.state.phase, room.scene.page) == ("setup", None)
    assert [it.command for it in room.evening.table.journal.entries if not it.note] == [
        str(Command(Verb.DEAL, words=tuple(room.state.roles.values())))
    ]


def test_the_keypad_is_given_one_role_at_a_time_and_only_once_that_is_stored(room):
    room.give("deal")
    for seat in room.state.seats:
        assert (room.scene.host.roles, room.scene.secrets) == ({}, ())
        assert room.keys(".").scene.host.roles == {seat: room.state.roles[seat]}
        assert room.evening.table.journal.entries[-1].note["seen"]
        room.keys("Enter")


def test_the_host_takes_it_back_aloud_and_a_players_gesture_then_shows_nothing(room):
    assert room.deal().said[-1] == "The host has the keypad."
    assert room.restart().controls.round is None
    for key in (Key.DOT, Key.FIVE, Key.PEDAL):
        assert not room.hold(key).controls.peeking
        room.release().keys("Escape")
    assert room.keys("/").hold(Key.DOT).controls.peeking


def test_undoing_a_second_deal_passes_the_first_round_again(room):
    first = room.deal().state.roles
    room.deal().keys("Backspace Enter")
    assert (room.state.roles, room.controls.round.seat) == (first, 1)


def test_a_deal_by_voice_closes_the_menu(room):
    room.choose("Table decisions").say("deal")
    assert (room.loop.menu.is_open, room.controls.round.seat) == (False, 1)


def test_real_cards_are_drawn_seat_by_seat_under_music(new_room):
    room = new_room().choose("Draw real cards").run(150)
    calls = [line for line in room.said if line.startswith("Number")]
    assert calls[:3] == [
        "Number one wakes, and takes a card.",
        "Number one sleeps.",
        "Number two wakes, and takes a card.",
    ]
    assert (len(calls), room.audio.music_on) == (20, True)
    assert room.choose("Start the game").until("night").audio.music_on
    assert room.keys("3 Enter").scene.host.keyed == {3: "mafia"}


def test_the_draw_can_wait_for_the_host_and_never_wakes_two_seats(new_room):
    room = new_room().choose("Draw real cards", "Wait for me at each seat").run(60)
    assert room.choose("Next seat", "Next seat").run(60).said[-1] == "Number two wakes, and takes a card."
    assert not room.keys("Backspace").run(5).audio.music_on


def test_roles_are_keyed_as_they_wake(new_room):
    room = new_room().give("start").until("night").keys("3 Enter 6 Enter 9 Enter")
    assert room.until("night", role="don").keys("3 Enter").until("night", role="sheriff").keys("5 Enter")
    special = {seat: role for seat, role in room.state.roles.items() if role != "citizen"}
    assert special == {3: "don", 5: "sheriff", 6: "mafia", 9: "mafia"}


def test_a_seat_begun_in_the_dons_call_is_the_don_and_one_keyed_between_calls_is_refused(new_room):
    room = new_room().give("start").until("night", role="don").keys("3")
    room.until("night", role="sheriff", announced=False).keys("Enter")
    assert "Wait" in room.notice.detail
    assert room.keys("4 Enter").notice.tone == "alarm"
    assert room.scene.host.keyed == {3: "don"}


def test_seats_keyed_in_the_first_seconds_of_the_night_count(new_room):
    room = new_room().keys("+ Enter")
    assert room.notice.headline == "Who woke?"
    assert room.keys("3 Enter 6 Enter").notice.large == "3, 6"


def test_day_one_shows_that_the_set_is_incomplete_until_it_is_whole(new_room):
    room = new_room().give("start", "role 3 don", "role 6 mafia", "role 9 mafia")
    assert not room.until("night", role="sheriff").scene.warnings
    assert "Sheriff" in room.until("speech").shown.strip.text
    assert not room.give("role 5 sheriff").scene.warnings


@pytest.mark.parametrize("flags", ["", "--no-host"])
def test_a_player_who_deals_again_is_heard_doing_so(room, flags):
    room.restart(f"--new {flags}").give("deal").keys("5 / + 5 Enter")
    assert any("dealt again" in line or "deal has been cancelled" in line for line in room.said)


def test_a_role_that_has_been_seen_does_not_look_like_the_usual_prompt(room):
    assert not room.give("deal").shown.body.is_alarm
    assert room.keys("5").shown.body.is_alarm
