"""The schedule: even, fair in its seats, repeatable, and refused with the nearest request that can be met."""

import csv
import io
import json
import re
from collections import Counter
from itertools import combinations
from statistics import pstdev
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.errors import Problem
from narrator.records import Roster, roster
from narrator.tournament import meetings
from narrator.tournament.schedule import Request, rounds_for
from narrator.tournament.storage import digest
from tests.tournament.cup import ANIMALS


def numbered(count):
    return [f"P{number}" for number in range(count)]


def couples(count):
    return [(f"P{2 * pair}", f"P{2 * pair + 1}") for pair in range(count)]


def checked_meetings(request, rounds):
    """Asserts all that every schedule promises."""
    tables = request.tables or len(request.players) // 10
    assert all(len(one) == tables for one in rounds[:-1]) and 1 <= len(rounds[-1]) <= tables
    seats = {name: [] for name in request.players}
    for one in rounds:
        assert len({name for game in one for name in game}) == 10 * len(one)
        for game in one:
            for seat, name in enumerate(game):
                seats[name].append(seat)
        assert max(map(len, seats.values())) - min(map(len, seats.values())) <= 1
    for taken in seats.values():
        assert len(taken) == request.games
        assert all(len(set(taken[at : at + 10])) == len(taken[at : at + 10]) for at in range(0, len(taken), 10))
    met = Counter(frozenset(pair) for one in rounds for game in one for pair in combinations(game, 2))
    assert not any(met[frozenset(pair)] for pair in request.apart)
    return [met[frozenset(pair)] for pair in combinations(request.players, 2)]


@pytest.mark.parametrize(
    ("players", "tables", "pairs", "real"), [(20, 2, 3, 1.154), (21, 2, 3, 1.127), (36, 3, 2, 0.882)]
)
def test_it_is_as_even_as_a_real_tournaments(players, tables, pairs, real):
    request = Request(numbered(players), 10, tables, couples(pairs), seed=players)
    assert pstdev(checked_meetings(request, rounds_for(request))) <= real


