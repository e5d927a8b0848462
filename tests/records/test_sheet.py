import re
from pathlib import Path

import pytest

from narrator import language, rulesets
from narrator.game import marks
from narrator.language.words import PLACEHOLDER
from narrator.records import Roster, listings, notes, record_of, sheet_page
from narrator.records.sheet import Sheet
from narrator.table.journal import Journal, new_header
from tests.playing import TEN
from tests.records.club import as_game, begin, done, note, random_game, record, run, tournament_game
from tests.records.voting import recorded_game

SAMPLES = Path(__file__).with_name("samples")


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_sheet_tells_the_whole_game(capsys):
    done(tournament_game(sat_out=["Pike"]))
    lines = squeezed(run(capsys, "sheet").out)
    assert lines[:2] == ["Game sheet 1 · Tournament Mafia · 2026-03-14 19:00", "Winner: red"]
    day_one = lines.index("Day 1")
    assert lines[day_one + 1 : day_one + 13] == [
        *("Against 3 7 2", "Named by 1 2 4", "Votes 4 4 2", "Revote 4 6", "1 withdrew 5", "7 voted out", ""),
        *("Night 2", "Mafia (shot): 1", "Don (check): 5, no", "Sheriff (check): 2, black", "Died: 1"),
    ]
    assert {
        "1 Fox Citizen 1.25 ──× Night 2, killed",
        "2 Owl Don 0 ───● Day 2, voted out",
        "8 Heron Citizen 3 1 ────────",
        "9 Lynx Citizen 1 ────────",
        "Sat out: Pike",
        "Best move: seat 1 named 2, 7, 9. Right: 2 of 3.",
        "Mafia (shot): miss",
        "Day 1, taken back: foul for seat 9",
    } <= set(lines)


def test_a_lift_a_swap_and_a_hidden_foul_are_on_the_finished_sheet(capsys):
    game = begin("club", options={"outnumber": True}).play("foul 5", "swap 2 3").until("speech")
    game.play("nominate 1", "next", "nominate 6").until("vote").play("votes 5", "votes 5")
    done(game.until("vote").play("votes 5", "votes 5").until("lift").play("votes 7", "black wins"))
    assert {
        "3 Лиса Don 5 ──",
        "5 صقر Citizen 1* 0 ──",
        "Lift of 1, 6: 7 for",
        "Night 1: roles of seats 2 and 3 swapped",
        "The blacks must outnumber the reds.",
    } <= set(squeezed(run(capsys, "sheet").out))


def test_a_watchers_answer_and_a_declared_vote_are_shown(capsys):
    game = begin("party", {1: "mafia", 2: "watcher", 3: "doctor"}, 6).night(mafia=4, watcher=4, doctor=4)
    done(game.until("vote").play("votes 4 for 1", "out 1"))
    assert {"Watcher (watch): 4, from 1, 3", "Died: –", "Votes 4"} <= set(squeezed(run(capsys, "sheet").out))


def all_that_is_shown(game, capsys, tmp_path):
    """While the narrator still holds the journal."""
    folder, header = game.table.journal.path.parent, game.table.journal.header
    commands = (["sheet"], ["sheet", "--html"], ["games"], ["games", "--json"], ["ratings", "--json"])
    shown = [run(capsys, *command, "--folder", folder).out for command in commands]
    run(capsys, "export", tmp_path / header.game, "--folder", folder)
    shown += [path.read_text() for path in sorted((tmp_path / header.game).rglob("*.*"))]
    game.close()
    return [text.replace(str(folder), "").replace(header.game, "").replace(header.game[:6], "") for text in shown]


@pytest.mark.parametrize("rules", ["sport", "club"])
def test_two_unfinished_games_that_differ_only_in_secrets_look_the_same(rules, capsys, tmp_path):
    plain = begin(rules, folder=tmp_path / "a").night().night(mafia=1).night(mafia=3).until("night", role="sheriff")
    other = begin(rules, {5: "don", 6: "sheriff", 8: "mafia", 9: "mafia"}, folder=tmp_path / "b").night()
    other.play("swap 5 8", "swap 2 9", "undo").night(mafia=1, don=6, sheriff=5)
    other.until("night").play("target 7", "undo").night(mafia=3, don=2)
    other.until("night").play("target 4", "foul 2", "remove 7", "foul 10", "undo").until("night", role="sheriff")
    other.play("target 8")
    shown = all_that_is_shown(plain, capsys, tmp_path)
    assert shown == all_that_is_shown(other, capsys, tmp_path)
    assert "Night 3, killed" in shown[0] and "Unfinished" in shown[1]
    assert not re.search("Sheriff|Don|Citizen", shown[0] + shown[1])


def test_an_unfinished_sheet_shows_the_roles_revealed_and_an_ungraded_best_move(capsys):
    done(begin("party", {1: "mafia", 2: "mafia", 3: "doctor"}, 8).until("vote").play("out 3"))
    out = run(capsys, "sheet").out
    assert "3 Лиса Doctor ─● Day 1, voted out" in squeezed(out) and "Mafia" not in out
    done(begin().night().night(mafia=1).play("best move 2 7 10"))
    assert "Best move: seat 1 named 2, 7, 10.\n" in run(capsys, "sheet").out


