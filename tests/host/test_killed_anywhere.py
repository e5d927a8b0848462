"""`narrator play` is killed in every state of an evening, and comes back whole, with no role shown."""

from contextlib import contextmanager
from dataclasses import replace

import pygame
import pytest

from narrator import folders, language, records
from narrator.game.state import Phase
from narrator.host import game_files
from narrator.host.scenes import results_of
from narrator.keypad.painter import Painter
from narrator.screen.building import screen_of
from narrator.screen.controls import Controls
from narrator.screen.dealing import Round, round_at
from narrator.screen.inputs import Key
from narrator.screen.scene import Scene
from narrator.table.journal import Journal, journals_in
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from narrator.table.view import HostView
from tests.host.live import Live
from tests.keypad.xvfb import xvfb
from tests.playing import CITY, TEN, Game
from tests.sound.pulse import Pulse, until


@pytest.fixture(scope="module")
def silence():
    with Pulse() as pulse:
        pulse.kill()
        yield pulse


@pytest.fixture(scope="module")
def screen():
    with xvfb() as display:
        yield display


def stored():
    """The game that a start would open, as the disk has it."""
    if found := game_files.to_resume():
        journal = Journal(found[1].header)
        journal.entries = found[1].entries
        return Table(journal, VirtualClock())
    return None


def seats_with_no_secret(table):
    """Where the screen has the seats, drawn by a keypad that has been told no role."""
    journal, view = table.journal, table.view()
    record = records.record_of(journal.header, journal.entries)
    passing = round_at(table)
    scene = Scene(language.load("en").within(view.rules.vocabulary), view, HostView({}, (), None, {}, (), {}))
    scene = replace(scene, names=record.names, round=passing, results=results_of(record) if view.winner else ())
    painter, controls = Painter(pygame.Surface((800, 480), depth=32)), Controls()
    pygame.font.init()
    controls.follow(scene, 0)
    painter.paint(screen_of(scene, controls, 0))
    area = pygame.Rect(10, 56, 480, 300)
    return area, pygame.image.tobytes(painter.surface.subsurface(area), "RGB")


@contextmanager
def resumed(silence, screen, *flags):
    """It is killed on leaving, with every key still down."""
    with Live(silence, folders.data() / "none", *flags, env=screen.env, named=False) as live:
        live.ready()
        area, expected = seats_with_no_secret(stored())
        until(lambda: screen.pixels(area) == expected)
        yield lambda: until(lambda: screen.pixels(area) != expected)
    screen.release(".")


@pytest.mark.devices
def test_the_real_narrator_is_killed_while_a_player_holds_their_role(silence, screen):
    def passing():
        return round_at(stored())

    with resumed(silence, screen, "--rules", "party", "--players", 4, "--names", "Fox,Owl,Elk,Bee", "--deal") as shows:
        roles = stored().state.roles
        screen.press("5 Enter")
        screen.hold(".")
        until(lambda: passing() == Round(4, 2, seen=True))
        shows()
    with resumed(silence, screen):
        screen.press("Enter 5 Enter 5 Enter + + Enter")
        until(lambda: journals_in(folders.games()))
    assert (stored().state.phase, stored().state.roles) == ("night", roles)


def restarted_with_no_role_shown(room):
    before = room.state, room.scene.names
    area, expected = seats_with_no_secret(stored())
    painter = Painter(pygame.Surface((800, 480), depth=32))
    painter.paint(room.restart().shown)
    assert pygame.image.tobytes(painter.surface.subsurface(area), "RGB") == expected
    assert (room.state, room.scene.names) == before
    return room


def test_in_the_set_up_and_at_each_stage_of_the_deal(new_room):
    room = new_room(flags="--rules party --players 4 --names Fox,Owl,Elk,Bee")
    for keys in ("", "0 Enter", "5 Enter", "Enter 5 Enter 5 Enter", "+"):
        restarted_with_no_role_shown(room.keys(keys).hold(Key.DOT))
    assert not journals_in(folders.games())
    assert restarted_with_no_role_shown(room.keys("+ Enter")).state.phase == "night"


def tied(game, times):
    game.until("speech").play("nominate 3", "next", "nominate 5")
    for _ in range(times):
        game.until("vote").play("votes 5", "votes 5")
    return game


PHASES = {
    "night": lambda game: game,
    "dawn": lambda game: game.until("dawn"),
    "best_move": lambda game: game.until("dawn").play("killed 1"),
    "last_word": lambda game: game.until("dawn").play("killed 1", "next"),
    "speech": lambda game: game.until("speech"),
    "vote": lambda game: tied(game, 0).until("vote"),
    "tie_speech": lambda game: tied(game, 1),
    "lift": lambda game: tied(game, 2),
    "discussion": lambda game: game.until("discussion"),
    "drag": lambda game: game.until("vote").play("out 7", "next"),
    "over": lambda game: game,
}


@pytest.mark.parametrize("phase", [phase for phase in Phase if phase is not Phase.SETUP])
def test_in_each_phase(new_room, phase):
    rules, roles, players = ("city", CITY, 14) if phase in ("discussion", "drag") else ("sport", TEN, 10)
    path = folders.games() / "0001-2026-01-01-abcdef.jsonl"
    PHASES[phase](Game(rules, roles, players, path=path)).close()
    keys, last = ("/ 6 Enter 0 Enter Enter", "draw") if phase == "over" else ("* - 9 Enter", "foul 9")
    room = new_room().keys(keys).keys("/").hold(Key.DOT)
    assert last in (entry.command for entry in stored().journal.entries)
    assert room.shown.body.secret or phase == "over"
    assert restarted_with_no_role_shown(room).state.phase == phase
