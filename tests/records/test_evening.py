"""One evening across the four rulesets, against points worked out on paper."""

import csv
import io
import json

import pytest

from narrator import language, records
from narrator.records import notes
from tests.records.club import NAMES, begin, done, note, ruled, run, tournament_game, vote_out

# fmt: off
POINTS = {
    #          sport 1        sport 2  sport 3   club 4     party 5  party 6  city 7
    "Fox":   {"sport": 1.25 +   0      + 0,   "club": 0,   "party": 0   + 1,  "city": 0},
    "Owl":   {"sport": 0    +   0      + 0,   "club": 0,   "party": 0   + 0,  "city": 0},
    "Лиса":  {"sport": 1    +   0      + 0.5, "club": 5.5, "party": 0   + 1,  "city": 1},
    "Bär":   {"sport": 1.4  +   1      + 0,   "club": 0,   "party": 0   + 1,  "city": 1},
    "صقر":   {"sport": 1    +   0      + 0,   "club": 0,   "party": 1,        "city": 1},
    "Moth":  {"sport": 1    +   0      + 0,   "club": 5,   "party": 0,        "city": 1},
    "Ёж":    {"sport": 0    +   0      + 0,   "club": 0,                      "city": 1},
    "Heron": {"sport": 0.8  +   0      + 0,   "club": 0,                      "city": 1},
    "Lynx":  {"sport": 1    +   1      + 0,   "club": 5},
    "Wren":  {"sport": 0               + 0,   "club": -1},
    "Pike":  {"sport":          1},
}
# fmt: on


@pytest.fixture
def evening(capsys):
    # 1. Red wins. Fox's best move names two blacks; Bär gets 0.4, and Heron loses 0.2.
    done(tournament_game(sat_out=["Pike"]))
    run(capsys, "amend", "--points", "4=0.4", "--note", "Two black checks")
    run(capsys, "amend", "1", "--points", "8=-0,2")

    # 2. Cards only, with the names and roles added later, and the result corrected. The best move is a black's.
    game = begin(roles={}, names=None).night().until("dawn").play("killed 2", "best move 1 7 3", "red wins")
    done(game)
    seated = "Pike,lynx,Heron,Ёж,Moth,صقر,Bär,Лиса,Owl,Fox"
    run(capsys, "amend", "--names", seated, "--roles", "1=don,2=mafia,7=mafia,5=Sheriff", "--winner", "black")

    # 3. A draw, in which Лиса's best move names all three.
    done(begin().night().night(mafia=3).play("best move 10 7 2", "draw"))

    # 4. Black wins by count. Moth is seated under an old nickname.
    roles = {3: "don", 6: "mafia", 9: "mafia", 1: "sheriff"}
    game = begin("club", roles, names=[name.replace("Moth", "Mothy") for name in NAMES])
    vote_out(vote_out(game, 1).night(mafia=2), 4).night(mafia=5).until("over")
    note(game, notes.extra_points, 3, 0.5)
    note(game, notes.extra_points, 10, -1)
    done(game)
    run(capsys, "players", "merge", "Mothy", "Moth")

    # 5. The jester is voted out. 6. The village wins.
    done(begin("party", {1: "mafia", 2: "doctor", 5: "jester"}, 6).until("vote").play("votes 4 for 5", "next"))
    done(begin("party", {2: "mafia", 3: "detective"}, 4).until("vote").play("out 2"))

    # 7. The town wins.
    game = begin("city", {1: "boss", 2: "mafia", 3: "detective", 4: "doctor"}, 8).until("vote").play("out 1")
    done(game.night(mafia=8).until("vote").play("out 2").until("over"))

    # These count for nothing.
    ruled()
    run(capsys, "amend", "--unrated", "--note", "A phone rang")
    ruled(roles={})
    done(begin().night())
    done(begin(roles=None))


