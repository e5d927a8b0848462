"""Time a tournament's commands, and measure its schedules: python scripts/bench_tournament.py [SEEDS]"""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from subprocess import PIPE

import msgspec

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from narrator import rulesets
from narrator.records import notes
from narrator.records.archive import game_in
from narrator.table import entries
from narrator.tournament import Results, Tournament, fixtures, folder, journals, merging
from narrator.tournament.schedule import Request, rounds_for, spread
from scripts.bench_records import measure
from tests.records.club import random_game
from tests.tournament.cup import won_by
from tests.tournament.hall import hall, until

REAL = [(20, 2, 3, 1.154), (21, 2, 3, 1.127), (36, 3, 2, 0.882)]
"""Players, tables, pairs kept apart, and the spread of a real schedule with ten games each."""
DISTINCT_GAMES = 50
LAST_GAMES = 5


def numbered(count: int) -> list[str]:
    return [f"Player {number}" for number in range(count)]


def schedules(seeds: int) -> None:
    for players, tables, pairs, real in REAL if seeds else ():
        names, began = numbered(players), time.process_time()
        apart = [(names[2 * pair], names[2 * pair + 1]) for pair in range(pairs)]
        spreads = [spread(rounds_for(Request(names, 10, tables, apart, seed))) for seed in range(seeds)]
        print(
            f"{players} players, {seeds} seeds: spread {min(spreads):.4f} to {max(spreads):.4f} (real: {real}), "
            f"CPU {(time.process_time() - began) / seeds:.1f} s each",
            flush=True,
        )


def write_tournament(place: Path, players: int, games: int, unplayed: int = 0) -> None:
    """Fifty real games are stored over and over, with new ids and players. Every fourth is amended twice."""
    began = time.process_time()
    rounds = rounds_for(Request(numbered(players), games))
    print(
        f"{players} players, {games} games each: spread {spread(rounds):.4f}, CPU {time.process_time() - began:.1f} s"
    )
    tournament = folder.create(place, "Benchmark", rulesets.load("tournament"), rounds)
    played, results = (
        [random_game("tournament", 10, seed).journal for seed in range(DISTINCT_GAMES)],
        Results(tournament),
    )
    slots = list(tournament.games())
    for index, (number, table, _) in enumerate(slots[: len(slots) - unplayed]):
        journal = played[index % DISTINCT_GAMES]
        header = msgspec.structs.replace(journal.header, game=secrets.token_hex(8))
        game = game_in(place, entries.Contents(header, journal.entries, 0, None))
        journals.store(tournament, game := game.with_notes(fixtures.fixture_at(results, table, number).notes))
        for seat in (1, 2) if index % 4 == 0 else ():
            journals.store(tournament, game := game.with_notes([notes.extra_points(game.record, seat, 0.3)]))
    sizes = [path.stat().st_size for path in place.rglob("*.jsonl")]
    print(
        f"  {len(Results(Tournament(place)).counted)} games count, in {len(sizes)} files of {sum(sizes) / 1e6:.0f} MB"
    )


def idle_merge(home: Path) -> None:
    """As a table does it all day: in a process that has seen the files before."""
    write_tournament(ours := home / "ours", 200, 10)
    theirs = shutil.copytree(ours, home / "theirs")
    walls, cpus = [], []
    for _ in range(21):
        began, used = time.perf_counter(), time.process_time()
        assert merging.merge(ours, theirs) == (0, 0)
        walls.append(1000 * (time.perf_counter() - began))
        cpus.append(1000 * (time.process_time() - used))
    print(f"  a merge that finds nothing: median {median(walls[1:]):.0f} ms, CPU {median(cpus[1:]):.0f} ms")
    print(f"  the first one, which checks the other copy's files: {walls[0]:.0f} ms, CPU {cpus[0]:.0f} ms")


def standings(home: Path) -> None:
    write_tournament(place := home / "cup", 200, 20)
    for flags in ([], ["--games"], ["--json"], ["--csv"], ["--html"]):
        print(
            measure(str(home), "tournament", "standings", str(place), *flags).replace(str(place), "FOLDER"), flush=True
        )


def to_the_hall(home: Path) -> None:
    """From the last command at a real console until the hall's server gives a page that counts the game."""
    write_tournament(place := home / "live", 200, 20, unplayed=LAST_GAMES)
    environment, delays = {**os.environ, "NARRATOR_HOME": str(home / "table")}, []
    *opening, last = won_by("red")
    with hall(place, home / "hall") as wall:
        for done in range(1, LAST_GAMES + 1):
            table = str(20 - LAST_GAMES + done)
            command = [sys.executable, "-m", "narrator", "console", "--json", "--tournament", place, "--table", table]
            with subprocess.Popen(command, env=environment, stdin=PIPE, stdout=PIPE, text=True) as console:
                print(*opening, sep="\n", file=console.stdin, flush=True)
                for _ in range(1 + len(opening)):
                    console.stdout.readline()
                began = time.perf_counter()
                print(last, file=console.stdin, flush=True)
                until(lambda done=done: f"{400 - LAST_GAMES + done} of 400" in wall.page)
                delays.append(time.perf_counter() - began)
    print(f"  from a game's end to the hall's page: median {median(delays):.2f} s, longest {max(delays):.2f} s")


def main() -> None:
    schedules(int(sys.argv[1]) if sys.argv[1:] else 20)
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        for figure in (idle_merge, standings, to_the_hall):
            figure(Path(home))


if __name__ == "__main__":
    main()
