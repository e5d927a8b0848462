"""Games for the records to read, played through the console into real journals."""

import random
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from narrator import folders, language, records, rulesets
from narrator.cli import main
from narrator.records import notes, record_of
from narrator.table import entries
from narrator.table.console import Console
from narrator.table.journal import Journal, journals_in, new_header
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from tests.playing import TEN, Game

NAMES = ["Fox", "Owl", "Лиса", "Bär", "صقر", "Moth", "Ёж", "Heron", "Lynx", "Wren", "Pike", "Yak", "نمر", "Crow", "Elk"]
EVENING = datetime.fromisoformat("2026-03-14T19:00:00+01:00")


def begin(rules="sport", roles=TEN, players=10, *, names=NAMES, sat_out=(), started=None, folder=None, options=None):
    """The next game in the folder. Unless told otherwise, it starts 40 minutes after the one before."""
    folder = folder or folders.games()
    folder.mkdir(parents=True, exist_ok=True)
    number = len(journals_in(folder)) + 1
    started = started or EVENING + timedelta(minutes=40 * (number - 1))
    header = new_header(rulesets.with_options(rulesets.load(rules), options or {}), players)
    path = folder / f"{number:04}-{started.date()}-{header.game[:6]}.jsonl"
    path.write_bytes(entries.line(msgspec.structs.replace(header, started=started.isoformat())))
    game = Game(rules, players=players, path=path)
    if names:
        note(game, notes.names, dict(enumerate(names[:players], 1)), sat_out)
    if roles is not None:
        game.play(*(f"role {seat} {role}" for seat, role in roles.items()), "start")
    return game


def record(game):
    return record_of(game.table.journal.header, game.table.journal.entries)


def note(game, make, *arguments):
    game.table.journal.add_note(make(record(game), *arguments))


def done(game):
    """Closes the journal, and returns its path."""
    game.close()
    return game.table.journal.path


def ruled(winner="red", **setup):
    return done(begin(**setup).play(f"{winner} wins"))


def vote_out(game, seat):
    """In a game with speeches: the seat is the day's one nominee, and gets six votes or all that there are."""
    game.until("speech").play(f"nominate {seat}").until("vote")
    return game.play(f"votes {min(6, len(game.alive))}")


def tournament_game(**setup):
    """Red wins on day 4, after a withdrawal, a split, a best move of two, a miss, fouls and an undo."""
    game = begin(**setup).until("speech")
    game.play("nominate 5", "withdraw", "nominate 3", "next", "nominate 7", "foul 9", "undo", "foul 8", "next")
    game.play("next", "nominate 2").until("vote").play("votes 4", "votes 4", "votes 2")
    game.until("vote").play("votes 4", "votes 6")
    game.night(mafia=1, don=5, sheriff=2).play("best move 2 7 9")
    game.until("speech").play("foul 8", "foul 6", "nominate 2", "next", "nominate 5").until("vote").play("votes 5")
    game.night(don=4, sheriff=3).until("speech").play("foul 8")
    game.night(mafia=4, sheriff=10)
    return vote_out(game, 10).until("over")


def random_game(rules, players, seed, journal=None, *, zeal=0.6):
    """Plays on to the end by whatever is accepted. With little `zeal` few seats leave, and the game is long."""
    dice, clock = random.Random(seed), VirtualClock()
    journal = journal or Journal(new_header(rulesets.load(rules), players))
    table = Table(journal, clock, dice=dice)
    console = Console(table, clock, language.load("en"))
    for line in ("deal", "start"):
        console.send(line)
    while (view := table.view()).phase != "over":
        seat, other, third = (dice.choice(sorted(view.alive) or [1]) for _ in range(3))
        votes = dice.randint(0, view.unused_votes)
        moves = {
            "night": [f"target {seat}"],
            "speech": [f"nominate {seat}", "next", "next", "next"],
            "best_move": [f"best move {seat} {other} {third}"],
            "discussion": [f"mayor {seat}", f"bomb {seat} {other}"],
            "vote": [f"votes {votes} for {seat}" if view.seat is None else f"votes {votes}"],
            "drag": [f"target {seat}"],
        }.get(view.phase, ["repeat"])
        if dice.random() < zeal:
            console.send(dice.choice(moves))
        if dice.random() < 0.06:
            console.send(dice.choice([f"foul {seat}", f"foul {other}", "undo", "withdraw"]))
        view = table.view()
        if view.paused:
            console.send("resume")
        elif view.seconds is not None:
            console.send("wait")
        elif view.phase in ("dawn", "drag", "lift") or view.seat:
            console.send("miss" if view.phase in ("dawn", "drag") else f"votes {votes}")
        elif dice.random() < 0.4:
            console.send("next")
    return table


def as_game(journal):
    contents = entries.Contents(journal.header, journal.entries, 0, None)
    return records.Game(1, EVENING, EVENING.date(), Path(), contents, record_of(journal.header, journal.entries))


def run(capsys, *arguments, code=0):
    """What the command printed, as `out` and `err`."""
    capsys.readouterr()
    assert main(list(map(str, arguments))) == code
    return capsys.readouterr()
