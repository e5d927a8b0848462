"""A team event whose folder two real Syncthing processes keep in step."""

import pytest

from narrator import tournament
from narrator.records import Archive
from narrator.records.record import rounded
from narrator.tournament import storage
from tests.tournament.cup import ANIMALS, Cup, Rehearsal, won_by
from tests.tournament.hall import hall, until
from tests.tournament.syncthing import kept_in_step


@pytest.mark.devices
def test_both_tables_and_the_hall_agree_after_a_latecomer_a_withdrawal_an_appeal_and_a_final(cup, tmp_path, capsys):
    first, second = cup, Cup(tmp_path / "second", capsys)

    def in_step():
        until(
            lambda: (
                len({frozenset(it.path.name for it in storage.files_in(one.folder)) for one in (first, second)}) == 1
            )
        )

    first.new(20, 2, *(f"--team=Team {number}={ANIMALS[number]},{ANIMALS[number + 10]}" for number in range(10)))
    with kept_in_step([first.folder, second.folder], tmp_path):
        in_step()
        with hall(second.folder, tmp_path / "hall") as wall:
            assert wall.rows[first.seats(1, 2)[7]][-3:] == ["1", "2", "7"]
            first.play(Rehearsal().night().night(mafia=1).until("speech").play("remove 3", "red wins").lines)
            second.play(won_by("black"), 2)
            in_step()
            first.do("withdraw", "Fox")
            first.do("redraw", "--add", "Yak", "--team", "Team 5=Yak")
            second.amend(1, "--best-move", "2,7,10", "--no-removal", 3, "--note", "Protest upheld", table=1)
            in_step()
            for table, machine in enumerate((first, second), 1):
                machine.play(won_by("red"), table)
                machine.run("amend", *(f"--points={seat}=0.{2 * seat - table + 1:02}" for seat in range(1, 11)))
            in_step()
            second.do("final", "--carry", 0.5, "--weight", 2)
            in_step()
            first.play(won_by("black"))
            in_step()
            until(lambda: "5 of 5" in wall.page)
            shown = wall.rows

    standings, rows = first.standings, first.rows
    assert standings == second.standings and not first.do("standings").err
    assert [rows[name]["games"] - rows[name]["finalist"] for name in ("Fox", "Yak", "Elk")] == [1, 1, 2]
    assert rows[first.seats(1)[1]]["results"][0]["best_move_points"] == 0.7 and shown["Fox"][-1] == "withdrawn"
    assert [row["finalist"] for row in standings["players"]] == [True] * 10 + [False] * 11
    assert {name: cells[:2] for name, cells in shown.items()} == {
        it["name"]: [str(it["place"]), f"{rounded(it['points']):g}"] for it in standings["players"] + standings["teams"]
    }
    assert next(it["players"] for it in standings["teams"] if it["name"] == "Team 5") == ["Fox", "Pike", "Yak"]
    for machine in (first, second):
        with machine.at_home():
            leaders = tournament.leaders(Archive().latest().record)
        assert [(it.name, it.points) for it in leaders] == [
            (row["name"], rounded(row["points"])) for row in standings["players"][:10]
        ]
