"""Each version of the journal replays by its own rules, and the Python page's example runs."""

import re
from pathlib import Path

import msgspec
import pytest

from narrator import rulesets
from narrator.errors import Problem
from narrator.table import entries
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from tests.playing import Game

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*-v[0-9].jsonl"))


def test_there_is_a_sample_of_each_version():
    assert {entries.read(path).header.version for path in SAMPLES} == set(range(1, entries.VERSION + 1))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_replays_and_its_typed_events_give_the_same_bytes(path):
    contents = entries.read(path)
    journal = Journal(contents.header)
    journal.entries = contents.entries
    assert Table(journal, VirtualClock()).view().winner
    again = (
        msgspec.structs.replace(it, events=entries.stored(map(entries.typed, it.events))) for it in contents.entries
    )
    assert list(map(entries.line, again)) == path.read_bytes().splitlines(keepends=True)[1:]


@pytest.mark.parametrize(("version", "phase"), [(1, "last_word"), (2, "vote")])
def test_only_version_2_starts_a_ballot_again(tmp_path, version, phase):
    header = msgspec.structs.replace(new_header(rulesets.load("sport"), 10), version=version)
    (tmp_path / "g").write_bytes(entries.line(header))
    Game("sport", {}, path=tmp_path / "g").nominate(2, 7, 4).vote(4, 0).play("leave 4").close()
    game = Game(path=tmp_path / "g").shows(phase=phase)
    game.close()
    assert game.table.journal.path == tmp_path / "g"


@pytest.mark.parametrize(
    ("kind", "facts"), [("exit", {"seat": "x", "cause": "voted"}), ("exit", {"seat": 1}), ("zzz", {})]
)
def test_a_damaged_event_is_refused_by_its_type(kind, facts):
    with pytest.raises(msgspec.ValidationError):
        entries.typed(entries.StoredEvent(kind, 1, facts))


def test_the_python_pages_example_prints_what_the_page_says(capsys):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    code, printed = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == printed


def test_a_header_whose_decision_names_no_setting_is_damaged(tmp_path):
    (tmp_path / "g").write_bytes(SAMPLES[0].read_bytes().replace(b'"vote.quorum"', b'"vote.nothing"'))
    with pytest.raises(Problem, match="first line is damaged"):
        entries.read(tmp_path / "g")
