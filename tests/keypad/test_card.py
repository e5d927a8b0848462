"""The `keys` table, which the host's card prints, is true to the key map."""

from pathlib import Path

import pytest

from narrator import language
from narrator.game.commands import Verb
from narrator.keypad.keys import BY_LINUX_CODE, BY_SCANCODE
from narrator.screen import tasks
from narrator.screen.inputs import Key, MenuKey
from tests.keypad.hosting import CITY, Host, in_speech
from tests.playing import TEN

KEYS = language.load("en").tables["keys"]
STAGES = {
    "setup": lambda: Host().says(*(f"role {seat} {role}" for seat, role in TEN.items())),
    "speech": lambda: in_speech().says("nominate 9"),
    "night": lambda: Host("sport", TEN).until("night", "mafia"),
    "best_move": lambda: STAGES["night"]().says("target 1").until("best_move"),
    "discussion": lambda: Host("city", CITY, 14).until("discussion"),
    "vote": lambda: Host("city", CITY, 14).until("vote"),
    "tournament": lambda: (
        Host("tournament", {}, options={"technical_fouls": True}).until("speech").says("foul 3", "next")
    ),
    "over": lambda: in_speech().says("draw"),
}
# A row of the card: where it is tried, the numbers for its Ns, and what it must give.
ROWS = {
    "next": ("speech", [], "next"),
    "start": ("setup", [], "start"),
    "number": ("night", [5], "target 5"),
    "nobody": ("night", [], "miss"),
    "pair": ("vote", [12, 4], "votes 4 for 12"),
    "best_move": ("best_move", [2, 7, 10], "best move 2 7 10"),
    "foul": ("speech", [3], "foul 3"),
    "remove": ("speech", [3], "remove 3"),
    "pause": ("speech", [], "pause"),
    "undo": ("speech", [], "undo"),
    "menu": ("speech", [], MenuKey.OPEN),
    "more_time": ("speech", [], "more time"),
    "repeat": ("speech", [], "repeat"),
    "leave": ("discussion", [14], "leave 14"),
    "swap": ("speech", [2, 3], "swap 2 3"),
    "ruling": ("speech", [1], "red wins"),
    "bomb": ("discussion", [3, 11], "bomb 3 11"),
    "mayor": ("discussion", [8], "mayor 8"),
    "out": ("vote", [13], "out 13"),
    "tie": ("vote", [], "tie"),
    "sheet": ("over", [], "sheet"),
    "unfoul": ("tournament", [3], "unfoul 3"),
    "nominate_by": ("tournament", [9, 1], "nominate 9 by 1"),
    "card": ("tournament", [2, 4], "role 2 don"),
    "technical": ("tournament", [3], "technical 3"),
    "forfeit": ("speech", [3], "forfeit 3"),
    "explain": ("setup", [], "explain"),
}


@pytest.mark.parametrize("row", ROWS)
def test_a_row_gives_its_command(row):
    stage, numbers, given = ROWS[row]
    host = STAGES[stage]()
    assert host.press(KEYS[row]["key"].replace("N", "{}").format(*numbers)) == [given]
    assert host.refusal is None


def test_the_rows_that_give_no_command_of_their_own():
    assert KEYS.keys() - ROWS.keys() == {"erase", "confirm", "roles", "cards", "points"}
    host = in_speech()
    assert host.press(f"4 {KEYS['erase']['key']} 5 Enter") == ["nominate 5"]
    assert host.press(f"- - 3 Enter {KEYS['confirm']['key']}") == ["remove 3"]
    first, held = KEYS["roles"]["key"].split()
    host.press(first)
    host.hold(held)
    assert host.controls.peeking
    host = STAGES["setup"]()
    host.press(KEYS["cards"]["key"])
    assert host.controls.round


@pytest.mark.parametrize("code", ["ru", "de", "ar"])
def test_every_language_lists_the_same_keys_in_the_same_order(code):
    def listed(table):
        return [(name, row["key"]) for name, row in table.items()]

    assert listed(language.load(code).tables["keys"]) == listed(KEYS)


def test_the_manual_has_every_row():
    manual = (Path(__file__).parents[2] / "docs/keypad.md").read_text()
    assert [row["key"] for row in KEYS.values() if f"`{row['key']}`" not in manual] == []


def test_every_move_can_be_keyed_and_has_a_name_on_the_screen():
    own_key = {Verb.START, Verb.PAUSE, Verb.RESUME, Verb.UNDO, Verb.CONFIRM}
    not_keyed = {Verb.EXPIRE, Verb.HINT, Verb.ACCEPTED}
    named = {key.rpartition(".")[2] for key in language.load("en").keys("screen.tasks")}
    assert set(Verb) - own_key - not_keyed <= named
    assert set(tasks.CODES.values()) <= named


def test_the_scancodes_are_sdls():
    import pygame

    names = {"KP_PLUS": "+", "KP_MINUS": "-", "KP_MULTIPLY": "*", "KP_DIVIDE": "/", "KP_PERIOD": ".", "R": "R"}
    names |= {"KP_ENTER": "Enter", "RETURN": "Enter", "PAGEUP": "PageUp", "B": "Space", "F": "-", "P": "*", "M": "M"}
    names |= {f"{prefix}{digit}": str(digit) for digit in range(10) for prefix in ("", "KP_")}
    assert {name: BY_SCANCODE[getattr(pygame, f"KSCAN_{name}")].key for name in names} == names
    assert pygame.KSCAN_PERIOD not in BY_SCANCODE


def test_linux_has_a_code_for_every_key():
    assert {press.key for press in BY_LINUX_CODE.values()} == set(Key)
    assert len(BY_LINUX_CODE) == len(BY_SCANCODE)