@st.composite
def requests(draw):
    players = draw(st.integers(10, 35))
    games = draw(st.sampled_from([it for it in range(1, 13) if it * players % 10 == 0]))
    apart = couples(draw(st.integers(0, 3))) if players >= 20 else []
    return Request(numbered(players), games, draw(st.integers(1, players // 10)), apart, draw(st.integers(0, 99)))


@settings(max_examples=25)
@given(requests())
def test_any_schedule_keeps_its_promises(wanted):
    with patch.object(meetings, "_MOST_STEPS", 1):
        checked_meetings(wanted, rounds_for(wanted))


def test_two_hundred_players_in_teams_meet_once_at_most():
    players = numbered(200)
    teams = [pair for first in range(0, 200, 4) for pair in combinations(players[first : first + 4], 2)]
    request = Request(players, 2, apart=teams)
    assert max(checked_meetings(request, rounds_for(request))) == 1


def test_a_seed_gives_the_same_schedule_on_every_machine(monkeypatch):
    monkeypatch.setattr(meetings, "_MOST_STEPS", 200)

    def made(seed):
        return digest(json.dumps(rounds_for(Request(numbered(25), 2, apart=couples(1), seed=seed))).encode())

    assert made(7) == "19ff0dfa5066" != made(8)


def test_progress_rises_to_the_end(monkeypatch):
    monkeypatch.setattr(meetings, "_MOST_STEPS", 100)
    shares = []
    rounds_for(Request(numbered(30), 2), shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 10


@pytest.mark.parametrize(
    ("flags", "players", "message"),
    [
        ("--games 5", 9, "10 to 200 players, and the list has 9. Add 1"),
        ("--games 5", 201, "Leave out 1"),
        ("--games 7", 24, "The nearest is --games 5 or 10, or 20 or 30 players"),
        ("--games 0", 12, "The nearest is --games 5."),
        ("--games 99999999999", 20, "The nearest is --games 50."),
        ("--games 10 --tables 3", 29, "The nearest is --tables 2"),
        ("--games 10 --tables 0", 29, "The nearest is --tables 1"),
        ("--games 10 --apart P1,P2", 19, "every pair must meet.* P1 and P2"),
        ("--games 1 --apart P1,Yak", 20, "'Yak' is not on the list"),
        ("--games 1 --apart P1,p1", 20, "named twice"),
        ("--games 1 --apart P1", 20, "--apart takes 2"),
        ("--games 1 --seed -1", 20, "--seed takes"),
        ("--games 1 --rules nonesuch", 20, "no ruleset"),
    ],
)
def test_an_impossible_request_is_refused_and_leaves_nothing(cup, flags, players, message):
    assert re.search(message, cup.do("new", "--names", ",".join(numbered(players)), *flags.split(), code=2).err)
    assert not cup.folder.exists()


def test_the_nearest_request_that_keeps_pairs_apart_can_be_met(monkeypatch):
    monkeypatch.setattr(meetings, "_MOST_STEPS", 100)
    apart = [*combinations(["P0", "P1", "P2"], 2), ("P3", "P4")]
    with pytest.raises(Problem, match="lets these meet") as refusal:
        rounds_for(Request(numbered(20), 2, apart=apart))
    (dropped,) = re.findall(r"(P\d) and (P\d)", str(refusal.value))
    nearest = Request(numbered(20), 2, apart=[pair for pair in apart if pair != dropped])
    checked_meetings(nearest, rounds_for(nearest))


def test_a_name_twice_and_a_second_tournament_in_one_folder_are_refused(cup):
    assert "twice" in cup.do("new", "--names", ",".join([*ANIMALS[:9], "ant"]), "--games", 1, code=2).err
    assert "no file 'club.csv'" in cup.do("new", "--names", "club.csv", "--games", 1, code=2).err
    assert "already holds" in cup.new().do("new", "--names", ",".join(ANIMALS), "--games", 1, code=2).err


def test_the_names_may_come_from_a_spreadsheet_or_the_roster(cup, tmp_path):
    names = ["Fox, the Red", *ANIMALS[1:]]
    (tmp_path / "list.csv").write_text(
        "Spring cup\n\nNo;Nickname\n" + "".join(f"1;{it}\n" for it in names), "utf-8-sig"
    )
    printed = cup.do("new", "--names", tmp_path / "list.csv", "--games", 1, "--apart", "Fox, the Red,Owl")
    assert "100%" in printed.err and "Spring cup" in printed.err
    assert [{"Fox, the Red", "Owl"} & {*cup.seats(1, table).values()} != set() for table in (1, 2)] == [True, True]
    club = Roster()
    for name in ANIMALS[:10]:
        club.add(name)
    club.save()
    cup.folder = tmp_path / "second"
    cup.do("new", "--names", roster.path(), "--games", 1)
    assert sorted(cup.seats(1).values()) == ANIMALS[:10]


def test_every_form_of_the_schedule_gives_the_same_seats(cup):
    cup.new(15, 2)
    rounds = json.loads(cup.do("schedule", "--json").out)["rounds"]
    seats = [
        [str(number), "1", str(seat), name]
        for number, (game,) in enumerate(rounds, 1)
        for seat, name in enumerate(game, 1)
    ]
    assert [row[1:] for row in csv.reader(io.StringIO(cup.do("schedule", "--csv").out))][1:] == seats
    text = cup.do("schedule").out
    assert re.findall(r"^ +(\d+)  (\S+)$", text, re.M) == [(seat, name) for _, _, seat, name in seats]
    assert re.findall("Not playing: (.*)", text)[0].split(", ") == [it for it in ANIMALS[:15] if it not in rounds[0][0]]
    card = cup.do("schedule", "--player", "fox").out
    assert [line.split() for line in card.splitlines()[-2:]] == [row[:3] for row in seats if row[3] == "Fox"]
    assert cup.do("schedule", "--cards", "--html").out.count("<section>") == 15
