"""What docs/languages.md claims."""

import re
from pathlib import Path

import pytest

from narrator import language
from narrator.cli import main
from narrator.game.commands import VERBS, parse
from narrator.language import keys, loading, review
from narrator.language.words import About

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "languages.md").read_text(encoding="utf-8")


def rows(heading):
    section = MANUAL.split(f"# {heading}\n")[1].split("\n#")[0]
    found = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in section.splitlines() if line[:3] == "| `"]
    assert found
    return found


@pytest.mark.parametrize("code", loading.built_in())
def test_each_listed_phrase_gives_the_command_beside_it(code, capsys):
    assert main(["language", "commands", code]) == 0
    listed = {line[30:]: parse(line[:24]) for line in capsys.readouterr().out.splitlines() if line[30:]}
    book = language.load(code).phrasebook
    assert {phrase: book.readings(phrase) for phrase in listed} == {phrase: {it} for phrase, it in listed.items()}
    assert {it.verb for it in listed.values()} >= {verb for verb, action in VERBS.items() if action.lesson}


def test_the_console_page_has_each_verb_of_the_game():
    page = (DOCS / "console.md").read_text(encoding="utf-8")
    shown = {command.verb for command in map(parse, re.findall(r"`(.+?)`", page)) if command}
    assert {verb for verb, it in VERBS.items() if not it.evening} - shown == {"expire", "confirm"}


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
