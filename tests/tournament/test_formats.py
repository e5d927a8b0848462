"""Teams, finals, tie-breaks, and the repairs of a running tournament."""

import json
import random
import shutil
from collections import Counter
from contextlib import suppress
from itertools import chain, combinations
from pathlib import Path

import pytest

from narrator import language
from narrator.cli import main
from narrator.records.names import key
from narrator.tournament import Tournament, hall, meetings, results
from narrator.tournament.schedule import spread
from tests.tournament.cup import ANIMALS, Rehearsal, won_by

SAMPLES = Path(__file__).parent / "samples"


def main_rounds(cup):
    return json.loads(cup.do("schedule", "--json").out)["rounds"]


def with_a_final(cup, *flags):
    """Seats 1, 3, 4, 5 and 6 of each table qualify with 1.4; seats 8 and 9 miss with 1.3."""
    cup.new(20, 1)
    for table in (1, 2):
        cup.play(won_by("red"), table).amend(1, *(f"--points={seat}=0.1" for seat in (1, 3, 4, 5, 6)), table=table)
    cup.do("final", *flags)
    return cup


def test_teams_never_meet_and_have_the_sum_of_their_players_and_substitutes(cup):
    cup.new(20, 2, "--team", "North=ant,Bär", "--team", "South = Fox, Owl").play(won_by("red")).play(won_by("black"), 2)
    assert not any(pair <= set(game) for game in chain(*main_rounds(cup)) for pair in ({"Ant", "Bär"}, {"Fox", "Owl"}))
    cup.do("substitute", "Ant", "Yak")
    rows = cup.play(won_by("red")).play(won_by("red"), 2).rows
    sums = {
        team: round(sum(rows[it]["points"] for it in own), 6)
        for team, own in (("North", ["Ant", "Bär", "Yak"]), ("South", ["Fox", "Owl"]))
    }
    teams = cup.standings["teams"]
    assert {it["name"]: it["points"] for it in teams} == sums and teams[0]["points"] == max(sums.values())
    assert "Ant, Bär, Yak" in cup.do("standings").out and "South" in cup.do("standings", "--html").out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--team North", "takes a name"),
        ("--team North=Ant,Yak", "'Yak' is not among"),
        ("--team North=Ant --team South=Ant", "has a team already"),
        ("--team North=Ant --team north=Elk", "given twice"),
        ("--team North=Ant,Elk,Fox", "keeps all of the pairs apart"),
        ("--tie-breaks wins,luck", "--tie-breaks takes"),
    ],
)
def test_a_bad_format_makes_no_tournament(cup, flags, message):
    assert message in cup.do("new", "--names", ",".join(ANIMALS), "--games", 1, *flags.split(), code=2).err
    assert not cup.folder.exists()


@pytest.mark.parametrize(
    ("order", "places"), [("extra,wins", [2, 1, 2]), ("wins,don-or-sheriff-wins", [2, 8, 1]), ("none", [1, 1, 1])]
)
def test_the_order_of_the_tie_breaks_is_the_organisers(cup, order, places):
    cup.new(10, 1, "--tie-breaks", order).play(won_by("red")).amend(1, "--points", "2=1")
    assert [cup.rows[cup.seats(1)[seat]]["place"] for seat in (1, 2, 4)] == places


@pytest.mark.parametrize(
    ("flags", "winner", "loser"),
    [([], 2.7, 1.7), (["--carry", 0], 1.3, 0.3), (["--carry", "0,5", "--weight", 2], 3.3, 1.3)],
)
def test_a_final_carries_a_share_of_the_points_and_weighs_its_own(cup, flags, winner, loser):
    finalists = with_a_final(cup, *flags).seats(2)
    assert {cup.rows[name]["points"] for name in finalists.values()} == {1.4}
    rows = cup.play(won_by("red")).rows
    assert [rows[finalists[seat]]["points"] for seat in (1, 2)] == [winner, loser]
    assert {name for name, row in rows.items() if row["place"] <= 10} == set(finalists.values())
    assert rows[cup.seats(1)[8]]["points"] == 1.3 and not cup.do("standings").err


