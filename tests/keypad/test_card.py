"""The `keys` table, which the host's card prints, is true to the key map."""

from pathlib import Path

import pytest

from narrator import language, rulesets
from narrator.game.commands import CODES, VERBS, Verb
from narrator.keypad.keys import BY_LINUX_CODE, BY_SCANCODE
from narrator.records.card import Card
from narrator.screen.inputs import Key, MenuKey
from tests.keypad.hosting import CITY, Host, in_speech
from tests.playing import TEN

KEYS = {name: row for name, row in language.load("en").tables["keys"].items() if "key" in row}
STAGES = {
    "setup": lambda: Host().says(*(f"role {seat} {role}" for seat, role in TEN.items())),
    "speech": lambda: in_speech().says("nominate 9"),
    "night": lambda: Host("sport", TEN).until("night", "mafia"),
    "best_move": lambda: STAGES["night"]().says("target 1").until("best_move"),
    "vote": lambda: Host("city", CITY, 14).until("vote"),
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
        return [(name, row["key"]) for name, row in table.items() if "key" in row]

    assert listed(language.load(code).tables["keys"]) == listed(KEYS)


@pytest.mark.parametrize("rules", rulesets.BUILT_IN)
def test_the_cards_codes_key_their_verbs(rules):
    rows = [
        keys
        for keys, _ in Card(rulesets.load(rules), 10, language.load("en")).keys
        if keys[1:2] and keys[1].isdecimal()
    ]
    assert len(rows) > 10
    for keys in (keys for keys in rows if int(keys[1]) in CODES):
        host, given = Host(rules), []
        host.act = given.extend
        host.send(" ".join(keys).replace("N", "{}").format(1, 2, 3))
        assert [command.verb for command in given] == [CODES[int(keys[1])]]


def test_the_manual_has_every_key_and_code():
    manual = (Path(__file__).parents[2] / "docs/keypad.md").read_text()
    assert [row["key"] for row in KEYS.values() if f"`{row['key']}`" not in manual] == []
    assert [code for code in CODES if f"| {code} |" not in manual] == []


def test_every_code_and_every_number_of_a_row_has_a_name_on_the_screen():
    words = language.load("en")
    keyed = [verb for verb, action in VERBS.items() if action.code or action.does]
    unnamed = {verb for verb in keyed if not words.has(f"screen.tasks.{verb}")}
    assert unnamed == {Verb.START, Verb.EXPIRE}
    assert all(words.has(f"screen.fields.{field}") for verb in keyed for field in VERBS[verb].fields)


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


def test_the_card_gives_no_time_that_a_host_never_meets():
    def decisions(rules):
        return " ".join(text for text, _ in Card(rulesets.load(rules), 10, language.load("en")).decisions)

    assert "15 seconds" in decisions("party") and "25 seconds" not in decisions("party") + decisions("city")
    assert "at ease" not in decisions("sport") and "20 seconds to sit at ease" in decisions("tournament")
