from collections import Counter

import pytest

from narrator import folders, records, rulesets, settings
from narrator.game.commands import Command, Verb
from narrator.host import games
from narrator.host.menus import main
from narrator.screen.inputs import MenuKey, Typed
from narrator.settings import Settings

NAMES = ["Fox", "Owl", "Ёж", "Bär", "صقر", "[[a]]", "=1+1", "Cat", "Elk", "Bee", "Ant"]


def with_names(room, names=NAMES):
    room.choose("Players")
    for name in names:
        room.choose("Add a name").give(Typed(name))
    return room.choose("Draw the seats")


def test_a_game_is_set_up_with_no_file_and_the_choices_last(new_room):
    room = new_room().adjust("Ruleset", 2).adjust("Head count", -3)
    room.choose("Table decisions").adjust("A split vote").adjust("Discussion", -2)
    for state in (room.state, room.restart().state):
        assert (state.rules.name, state.players, state.rules.vote.tie, state.rules.day.seconds) == (
            "party",
            7,
            "revote",
            120,
        )
    room.leave_menu().deal().give("start")
    assert "When the vote is split, the table votes once more." in room.said


def test_table_decisions_are_saved_as_the_clubs_ruleset(new_room):
    room = new_room().choose("Table decisions").adjust("Voting window", 2).choose("Save as the club's ruleset")
    assert rulesets.load("Club rules 1").vote.window == 4
    assert (room.state.rules.name, settings.load().options) == ("Club rules 1", {})


def test_changing_a_decision_keeps_the_deal_and_the_names(new_room):
    room = with_names(new_room()).deal()
    roles, names = room.state.roles, room.scene.names
    room.choose("Table decisions").adjust("Draws")
    assert (room.state.roles, room.scene.names, room.state.rules.victory.draws) == (roles, names, False)


def test_a_decision_is_stored_with_the_rules_in_hand_and_leaves_no_spare_journal(new_room):
    room = new_room()
    room.evening.new_game(rulesets.load("city"), 9)
    room.deal().choose("Table decisions").adjust("Quorum")
    stored = settings.load()
    assert (stored.rules, stored.players, stored.options) == ("city", 9, {"quorum": False})
    assert list(folders.games().glob("0001-*.jsonl")) == list(folders.games().glob("*.jsonl"))


def test_a_forbidden_set_is_refused_and_a_lopsided_one_is_warned_of(new_room):
    settings.save(Settings(rules="party"))
    room = new_room().choose("Set of roles").adjust("Mafia", 2).choose("Use this set")
    assert "already won" in room.scene.page.note
    room.adjust("Mafia", -1).choose("Use this set")
    assert "many mafia" in room.scene.page.note
    assert Counter(room.leave_menu().deal().state.roles.values())["mafia"] == 3


def test_seats_are_drawn_and_a_rematch_lets_the_one_who_sat_out_play(new_room):
    room = with_names(new_room())
    (waiting,) = set(NAMES) - set(room.scene.names.values())
    assert not any("[[" in line or "=" in line for line in room.said)
    first = room.evening.table.journal.path
    room.deal().give("start", "red wins").keys("+ +")
    assert room.state.phase == "over"
    room.until("over")
    room.keys("+ Enter")
    assert (room.state.phase, waiting in room.scene.names.values()) == ("setup", True)
    assert room.evening.table.journal.path != first


def test_start_the_game_begins_the_next_cards_only_game(new_room):
    room = new_room().give("start", "draw").run(1)
    assert Command(Verb.START) in room.audio.commands
    room.until("over").say("start")
    assert (room.run().state.phase, len(list(folders.games().glob("*.jsonl")))) == ("night", 2)


def test_lots_without_names_give_every_seat_once(new_room):
    room = new_room().choose("Draw seats without names")
    for _ in range(10):
        room.choose("Draw a seat").run(3)
    assert len({line for line in room.said if line.startswith("Your seat")}) == 10


def test_the_record_of_a_cards_only_game_is_completed_from_the_pad(new_room, tmp_path, monkeypatch):
    room = with_names(new_room()).give("start", "red wins").choose("This game's record", "Roles", "Store")
    assert "needs 1" in room.scene.page.note
    for seat, steps in {1: 1, 2: 2, 3: 2, 4: 3}.items():
        room.adjust(f"Seat {seat}", steps)
    room.choose("Store", "Extra points").adjust("Player", 4).adjust("Extra points", -6)
    room.choose("Note").give(Typed("late")).choose("Store", "Correct the result").adjust("Winner").choose("Store")
    record = records.Archive().latest().record
    assert record.points == {1: 0, 2: 1, 3: 1, 4: 1, 5: -0.3, 6: 0, 7: 0, 8: 0, 9: 0, 10: 0}

    room.leave_menu().choose("Tonight's leaders")
    assert any("point" in line for line in room.said[-3:])
    monkeypatch.setattr(records, "usb_sticks", lambda: [tmp_path])
    room.choose("Copy the evening to a stick")
    assert len(list(tmp_path.glob("narrator_*/sheets/*.html"))) == 1
    room.choose("This game's record", "Counts in the ratings")
    assert records.Archive().latest().record.unrated