def test_an_appeal_that_changes_the_best_ten_is_named_until_the_final_is_seated_again(cup):
    with_a_final(cup)
    name = cup.seats(1)[8]
    assert f"no seat in the final: {name}." in cup.amend(1, "--points", "8=0.4", "--points", "1=-0.05").err
    assert not cup.do("final").err and name in cup.seats(2).values()
    cup.play(won_by("red"))
    assert "has begun without them" in cup.amend(1, "--points", "9=0.4").err


@pytest.mark.parametrize(
    ("action", "status"),
    [(["substitute", "Yak"], "replaced"), (["withdraw"], "withdrawn"), (["withdraw", "--disqualify"], "disqualified")],
)
def test_whoever_has_gone_is_marked_and_has_no_seat_in_the_final(cup, action, status):
    cup.new(20, 2).play(won_by("red"))
    cup.amend(1, *(f"--points={seat}=0.{11 - seat:02}" for seat in range(1, 11)), "--points=1=0.9")
    gone = cup.seats(1)[1]
    cup.do(action[0], gone, *action[1:])
    row, last = cup.rows[gone], cup.standings["players"][-1]
    assert (row["status"], row["place"], row == last) == (
        (status, None, True) if status == "disqualified" else (status, 1, False)
    )
    assert f"{gone} ({status})" in cup.do("standings").out
    assert (gone in cup.standings["awards"][0]["names"]) == (status != "disqualified")
    cup.play(won_by("black"), 2).amend(1, "--points=2=0.5", table=2)
    cup.amend(1, "--points=7=0.2", "--points=10=0.1", table=2)
    cup.do("final", "--now")
    assert gone not in cup.seats(3).values()


def test_an_empty_seat_is_named_until_a_substitute_fills_it_or_the_player_is_back(cup):
    cup.new().play(won_by("red"))
    for mend, name in ((["withdraw", "Fox", "--undo"], "Fox"), (["substitute", "Fox", "Yak"], "Yak")):
        assert "Fox has gone, and leaves an empty seat in these rounds: 2, 3" in cup.do("withdraw", "fox").err
        assert [game.count(None) for (game,) in main_rounds(cup)] == [0, 1, 1]
        assert not cup.do(*mend).err and name in cup.seats(3).values()
    assert cup.rows["Fox"]["status"] == "withdrawn"


def test_a_game_can_be_hosted_with_an_empty_seat(cup):
    cup.new(10, 1).do("withdraw", "Fox")
    assert "empty seat" in cup.console(won_by("red")).err
    assert cup.standings["games_counted"] == 1 and cup.rows["Fox"]["games"] == 0 and not cup.do("standings").err
    assert "other names" not in cup.do("redraw", "--add", "Fox", "--games", 1).err and "Fox" in cup.seats(2).values()


def test_two_players_change_places_for_one_round(cup):
    before = main_rounds(cup.new(20, 2))
    one, other = before[0][0][2], before[0][1][6]
    cup.do("exchange", one, other, "--round", 1)
    before[0][0][2], before[0][1][6] = other, one
    assert main_rounds(cup) == before


def test_a_resting_player_who_steps_in_gives_a_later_game_back(cup):
    first = main_rounds(cup.new(15, 2))
    resting = next(name for name in ANIMALS[:15] if name not in first[0][0])
    playing = next(name for name in first[0][0] if name not in first[1][0])
    assert "in round 1 and in round" in cup.do("exchange", resting, playing, "--round", 1).out
    assert resting in cup.seats(1).values() and set(Counter(chain(*chain(*main_rounds(cup)))).values()) == {2}


