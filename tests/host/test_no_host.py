"""Everyone plays: the keypad lies in the middle, and shows no secret but the called role's own."""

import random

import msgspec
import pytest

from narrator import cli, settings
from narrator.game.state import MASKED
from narrator.hearing.settings import HearingSettings
from narrator.language import script
from narrator.screen.building import touches
from narrator.screen.inputs import Key, Pick, Press
from narrator.screen.model import Panel
from narrator.settings import Settings
from narrator.table.door import KEYS, OBJECTION_SECONDS
from tests.host.paper import LINE_SECONDS
from tests.keypad.hosting import CITY

PARTY = {1: "mafia", 2: "mafia", 3: "detective", 4: "doctor", 5: "watcher"}
REVEALING = ("exit", "role_revealed", "side_revealed", "silenced", "mayor", "false_claim", "drag", "may_drag", "over")


@pytest.fixture
def no_host(started):
    return lambda rules="party", roles=PARTY, players=9: started(rules, roles, players, "--no-host")


def test_one_row_of_the_menu_leads_from_the_first_screen_to_a_game(room):
    assert "referee" in room.choose("No host").scene.page.note
    room.adjust("Head count", -3).leave_menu().touch(Key.ROLES, Key.ROLES)
    explained = len(" ".join(room.said).split())
    assert 40 < explained < 160, "under a minute"
    room.touch(Key.NEXT)
    for seat in ("one", "two", "three", "four", "five", "six", "seven"):
        assert room.said[-1] == f"Number {seat}, take the keypad and look at your role."
        room.touch(Key.DOT, Key.ENTER)
    assert room.touch(Key.NEXT, Key.NEXT, Key.ENTER).state.phase == "night"
    assert room.restart().scene.view.no_host


def test_rules_that_need_a_referee_say_so(capsys):
    assert cli.main(["play", "--appliance", "--no-host", "--rules", "club"]) == 2
    assert "referee" in capsys.readouterr().err


def test_nobody_can_key_a_role_see_the_cards_again_or_keep_a_broken_off_deal(new_room):
    room = new_room(flags="--no-host").keys("3 Enter 5 Enter").give("role 3 mafia")
    assert room.state.roles == {}
    assert room.keys("0 Enter 5 Enter Backspace +").state.roles == {}
    roles = room.deal().state.roles
    assert not room.keys("/ 1 2 Enter").controls.round
    assert room.keys("Backspace Enter / 5 Enter 1 Enter 2 Enter").state.roles == roles


def test_a_role_sees_its_one_answer_only_while_it_is_awake(no_host):
    room = no_host().until("night", role="detective").touch(Pick(1), Key.ENTER)
    answer = room.notice
    assert ("1" in answer.headline, answer.large) == (True, "")
    assert room.touch(Pick(6), Key.ENTER).run(5).notice == answer
    assert room.keys("*").notice == room.restart().notice == Panel(detail=room.said[-1])
    assert room.keys("*").until("night").notice == answer
    room.keys("7").until("night", role="watcher", announced=False)
    assert room.notice == room.keys("8").run(0.25).notice == Panel()


def test_a_barred_choice_is_explained_in_silence(no_host):
    room = no_host().until("night", role="mafia")
    sounded = len(room.audio.sounded)
    assert room.touch(Pick(2), Key.ENTER).run(1).notice.tone == "alarm"
    assert (len(room.audio.sounded), room.state.choices) == (sounded, {})


def test_a_dead_roles_call_looks_like_any_other_and_takes_no_choice(no_host):
    room = no_host().until("night", role="mafia").keys("3 Enter").until("night", role="detective")
    alive = room.notice
    room.until("vote").keys("+").run(5).keys("Enter").until("night", role="detective")
    assert (3 in room.state.alive, room.notice) == (False, alive)
    assert room.keys("1 Enter").scene.secrets == ()


