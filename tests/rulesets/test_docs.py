"""The pages on rules agree with the rulesets, and their examples work."""

import re
from pathlib import Path

import pytest
from msgspec import inspect

from narrator import language, rulesets
from narrator.game.ruleset import Role, Ruleset
from narrator.rulesets.options import spelled
from narrator.rulesets.rules_text import RulesText
from tests.playing import Game

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "rulesets.md").read_text(encoding="utf-8")


@pytest.fixture
def examples(tmp_path):
    """Each TOML block of the page names its file in its first line."""
    for text, name in re.findall(r"```toml\n(# (\S+)\n.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_the_first_example_loads(examples):
    assert rulesets.load(examples / "friday.toml").day.seconds == 45


def test_a_new_role_takes_data_and_words_only(examples):
    rules, words = rulesets.load(examples / "jail.toml"), examples / "jail-words.toml"
    assert "jailer" in Game(rules, players=9).play("deal").secret["roles"].values()
    game = Game(rules, {1: "mafia", 2: "mafia", 3: "jailer"}, 9, lang=words)
    assert "The jailer wakes, and locks a player up." in game.until("night", role="jailer").said
    game = Game(rules, {1: "mafia", 2: "mafia", 3: "jailer"}, 9, lang=words).night(mafia=5, jailer=5)
    assert game.shows(silenced=[5]).out == []
    game.until("night", role="jailer").refuses("target 5")
    (line,) = (line for line in RulesText(language.load(words), rules).lines() if "Jailer (" in line)
    assert "Protects one seat" in line and "may not speak" in line


def test_the_reference_has_every_key():
    tables = {it.name: it.type for it in inspect.type_info(Ruleset).fields if isinstance(it.type, inspect.StructType)}
    for table, kind in {**tables, "roles.NAME": inspect.type_info(Role)}.items():
        section = PAGE.split(f"### `[{table}]`")[1].split("\n#")[0]
        assert [field.name for field in kind.fields if f"`{field.name}`" not in section] == []


def options_listed(name):
    page = (DOCS / "rules" / f"{name}.md").read_text(encoding="utf-8").split("## Options")[1].split("\n#")[0]
    own = {key: (mark, default) for key, mark, default in re.findall(r"^\| `(\w+)`(†?) \| `(.+?)` \|", page, re.M)}
    own |= {key: (mark, default) for key, default, mark in re.findall(r"`(\w+)=(.+?)`(†?)", page)}
    borrowed = options_listed("sport") if "(sport.md#options)" in page else {}
    if span := re.search(r"from `(\w+)` to `(\w+)`", page):
        first, last = map(list(borrowed).index, span.groups())
        borrowed = dict(list(borrowed.items())[first : last + 1])
    return borrowed | own


@pytest.mark.parametrize("name", rulesets.BUILT_IN)
def test_a_rules_page_lists_each_option_with_its_default_and_its_mark(name):
    decisions = rulesets.load(name).decisions.items()
    assert options_listed(name) == {key: ("†" * it.ours, spelled(it.default)) for key, it in decisions}