def test_a_penalty_outside_any_game_counts_once_from_two_copies_and_can_be_given_back(cup):
    office = cup.new().play(won_by("draw")).other_machine("office")
    office.do("substitute", "Elk", "Yak")
    for machine in (cup, office):
        assert "now -0.2" in machine.do("penalty", "fox", "0,5", "--note", "Late").out
    cup.do("merge", office.folder)
    assert (cup.rows["Fox"]["penalty_points"], cup.rows["Fox"]["place"]) == (-0.5, 11)
    assert "now -0.7" in cup.do("penalty", "Fox", -0.5, "--note", "Late").out
    assert "now 0.3" in cup.do("penalty", "Fox", 1, "--note", "The bus", "--undo").out
    assert "Fox: +1 The bus" in cup.do("standings").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("withdraw Yak", "not in the schedule"),
        ("withdraw Fox --from-round 1", "has played round 1"),
        ("withdraw Fox --from-round 9", "no round 9"),
        ("withdraw Fox --undo", "has not left"),
        ("exchange Fox Yak --round 2", "not in the schedule"),
        ("exchange Fox fox --round 2", "named twice"),
        ("exchange Fox Elk --round 1", "has been played"),
        ("exchange Fox Elk --round 0", "no round 0"),
        ("penalty Yak 1 --note Late", "not in the schedule"),
        ("penalty Fox 0 --note Late", "A penalty is from"),
        ("penalty Fox nan --note Late", "A penalty is from"),
        ("penalty Fox 0.125 --note Late", "two decimals"),
        ("penalty Fox 1 --note Late --undo", "cannot be given back"),
        ("final --now --carry 2", "--carry"),
        ("final --now --weight 0", "--weight"),
        ("final --now --without Yak", "not in this tournament"),
        ("redraw --from-round 1", "from 2 to 4"),
        ("redraw --add Fox", "twice"),
        ("redraw --add Yak", "11 players with 2 more games each take 22 seats, which do not fill tables of 10. "),
        ("redraw --add Yak", "The nearest is --games 10, or 10 or 15 players."),
        ("redraw --from-round 4", "No round is left"),
        ("redraw --games 0", "1 to 50"),
        ("redraw --tables 2", "cannot play at 2 tables"),
        ("redraw --team North=Fox", "not among"),
    ],
)
def test_an_impossible_repair_is_refused_and_changes_nothing(cup, arguments, message):
    before = sorted(cup.new().play(won_by("red")).folder.rglob("*"))
    assert message in cup.do(*arguments.split(), code=2).err and sorted(cup.folder.rglob("*")) == before


def test_an_exchange_keeps_pairs_apart(cup):
    cup.new(20, 1, "--team", "North=Fox,Owl")
    beside_fox = next(name for game in main_rounds(cup)[0] if "Fox" in game for name in game if name != "Fox")
    assert "kept apart" in cup.do("exchange", "Owl", beside_fox, "--round", 1, code=2).err
    cup.do("exchange", "Owl", "Fox", "--round", 1)