@pytest.mark.parametrize(("seat", "is_true"), [(8, True), (9, False)])
def test_a_declaration_is_named_aloud_and_confirmed_and_a_false_one_costs_a_foul(no_host, seat, is_true):
    room = no_host("city", CITY, 14).until("discussion").keys(f"/ 8 Enter {seat} Enter Enter")
    assert "confirm it yourself" in room.run(1).keys("Enter").said[-1]
    assert (room.state.mayors, room.state.fouls) == (frozenset(), {})
    room.run(2).keys("Enter")
    assert (seat in room.state.mayors, seat in room.state.fouls) == (is_true, not is_true)


@pytest.mark.parametrize("keys", ["- - 3 Enter", "/ 4 Enter 3 Enter", "/ 6 Enter 1 Enter", "+", "/ 9 Enter 3 Enter"])
def test_nothing_that_shows_a_role_is_done_by_a_quick_hand(no_host, keys):
    room = no_host().until("vote").keys("3 Enter 5 Enter")
    before = room.state
    assert room.keys(keys if keys == "+" else f"{keys} Enter").state is before
    assert room.run(12).keys("Enter").state is not before


def test_a_third_foul_asks_before_it_removes(no_host):
    room = no_host("city", CITY, 14).until("discussion").keys("- 1 Enter " * 3 + "Enter")
    assert (1 in room.state.alive, room.said[-1]) == (True, "Number one leaves. Sure?")


def test_a_count_whose_ok_was_forgotten_counts(no_host):
    room = no_host().until("vote").touch(Pick(6), Pick(2), Key.ENTER, Pick(7), Pick(5), Key.NEXT)
    assert (room.state.counts, room.notice.headline) == ({6: 2, 7: 5}, "Seat 7 leaves, with 5 of 9 votes?")
    assert room.keys("Escape").touch(Pick(8), Pick(1)).run(25).state.counts[8] == 1


def test_the_night_is_paused_and_resumed_by_touch(no_host):
    room = no_host().until("night")
    assert room.touch(Key.PAUSE).view.paused and not room.touch(Key.PAUSE).view.paused


def test_a_choice_does_not_read_as_an_answer(no_host):
    assert no_host().until("night", role="mafia").keys("7 Enter").notice.headline == "Seat 7 is chosen"


@pytest.mark.parametrize("way", ["Backspace +", "Enter " + "5 Enter " * 9 + "+ / / 2 6 2 Enter"])
def test_a_deal_that_is_dropped_is_announced(new_room, way):
    room = new_room(flags="--no-host").keys(f"+ 5 {way}")
    assert not room.state.roles and "The deal has been cancelled. Those roles do not count." in room.said


def test_with_no_screen_a_stored_game_with_no_host_is_kept_and_the_next_has_a_host(no_host, new_room):
    room = no_host()
    path, room.screen = room.table.journal.path, False
    assert (room.restart().state.phase, room.state.no_host) == ("setup", False)
    assert "With no screen, this game has a host." in room.run(5).said
    assert not room.choose("Back to the unfinished game").state.no_host
    room.screen = True
    assert room.restart().table.journal.path == path


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("rules", "roles", "players"), [("party", PARTY, 12), ("city", CITY, 14)])
def test_random_touches_never_remove_a_seat_without_a_spoken_question(no_host, rules, roles, players, seed):
    dice, exits = random.Random(seed), 0
    room = no_host(rules, roles, players).until("discussion")
    for _ in range(250):
        if room.leave_menu().state.phase in MASKED:
            room.until("discussion")
        screen, alive, question = room.loop.device.screen(), room.state.alive, room.table.question(KEYS)
        if room.state.phase == "over" or exits == 2:
            break
        # The menu, a pause and the rules only hold the game up. What leads to an exit is touched more often.
        offered = [it for it, _ in touches(screen) if it not in (Press(Key.MENU), Press(Key.PAUSE), Press(Key.ROLES))]
        offered += [it for it in offered if it in (Press(Key.FOUL), Press(Key.MORE), Pick(3), Pick(4))] * 3
        offered += [screen.panel.answer.gives] * 40 if screen.panel.answer else []
        room.loop.device.touch(dice.choice(offered), screen.stamp)
        if room.state.alive < alive:
            exits += 1
            words = script.spoken(script.cues(room.evening.language, question.aloud))
            said_at = [at for at, cue in room.audio.sounded if getattr(cue, "text", "") == words[-1]]
            assert question.asked <= said_at[-1] <= room.clock.now - LINE_SECONDS - OBJECTION_SECONDS
        room.give(*["resume"] * room.view.paused).run(
            dice.choice([0, 1, 8, 8] if room.table.question(KEYS) else [0, 0, 1]), pace=0.5
        )
    assert exits


