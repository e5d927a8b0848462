"""A game's result is its journal and every amendment made on any copy, in every output."""

import csv
import io
import json
import os
import random
import re
import shutil
import stat
import tarfile
from pathlib import Path

import pytest

from narrator import tournament
from narrator.records import Archive
from narrator.records.record import rounded
from narrator.tournament import storage
from tests.tournament.cup import Cup, Rehearsal, won_by

SAMPLES = Path(__file__).parent / "samples"


def ratings(machine, *flags):
    rankings = json.loads(machine.run("ratings", "--json", *flags).out)["rankings"]
    return {row["name"]: (row["games"], row["points"]) for it in rankings for row in it["players"]}


def amend_at_random(machine, dice, number, table, awards):
    seat, flags = dice.randint(1, 10), ["--note", f"Protest {dice.random():.6f}"]
    match dice.choice(["points", "points", "name", "winner", "roles", "worst", "removal", "best"]):
        case "points":
            points = dice.choice([0.1, 0.25, -0.3])
            awards[number, table, seat] = awards.get((number, table, seat), 0) + points
            flags += ["--points", f"{seat}={points}"]
        case "name":
            flags += ["--name", f"{seat}={dice.choice(['Emu', 'Yak'])} {table}-{seat}"]
        case "winner":
            flags += ["--winner", dice.choice(["red", "black", "draw"])]
        case "roles":
            flags += ["--roles", "{}=don,{}=mafia,{}=mafia,{}=sheriff".format(*dice.sample(range(1, 11), 4))]
        case "worst":
            flags += [dice.choice(["--worst-move", "--no-worst-move"]), seat]
        case "removal":
            flags += ["--removal", seat]
        case "best":
            flags += ["--best-move", ",".join(map(str, dice.sample(range(2, 11), 3)))]
    with machine.at_home():
        own = [
            it.number
            for it in Archive().games()
            if (it.record.placing.round, it.record.placing.table) == (number, table)
        ]
    if own and dice.random() < 0.5:
        machine.run("amend", own[0], *flags)
    else:
        machine.amend(number, *flags, table=table)


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_on_three_copies_give_one_result_in_every_output(cup, seed, tmp_path, capsys):
    dice, awards = random.Random(seed), {}
    machines = [cup.new(20, 3), cup.other_machine("second"), cup.other_machine("office")]
    lines = Rehearsal().night().night(mafia=1).play("red wins").lines
    for table in (1, 2):
        machines[table - 1].play(lines, table)
    for step in range(24):
        machine, other = dice.sample(machines, 2)
        known = sorted({int(path.name[13:15]) for path in machine.journals})
        action = dice.choice(["amend"] * 5 + ["merge", "copy", "substitute"])
        if action == "merge" or not known:
            machine.do("merge", other.folder)
        elif action == "copy":
            machine.copy_to(other)
        elif action == "substitute":
            machine.do("substitute", machine.seats(3)[dice.randint(1, 10)], f"Wren {step}")
        else:
            amend_at_random(machine, dice, 1, dice.choice(known), awards)

    sticks = [Cup(tmp_path / f"stick{number}", capsys) for number in range(2)]
    for stick in sticks:
        for machine in dice.sample(machines, 3):
            machine.copy_to(stick)
    first, second, third = dice.sample(machines, 3)
    first.do("merge", second.folder, third.folder)
    outputs = (["standings", "--json"], ["schedule", "--json"], ["standings", "--leaders"])
    assert len({tuple(it.do(*output).out for output in outputs) for it in (*machines, *sticks)}) == 1

    standings = cup.standings
    games = [(row["name"], game) for row in standings["players"] for game in row["results"]]
    assert standings["games_counted"] == 2
    table_rows = {row["name"]: row for row in csv.DictReader(io.StringIO(cup.do("standings", "--csv").out))}
    assert all(float(table_rows[name]["round_1"]) == game["points"] for name, game in games)
    for table, machine in enumerate(machines[:2], 1):
        own = {it["seat"]: (name, it) for name, it in games if it["table"] == table}
        # The ratings have no compensation.
        expected = {name: (1, pytest.approx(it["points"] - it["compensation"])) for name, it in own.values()}
        machine.run("export", taken_home := tmp_path / f"export{table}")
        assert ratings(machine) == expected == ratings(sticks[0], "--folder", taken_home)
        assert all(ratings(sticks[0], "--folder", sticks[0].folder)[name] == row for name, row in expected.items())
        in_folder = ["--tournament", machines[2].folder, "--round", 1, "--table", table]
        site = [
            json.loads(it.run("sheet", *flags, "--mafia-ratings").out)["players"]
            for it, flags in ((machine, []), (machines[2], in_folder))
        ]
        for seat, (name, game) in own.items():
            assert [players[seat - 1]["name"] for players in site] == [name, name]
            for sheet in (machine.run("sheet").out, machines[2].run("sheet", *in_folder).out):
                assert re.search(rf"(?m)^ *{seat} +{name} .* {rounded(game['points']):g} +[─×]", sheet)
        with machine.at_home():
            record = Archive().latest().record
            leaders = tournament.leaders(record, 20)
        assert all(record.parts(seat).awarded == pytest.approx(awards.get((1, table, seat), 0)) for seat in own)
        assert [(it.name, it.points) for it in leaders] == [
            (row["name"], rounded(row["points"])) for row in standings["players"] if row["games"]
        ]