@pytest.mark.parametrize(
    ("players", "games", "gone", "late", "flags"),
    [(20, 10, 1, 1, []), (20, 4, 0, 5, []), (25, 4, 1, 1, []), (20, 4, 0, 1, ["--games", 10]), (21, 10, 2, 2, [])],
)
def test_a_new_draw_keeps_what_was_played_the_seats_fair_and_the_pairs_apart(cup, players, games, gone, late, flags):
    names = [f"P{number}" for number in range(players)]
    before = main_rounds(cup.new(players, games, "--apart", "P5,P6", "--team", "North=P0,P7", names=names))
    for table in (1, 2, 1, 2):
        cup.play(won_by("red"), table)
    leavers, newcomers = [name for name in before[0][0] if name not in ("P5", "P6", "P7")][:gone], ANIMALS[:late]
    for name in leavers:
        cup.do("withdraw", name)
    joins = ["--team", f"north={newcomers[0]}"] if "P0" in leavers else []
    assert "empty seat" not in cup.do("redraw", *(f"--add={name}" for name in newcomers), *joins, *flags).err
    after = main_rounds(cup)
    assert after[:2] == before[:2] and all(len(set(chain(*it))) == 10 * len(it) for it in after)
    assert {*chain(*chain(*after[2:]))} == {*names, *newcomers} - {*leavers}
    counts = Counter(chain(*chain(*after)))
    assert {counts[name] for name in names if name not in leavers} == {2 + flags[1] if flags else games}
    met = {pair for game in chain(*after) for pair in combinations(sorted(game), 2)}
    assert not met & {("P5", "P6"), ("P0", "P7"), *([(newcomers[0], "P7")] if joins else [])}
    taken = Counter((name, seat) for game in chain(*after) for seat, name in enumerate(game))
    too_often = [it for it, count in taken.items() if count > -(-counts[it[0]] // 10)]
    assert len(too_often) <= (2 if games == 10 or flags else 0)
    assert cup.play(won_by("red")).standings["games_counted"] == 5 and not cup.do("standings").err


def test_a_new_draw_counts_the_meetings_before_it(cup, monkeypatch):
    monkeypatch.setattr(meetings, "_MOST_STEPS", 400)
    names = [f"P{number}" for number in range(30)]
    before = spread(main_rounds(cup.new(30, 4, names=names)))
    cup.do("redraw", "--from-round", 3)
    assert spread(main_rounds(cup)) <= before + 0.02


def test_a_new_draw_names_the_pairs_that_it_cannot_part(cup):
    cup.new(20, 1, "--team", "North=Fox,Owl")
    for name in [it for it in ANIMALS if it not in ("Fox", "Owl")][:10]:
        cup.do("withdraw", name)
    assert "keeps these apart: Fox and Owl" in cup.do("redraw", code=2).err
    cup.do("redraw", "--let-meet")
    assert len(main_rounds(cup)) == 1


def test_all_protocols_come_in_one_file(cup, tmp_path):
    assert "no finished game" in cup.new().do("protocols", code=2).err
    cup.play(won_by("red"), 1, "--referee", "Badger").play(won_by("black"), 1, "--referee", "Otter")
    cup.do("protocols", "--html", tmp_path / "all.html")
    page = (tmp_path / "all.html").read_text()
    assert page.count("<html") == 1 and page.index("Badger") < page.index("Otter")


def test_an_appeal_mends_a_best_move_and_a_removal_and_leaves_the_events(cup):
    cup.new(10, 1).play(Rehearsal().night().night(mafia=1).until("speech").play("remove 3", "red wins").lines)
    (played,) = cup.journals
    cup.amend(1, "--best-move", "2,7,10", "--no-removal", 3, "--removal", 5, "--note", "Protest upheld")
    rows = [cup.rows[cup.seats(1)[seat]] for seat in (1, 3, 5)]
    assert [(it["best_move_points"], it["penalty_points"]) for it in rows] == [(0.7, 0), (0, 0), (0, -0.5)]
    assert cup.journals[-1].read_bytes().startswith(played.read_bytes())
    cup.amend(1, "--best-move", "none")
    assert cup.rows[cup.seats(1)[1]]["best_move_points"] == 0


def test_a_folder_of_version_2_still_opens(cup):
    shutil.copytree(SAMPLES / "cup-v2", cup.folder)
    assert len({type(change) for change in Tournament(cup.folder).changes}) == 9
    assert not cup.do("standings").err and cup.standings["games_counted"] == 1
    assert (cup.rows["Elk"]["penalty_points"], cup.rows["Fox"]["status"]) == (-0.5, "disqualified")
    assert cup.standings["teams"][0]["players"] == ["Ant", "Emu"] and "Yak" in cup.seats(2).values()


@pytest.mark.parametrize("seed", range(2))
def test_random_repairs_on_two_copies_leave_a_schedule_that_both_can_play(cup, seed):
    dice = random.Random(seed)
    machines = [cup.new(20, 3, "--team", "North=Ant,Bär"), cup.other_machine("office")]
    for _ in range(25):
        machine, (one, other) = dice.choice(machines), dice.sample([*ANIMALS[:5], "Yak", "Emu"], 2)
        action, *arguments = dice.choice(
            [
                ["substitute", one, other],
                ["withdraw", one, *dice.choice([[], ["--undo"], ["--disqualify"]])],
                ["exchange", one, other, "--round", dice.randint(1, 4)],
                ["redraw", *dice.choice([[], ["--add", one]]), "--let-meet", "--games", dice.choice([1, 2, 10])],
                ["penalty", one, 0.2, "--note", "Late"],
                ["final", "--now", *(f"--without={name}" for name in ANIMALS[10:])],
                ["merge", next(it for it in machines if it is not machine).folder],
                ["play"],
            ]
        )
        if action == "play":
            with suppress(AssertionError):  # The table may have no game left.
                machine.play(won_by("red"), 1 + machines.index(machine))
        else:
            with machine.at_home():
                assert main(["tournament", action, str(machine.folder), *map(str, arguments)]) in (0, 2)
    cup.do("merge", machines[1].folder)
    assert cup.standings == machines[1].standings and main_rounds(cup) == main_rounds(machines[1])
    known = results.current(cup.folder)
    assert hall.page(known, language.load()) and cup.do("schedule", "--html").out and cup.do("standings", "--csv").out
    for number, tables in enumerate(known.tournament.rounds, 1):
        seated = [name for name in chain(*tables) if name]
        assert len(seated) == len(set(seated))
        assert number > known.tournament.main_rounds or set(map(key, seated)) <= known.tournament.lineup.entered(number)
