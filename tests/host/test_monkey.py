"""Random keys, menus, phrases, faults and waits. MONKEY_SEEDS=20 runs twenty times as many evenings."""

import os
import random

import pytest

from narrator import hearing, rulesets, settings
from narrator.game.state import Phase
from narrator.host import rehearsal
from narrator.language import script
from narrator.screen.inputs import Key, MenuKey, Touched, Typed
from narrator.settings import Settings
from narrator.sound.reports import MicrophoneStatus
from narrator.table.journal import Journal
from narrator.table.table import Table
from tests.host.room import Room

CODES = ("en", "ru", "de", "ar")
NAMES = ("Fox", "Ёж", "صقر", "{seat}", "../x", "[[a]]", "=1+1", "x" * 200, "sport", ".", "\0")
MOVES = 200


def in_the_menu(room, dice):
    page = room.loop.menu.page()
    if page.asks_text:
        room.give(Typed(dice.choice(NAMES)))
    elif dice.random() < 0.2:
        room.give(MenuKey.BACK)
    else:
        room.give(Touched(dice.randrange(len(page.items)), dice.choice([MenuKey.CHOOSE, MenuKey.CHOOSE, MenuKey.LESS])))


def a_fault(room, dice):
    match dice.randrange(6):
        case 0 | 1:
            room.audio.plug(not room.audio.works)
        case 2:
            room.disk_full = not room.disk_full
        case 3:
            room.audio.inbox.put(dice.choice([MicrophoneStatus(False, "gone"), MicrophoneStatus(True)]))
        case 4:
            room.audio.inbox.put(dice.choice([hearing.Unsure, hearing.NearMiss])(room.clock.now))
        case 5:
            before = room.state
            room.clock.now += 3
            room.loop._recover(KeyError())
            assert room.state == before
    room.run()


def play_on(room, dice):
    """Chance alone would seldom get far into a game, or to the menus that follow one."""
    table = room.evening.table
    if not room.evening.in_play and dice.random() < 0.6:
        room.give(MenuKey.OPEN)
    elif not room.evening.in_play:
        room.give(*["deal"] * dice.randrange(2), "start")
    elif dice.random() < 0.03:
        room.give("draw")
    else:
        blind = table.state.phase is Phase.NIGHT and not table.state.roles
        room.give(*["resume"] * table.paused, *([] if blind else rehearsal.moves(table.state, dice)))
        room.run(min(70, 6 + (table.view().seconds or 0)), pace=3)


def a_move(room, dice):
    if room.loop.menu.is_open and dice.random() < 0.85:
        return in_the_menu(room, dice)
    match dice.choices(["play", "key", "entry", "phrase", "wait", "menu", "fault"], [6, 3, 3, 3, 3, 0.4, 1])[0]:
        case "play" if not room.loop.menu.is_open:
            play_on(room, dice)
        case "key":
            room.keys(dice.choice(list(Key)))
        case "entry":
            number = " ".join(str(dice.choice([dice.randrange(13), dice.randrange(13), dice.randrange(1000)])))
            room.keys(f"{dice.choice(['', '', '-', '- -', '/'])} {number} Enter")
        case "phrase" if room.audio.commands:
            verb = dice.choice(sorted({command.verb for command in room.audio.commands}))
            room.say(dice.choice([it for it in room.audio.commands if it.verb is verb]), dice.choice([0, 0, 1, 6]))
        case "wait":
            room.run(dice.choice([1, 3, 8, 20]), pace=1)
        case "menu":
            room.give(MenuKey.OPEN)
        case "fault":
            a_fault(room, dice)
    return None


def check(room):
    evening, table = room.evening, room.evening.table
    if not (evening.speech.busy or room.audio.tap):
        assert not table.announcing
        page = room.loop.menu.page()
        assert not room.audio.works or room.audio.music_on == (evening.hosting.asleep or bool(page and page.dark))
        assert table.paused or (table.state.seconds is None) == (table.next_due() is None)
    if evening.in_play and not table.paused:
        assert not room.audio.tap
        assert room.screen or not room.loop.menu.is_open
    if not table.paused and table.next_due() is not None:
        calls = script.spoken(script.cues(evening.language, table.state.prompt))
        assert not (table.state.phase is Phase.NIGHT and set(calls) & set(script.spoken(evening.speech.unfinished())))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_SEEDS", "1"))))
@pytest.mark.parametrize("screen", [True, False])
@pytest.mark.parametrize("rules", rulesets.BUILT_IN)
def test_no_evening_crashes_sticks_or_loses_a_game(monkeypatch, rules, screen, seed):
    code = CODES[(rulesets.BUILT_IN.index(rules) + 2 * screen + seed) % len(CODES)]
    dice = random.Random(f"{rules} {code} {screen} {seed}")
    monkeypatch.setattr(random, "SystemRandom", lambda: dice)
    settings.save(Settings(rules=rules, language=code, players=dice.randint(4, 15)))
    room, played = Room(monkeypatch, screen=screen), {}
    for _ in range(MOVES):
        a_move(room, dice)
        check(room)
        if room.state.phase is not Phase.SETUP:
            played[room.evening.table.journal.path] = room.state
        if room.evening.closing and not room.evening.unsaved:
            room.restart()
        room.evening.closing = False

    room.disk_full = False
    room.loop.menu.close()
    room.give("pause").run(150, pace=1)
    assert not (room.evening.speech.busy or room.evening.unsaved)
    check(room)
    if room.state.phase is not Phase.SETUP:
        played[room.evening.table.journal.path] = room.state
    room.evening.table.journal.close()
    for path, state in played.items():
        journal = Journal.open(path)
        journal.close()
        assert not journal.damage
        assert Table(journal, room.clock).state == state