def test_two_copies_each_correct_one_name(cup):
    office = cup.new().play(won_by("red")).other_machine("office")
    cup.amend(1, "--name", "4=Yak")
    office.amend(1, "--name", "7=Zebra")
    assert "two ways" not in cup.do("merge", office.folder).err
    assert [cup.rows[name]["results"][0]["seat"] for name in ("Yak", "Zebra")] == [4, 7]


def test_the_same_award_on_two_copies_counts_once_and_a_repeat_counts_again(cup):
    office = cup.new().play(won_by("red")).other_machine("office")
    office.amend(1, "--worst-move", 9)
    for machine in (cup, office):
        machine.amend(1, "--points", "1=0.5")
    assert not cup.do("merge", office.folder).err and cup.rows[cup.seats(1)[1]]["extra_points"] == 0.8
    assert "now has +1 from the referee, and 2.3 in all" in cup.run("amend", "--points", "1=0.5").out


@pytest.mark.parametrize("by_keeping", [False, True])
def test_two_corrected_results_are_named_until_someone_who_has_seen_both_decides(cup, by_keeping):
    office = cup.new().play(won_by("red")).other_machine("office")
    cup.run("amend", "--winner", "black")
    blacks_win = cup.journals[-1]
    for flags in (["--points", "1=0.1"], ["--points", "1=0.1"], ["--winner", "draw"]):
        office.amend(1, *flags)
    assert "two ways: the result" in cup.do("merge", office.folder).err and "the result" in cup.run("ratings").err
    assert not (cup.do("keep", blacks_win) if by_keeping else cup.run("amend", "--winner", "black")).err
    assert not cup.run("sheet", "--tournament", cup.folder, "--round", 1).err
    assert [ratings(cup)[cup.seats(1)[seat]] for seat in (1, 2)] == [(1, 0.5), (1, 1.3)]


def test_a_tables_ratings_count_the_game_that_the_standings_count(cup):
    cup.new().play(won_by("red")).play(won_by("black"), 1, "--round", 1)
    don = cup.seats(1)[2]
    assert ratings(cup) == {}
    for journal in cup.standings["conflicts"][0]["journals"]:
        cup.do("keep", journal)
        assert ratings(cup)[don] == (1, cup.rows[don]["points"])


def test_an_annulled_game_is_offered_again_and_counts_nowhere(cup):
    cup.new(10, 2).play(won_by("red")).amend(1, "--unrated")
    assert ratings(cup) == {}
    with cup.at_home():
        assert tournament.next_fixture(Archive().latest().record).placing.round == 1


def longest(paths):
    return max(paths, key=lambda path: path.stat().st_size)


@pytest.mark.parametrize(
    ("pattern", "old", "new"),
    [
        ("journals/*", b'"points":0.5', b'"points":0.9'),
        ("journals/*", b'"why":""}}\n', b""),
        ("changes/*", b"-0.4", b"-0.1"),
        ("tournament-*", b'"seed": 1', b'"seed": 2'),
    ],
)
def test_an_altered_file_is_named_and_a_merge_mends_it(cup, pattern, old, new):
    cup.new().play(won_by("red")).amend(1, "--points", "4=0.5")
    cup.do("penalty", "Fox", 0.4, "--note", "Late")
    office = cup.other_machine("office")
    path = longest(office.folder.glob(pattern))
    path.write_bytes(path.read_bytes().replace(old, new))
    assert f"{path.name} is damaged" in office.do("standings", code=2 * ("tournament" in pattern)).err
    assert f"{path.name} is damaged" in office.run("ratings", "--folder", office.folder).err
    assert not office.do("merge", cup.folder).err and office.standings == cup.standings


