"""Points, places and awards."""

import random
from collections import defaultdict
from fractions import Fraction

import pytest

from narrator.game.ruleset import Points
from narrator.tournament.standings import compensation
from tests.tournament.cup import Rehearsal, won_by


class Notebook:
    """A referee's own sums, in exact fractions, from what was decided and never from a journal."""

    def __init__(self):
        self.players = defaultdict(lambda: defaultdict(Fraction))

    def row(self, name):
        it = self.players[name]
        usual = max(1, (4 * it["games"] + 5) // 10)
        due = it["lost_as_victim"] * min(it["victim"] / 2 / usual, Fraction(1, 2))
        earned = it["extra"] + it["best_move"] + it["penalty"]
        return it["wins"] + earned + due, earned, it["wins"], it["leading_wins"], it["victim"], due

    def expected(self, name):
        it, row = self.players[name], self.row(name)
        place = 1 + sum(self.row(other)[:5] > row[:5] for other in list(self.players))
        figures = (row[0], it["games"], it["wins"], it["extra"], it["best_move"], it["penalty"], row[5])
        return [place, *(pytest.approx(float(figure), abs=1e-6) for figure in figures)]


def host_a_game(machine, number, table, dice, notebook):
    names = machine.seats(number, table)
    book = {seat: notebook.players[name] for seat, name in names.items()}
    # Favourite victims, so that the compensation is met below and above its cap.
    victim = min(names, key=names.get) if dice.random() < 0.6 else dice.randint(1, 10)
    don, sheriff, *mafia = dice.sample(sorted(names), 4)
    blacks = {don, *mafia}
    game = Rehearsal({don: "don", sheriff: "sheriff", **dict.fromkeys(mafia, "mafia")}, technical_fouls=True)
    others = [seat for seat in names if seat != victim]
    named = dice.sample([it for it in others if it in blacks or dice.random() < 0.3], 2)
    named += dice.sample([it for it in others if it not in named and (it in blacks or it < 5)], dice.randint(0, 1))
    game.night().night(mafia=victim).play("best move " + " ".join(map(str, named))).until("speech")
    winner, offender = dice.choice(["red", "red", "black", "black", "draw"]), dice.choice(others)
    offence = dice.choice(["none", "foul", "technical", "remove", "forfeit"])
    game.play(*[f"{offence} {offender}"] * {"none": 0, "foul": 4, "technical": 2}.get(offence, 1))
    if offence == "forfeit":
        winner = "red" if offender in blacks else "black"
    else:
        game.play("draw" if winner == "draw" else f"{winner} wins")
    machine.play(game.until("over").lines, table)

    awarded, worst = dice.sample(sorted(names), 2)
    award = dice.choice(["0.2", "0.4", "-0.3"])
    machine.run("amend", "--points", f"{awarded}={award}", "--worst-move", worst)
    book[awarded]["extra"] += Fraction(award)
    book[offender]["penalty"] -= Fraction({"none": "0", "forfeit": "0.7"}.get(offence, "0.5"))
    for seat, own in book.items():
        won = winner == ("black" if seat in blacks else "red")
        own["games"] += 1
        own["wins"] += won
        own["leading_wins"] += won and seat in (don, sheriff)
        own["extra"] += Fraction("0.3") * (seat != worst)
    if victim not in blacks:
        book[victim]["victim"] += 1
        book[victim]["lost_as_victim"] += winner == "black"
        book[victim]["best_move"] += Fraction({2: "0.5", 3: "0.7"}.get(len(blacks & set(named)), "0"))


def test_twenty_players_play_ten_rounds_in_two_homes_and_the_points_agree_with_a_referees_own(cup):
    cup.new(20, 10, "--apart", "Fox,Owl", "--option", "technical_fouls=on")
    second, dice, notebook = cup.other_machine("second"), random.Random(1), Notebook()
    for number in range(1, 11):
        for table, machine in enumerate((cup, second), 1):
            host_a_game(machine, number, table, dice, notebook)
    assert cup.standings["games_counted"] == second.standings["games_counted"] == 10
    for _ in range(2):
        cup.copy_to(second)
        second.copy_to(cup)
    assert cup.standings == second.standings and cup.standings["games_counted"] == 20
    columns = ["place", "points", "games", "wins", "extra_points", "best_move_points", "penalty_points", "compensation"]
    found = {name: [row[column] for column in columns] for name, row in cup.rows.items()}
    assert found == {name: notebook.expected(name) for name in list(notebook.players)}
    assert all(any(row[column] for row in cup.rows.values()) for column in columns)
    assert len({game["compensation"] for row in cup.rows.values() for game in row["results"]}) > 2
    earned = {name: notebook.row(name)[1] - Fraction("0.3") * it["games"] for name, it in notebook.players.items()}
    best = {name for name, own in earned.items() if own == max(earned.values())}
    assert set(cup.standings["awards"][0]["names"]) == best


@pytest.mark.parametrize(
    ("share", "victim", "games", "due"),
    [
        (0.4, 1, 1, 0.5),
        (0.4, 1, 4, 0.25),
        (0.4, 1, 10, 0.125),
        (0.4, 5, 10, 0.5),
        (0.25, 1, 10, 0.5 / 3),
        (0.35, 1, 10, 0.125),
    ],
)
def test_the_compensation_rounds_half_up_and_has_a_cap(share, victim, games, due):
    assert compensation(Points(compensation=0.5, compensation_share=share), victim, games) == due


def test_a_later_game_changes_the_compensation_of_an_earlier_one(cup):
    victim = cup.new(10, 4).seats(1)[1]
    cup.play(Rehearsal().night().night(mafia=1).play("black wins").lines)
    assert cup.rows[victim]["compensation"] == 0.5
    for _ in range(3):
        cup.play(won_by("draw"))
    assert cup.rows[victim]["compensation"] == 0.25
    sheet = cup.run("sheet", "--tournament", cup.folder, "--round", 1).out
    assert sheet.splitlines()[6].split()[:6] == ["1", victim, "Citizen", "0.3", "0.25", "0.55"]


def test_equal_points_are_ordered_and_the_rest_share_a_place(cup):
    seats = cup.new(10, 1).seats(1)
    cup.play(Rehearsal().night().night(mafia=3).play("red wins").lines).amend(1, "--points", "2=1")
    places = [cup.rows[seats[seat]]["place"] for seat in range(1, 11)]
    # The Don has a win's worth of extra points, the Sheriff a leading win, and seat 3 was the first victim.
    assert places == [4, 1, 3, 2, 4, 4, 9, 4, 4, 9]
    awards = {it["role"]: (it["names"], it["points"]) for it in cup.standings["awards"]}
    assert [awards[it] for it in (None, "don", "sheriff")] == [([seats[2]], 1), ([seats[2]], 1.3), ([seats[4]], 1.3)]
    assert sorted(awards["mafia"][0]) == sorted([seats[7], seats[10]])
    assert cup.do("standings", "--leaders").out.startswith(f"The tournament's leaders. In first place: {seats[2]}.")


def test_a_game_with_cards_only_counts_once_its_roles_are_entered(cup):
    cup.new().play(["start", "red wins"])
    assert "Round 1, table 1 does not count: roles not entered." in cup.do("standings").err
    assert "No game of the tournament counts yet" in cup.do("standings", "--leaders").out
    cup.amend(1, "--roles", "2=don,4=sheriff,7=mafia,10=mafia")
    assert cup.rows[cup.seats(1)[1]]["points"] == 1.3 and not cup.do("standings").err


def test_a_substitute_takes_the_remaining_games_and_the_player_keeps_the_points(cup):
    before = [cup.new().seats(1), cup.seats(2), cup.seats(3)]
    assert "from round 2" in cup.play(won_by("draw")).do("substitute", "fox", "Yak").out
    swapped = [{seat: name.replace("Fox", "Yak") for seat, name in seats.items()} for seats in before]
    assert [cup.seats(number) for number in (1, 2, 3)] == [before[0], *swapped[1:]]
    cup.play(won_by("draw")).do("substitute", "Yak", "Fox")
    cup.play(won_by("draw"))
    assert [cup.rows[name]["points"] for name in ("Fox", "Yak", "Elk")] == [0.6, 0.3, 0.9]
    assert "Not playing" not in cup.do("schedule").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Yak Emu", "not in the schedule"),
        ("Fox Elk", "two seats"),
        ("Fox Fox", "two seats"),
        ("Fox Yak --from-round 4", "no round 4"),
        ("Fox Yak --from-round 0", "no round 0"),
    ],
)
def test_an_impossible_substitution_is_refused(cup, arguments, message):
    assert message in cup.new().do("substitute", *arguments.split(), code=2).err


def test_the_final_seats_the_best_ten(cup):
    cup.new(20, 1).play(won_by("red"))
    assert "round 1, table 2" in cup.do("final", code=2).err
    cup.play(won_by("red"), 2)
    # Two Sheriffs lead, and twelve citizens share third place.
    assert "leave 4 of them out" in cup.do("final", code=2).err
    out = [cup.seats(1)[seat] for seat in (1, 3, 5, 6)]
    cup.do("final", "--games", 2, *(part for name in out for part in ("--without", name)))
    finalists = {name for name, row in cup.rows.items() if row["wins"]} - set(out)
    assert set(cup.seats(2).values()) == set(cup.seats(3).values()) == finalists
    assert not cup.seats(2).items() & cup.seats(3).items()
    cup.play(won_by("red"), 1, "--referee", "Badger")
    assert "Stage: Final · Round: 2 · Table: 1 · Referee: Badger" in cup.run("sheet").out
    assert [it["stage"] for it in cup.rows[cup.seats(2)[1]]["results"]] == ["main", "final"]
    assert "has been played" in cup.do("final", code=2).err
    assert "played all of its games" in cup.console([], "--table", 2, code=2).err
