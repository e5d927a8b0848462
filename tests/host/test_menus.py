import time
from collections import Counter

import pytest

from narrator import folders, records, rulesets, settings
from narrator.game.commands import Command, Verb
from narrator.hearing import Heard
from narrator.host import games
from narrator.host.hosting import BOUNCE_SECONDS
from narrator.host.menus import main
from narrator.keypad.scene import MenuKey, Typed
from narrator.settings import Settings
from tests.host.evening import Evening

NAMES = ["Fox", "Owl", "Ёж", "Bär", "صقر", "[[a]]", "=1+1", "Cat", "Elk", "Bee", "Ant"]


def with_names(names=NAMES):
    evening = Evening().choose("Players")
    for name in names:
        evening.choose("Add a name").press(Typed(name))
    return evening.choose("Draw the seats")


def test_a_game_is_set_up_with_no_file_and_the_choices_last():
    evening = Evening().adjust("Ruleset", 2).adjust("Head count", -3)
    evening.choose("Table decisions").adjust("A split vote").adjust("Discussion", -2)
    for state in (evening.state, Evening().state):
        assert (state.rules.name, state.players, state.rules.vote.tie, state.rules.day.seconds) == (
            "party",
            7,
            "revote",
            120,
        )
    evening.leave_menu().press("deal", "start")
    assert "When the vote is split, the table votes once more." in evening.rig.said


def test_table_decisions_are_saved_as_the_clubs_ruleset():
    evening = Evening().choose("Table decisions").adjust("Voting window", 2).choose("Save as the club's ruleset")
    assert rulesets.load("Club rules 1").vote.window == 4
    assert (evening.state.rules.name, settings.load().options) == ("Club rules 1", {})


def test_changing_a_decision_keeps_the_deal_and_the_names():
    evening = with_names().press("deal")
    roles, names = evening.state.roles, evening.scene.names
    evening.choose("Table decisions").adjust("Draws")
    assert (evening.state.roles, evening.scene.names, evening.state.rules.victory.draws) == (roles, names, False)


def test_a_decision_is_stored_with_the_rules_in_hand_and_leaves_no_spare_journal():
    evening = Evening()
    evening.club.new_game(rulesets.load("city"), 9)
    evening.press("deal").choose("Table decisions").adjust("Quorum")
    stored = settings.load()
    assert (stored.rules, stored.players, stored.options) == ("city", 9, {"quorum": False})
    assert list(folders.games().glob("0001-*.jsonl")) == list(folders.games().glob("*.jsonl"))


def test_a_forbidden_set_is_refused_and_a_lopsided_one_is_warned_of():
    settings.save(Settings(rules="party"))
    evening = Evening().choose("Set of roles").adjust("Mafia", 2).choose("Use this set")
    assert "already won" in evening.scene.page.note
    evening.adjust("Mafia", -1).choose("Use this set")
    assert "many mafia" in evening.scene.page.note
    assert Counter(evening.leave_menu().press("deal").state.roles.values())["mafia"] == 3


def test_seats_are_drawn_and_a_rematch_lets_the_one_who_sat_out_play():
    evening = with_names()
    (waiting,) = set(NAMES) - set(evening.scene.names.values())
    assert not any("[[" in line or "=" in line for line in evening.rig.said)
    first = evening.club.table.journal.path
    evening.press("deal", "start", "red wins", Command(Verb.START))
    assert evening.state.phase == "over"
    time.sleep(BOUNCE_SECONDS)
    evening.press(Command(Verb.START))
    assert (evening.state.phase, waiting in evening.scene.names.values()) == ("setup", True)
    assert evening.club.table.journal.path != first


def test_start_the_game_begins_the_next_cards_only_game():
    evening = Evening().press("start", "draw")
    assert Command(Verb.START) in evening.rig.commands
    evening.rig.inbox.put(Heard(Command(Verb.START), "start the game", began := time.monotonic() + 1, began))
    assert (evening.press().state.phase, len(list(folders.games().glob("*.jsonl")))) == ("night", 2)


def test_lots_without_names_give_every_seat_once():
    evening = Evening().choose("Draw seats without names", *["Draw a seat"] * 10)
    assert len({line for line in evening.rig.said if line.startswith("Your seat")}) == 10