def test_every_player_has_the_points_worked_out_on_paper(evening, capsys):
    found = json.loads(run(capsys, "ratings", "--tonight", "--json").out)
    points = {(row["name"], it["rules"]): row["points"] for it in found["rankings"] for row in it["players"]}
    assert points == pytest.approx({(name, rules): n for name, by in POINTS.items() for rules, n in by.items()})
    assert found["left_out"] == {"unrated": [8], "no_roles": [9], "unfinished": [10]}

    table = csv.DictReader(io.StringIO(run(capsys, "ratings", "--together", "--csv").out.removeprefix("\ufeff")))
    totals = {row["name"]: float(row["points"]) for row in table}
    assert totals == pytest.approx({name: sum(by.values()) for name, by in POINTS.items()})
    assert list(totals)[:3] == ["Лиса", "Lynx", "Moth"]


def test_rates_by_side_and_role_with_checks_and_best_moves(evening, capsys):
    (ranking,) = json.loads(run(capsys, "ratings", "--rules", "Sport", "--json").out)["rankings"]
    players = {row["name"]: row for row in ranking["players"]}
    assert ranking["winners"] == {"town": 1, "mafia": 1, "draw": 1}
    bear = players["Bär"]
    assert (bear["place"], bear["games"], bear["wins"], bear["extra_points"]) == (1, 3, 2, 0.4)
    assert bear["sides"]["town"] == bear["roles"]["sheriff"] == {"games": 2, "wins": 1, "win_rate": 0.5}
    assert bear["checks"]["sheriff"] == {"made": 3, "hits": 2, "hit_rate": 0.6667}
    # The Don's second check was keyed after he had left.
    assert players["Owl"]["checks"]["don"] == {"made": 1, "hits": 0, "hit_rate": 0}
    assert {name: row["best_move_points"] for name, row in players.items() if row["best_moves"]["made"]} == {
        "Лиса": 0.5,
        "Fox": 0.25,
    }
    assert [players[name]["place"] for name in ("Moth", "Pike", "صقر", "Heron")] == [5, 5, 5, 8]


def test_the_leaders_are_read_out_by_ruleset(evening, capsys):
    said = run(capsys, "ratings", "--leaders").out
    assert "Tournament Mafia. In first place: Bär. Two point four points. In second place: Lynx. Two points." in said
    assert "Club classic. In first place: Lisa. Five point five points. In second place: Lynx, Moth. Five" in said
    # That evening is long past.
    assert [line.text for line in records.leaders(language.load())] == ["Nobody has scored tonight yet."]


def test_an_export_gives_the_same_ranking_and_keeps_an_unfinished_journal_at_home(evening, capsys, tmp_path):
    out = run(capsys, "export", tmp_path / "stick").out
    folder = tmp_path / "stick" / "narrator_2026-03-14"
    assert f"{folder}: 9." in out and "Unfinished games: 1." in out
    assert [path.name[:4] for path in sorted(folder.glob("journals/*"))] == [f"{n:04}" for n in range(1, 10)]
    assert len(list(folder.glob("sheets/*.html"))) == 10
    at_home = json.loads(run(capsys, "ratings", "--json").out)["rankings"]
    assert json.loads((folder / "ratings.json").read_text())["rankings"] == at_home
    assert "Mothy" in (folder / "players.toml").read_text()
    assert (folder / "ratings.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "<svg" in (folder / "ratings.html").read_text()


@pytest.mark.parametrize("code", ["en", "ru", "de", "ar"])
def test_every_listing_works_in_every_language(evening, capsys, code):
    words = language.load(code)
    assert words.text("pages.obstacles.no_roles") in run(capsys, "games", "--lang", code).out
    assert words.text("pages.ratings.best_moves") in run(capsys, "ratings", "--lang", code).out
    assert words.text("pages.sheet.roles_entered") in run(capsys, "sheet", "2", "--lang", code).out
    assert words.text("pages.players.also") in run(capsys, "players", "--lang", code).out
    assert not any(map(str.isdigit, run(capsys, "ratings", "--leaders", "--lang", code).out))
