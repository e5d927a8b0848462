"""A player's page, and the ratings by average."""

import json
import re
from datetime import timedelta

import pytest

from tests.records.club import EVENING, NAMES, begin, done, ruled, run, tournament_game
from tests.records.voting import recorded_game


def page_of(capsys, name, *flags):
    return json.loads(run(capsys, "players", "show", name, "--json", *flags).out)


def test_a_players_games_add_up(capsys):
    done(tournament_game())
    ruled("black", names=["Owl", "FOX", *NAMES[2:]])
    ruled("black", rules="club")
    ruled(names=NAMES[1:])
    ruled()
    run(capsys, "amend", "--unrated")
    page = page_of(capsys, "fox")
    assert (page["name"], page["wins"], page["points"]) == ("Fox", 2, {"sport": 2.25, "club": 0})
    assert page["roles"] == {"citizen": {"games": 2, "wins": 1}, "don": {"games": 1, "wins": 1}}
    assert page["shot_first"] == {"games": 2, "times": 1, "rate": 0.5}
    assert page["best_moves"] == {"made": 1, "hits": 1, "hit_rate": 1}
    assert page["games"][0] == {
        **{"number": 1, "evening": "2026-03-14", "rules": "sport", "seat": 1, "role": "citizen", "side": "town"},
        **{"result": "won", "points": 1.25, "shot_first": True, "blacks_named": 2},
    }
    assert [game["result"] for game in page["games"]] == ["won", "won", "lost"]
    partners = {it["name"]: (it["wins"], it["games"]) for it in page["partners"]}
    assert (partners["Wren"], partners["Moth"], "Owl" in partners) == ((1, 1), (1, 2), False)
    assert page_of(capsys, "Bär")["checks"] == {"sheriff": {"made": 3, "hits": 2, "hit_rate": 0.6667}}


def test_votes_count_as_red_and_where_there_was_a_choice(capsys):
    done(recorded_game())
    votes = [page_of(capsys, name)["red_votes"] for name in ("Bär", "Lynx", "Owl")]
    assert [(it["hits"], it["made"]) for it in votes] == [(2, 3), (0, 3), (0, 0)]


def test_a_victim_after_a_miss_was_not_shot_first(capsys):
    done(begin().night().night().night(mafia=1).play("draw"))
    (game,) = page_of(capsys, "Fox")["games"]
    assert (game["shot_first"], game["result"]) == (False, "draw")


def test_a_page_has_the_games_of_every_nickname_and_of_the_evenings_asked_for(capsys):
    ruled()
    ruled(names=["O’Possum", *NAMES[1:]], started=EVENING + timedelta(days=7))
    run(capsys, "players", "merge", "o'possum", "Fox")
    assert [len(page_of(capsys, "O'Possum", *flags)["games"]) for flags in ([], ["--from", "2026-03-15"])] == [2, 1]


def test_a_name_that_nobody_has_is_refused_and_a_newcomer_has_an_empty_page(capsys):
    ruled()
    assert "neither on the roster" in run(capsys, "players", "show", "Foxx", code=2).err
    run(capsys, "players", "add", "Yak")
    for flags in ([], ["--html"]):
        assert "No rated games yet." in run(capsys, "players", "show", "Yak", *flags).out


@pytest.mark.parametrize(("code", "won"), [("en", "won"), ("ru", "победа"), ("de", "Sieg"), ("ar", "فوز")])
def test_a_page_in_each_language(capsys, code, won):
    done(tournament_game(names=["<i>&", *NAMES[1:]]))
    assert won in run(capsys, "players", "show", "<i>&", "--lang", code).out
    page = run(capsys, "players", "show", "<i>&", "--html", "--lang", code).out
    assert f'class="result">{won}<' in page and "<polyline" in page and "<i>" not in page


def test_each_name_in_the_ratings_leads_to_its_players_page(capsys):
    ruled()
    ruled(rules="club", names=NAMES[5:])
    page = run(capsys, "ratings", "--html").out
    links = set(re.findall(r'<a href="#(player-\d+)"><bdi>(.*?)</bdi>', page))
    assert links == set(re.findall(r'id="(player-\d+)".*?<h1><bdi>(.*?)</bdi>', page, re.DOTALL))
    assert sorted(name for _, name in links) == sorted(NAMES)


def test_the_ratings_by_average_place_only_those_with_enough_games(capsys):
    for first, winner in (("Fox", "red"), ("Fox", "red"), ("Yak", "red"), ("Pike", "red"), ("Pike", "black")):
        ruled(winner, names=[first, *NAMES[1:]])

    def ranked(*flags):
        players = json.loads(run(capsys, "ratings", "--json", *flags).out)["rankings"][0]["players"]
        return [(it["name"], it["place"], it["average"]) for it in players if it["name"] in ("Fox", "Yak", "Pike")]

    assert ranked("--average") == [("Fox", 1, 1), ("Yak", 1, 1), ("Pike", 9, 0.5)]
    assert ranked("--average", "--min-games", 2) == [("Fox", 1, 1), ("Pike", 8, 0.5), ("Yak", None, 1)]
    for flags in ([], ["--html"]):
        assert "Games needed for a place: 2." in run(capsys, "ratings", "--min-games", 2, *flags).out
    assert "from 1 up" in run(capsys, "ratings", "--min-games", 0, code=2).err
