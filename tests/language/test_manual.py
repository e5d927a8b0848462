"""What docs/languages.md claims."""

import re
from pathlib import Path

import pytest

from narrator import language
from narrator.game.commands import MAX_SEATS, parse
from narrator.language import keys, loading, review
from narrator.language.words import About

MANUAL = (Path(__file__).parents[2] / "docs" / "languages.md").read_text(encoding="utf-8")


def rows(heading):
    section = MANUAL.split(f"# {heading}\n")[1].split("\n#")[0]
    found = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in section.splitlines() if line[:3] == "| `"]
    assert found
    return found


@pytest.mark.parametrize(("column", "code"), [(1, "en"), (2, "ru"), (3, "de"), (4, "ar")])
def test_the_table_has_a_working_phrase_for_each_command(column, code):
    phrases = language.load(code).phrases(MAX_SEATS)
    listed = {row[column]: parse(row[0]) for row in rows("Phrases")}
    assert {phrase: phrases.get(phrase.lower()) for phrase in listed} == listed
    assert {(it.verb, it.words) for it in listed.values()} == {(it.verb, it.words) for it in phrases.values()}


def test_the_ways_to_name_a_seat_are_heard():
    for code, listed in rows("Naming a seat"):
        phrases = language.load(code).phrases()
        assert {phrases.get(phrase.lower()) for phrase in listed.split("; ")} == {parse("foul 5")}


def test_the_typed_forms_work():
    for code, typed, short in rows("Typing"):
        assert language.load(code).phrasebook.readings(typed) == {parse(short)}


def test_the_example_files_pass_the_check(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        assert review.findings(tmp_path / "example.toml") == []


def test_each_voice_model_table_and_setting_is_named():
    for code in loading.built_in():
        about = language.load(code).about
        assert f"`{about.piper_voice}`" in MANUAL
        assert f"`{about.vosk_model}`" in MANUAL
    names = {*loading.built_in_tables("en"), *keys.NOT_LINES, *About.__struct_fields__} - {"version"}
    assert {name for name in names if f"`{name}" not in MANUAL} == set()
