"""What the display says in each part of a game."""

import random
import re
import time
from datetime import datetime

import pytest

from narrator import folders, tournament
from narrator.cli import main
from narrator.display import Content, FinalScore, rendering
from narrator.game.commands import parse
from narrator.host import public_display
from narrator.records import Record, notes
from narrator.tournament import fixtures, merging
from tests.playing import TEN, Game, city, party, sport
from tests.records.club import NAMES, begin, done, note


def words_of(page):
    return " ".join(re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", page, flags=re.S).split())


def test_the_state_has_the_public_fields_of_the_consoles_answer(watch):
    watched = watch(sport())
    watched.game.until("speech").play("foul 8", "wait 20")
    public = {key: it for key, it in watched.game.answers[-1].items() if key not in ("ok", "error", "said", "secret")}
    assert public.items() <= watched.state.items()
    assert not {"said", "secret", "error"} & watched.state.keys()


def test_nominees_are_not_shown_until_they_are_read_out(watch):
    watched, unnominated = watch(sport()), watch(sport())
    watched.game.nominate(7, 3).until("speech", seat=10)
    unnominated.game.until("speech", seat=10)
    assert [watched.get(path) for path in ("/", "/state")] == [unnominated.get(path) for path in ("/", "/state")]
    watched.game.play("next")
    assert (watched.state["nominees"], watched.state["vote"]["votes"]) == ([7, 3], {"7": None, "3": None})
    watched.game.play("undo")
    assert (watched.state["nominees"], watched.state["vote"]) == ([], None)


def test_the_vote_is_shown_count_by_count_through_a_tie_and_a_lift_until_morning(watch):
    watched = watch(sport())
    watched.game.nominate(7, 3, 5).vote(4)
    assert "No. 7 4 No. 3 – No. 5 –" in words_of(watched.get("/"))
    watched.game.vote(4, 2).shows(phase="tie_speech")
    assert "No. 7 4 No. 3 4 No. 5 2" in words_of(watched.get("/"))
    watched.game.until("vote")
    assert "Tied before at 4 each No. 7 – No. 3 –" in words_of(watched.get("/"))
    watched.game.vote(5, 5).play("votes 3").shows(phase="night")
    assert "Votes, day 1 For all to leave: 3 Nobody leaves No. 7 5 No. 3 5" in words_of(watched.get("/"))
    watched.game.until("speech")
    assert watched.state["vote"] is None


def test_the_raised_hands_are_shown_where_the_host_names_them(watch):
    watched = watch(sport())
    watched.game.nominate(7, 3).until("vote").play("voters 1 2 4 5 6")
    assert "No. 7 5 1 · 2 · 4 · 5 · 6 No. 3" in words_of(watched.get("/"))
    watched.game.until("tie_speech").until("vote")
    assert watched.state["vote"]["voters"] == {}
    watched.game.vote(5, 5).play("voters 1 9")
    assert "For all to leave: 2 (1 · 9)" in words_of(watched.get("/"))


def test_points_are_rounded_as_in_the_standings(watch, monkeypatch):
    monkeypatch.setattr(Record, "points", property(lambda record: dict.fromkeys(record.seats, 8.625)))
    watched = watch(sport())
    watched.game.play("red wins", "wait 60")
    assert watched.state["result"]["points"]["1"] == 8.63 and "8.63" in words_of(watched.get("/"))


def test_a_vote_for_or_against_shows_both_counts(watch):
    watched = watch(Game("club", TEN, options={"voting": "for_or_against"}))
    watched.game.nominate(7, 3).until("vote").play("votes 3 against 6")
    assert "No. 7 3 : 6 No. 3 –" in words_of(watched.get("/"))


def test_by_day_only_a_revealed_role_is_named(watch):
    watched = watch(party())
    roles = [role for key in watched.game.table.state.rules.roles for role in (key, key.replace("_", " "))]

    def named():
        body = watched.get("/").partition("<body>")[2]
        return {role for role in roles if role in (watched.get("/state") + words_of(body)).lower()}

    watched.game.night(mafia=10).shows(phase="discussion")
    assert named() == set()
    watched.game.point({4: 5})
    assert "4 doctor voted out" in words_of(watched.get("/"))


def test_a_mayor_and_a_silenced_seat_are_marked(watch):
    watched = watch(city())
    watched.game.night(silencer=10).until("discussion").play("mayor 9")
    assert "9 Mayor 10 Silenced" in words_of(watched.get("/"))


def test_the_end_shows_roles_and_points_and_follows_the_hosts_corrections(watch):
    watched = watch(begin(names=["Fox", "Owl"]))
    assert watched.state["result"] is None
    watched.game.play("red wins", "sheet")
    assert "Winner red 1 Fox citizen 1 2 Owl Don 0" in words_of(watched.get("/"))
    note(watched.game, notes.extra_points, 2, 0.3)
    note(watched.game, notes.result, "mafia")
    watched.show()
    assert "Winner black 1 Fox citizen 0 2 Owl Don 1.3" in words_of(watched.get("/"))


def test_a_cancelled_vote_is_not_shown_as_the_tables_decision(watch):
    watched = watch(sport())
    watched.game.nominate(7, 3, 5).vote(4).play("remove 9")
    assert "Vote cancelled" in (words := words_of(watched.get("/"))) and "Nobody leaves" not in words


@pytest.mark.parametrize("sign", ["wait 60", "sheet", "points"])
def test_the_page_has_no_role_until_the_host_lets_the_end_stand(watch, sign):
    now, mirrored = datetime.now().astimezone(), {11 - seat: role for seat, role in TEN.items()}
    watched, twin = (watch(begin(roles=roles, started=now)) for roles in (TEN, mirrored))
    for it in (watched, twin):
        it.game.play("red wins", "wait 59", "undo", "black wins", "wait 59")
    assert watched.get("/") == twin.get("/") and "Winner black" in words_of(watched.get("/"))
    assert watched.state["result"]["roles"]["2"] == "don"
    if sign == "points":
        note(watched.game, notes.extra_points, 2, 0.3)
    watched.game.play("repeat" if sign == "points" else sign)
    assert "Don" in words_of(watched.get("/"))


def test_at_the_table_the_state_keeps_the_roles_and_the_leaders_back_too(watch):
    watched = watch(begin(started=datetime.now().astimezone()), live=True)
    watched.game.play("red wins")
    assert (watched.state["result"], watched.state["leaders"]) == ({"winner": "town", "roles": {}, "points": {}}, [])
    watched.game.play("sheet")
    assert len(watched.state["result"]["roles"]) == 10


@pytest.mark.parametrize("news", ["remove 3", "red wins", "votes 7"])
def test_nothing_is_shown_before_the_narrator_has_said_it(watch, news):
    watched = watch(sport())
    watched.game.nominate(7, 3).until("vote")
    before, watched.owes_news = watched.state | {"seconds": None}, True
    watched.game.play(news)
    assert watched.state | {"seconds": None} == before
    watched.owes_news = False
    watched.show()
    assert watched.state | {"seconds": None} != before


def test_the_leaders_follow_a_game_that_arrives_from_elsewhere(watch, monkeypatch):
    monkeypatch.setattr(public_display, "LEADERS_SECONDS", 0)
    now = datetime.now().astimezone()
    watched = watch(begin(roles=None, started=now), live=True)
    for count in (1, 2):
        done(begin(names=["Fox", "Owl"], started=now).play("black wins"))
        give_up = time.monotonic() + 30
        while [it["points"] for it in watched.state["leaders"][:1]] != [count]:
            assert time.monotonic() < give_up
            watched.show()


def test_a_result_cannot_be_given_for_a_game_in_play():
    game = sport()
    with pytest.raises(ValueError, match="in play"):
        Content(game.console.language, game.table.view(), result=FinalScore("town", TEN, {}))


def test_a_game_with_cards_only_ends_with_its_winner_alone(watch):
    watched = watch(Game("sport", {}))
    watched.game.play("black wins")
    assert watched.state["result"] == {"winner": "mafia", "roles": {}, "points": {}}


def test_between_games_it_shows_the_seating_and_tonights_leaders(watch):
    now = datetime.now().astimezone()
    done(begin(names=["Fox", "Owl"], started=now).play("black wins"))
    watched = watch(begin(roles=None, names=["Owl", "Fox"], started=now))
    assert "Take your seats 1 Owl 2 Fox" in words_of(watched.get("/"))
    assert [(it["name"], it["points"]) for it in watched.state["leaders"]] == [("Owl", 1), ("Fox", 0)]
    watched.game.play("deal", "start")
    assert watched.state["leaders"] == []
    watched.game.play("draw")
    assert len(watched.state["leaders"]) == 2


def test_a_damaged_roster_costs_only_the_leaders(watch):
    done(begin(started=datetime.now().astimezone()).play("black wins"))
    (folders.data() / "players.toml").write_text("[")
    assert watch(Game()).state["leaders"] == []


@pytest.mark.parametrize(
    ("code", "rules", "players"), [("en", "club", 10), ("ru", "sport", 10), ("de", "party", 15), ("ar", "city", 14)]
)
def test_every_step_of_a_random_game_can_be_shown(code, rules, players):
    dice, game = random.Random(code), Game(rules, players=players, lang=code).play("deal", "start")
    for _ in range(500):
        a, b = dice.sample(range(1, players + 1), 2)
        lines = [f"nominate {a}", f"target {a}", f"killed {a}", f"votes {a // 2}", f"votes 2 for {a}", f"bomb {a} {b}"]
        if game.send(dice.choice([*lines, "next", "next", "wait", "miss", f"mayor {a}"])):
            board = rendering.board(Content(game.console.language, game.table.view()))
            assert board.count('id="seat-') == players and "{" not in board
        if game.phase == "over":
            break
    assert game.day > 1


def test_in_a_tournament_it_shows_the_round_and_the_tournaments_leaders(watch, tmp_path):
    folder = tmp_path / "Spring cup"
    assert main(["tournament", "new", str(folder), "--names", ",".join(NAMES[:10]), "--games", "2"]) == 0
    fixture = fixtures.fixture_at(tournament.Results(merging.open_here(folder)[0]), 1, 1)
    game = Game("tournament")
    for it in fixture.notes:
        game.table.journal.add_note(it)
    watched = watch(game)
    assert f"Round 1, table 1 Take your seats 1 {fixture.names[1]}" in words_of(watched.get("/"))
    for line in ("deal", "start", "black wins"):
        game.table.submit(parse(line))
    assert tournament.hand_in(game.table.journal) is None
    watched.show()
    assert watched.state["tournament"] == "Spring cup"
    assert [it["points"] for it in watched.state["leaders"]] == [1.3] * 3 + [0.3] * 7


def test_a_speech_that_has_ended_aloud_shows_zero_but_a_night_call_never_does(watch):
    watched = watch(sport())
    game = watched.game
    for phase, seconds in (("night", 60), ("speech", 0)):
        game.until(phase)
        watched.display.show(game.table, game.console.language, time_is_up=True)
        assert watched.state["seconds"] == seconds
