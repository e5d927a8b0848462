"""Tournaments for the tests: made by the command, and played through the console into real journals."""

import io
import json
import shutil
import sys
import threading
from contextlib import contextmanager

import pytest

from narrator.tournament import Tournament
from tests.playing import TEN, Game
from tests.records.club import run

ANIMALS = ["Ant", "Bär", "Crow", "Deer", "Elk", "Fox", "Gnu", "Heron", "Ibis", "Jay"]
ANIMALS += ["Koi", "Lynx", "Moth", "Newt", "Owl", "Pike", "Ёж", "Лиса", "صقر", "نمر"]


class Rehearsal(Game):
    """A game in memory that notes what was typed, so that the real console can be given the same lines."""

    def __init__(self, roles=TEN, rules="tournament", **options):
        self.lines = []
        super().__init__(rules, roles, options=options)

    def send(self, line):
        self.lines.append(line)
        return super().send(line)


def won_by(side):
    return Rehearsal().play(f"{side} wins").lines


def finish_looking():
    """Waits for a table's merge, which has a thread of its own."""
    for thread in threading.enumerate():
        if thread.name == "tournament":
            thread.join()


class Cup:
    """One machine, with its own home, and its copy of a tournament."""

    def __init__(self, root, capsys):
        self.root, self.folder, self._capsys = root, root / "cup", capsys

    @contextmanager
    def at_home(self):
        finish_looking()  # Its thread must not see this machine's home.
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NARRATOR_HOME", str(self.root / "home"))
            yield patch

    def run(self, *arguments, code=0):
        with self.at_home():
            return run(self._capsys, *arguments, code=code)

    def do(self, action, *arguments, code=0):
        return self.run("tournament", action, self.folder, *arguments, code=code)

    def new(self, players=10, games=3, *flags, names=ANIMALS):
        self.do("new", "--names", ",".join(names[:players]), "--games", games, "--seed", 1, *flags)
        return self

    def other_machine(self, name):
        other = Cup(self.root.parent / name, self._capsys)
        self.copy_to(other)
        return other

    def copy_to(self, other):
        """As a file manager does it: files with the same name are replaced."""
        shutil.copytree(self.folder, other.folder, dirs_exist_ok=True)

    def console(self, lines, *flags, code=0):
        with self.at_home() as patch:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("".join(f"{it}\n" for it in lines).encode())))
            return run(self._capsys, "console", "--json", "--tournament", self.folder, *flags, code=code)

    def play(self, lines, table=1, *flags):
        answers = [json.loads(line) for line in self.console(lines, "--table", table, *flags).out.splitlines()]
        assert [it["error"] for it in answers if not it["ok"]] == []
        return self

    def amend(self, number, *flags, table=1):
        return self.run("amend", "--tournament", self.folder, "--round", number, "--table", table, *flags)

    def seats(self, number, table=1):
        return dict(enumerate(Tournament(self.folder).rounds[number - 1][table - 1], 1))

    @property
    def standings(self):
        return json.loads(self.do("standings", "--json").out)

    @property
    def rows(self):
        return {row["name"]: row for row in self.standings["players"]}

    @property
    def journals(self):
        return sorted(self.folder.rglob("*.jsonl"))