def test_the_record_of_a_cards_only_game_is_completed_from_the_pad(tmp_path, monkeypatch):
    evening = with_names().press("start", "red wins").choose("This game's record", "Roles", "Store")
    assert "needs 1" in evening.scene.page.note
    for seat, steps in {1: 1, 2: 2, 3: 2, 4: 3}.items():
        evening.adjust(f"Seat {seat}", steps)
    evening.choose("Store", "Extra points").adjust("Player", 4).adjust("Extra points", -6)
    evening.choose("Note").press(Typed("late")).choose("Store", "Correct the result").adjust("Winner").choose("Store")
    record = records.Archive().latest().record
    assert record.points == {1: 0, 2: 1, 3: 1, 4: 1, 5: -0.3, 6: 0, 7: 0, 8: 0, 9: 0, 10: 0}

    evening.leave_menu().choose("Tonight's leaders")
    assert any("point" in line for line in evening.rig.said[-3:])
    monkeypatch.setattr(records, "usb_sticks", lambda: [tmp_path])
    evening.choose("Copy the evening to a stick")
    assert len(list(tmp_path.glob("narrator_*/sheets/*.html"))) == 1
    evening.choose("This game's record", "Counts in the ratings")
    assert records.Archive().latest().record.unrated


def test_a_game_left_by_mistake_is_reopened():
    evening = Evening().press("start", "foul 3").choose("New game", "No")
    assert evening.state.phase == "night"
    evening.choose("New game", "Yes")
    assert evening.state.phase == "setup"
    evening.choose("Back to the unfinished game")
    assert (evening.state.phase, len(evening.state.held_for_dawn), evening.scene.view.paused) == ("night", 1, True)


def test_only_an_unfinished_game_is_offered():
    evening = Evening().press("start")
    assert games.unfinished()[0] == evening.club.table.journal.path
    evening.press("draw")
    assert games.unfinished() is None


def test_with_no_screen_a_grave_key_is_asked_about_aloud():
    evening = Evening(screen=False).press("start", "expire", "expire", "expire")
    evening.asking = Command(Verb.REMOVE, (3,))
    assert evening.press().rig.said.count("Number three leaves. Sure?") == 1


def test_the_language_changes_without_a_restart():
    evening = Evening().adjust("Language", -1).leave_menu().press("start")
    assert "Наступает ночь" in " ".join(evening.rig.said)
    assert settings.load().language == "ru"


@pytest.mark.parametrize("code", ["en", "ru", "de", "ar"])
@pytest.mark.parametrize("rules", rulesets.BUILT_IN)
def test_with_no_screen_every_row_of_the_set_up_is_spoken_in_words(rules, code):
    settings.save(Settings(rules=rules, language=code))
    evening = Evening(screen=False).press(MenuKey.OPEN)
    labels = [evening.club.language.text(f"host.menu.{key}") for key in ("decisions", "players")]
    for opened in ([], labels[:1], labels[1:]):
        evening.leave_menu().choose(*opened)
        for _ in evening.scene.page.items:
            before = len(evening.rig.said)
            evening.press(MenuKey.DOWN, *([MenuKey.MORE] if opened == labels[:1] else []))
            assert len(evening.rig.said) > before
    assert not [line for line in evening.rig.said if any(letter.isdigit() or letter in "{}" for letter in line)]


def test_a_spoken_menu_never_breaks_the_night_or_tells_a_hidden_set():
    settings.save(Settings(rules="city", options={"hidden_set": True}))
    evening = Evening(screen=False).choose("Set of roles").adjust("Sniper").choose("Use this set")
    assert not any("niper" in line for line in evening.rig.said)
    said = len(evening.leave_menu().press("deal", "start").rig.said)
    assert (evening.press(MenuKey.OPEN).scene.page, len(evening.rig.said)) == (None, said)


@pytest.mark.parametrize(
    ("is_appliance", "program", "closes"), [(False, "touch", True), (True, "touch", True), (True, "rmdir", False)]
)
def test_shutting_down_powers_off_only_an_appliance(monkeypatch, tmp_path, is_appliance, program, closes):
    monkeypatch.setattr(main, "POWER_OFF", (program, str(tmp_path / "off")))
    evening = Evening()
    evening.club.is_appliance = is_appliance
    evening.choose("Shut down", "Yes")
    assert (evening.club.closing, (tmp_path / "off").exists()) == (closes, is_appliance and closes)
