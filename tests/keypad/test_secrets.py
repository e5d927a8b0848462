"""What the screen may show, and how much light it gives, measured on its pixels."""

import itertools

import numpy as np
import pygame
import pytest

from narrator.keypad import glow
from narrator.screen.controls import Controls
from narrator.screen.inputs import Key, Press, Release
from tests.keypad.hosting import CITY, Host, in_speech, light
from tests.playing import TEN

EVERYWHERE = pytest.mark.parametrize(
    "settings",
    [{"lang": "en", "size": (800, 480)}, *({"lang": lang, "size": (480, 320)} for lang in ("ru", "de", "ar"))],
    ids=str,
)
OTHER_TEN = {1: "sheriff", 3: "don", 5: "mafia", 6: "mafia"}


def assert_same_light(pictures):
    for one, other in itertools.combinations(pictures, 2):
        assert not np.array_equal(one, other), "the host could not tell these two apart"
    assert all(light(picture) == light(pictures[0]) for picture in pictures)


@EVERYWHERE
@pytest.mark.parametrize("role", ["don", "sheriff"])
def test_no_answer_and_no_key_changes_the_light_at_night(settings, role):
    host = Host("sport", TEN, **settings).until("night", role)
    pictures = [host.pixels()]
    for keys in ("4", "Enter", "7 Enter", "10 Enter", "0 Enter", "44 Enter", "- - 3 Enter", "Enter"):
        host.press(keys)
        pictures.append(host.pixels())
    assert_same_light(pictures)


@EVERYWHERE
def test_a_dead_or_spent_role_and_a_refusal_give_the_same_light(settings):
    def second_night(roles, shot, keys):
        host = Host("city", roles, 14, **settings).until("night", "sniper").says(shot).until("discussion")
        # The same seats are out in each game, and only who they were differs.
        host.says(*(f"leave {seat}" for seat in (4, 14) if seat in host.view.alive))
        host.until("night", "doctor").says("target 9").until("night", "sniper").press(keys)
        return host

    dead = second_night({**CITY, 7: "citizen", 14: "sniper"}, "miss", "")
    able, refused = second_night(CITY, "miss", ""), second_night(CITY, "miss", "7 Enter")
    spent = second_night(CITY, "target 4", "")
    assert (dead.scene.host.idle, spent.scene.host.idle, refused.refusal.key) == ("dead", "spent", "not_self")
    # How seat 4 left is public, and is written on its tile.
    spent.extras = {"view": able.view}
    assert_same_light([host.pixels() for host in (dead, able, refused, spent)])


def test_the_watchers_report_and_hidden_fouls_give_the_same_light():
    pictures = []
    for victim in (5, 6):
        host = Host("party", {1: "mafia", 2: "watcher"}).says(f"target {victim}", "expire", "target 5", "expire")
        assert host.view.call.purpose == "report"
        pictures.append(host.pixels())
    assert_same_light(pictures)
    host = Host("club", TEN)
    pictures = [host.pixels()]
    for _ in range(4):
        host.press("- 3 Enter")
        pictures.append(host.pixels())
    assert_same_light(pictures)


def test_holding_the_roles_at_night_gives_the_same_light_for_any_deal():
    hosts = [Host("sport", roles) for roles in (TEN, OTHER_TEN)]
    for host in hosts:
        host.hold("R")
    assert_same_light([host.pixels() for host in hosts])


def test_the_light_holds_even_for_more_ink_than_the_panel_allows():
    lights = []
    for width in (0, 5, 60, 100):
        panel = pygame.Surface((100, 60), depth=32)
        panel.fill("white", (0, 0, width, 60))
        glow.level(panel, (10, 10, 30), (200, 200, 220))
        lights.append(light(pygame.surfarray.array3d(panel)))
    assert all(it == lights[0] for it in lights)


@pytest.mark.parametrize("phase", ["setup", "night", "speech", "over"])
def test_until_a_key_is_held_the_screen_is_the_same_for_any_deal(phase):
    def staged(roles):
        host = Host().says(*(f"role {seat} {role}" for seat, role in roles.items()))
        if phase == "setup":
            return host
        return host.says("start", "draw") if phase == "over" else host.says("start").until(phase)

    one, other = staged(TEN), staged(OTHER_TEN)
    hidden = one.pixels()
    assert np.array_equal(hidden, other.pixels())
    one.hold("R")
    other.hold("R")
    assert not np.array_equal(one.pixels(), other.pixels())
    one.give(Release(Key.ROLES))
    other.give(Release())
    assert np.array_equal(one.pixels(), hidden) and np.array_equal(other.pixels(), hidden)


