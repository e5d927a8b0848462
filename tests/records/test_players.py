import random
import shutil
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator import language, rulesets
from narrator.errors import Problem
from narrator.records import Player, Record, Roster, draw_seats, roster
from narrator.records.importing import read_players
from narrator.table.journal import new_header
from tests.records.club import NAMES, ruled, run

SAMPLES = Path(__file__).with_name("samples")


@pytest.mark.parametrize(
    "text",
    [
        "Fox\nЛиса\nصقر",
        "Nickname\r\nFox\r\n\r\nЛиса\r\nصقر\r\n",
        "Players\n\nName\nFox\nЛиса\nصقر\n",
        "\ufeffКлуб, весна;;\r\n;;\r\n№;Имя;НИК:\r\n1;Иван, мл.;Fox\r\n;;\r\n2;; Лиса \r\n3;x;صقر\r\n",
        'Name,Notes\n"Fox","early; a, b"\nЛиса,"two\nlines"\nصقر\n',
        "sep=;\nNr;Spitzname\n1;Fox\nNr;Spitzname\n2;Лиса\n3;صقر\n",
        "Name\n\tاللقب\tx\n\tFox\n\tЛиса\n\tصقر\n",
        "Fox;;\rЛиса;;\rصقر;;\r",
        "No.,Name\n1,Fox\n2,Лиса\n3,صقر\n4,\n",
        "1,Fox\n2,Лиса\n3,صقر\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "club.csv").write_bytes(text.encode())
    assert [name for name, _ in read_players(tmp_path / "club.csv").players] == ["Fox", "Лиса", "صقر"]


def test_a_comma_in_a_bare_list_stays_in_its_name(tmp_path):
    (tmp_path / "club.csv").write_text("Name\nFox, Jr.\nOwl\n")
    assert read_players(tmp_path / "club.csv").players == [("Fox, Jr.", None), ("Owl", None)]


def test_a_nickname_that_looks_like_a_heading_loses_nobody(tmp_path):
    for text in ("Name\nFox\nNick\nOwl\n", "Fox\nNick\nOwl\n"):
        (tmp_path / "club.csv").write_text(text)
        assert [name for name, _ in read_players(tmp_path / "club.csv").players] == ["Fox", "Nick", "Owl"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no names"),
        (b"Nickname\n", "no names"),
        (b"Players\nWho,Town\nFox,a;b\nOwl,Ulm\n", "--column"),
        (b"Who,Town\nFox,Bonn\n", "--column"),
        ("Ник\nЛиса".encode("cp1251"), "--encoding cp1251"),
        (b"PK\3\4\0\0", "CSV UTF-8"),
        (b'Name\nFox\n"Owl\nElk\n', "quote"),
        (b"Name,Guest\nFox,maybe\n", "line 2"),
        (b"Name,Guest\nFox, the red,no\n", "line 2"),
        (b"Name\nFox\n" + b"x" * 41, "line 3"),
        (b"x\n" * 1_000_001, "larger than the limit"),
        (b"".join(b"p%d\n" % number for number in range(5001)), "limit of 5,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_names_its_cause_and_adds_nobody(content, cause, tmp_path, capsys):
    (tmp_path / "club.csv").write_bytes(content)
    assert cause in run(capsys, "players", "import", tmp_path / "club.csv", code=2).err
    assert Roster.load().players == []


def test_import_takes_a_column_an_encoding_and_guests(tmp_path, capsys):
    (tmp_path / "club.csv").write_bytes("Кто;Гость\nЛиса;\nЁж;Да\nлиса;нет\n".encode("cp1251"))
    out = run(capsys, "players", "import", tmp_path / "club.csv", "--column", "кто", "--encoding", "cp1251").out
    assert "Added: 2. Already listed: 1." in out
    assert Roster.load().players == [Player("Лиса"), Player("Ёж", guest=True)]


def test_a_stored_roster_still_reads_and_a_newer_one_is_left_alone(capsys):
    roster.path().parent.mkdir(parents=True)
    shutil.copy(SAMPLES / "players-v1.toml", roster.path())
    assert Roster.load().players == [Player("Fox", also=("Лиса",)), Player("صقر", guest=True)]
    roster.path().write_text("version = 2")
    assert "version 2" in run(capsys, "players", "add", "Owl", code=2).err
    assert roster.path().read_text() == "version = 2"


def test_merges_chain_and_can_be_undone():
    players = Roster([Player("Fox"), Player("Foxy"), Player("Лиса")])
    players.merge("foxy", "Fox")
    players.merge("Fox", "Лиса")
    assert players.players == [Player("Лиса", also=("Fox", "Foxy"))]
    players.merge("Лиса", "FOX")
    players.remove("Foxy")
    assert players.players == [Player("FOX", also=("Лиса",))]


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