def test_the_player_who_is_awake_can_give_no_order_and_open_no_menu(no_host):
    room = no_host().until("night", role="mafia")
    before = room.state
    assert room.give("remove 3", "foul 3", "black wins").keys("/ /").state is before
    assert not room.loop.menu.is_open


def test_a_touched_seat_counts_though_ok_was_forgotten(no_host):
    room = no_host().until("night", role="mafia").touch(Pick(6))
    assert 6 not in room.until("discussion").state.alive


def test_roles_that_outlast_a_change_of_rules_cannot_be_undone_one_by_one(new_room):
    room = new_room(flags="--no-host").deal()
    roles = room.state.roles
    assert room.choose("Table decisions", "A split vote").leave_menu().keys("Backspace Enter").state.roles == roles


@pytest.mark.parametrize("guard", [{}, {"wake_word": True}, {"push_to_talk": True}])
def test_voice_commands_need_the_wake_word_or_the_talk_key(no_host, guard):
    settings.save(Settings(hearing=HearingSettings(**guard)))
    room = no_host().until("discussion")
    assert bool(room.audio.commands) == (room.say("next").state.phase == "vote") == bool(guard)


def frames(room, dice):
    """For each thing done at random: what the rules have revealed, what was heard, and the screen by day."""
    for _ in range(220):
        match dice.choices(["key", "entry", "roles", "wait", "restart"], [5, 6, 1, 5, 0.2])[0]:
            case "key":
                room.keys(dice.choice(list(Key)))
            case "entry":
                first = dice.choice(["", "", "Backspace Enter", "/ /", f"/ {' '.join(str(dice.randint(1, 18)))} Enter"])
                room.keys(f"{first} {dice.randint(1, 9)} Enter {dice.randint(1, 9)} Enter")
            case "roles":
                room.release().keys(dice.choice(["", "/"])).hold(dice.choice([Key.DOT, Key.ROLES]))
            case "wait":
                room.leave_menu().give(*["resume"] * room.evening.table.paused).run(dice.choice([3, 20]), pace=1)
            case "restart":
                room.restart()
        entries = room.evening.table.journal.entries
        revealed = [(it.kind, it.facts) for entry in entries for it in entry.events if it.kind in REVEALING]
        if room.state.phase in ("over", "setup"):
            return
        picture = None if room.state.phase in MASKED else msgspec.json.encode(room.loop.device.screen())
        yield revealed, room.audio.sounded[-5:], picture


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("rules", "roles", "players"), [("party", PARTY, 12), ("city", CITY, 14)])
def test_twin_games_look_and_sound_alike_whatever_is_pressed(
    no_host, monkeypatch, tmp_path, rules, roles, players, seed
):
    twins = []
    for name, dealt in {"one": roles, "other": {players + 1 - seat: role for seat, role in roles.items()}}.items():
        monkeypatch.setenv("NARRATOR_HOME", str(tmp_path / name))
        room = no_host(rules, dealt, players).until("night", role="detective").keys("7 Enter")
        twins.append(list(frames(room.until("discussion"), random.Random(seed))))
    pictures = set()
    for (revealed, *one), (also_revealed, *other) in zip(*twins, strict=False):
        if revealed != also_revealed:
            break
        assert one == other
        pictures.add(one[1])
    assert len(pictures) > 5
