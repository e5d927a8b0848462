"""Time the ratings and a player's page on seasons of played games: python scripts/bench_records.py [GAMES ...]"""

import os
import random
import resource
import secrets
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import msgspec

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from narrator.records import notes, record_of
from narrator.table import entries
from tests.records.club import EVENING, random_game

TABLES = [("sport", 10)] * 5 + [("club", 10)] * 3 + [("party", 12), ("city", 12)]
DISTINCT_GAMES = 50
PEOPLE = [f"Player {number}" for number in range(1, 61)]
REGULAR = "Fox"
"""Sits in every game. Each of the others sits in about one of six."""
RUNS = 3


def write_season(folder: Path, games: int) -> None:
    """Six games an evening. Fifty real games are stored over and over, with new ids, dates and players."""
    dice = random.Random(0)
    played = [random_game(*TABLES[seed % len(TABLES)], seed).journal for seed in range(DISTINCT_GAMES)]
    bodies = [b"".join(map(entries.line, journal.entries)) for journal in played]
    records = [record_of(journal.header, journal.entries) for journal in played]
    folder.mkdir(parents=True)
    for number in range(games):
        journal, body, record = (kept[number % DISTINCT_GAMES] for kept in (played, bodies, records))
        started = EVENING + timedelta(days=number // 6, minutes=45 * (number % 6))
        header = msgspec.structs.replace(journal.header, game=secrets.token_hex(8), started=started.isoformat())
        seated = [REGULAR, *dice.sample(PEOPLE, header.players - 1)]
        dice.shuffle(seated)
        names = notes.names(record, dict(enumerate(seated, 1)))
        note = entries.Entry(len(journal.entries) + 1, entries.NOTE, note=names)
        path = folder / f"{number + 1:04}-{started.date()}-{header.game[:6]}.jsonl"
        path.write_bytes(entries.line(header) + body + entries.line(note))


def measure(home: str, *arguments: str) -> str:
    """The whole command, with Python's start: the best of some runs, with the files in the system's cache."""
    walls, cpus = [], []
    for _ in range(RUNS):
        began, used = time.perf_counter(), sum(os.times()[2:4])
        command = [sys.executable, "-m", "narrator", *arguments]
        subprocess.run(command, env={**os.environ, "NARRATOR_HOME": home}, stdout=subprocess.DEVNULL, check=True)
        walls.append(time.perf_counter() - began)
        cpus.append(sum(os.times()[2:4]) - used)
    return f"  narrator {' '.join(arguments):30} {min(walls):6.2f} s, CPU {min(cpus):6.2f} s"


def main() -> None:
    for games in map(int, sys.argv[1:] or (5000,)):
        with tempfile.TemporaryDirectory() as home:
            folder = Path(home, "data", "games")
            write_season(folder, games)
            print(f"{games:,} games, {sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.0f} MB")
            pages = (["players", "show", name, "--html"] for name in (PEOPLE[0], REGULAR))
            for arguments in (*pages, ["ratings"], ["ratings", "--html"], ["ratings", "--tonight"]):
                print(measure(home, *arguments), flush=True)
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
            print(f"  peak memory {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB")


if __name__ == "__main__":
    main()