def test_an_undone_role_or_deal_is_not_spelled_out():
    for line in ("role 2 don", "deal"):
        told = Host().says(line, "undo").notice
        assert "Taken back" in told.detail and "don" not in str(told).lower()


def test_a_check_shows_its_gesture_until_it_is_taken_back():
    host = Host("sport", TEN).until("night", "sheriff")
    host.press("7 Enter")
    assert (host.notice.headline, host.notice.large) == ("Seat 7 is black", "thumb down")
    host.press("+")
    assert (host.notice.large, host.notice.detail) == ("thumb down", host.scene.refusal)
    host.press("1 Enter")
    assert host.notice.large == "thumb up"
    host.press("Backspace Enter")
    assert host.notice.headline == "Seat 7 is black"
    host.press("Backspace Enter")
    assert host.notice.large == ""


def test_long_notes_are_paged_through():
    host = Host("sport", TEN).until("night", "don").says("target 4", "expire", "target 2").until("speech")
    host.press("/ 5 Enter 2 Enter 4 Enter")
    first = host.pixels()
    assert host.notice.detail.endswith("(1/2)")
    host.wait(5)
    assert not np.array_equal(first, host.pixels())


@EVERYWHERE
@pytest.mark.parametrize(("rules", "players"), [("sport", 10), ("party", 15), ("city", 14)])
def test_every_card_of_the_deal_gives_the_same_light(settings, rules, players):
    host, cards = Host(rules, players=players, **settings), {}
    host.press("0 Enter")
    host.hold("5")
    for role in host.view.rules.roles:
        host.extras = {"host": type(host.scene.host)({1: role}, (), None, {}, (), {})}
        cards[role] = host.pixels()
    assert_same_light(list(cards.values()))


def test_the_deal_takes_the_same_steps_and_neutral_screens_for_any_roles():
    hosts = [Host("party", players=7, seed=seed) for seed in (1, 2)]
    for keys in ("0 Enter", *["5", "Enter"] * 7, "+"):
        for host in hosts:
            host.press(keys)
        assert np.array_equal(*(host.pixels() for host in hosts))
    assert hosts[0].table.state.roles != hosts[1].table.state.roles
    assert hosts[0].controls.round is None


def test_the_pad_cannot_be_passed_on_before_the_role_is_seen_or_while_it_shows():
    host = Host()
    host.press("0 Enter Enter")
    host.hold(".")
    host.press("Enter")
    assert (host.controls.round.seat, host.controls.round.held) == (1, ".")
    host.give(Release())
    assert host.controls.round.held is None
    host.press("Enter Enter")
    assert (host.controls.round.seat, host.controls.round.seen) == (2, False)


@pytest.mark.parametrize("fumble", ["Backspace Enter", "/ Enter", "+ + Enter", "Escape", "5 Enter " * 12, "R M *"])
def test_a_fumbling_player_does_not_reach_the_hosts_screen(fumble):
    host = Host()
    host.press("0 Enter")
    assert host.press(fumble) == []
    host.hold(".")
    assert host.controls.round and not host.controls.peeking


def test_dealing_again_takes_a_second_press_and_starts_from_seat_one():
    host = Host()
    host.press("0 Enter 5 Enter 5")
    assert host.press("/ +") == ["deal"]
    assert (host.controls.round.seat, host.controls.round.seen) == (1, False)
    assert host.press("Backspace + 0 Enter") == []
    assert host.press("Enter") == ["deal"]


def test_a_deal_from_elsewhere_goes_round_too_and_a_start_ends_it_with_nothing_shown():
    host = Host().says("deal")
    host.hold(".")
    assert host.controls.round.held
    host.says("start")
    host.give(Press(Key.DOT))
    assert not host.controls.round and not host.controls.peeking


def test_a_resumed_game_shows_no_role():
    host = Host().says("deal")
    host.controls, host.secrets = Controls(), ()
    host.wait()
    assert host.controls.round.seat == 1 and not host.controls.peeking


def test_a_held_key_does_not_show_the_next_games_roles():
    host, rematch = in_speech(), Host("sport", OTHER_TEN)
    host.hold("R")
    rematch.controls = host.controls
    rematch.wait()
    assert not rematch.controls.peeking
