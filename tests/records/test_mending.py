"""The record and the sheet after a slip was mended, in old journals, and in damaged ones."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator import language
from narrator.errors import Problem
from narrator.records import Roster, listings, mafia_ratings, record, sheet_page
from narrator.records.archive import game_at, game_in
from narrator.records.sheet import Sheet
from narrator.table import entries
from tests.records.club import as_game, begin, done, tournament_game

SAMPLES = sorted((Path(__file__).parent.parent / "table" / "samples").glob("*.jsonl"))


def sheet_of(game, *commands):
    return Sheet(game_at(done(game.play(*commands))), language.load(), Roster())


def corrections(sheet):
    return [it.text for it in sheet.corrections]


def test_a_foul_that_is_taken_off_is_not_counted():
    game = begin(options={"technical_fouls": True}).play("foul 5", "unfoul 5").until("speech")
    sheet = sheet_of(game, "foul 3", "foul 3", "technical 6", "unfoul 3", "unfoul 6", "technical 8", "draw")
    counts = {seat.number: [it.total for it in seat.counters] for seat in sheet.seats}
    assert {seat: its for seat, its in counts.items() if any(its)} == {3: [1, 0], 8: [0, 1]}
    assert corrections(sheet)[:2] == ["Night 1: a foul taken off seat 5", "Day 1: a foul taken off seat 3"]


@pytest.mark.parametrize("ending", [[], ["draw"]])
def test_a_hidden_foul_comes_off_in_secret(ending):
    game = begin("club").play("foul 3", "foul 3").until("speech")
    sheet = sheet_of(game, "unfoul 3", "unfoul 3", "undo", *ending)
    assert (sheet.seats[2].counters[0].hidden, len(sheet.corrections)) == ((1, 2) if ending else (0, 0))


def test_a_late_nomination_takes_its_speakers_place_and_the_vote_is_listed_once():
    game = begin().until("speech").play("nominate 4", "next", "next", "nominate 6").until("vote")
    sheet = sheet_of(game.play("nominate 9 by 2").vote(2, 5, 3), "draw")
    assert sheet.rows[0].nominees == [4, 9, 6]
    assert [it[:2] for it in sheet.rows[0].counts] == [("Named by", ["1", "2", "3"]), ("Votes", ["2", "5", "3"])]
    assert corrections(sheet) == ["Day 1: late nomination of 9 by 2"]


def test_a_nomination_that_the_host_struck_out_is_no_withdrawal():
    sheet = sheet_of(begin().until("speech"), "nominate 5", "next", "withdraw by 1")
    assert (sheet.rows[0].nominees, sheet.rows[0].results) == ([], [])
    assert corrections(sheet) == ["Day 1: nomination by 1 struck out"]


def test_a_ballot_that_starts_again_is_no_revote():
    game = begin().nominate(2, 7, 4).vote(4, 0).play("leave 4")
    sheet = sheet_of(game.vote(3, 6), "draw")
    assert [it[:2] for it in sheet.rows[0].counts[1:]] == [("Votes", ["3", "6", ""])]
    assert sheet.rows[0].results == ["4 went home", "The vote started again", "7 voted out"]


def test_an_undo_at_night_takes_the_days_last_count_and_the_night_off_the_sheet():
    game = begin().nominate(3, 5).vote(5, 5).vote(5, 5).until("lift").play("votes 2").shows(phase="night")
    sheet = sheet_of(game, "undo", "resume", "votes 7", "draw")
    assert len(sheet.rows) == 1 and sheet.rows[0].results == ["Lift of 3, 5: 7 for", "3 voted out", "5 voted out"]
    assert corrections(sheet) == ["Day 1, taken back: a count of 2"]


@pytest.mark.parametrize("keyed", [3, 4])
def test_roles_keyed_on_night_one_count_only_as_a_whole_set(keyed):
    roles = ["role 2 don", "role 4 sheriff", "role 7 mafia", "role 10 mafia"][:keyed]
    game = begin(roles={}).play(*roles[:2]).until("speech").play("role 9 mafia", "undo", *roles[2:])
    running = Sheet(as_game(game.table.journal), language.load(), Roster())
    assert not running.corrections and not any(it.role for it in running.seats)
    found = sheet_of(game, "red wins").record
    assert (found.cards_only, found.roles.get(2), found.points[1]) == (
        (False, "don", 1) if keyed == 4 else (True, None, 0)
    )


def test_a_short_best_move_is_graded_and_can_be_undone():
    game = begin().night().night(mafia=1).play("best move 3", "undo", "resume", "best move 2 7")
    sheet = sheet_of(game, "draw")
    assert sheet.best_move == "seat 1 named 2, 7. Right: 2 of 2." and sheet.record.points[1] == 0.25
    assert corrections(sheet) == ["Day 2, taken back: best move 3"]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_the_sheet_of_a_stored_sample_has_every_exit_and_foul(path):
    sheet = Sheet(game := game_at(path), language.load(), Roster())
    events = [event for entry in entries.standing(game.contents.entries) for event in entry.events]
    kinds = [event.kind for event in events]
    assert {it.number for it in sheet.seats if it.left} == {it.facts["seat"] for it in events if it.kind == "exit"}
    assert sum(it.counters[0].told for it in sheet.seats) == kinds.count("foul") - kinds.count("unfoul")
    assert len(sheet.rows) == kinds.count("nightfall") and sheet_page.html(sheet)


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def test_any_damage_inside_an_entry_is_named_and_is_never_a_traceback():
    path, words = done(tournament_game(rules="tournament")), language.load()
    header, *lines = path.read_bytes().splitlines()
    telling = [index for index, line in enumerate(lines) if b'"expire"' not in line or b"exit" in line]

    @settings(max_examples=150)
    @given(st.sampled_from(telling), st.integers(0, 99), st.sampled_from([None, 0, -1, 99, "x", [], [99], {}, True]))
    def damaged(index, place, value):
        places = list(places_in(entry := json.loads(lines[index])))
        holder, key = places[place % len(places)]
        holder[key] = value
        path.write_bytes(b"\n".join([header, *lines[:index], json.dumps(entry).encode(), *lines[index + 1 :], b""]))
        try:
            game = game_in(path, entries.read(path))
            assert list(listings.sheet_lines(Sheet(game, words, Roster()))) and mafia_ratings.as_json(game, words)
        except Problem as problem:
            assert "is damaged" in str(problem) or "cannot be exported" in str(problem)

    damaged()


def test_our_own_bug_is_not_taken_for_damage(monkeypatch):
    path = done(begin().play("red wins"))
    monkeypatch.setattr(record, "_take_event", lambda *_: None + 1)
    with pytest.raises(TypeError):
        game_at(path)