def test_a_v1_plan_that_differs_between_two_copies_is_never_written_over(cup):
    shutil.copytree(SAMPLES / "cup-v1", cup.folder)
    (path,) = (office := cup.other_machine("office")).folder.glob("*.json")
    path.write_bytes(altered := path.read_bytes().replace(b'"seed": ', b'"seed": 7'))
    assert "one of them is damaged" in cup.do("merge", office.folder, code=2).err and path.read_bytes() == altered


def test_line_ends_temporary_files_and_old_versions_are_no_damage(cup):
    before = cup.new().play(won_by("red")).standings
    (journal,) = cup.journals
    half = journal.read_bytes()[:5000]
    (cup.folder / ".stversions").mkdir()
    for name in (".syncthing.{}.tmp", "~syncthing~{}.tmp", "{}.part", "._{}", "../.stversions/{}"):
        (journal.parent / name.format(journal.name)).write_bytes(half)
    journal.with_suffix(".sync-conflict-20260314-190000-ABCDEFG.jsonl").write_bytes(half)
    for path in (journal, *cup.folder.glob("*.json")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert cup.standings == before and not cup.do("standings").err


def test_files_follow_the_umask(cup):
    before = os.umask(0o002)
    try:
        cup.new().play(won_by("red")).do("substitute", "Fox", "Yak")
    finally:
        os.umask(before)
    assert {stat.S_IMODE(path.stat().st_mode) for path in cup.folder.rglob("*.json*")} == {0o664}


def test_an_amendment_names_its_table_and_a_substitution_leaves_played_rounds(cup):
    cup.new(20, 2).play(won_by("red"))
    assert "Say which" in cup.run("amend", "--tournament", cup.folder, "--round", 1, "--unrated", code=2).err
    gone = cup.seats(1)[1]
    assert "has played round 1" in cup.do("substitute", gone, "Yak", "--from-round", 1, code=2).err
    cup.amend(1, "--name", "1=Yak")
    assert not cup.do("substitute", gone, "Yak", "--from-round", 1).err


def test_merged_nicknames_are_one_player_on_every_copy_until_the_merge_is_undone(cup):
    office = cup.new(10, 2).play(won_by("draw")).other_machine("office")
    cup.do("substitute", "Fox", "Vixen")
    cup.play(won_by("draw")).run("players", "merge", "Fox", "Vixen")
    cup.do("merge", office.folder)
    for machine in (cup, office):
        assert "Fox" not in machine.rows and (machine.rows["Vixen"]["games"], machine.rows["Vixen"]["status"]) == (
            2,
            None,
        )
    cup.run("players", "remove", "Fox")
    cup.do("merge", office.folder)
    assert [office.rows[name]["games"] for name in ("Fox", "Vixen")] == [1, 1]


def test_a_wrong_merge_of_two_who_play_side_by_side_changes_nothing(cup):
    cup.new().run("players", "add", "Fox")
    cup.run("players", "merge", "Fox", "Elk")
    assert [row["games"] for row in cup.play(won_by("red")).rows.values()] == [1] * 10


def test_a_folder_of_version_1_has_the_standings_that_version_1_gave_it(cup):
    with tarfile.open(SAMPLES / "cup-v1-with-appeals.tar.xz") as packed:
        for member in filter(tarfile.TarInfo.isfile, packed):
            (path := cup.root / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(packed.extractfile(member).read())
    then = json.loads((cup.root / "standings.json").read_text())
    assert [
        {key: row[key] for key in old} for row, old in zip(cup.standings["players"], then["players"], strict=True)
    ] == then["players"]
    assert not cup.do("standings").err and cup.standings["awards"][1:] == then["awards"][1:]


def test_a_new_journal_in_a_folder_of_version_1_stops_an_older_narrator(cup):
    def versions():
        return {json.loads(path.read_bytes())["version"] for path in cup.folder.rglob("*.json")}

    shutil.copytree(SAMPLES / "cup-v1", cup.folder)
    cup.do("standings")
    assert versions() == {1}
    cup.amend(1, "--points", "1=0.1")
    assert versions() == {1, 2}


def test_a_change_from_a_newer_narrator_stops_this_one(cup):
    content = json.dumps({"format": "narrator-tournament", "version": 3, "kind": "bye"}).encode()
    storage.write(cup.new().folder / "changes" / f"001-{storage.digest(content)}.json", content)
    assert "format version 3" in cup.do("standings", code=2).err
