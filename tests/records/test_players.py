import random
import shutil
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator import language, rulesets
from narrator.errors import Problem
from narrator.records import Player, Record, Roster, draw_seats, roster
from narrator.records.names import key
from narrator.table.journal import new_header
from tests.records.club import NAMES, ruled, run

SAMPLES = Path(__file__).with_name("samples")


def test_a_stored_roster_still_reads_and_a_newer_one_is_left_alone(capsys):
    roster.path().parent.mkdir(parents=True)
    shutil.copy(SAMPLES / "players-v1.toml", roster.path())
    assert Roster.load().players == [Player("Fox", also=("Лиса",)), Player("صقر", guest=True)]
    shutil.copy(SAMPLES / "players-v2.toml", roster.path())
    assert Roster.load().names() == ["Fox"]
    assert Roster.load().player("herron") == Player("Heron", guest=True, also=("Herron",))
    roster.path().write_text("version = 3")
    assert "version 3" in run(capsys, "players", "add", "Owl", code=2).err
    assert roster.path().read_text() == "version = 3"


def test_a_phones_apostrophe_makes_no_new_player_and_a_roster_that_lists_both_opens():
    stored = [Player("O'Possum", also=("O’Possum",)), Player("Red-Fox", guest=True), Player("Red–Fox", also=("Vixen",))]
    players = Roster(stored)
    assert players.players == [Player("O'Possum"), Player("Red-Fox", guest=True, also=("Vixen",))]
    assert players.find("o’possum") == Player("O'Possum") and not players.find("OPossum")
    with pytest.raises(Problem, match="listed twice"):
        Roster([Player("Fox"), Player("Owl", also=("FOX",))])


def test_merges_chain_and_can_be_undone():
    players = Roster([Player("Fox"), Player("Foxy"), Player("Лиса")])
    players.merge("foxy", "Fox")
    players.merge("Fox", "Лиса")
    assert players.players == [Player("Лиса", also=("Fox", "Foxy"))]
    players.merge("Лиса", "FOX")
    players.remove("Foxy")
    assert players.players == [Player("FOX", also=("Лиса",))]


def test_correcting_a_merge_moves_that_nickname_alone(capsys):
    for name in ("Heron", "Herron", "Harrier"):
        ruled(names=[name, *NAMES[:7], *NAMES[8:]])
    run(capsys, "players", "merge", "Herron", "Heron")
    run(capsys, "players", "merge", "Herron", "Harrier")
    assert Roster.load().players == [Player("Harrier", also=("Herron",)), Player("Heron")]


@pytest.mark.parametrize("flags", [(), ("--no-guests",)])
def test_taking_a_player_off_the_roster_changes_no_rating(capsys, flags):
    ruled()
    ruled(names=["Vixen", *NAMES[1:]])
    run(capsys, "players", "add", "--guest", "FOX")
    run(capsys, "players", "merge", "Vixen", "FOX")
    before = run(capsys, "ratings", "--json", *flags).out
    run(capsys, "players", "remove", "fox")
    assert Roster.load().players == []
    assert run(capsys, "ratings", "--json", *flags).out == before


def test_a_renamed_guest_stays_a_guest(capsys):
    run(capsys, "players", "add", "--guest", "Guest 1")
    run(capsys, "players", "merge", "Guest 1", "Vixen")
    assert Roster.load().players == [Player("Vixen", guest=True, also=("Guest 1",))]


NICKNAMES = ["Heron", "Herron", "Harrier", "Лиса", "Fox"]
nicknames = st.sampled_from([*NICKNAMES, "HERON", " fox"])


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["add", "guest", "merge", "merge", "remove"]), nicknames, nicknames)))
def test_no_change_to_the_roster_alters_someone_elses_record(changes):
    """Ratings see the roster only through `player`, which says whom a nickname's games count for."""

    def owners():
        return {key(name): players.player(name) for name in NICKNAMES}

    def people(owners):
        return {name: (key(owner.name), owner.guest) for name, owner in owners.items()}

    players = Roster()
    for action, named, other in changes:
        before, person, target = owners(), key(players.player(named).name), key(players.player(other).name)
        expected, is_merged = people(before), person != key(named)
        theirs = [name for name, (owner, _) in expected.items() if owner == person]
        if action == "merge":
            players.merge(named, other)
            kept = key(other) if person == target and not is_merged else target
            expected |= dict.fromkeys([key(named)] if is_merged else theirs, (kept, expected[key(other)][1]))
        elif action == "remove" and is_merged:
            players.remove(named)
            expected[key(named)] = (key(named), False)
        elif action == "remove" and players.find(named):
            players.remove(named)
            assert not players.find(named) and owners() == before
        elif action != "remove":
            players.add(named, guest=action == "guest")
            expected |= dict.fromkeys(theirs, (person, action == "guest"))
        assert people(owners()) == expected
    players.save()
    before, players = (owners(), players.players), Roster.load()
    assert (owners(), players.players) == before


def test_a_removed_guests_number_is_not_given_again():
    players, words = Roster(), language.load()
    players.remove(players.add_guest(words).name)
    assert players.add_guest(words).name == "Guest 2"


def test_two_people_who_played_each_other_cannot_be_merged(capsys):
    ruled()
    assert "two people" in run(capsys, "players", "merge", "Fox", "Owl", code=2).err
    assert "neither" in run(capsys, "players", "merge", "Fxo", "Fox", code=2).err
    players = Roster()
    players.merge("Fox", "Owl")
    players.save()
    assert "(one player on two seats): 1" in run(capsys, "ratings").out


def test_guests_are_numbered_marked_and_can_be_left_out(capsys):
    players, words = Roster(), language.load()
    players.merge(players.add_guest(words).name, "Vixen")
    assert players.add_guest(words) == Player("Guest 2", guest=True)
    ruled()
    run(capsys, "players", "add", "--guest", "fox")
    assert "fox (guest)" in run(capsys, "ratings").out
    assert "fox" not in run(capsys, "ratings", "--no-guests").out


@given(people=st.integers(1, 25), seats=st.integers(4, 15), seed=st.integers())
def test_everyone_sits_out_in_turn(people, seats, seed):
    present, dice, tonight = [f"p{number}" for number in range(people)], random.Random(seed), []
    waits, header = Counter(dict.fromkeys(present, 0)), new_header(rulesets.load("party"), seats)
    for _ in range(12):
        seating = draw_seats(present, seats, tonight=tonight, roster=Roster(), dice=dice)
        assert sorted([*seating.names.values(), *seating.sat_out]) == sorted(present)
        assert len(seating.names) == min(people, seats)
        if tonight and people <= 2 * seats:
            assert not set(seating.sat_out) & set(tonight[-1].sat_out)
        tonight.append(Record(header, names=seating.names, sat_out=seating.sat_out, winner="town"))
        waits.update(seating.sat_out)
        assert max(waits.values()) - min(waits.values()) <= 1


def test_every_seat_is_as_likely_as_another():
    dice = random.Random(1)
    drawn = Counter(draw_seats(NAMES[:4], 4, tonight=[], roster=Roster(), dice=dice).names[1] for _ in range(2000))
    assert len(drawn) == 4 and all(430 < times < 570 for times in drawn.values())


def test_the_draw_reads_tonights_journals(capsys):
    ruled(sat_out=NAMES[10:], started=datetime.now().astimezone())
    seated, _, waiting = run(capsys, "players", "draw").out.partition("Sitting this game out:")
    assert all(name in seated for name in NAMES[10:]) and waiting.count(",") == 4
    with pytest.raises(Problem, match="named twice"):
        draw_seats(["Fox", "fox "], 10)
