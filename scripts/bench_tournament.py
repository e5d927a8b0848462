"""Time a tournament's commands, and measure its schedules: python scripts/bench_tournament.py [SEEDS]"""

import secrets
import sys
import tempfile
import time
from pathlib import Path

import msgspec

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from narrator import rulesets
from narrator.table import entries
from narrator.tournament import Results, fixtures, folder, journals
from narrator.tournament.schedule import Request, rounds_for, spread
from scripts.bench_records import measure
from tests.records.club import random_game

REAL = [(20, 2, 3, 1.154), (21, 2, 3, 1.127), (36, 3, 2, 0.882)]
"""Players, tables, pairs kept apart, and the spread of a real schedule with ten games each."""
DISTINCT_GAMES = 50


def numbered(count: int) -> list[str]:
    return [f"Player {number}" for number in range(count)]


def schedules(seeds: int) -> None:
    for players, tables, pairs, real in REAL:
        names, began = numbered(players), time.process_time()
        apart = [(names[2 * pair], names[2 * pair + 1]) for pair in range(pairs)]
        spreads = [spread(rounds_for(Request(names, 10, tables, apart, seed))) for seed in range(seeds)]
        print(
            f"{players} players, {seeds} seeds: spread {min(spreads):.4f} to {max(spreads):.4f} (real: {real}), "
            f"CPU {(time.process_time() - began) / seeds:.1f} s each",
            flush=True,
        )


def write_tournament(place: Path) -> None:
    """200 players with 20 games each. Fifty real games are stored over and over, with new ids and players."""
    began = time.process_time()
    rounds = rounds_for(Request(numbered(200), 20))
    print(f"200 players, 20 games each: spread {spread(rounds):.4f}, CPU {time.process_time() - began:.1f} s")
    tournament = folder.create(place, "Benchmark", rulesets.load("tournament"), rounds, (), 0)
    played, results = (
        [random_game("tournament", 10, seed).journal for seed in range(DISTINCT_GAMES)],
        Results(tournament),
    )
    for index, (number, table, _) in enumerate(tournament.games()):
        journal = played[index % DISTINCT_GAMES]
        notes = enumerate(fixtures.fixture_at(results, table, number).notes, len(journal.entries) + 1)
        written = [*journal.entries, *(entries.Entry(n, entries.NOTE, note=note) for n, note in notes)]
        content = journals.content_of(msgspec.structs.replace(journal.header, game=secrets.token_hex(8)), written)
        journals.store(place, journals.copy_of(tournament, place, content))
    size = sum(path.stat().st_size for path in place.rglob("*.jsonl"))
    print(f"{len(Results(tournament).counted)} games count, {size / 1e6:.0f} MB")


def main() -> None:
    schedules(int(sys.argv[1]) if sys.argv[1:] else 20)
    with tempfile.TemporaryDirectory() as home:
        write_tournament(place := Path(home, "cup"))
        for flags in ([], ["--games"], ["--json"], ["--csv"], ["--html"]):
            print(
                measure(home, "tournament", "standings", str(place), *flags).replace(str(place), "FOLDER"), flush=True
            )


if __name__ == "__main__":
    main()