def test_a_game_left_by_mistake_is_reopened(new_room):
    room = new_room().give("start", "foul 3").choose("New game", "No")
    assert room.state.phase == "night"
    room.choose("New game", "Yes")
    assert room.state.phase == "setup"
    room.choose("Back to the unfinished game")
    assert (room.state.phase, len(room.state.held_for_dawn), room.scene.view.paused) == ("night", 1, True)


def test_only_an_unfinished_game_is_offered(new_room):
    room = new_room().give("start")
    assert games.unfinished() == room.evening.table.journal.path
    room.give("draw")
    assert games.unfinished() is None


def test_with_no_screen_a_grave_key_is_asked_about_aloud(new_room):
    room = new_room(screen=False).give("start", "expire", "expire", "expire")
    assert room.until("speech").keys("- - 3 Enter").said.count("Number three leaves. Sure?") == 1


def test_the_language_changes_without_a_restart(new_room):
    room = new_room().adjust("Language", -1).leave_menu().give("start")
    assert "Наступает ночь" in " ".join(room.said)
    assert settings.load().language == "ru"


@pytest.mark.parametrize(
    ("rules", "code"),
    [*((rules, "en") for rules in rulesets.BUILT_IN), ("city", "ru"), ("party", "de"), ("club", "ar")],
)
def test_with_no_screen_every_row_of_the_set_up_is_spoken_in_words(new_room, rules, code):
    settings.save(Settings(rules=rules, language=code))
    room = new_room(screen=False).give(MenuKey.OPEN)
    labels = [room.evening.language.text(f"host.menu.{key}") for key in ("decisions", "players")]
    for opened in ([], labels[:1], labels[1:]):
        room.leave_menu().give(MenuKey.OPEN).choose(*opened)
        for _ in room.scene.page.items:
            before = len(room.said)
            room.give(MenuKey.DOWN, *([MenuKey.MORE] if opened == labels[:1] else []))
            assert len(room.said) > before
    assert not [line for line in room.said if any(letter.isdigit() or letter in "{}" for letter in line)]


def test_a_spoken_menu_never_breaks_the_night_or_tells_a_hidden_set(new_room):
    settings.save(Settings(rules="city", options={"hidden_set": True}))
    room = new_room(screen=False).choose("Set of roles").adjust("Sniper").choose("Use this set")
    assert not any("niper" in line for line in room.said)
    said = len(room.leave_menu().deal().give("start").said)
    assert (room.give(MenuKey.OPEN).scene.page, len(room.said)) == (None, said)


@pytest.mark.parametrize(
    ("is_appliance", "program", "closes"), [(False, "touch", True), (True, "touch", True), (True, "rmdir", False)]
)
def test_shutting_down_powers_off_only_an_appliance(new_room, monkeypatch, tmp_path, is_appliance, program, closes):
    monkeypatch.setattr(main, "POWER_OFF", (program, str(tmp_path / "off")))
    room = new_room()
    room.evening.is_appliance = is_appliance
    room.choose("Shut down", "Yes").run(10)
    assert (room.evening.closing, (tmp_path / "off").exists()) == (closes, is_appliance and closes)


def test_a_short_table_is_chosen_in_the_menu_and_never_left_over_from_other_rules(new_room):
    settings.save(Settings(rules="sport", players=8))
    room = new_room()
    assert room.state.players == 10
    assert "our own ruling" in room.adjust("Head count", -1).scene.page.note
    assert room.restart(clean=True).state.players == 9
    assert room.adjust("Ruleset").state.players == 10


def test_seats_are_chosen_on_the_pad_or_by_a_flag(new_room):
    room = new_room(flags="--rules party --players 4 --seats Fox,Owl,Elk,Bee")
    assert room.scene.names == {1: "Fox", 2: "Owl", 3: "Elk", 4: "Bee"}
    room.choose("Choose the seats", "Seat 2").give(Typed("Ant")).choose("Store")
    assert room.restart().scene.names == {1: "Fox", 2: "Ant", 3: "Elk", 4: "Bee"}