def test_an_undo_that_reopens_a_game_hides_its_secrets_and_voids_its_corrected_result():
    game = begin(roles={}).night().play("red wins")
    note(game, notes.roles, TEN)
    note(game, notes.result, "draw")
    note(game, notes.extra_points, 2, 1, "a fine Don")
    reopened = record(game.play("undo"))
    assert (reopened.winner, reopened.roles, reopened.extras, reopened.amendments) == (None, {}, [], [])
    assert record(game.play("black wins")).points[2] == 2
    game.close()


@pytest.mark.parametrize(("rules", "players"), [("sport", 10), ("club", 10), ("party", 15), ("city", 14)])
def test_the_record_of_a_random_game_agrees_with_the_table(rules, players):
    for seed, code in enumerate(["en", "ru", "de", "ar"] * 2):
        table = random_game(rules, players, seed)
        sheet, state = Sheet(as_game(table.journal), language.load(code), Roster()), table.state
        assert (sheet.record.winner, sheet.record.roles) == (state.verdict.winner, state.roles)
        assert {seat.number for seat in sheet.seats if not seat.sign} == state.alive
        assert {seat.number: told for seat in sheet.seats if (told := seat.counters[0].told)} == state.fouls
        assert len(sheet.rows) == state.day
        assert sheet.result in sheet_page.html(sheet) and sheet.result in "\n".join(listings.sheet_lines(sheet))


def test_a_stored_journal_with_every_kind_of_note_still_reads(capsys):
    assert {
        "Winner: black · Corrected after the game",
        "2 Owl Don 1.5 ────",
        "Sat out: Pike",
        "Seat 2: +0.5 Led the vote",
        "Result corrected to black (at the table: red): Miscounted",
        "Marked unrated: Disputed",
        "Rated again",
    } <= set(squeezed(run(capsys, "sheet", SAMPLES / "notes-v1.jsonl").out))


def test_points_follow_the_rules_stored_with_the_game():
    game = begin(options={"red_points": 2.5}).play("red wins")
    assert record(game).points[1] == 2.5
    game.close()


def test_a_note_of_another_kind_is_passed_over():
    journal = Journal(new_header(rulesets.load("sport"), 10))
    journal.add_note({"kind": "weather"})
    assert record_of(journal.header, journal.entries).amendments == []


def test_every_language_has_the_same_lines_with_the_same_facts():
    def facts(words):
        lines = {key: " ".join(words.templates(key)) for key in words.keys("pages")}
        return {key: {found[1] for found in PLACEHOLDER.finditer(line)} for key, line in lines.items()}

    english = facts(language.load("en"))
    assert all(facts(language.load(code)) == english for code in ("ru", "de", "ar"))


def test_a_new_penalty_gets_its_column_unasked(capsys, monkeypatch):
    monkeypatch.setitem(marks.PENALTIES, "silenced", marks.Penalty(lambda _: True, removes=3))
    done(begin().play("draw"))
    assert "Fouls  Silenced  Points" in run(capsys, "sheet").out
    assert run(capsys, "sheet", "--html").out.count('class="box ') == 10 * (4 + 3)


def test_the_sheet_has_the_voters_and_the_colours(capsys):
    done(recorded_game())
    lines = squeezed(run(capsys, "sheet").out)
    assert lines[lines.index("Day 1") + 3 :][:7] == [
        *("Votes 5 5", "Voters 2, 4, 7, 9, 10 1, 3, 5, 6, 8", "Revote 5 5", "Voters 1, 2, 7, 9, 10 3, 4, 5, 6, 8"),
        *("1 says: 5 red, 9 black", "2 says: 4 black", "Lift of 3, 7: 6 for (1, 4, 5, 6, 8, 9)"),
    ]
    page = run(capsys, "sheet", "--html").out
    assert "<td>4, 5, 6, 8</td><td>2, 9, 10</td>" in page and 'title="9 black">9<' in page


def test_a_mended_shot_has_one_victim_and_is_secret_until_the_end(capsys):
    game = begin("party", {1: "mafia", 2: "doctor"}, 7).night(mafia=3, doctor=4).play("shot 4")
    assert "shot" not in run(capsys, "sheet").out
    done(game.play("shot 5", "draw"))
    assert {"Mafia (shot): 5", "Died: 5", "Day 1: the shot corrected to seat 4"} <= set(
        squeezed(run(capsys, "sheet").out)
    )


def test_the_sheet_says_what_was_amended_and_why(capsys):
    done(begin("tournament").night().night(mafia=1).until("speech").play("remove 3", "red wins"))
    run(capsys, "amend", "--roles", "2=don,4=sheriff,7=mafia,9=mafia", "--note", "Wrong card")
    run(capsys, "amend", "--best-move", "2,7,9", "--no-removal", 3, "--removal", 5, "--note", "Appeal")
    lines = squeezed(run(capsys, "sheet").out)
    assert lines[1] == "Winner: red · Declared by the host · Amended after the game"
    assert set(lines[lines.index("Amended after the game") + 1 :][:4]) == {
        "Roles: seat 9 is mafia (was citizen), seat 10 is citizen (was mafia): Wrong card",
        "Best move of seat 1: 2, 7, 9 (was –): Appeal",
        "The penalty of seat 3 is lifted: Appeal",
        "Seat 5 gets the penalty of a removal: Appeal",
    }
    assert "Wrong card" in run(capsys, "sheet", "--html").out
