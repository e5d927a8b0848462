"""For each kind of file: samples, and all that a club does with one. A `Problem` is a right answer to any of it."""

import io
import json
import random
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import msgspec
import openpyxl
import tomli_w

from narrator import folders, language, rulesets, settings
from narrator.cli import main
from narrator.errors import Problem
from narrator.language import loading
from narrator.records import roster
from tests.playing import Game
from tests.records import club

TESTS = Path(__file__).parents[1]
ROWS = [["Our club"], ["No.", "First name", "Last name", "Nick", "Guest"], [1, "Red", "Fox", "Лиса", "no"]]
ROWS += [[2, "Red", "Deer", "", "yes"], ["Total", 2]]


def run(*arguments):
    return main(list(map(str, arguments))) == 0


def stored(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def samples(pattern):
    return [path.read_bytes() for path in sorted(TESTS.glob(pattern))]


def play_on(game):
    dice = random.Random(0)
    for line in ("deal", "start", "resume", "repeat"):
        game.send(line)
    for _ in range(30):
        seat = dice.randint(1, 10)
        game.send(dice.choice([*["wait", "next"] * 3, f"target {seat}", f"nominate {seat}", f"foul {seat}", "votes 4"]))
    for line in ("undo", "mafia wins", "sheet"):
        game.send(line)


def journals():
    amended = club.done(club.tournament_game())
    run("amend", amended, "--points", "1=0.5", "--winner", "black", "--note", "A slip")
    return [amended.read_bytes(), *samples("table/samples/*.jsonl")]


def journal(content):
    path = stored(folders.games() / "0001-2026-03-14-abcdef.jsonl", content)
    for command in (["sheet", path, "--html"], ["ratings", "--html"], ["ratings", "--leaders"], ["games"]):
        run(*command)
    with suppress(Problem), closing(Game(path=path)) as game:
        play_on(game)


def without_nulls(table):
    return {key: value for key, value in table.items() if value is not None}


def ruleset_files():
    def whole(name):
        tables = json.loads(msgspec.json.encode(rulesets.load(name)), object_hook=without_nulls)
        own = {key: table for key, table in tables.items() if isinstance(table, dict) and key != "decisions"}
        return tomli_w.dumps({"extends": name, **own}).encode()

    return [*samples("rulesets/*.toml"), *map(whole, rulesets.BUILT_IN)]


def ruleset(content):
    path = stored(folders.config() / "ours.toml", content)
    if run("rules", path):
        assert run("card", "--rules", path, "--html")
        rules = rulesets.load(path)
        play_on(Game(rules, players=rules.cast.max_players))


def language_files():
    tables = loading.built_in_tables("de")
    parts = (tomli_w.dumps({"extends": "de", key: tables[key]}).encode() for key in sorted(tables))
    return [*samples("language/samples/*.toml"), *parts]


def language_file(content):
    path = stored(folders.config() / "ours.toml", content)
    if len(content) % 10 == 0:  # It takes twenty times as long as the rest.
        run("language", "check", path)
    try:
        language.load(path)
    except Problem:
        return
    assert run("card", "--lang", path, "--html")
    play_on(Game(lang=path))


def roster_file(content):
    stored(roster.path(), content)
    if run("players"):
        assert run("players", "add", "Owl", "Fox")
        assert run("players", "merge", "Fox", "Vixen") and run("players", "remove", "Vixen")


def lists():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(packed := io.BytesIO())
    texts = ("\n".join(separator.join(f'"{cell}"' for cell in row) for row in ROWS) for separator in ",;")
    return [packed.getvalue(), *map(str.encode, texts), b"Fox\nOwl\n"]


def club_list(content):
    path = stored(folders.data() / "club.csv", content)
    for flags in ((), ("--column", "2+3")):
        run("players", "import", path, *flags)
    assert run("players")


def settings_files():
    settings.save(settings.Settings(options={"vote_seconds": 3}))
    return [settings.path().read_bytes()]


def settings_file(content):
    stored(settings.path(), content)
    run("card")
    run("players", "draw", "Fox", "Owl")


def tournament_folders():
    folder = folders.data() / "cup"
    assert run("tournament", "new", folder, "--names", ",".join(club.NAMES[:10]), "--games", 2)
    assert run("tournament", "substitute", folder, club.NAMES[0], "Elk")
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(b"deal\nstart\nfoul 3\nred wins\n"))):
        assert run("console", "--tournament", folder)
    assert run("tournament", "final", folder, "--now")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as files:
        for path in sorted(folder.rglob("*.*")):
            files.writestr(str(path.relative_to(folder)), path.read_bytes())
    return [packed.getvalue()]


def tournament_folder(content):
    folder = folders.data() / "cup"
    try:
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    except Exception:
        return  # The archive only carries the folder here.
    for command in (["standings", folder], ["standings", folder, "--html"], ["schedule", folder]):
        run("tournament", *command)
    run("tournament", "substitute", folder, club.NAMES[1], "Crow")
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(b"deal\nstart\nred wins\n"))):
        run("console", "--tournament", folder)


READERS = {
    "journal": (journals, journal),
    "ruleset": (ruleset_files, ruleset),
    "language": (language_files, language_file),
    "roster": (lambda: samples("records/samples/players-*.toml"), roster_file),
    "list": (lists, club_list),
    "settings": (settings_files, settings_file),
    "tournament": (tournament_folders, tournament_folder),
}
