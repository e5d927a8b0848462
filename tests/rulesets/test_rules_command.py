"""`narrator rules`."""

import random
from itertools import cycle
from pathlib import Path

import pytest

from narrator import language, rulesets
from narrator.cli import main
from narrator.files import read_toml
from narrator.rulesets import describing, loading
from narrator.rulesets.rules_text import RulesText
from tests.rulesets.random_rules import random_rules

LANGUAGES = ("en", "ru", "de", "ar")
SAMPLE = str(Path(__file__).with_name("friday-v1.toml"))


@pytest.fixture
def run(capsys):
    def rules(*arguments, status=0):
        assert main(["rules", *arguments]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return rules


def sentences(rules):
    found = [it for name in describing.SECTIONS for it in describing.section(rules, name)]
    return found + [it for role in rules.roles for it in describing.powers(rules, role)]


def test_it_lists_the_rulesets_and_a_broken_file_with_its_fault(run):
    run("sport", "--save", "friday")
    (loading.club_folder() / "broken.toml").write_text("extends = 3")
    lines = run().splitlines()
    assert [line.split()[0] for line in lines[:7]] == [*rulesets.BUILT_IN, "broken", "friday"]
    assert "`extends`" in lines[5]
    assert "based on sport" in lines[6]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", rulesets.BUILT_IN)
def test_it_shows_each_ruleset_with_all_its_options_in_each_language(run, name, lang):
    text = run(name, "--lang", lang)
    assert all(f"\n  {key}=" in text for key in rulesets.load(name).decisions)
    assert "{" not in text and "*" not in text
    assert ("Winning" in text) == (lang == "en")


def test_our_rules_are_marked_and_the_traditions_are_not(run):
    lines = run("sport").splitlines()
    assert "  - A tone warns when 10 s are left.†" in lines
    assert "  - Whoever has not voted is counted against the last nominee." in lines
    assert "  meeting_seconds=10  [10..20; default 10]" in lines


@pytest.mark.parametrize("name", rulesets.BUILT_IN)
def test_every_mark_belongs_to_a_sentence(name):
    assert loading.ours(name) <= {it.name for it in sentences(rulesets.load(name))} | {"set.suggested"}


def test_a_clubs_file_is_described_truly_with_its_changes_marked(run):
    text = run(SAMPLE, "--option", "withdrawals=off")
    for line in ("speaks for 45 s, in seat order.*", "Foul 5 removes the seat.*", "cannot be withdrawn.*"):
        assert line in text
    assert "they outnumber their opponents.*" in text
    assert "twice running" not in text


def test_a_head_count_shows_its_set_alone(run):
    sets = [line for line in run("party", "--players", "7").splitlines() if line.startswith("  - For ")]
    assert sets[0] == "  - For 7: mafia ×2, detective, doctor. Each other seat: citizen.†"
    assert "For 9" not in "".join(sets)


def test_any_file_that_loads_can_be_described_and_every_sentence_is_used(tmp_path):
    dice, used, codes = random.Random(0), set(), cycle(LANGUAGES)
    for rules in [
        *map(rulesets.load, rulesets.BUILT_IN),
        *(
            rulesets.with_options(base, {key: choice})
            for base in map(rulesets.load, ("sport", "party", "city"))
            for key, decision in base.decisions.items()
            for choice in decision.choices[1:]
        ),
        *(random_rules(dice, tmp_path / "a.toml") for _ in range(60)),
    ]:
        used |= {it.key for it in sentences(rules)}
        assert "{" not in "".join(RulesText(language.load(next(codes)), rules).lines())
    english = language.load("en")
    written = {
        key.split(".")[-1] for table in (*describing.SECTIONS, "power") for key in english.keys(f"rules.{table}")
    }
    assert used == written


@pytest.mark.parametrize("code", LANGUAGES[1:])
def test_each_language_has_the_same_sentences(code):
    assert list(language.load(code).keys("rules")) == list(language.load("en").keys("rules"))


def test_saved_choices_hold_only_what_differs_and_load_by_name_in_any_case(run):
    assert "Пятница.toml" in run("sport", "--option", "draws=off", "--option", "red_points=1,5", "--save", "Пятница")
    stored = read_toml(loading.club_folder() / "Пятница.toml")
    assert stored == {"version": 1, "extends": "sport", "options": {"draws": False, "red_points": 1.5}}
    assert rulesets.load("пятница").victory.draws is False


def test_saving_never_overwrites(run):
    run("party", "--option", "tie=revote", "--save", "friday")
    assert "already" in run("city", "--save", "Friday", status=2)
    assert rulesets.load("friday").vote.tie == "revote"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sprot"], "sport, club, party, city"),
        (["tournament", "--players", "9"], "exactly 10"),
        (["party", "--players", "0"], "4 to 15"),
        (["sport", "--option", "draws"], "KEY=VALUE"),
        (["sport", "--option", "draws=maybe"], "on, off"),
        (["sport", "--option", "quorum=on"], "withdrawals"),
        (["sport", "--lang", "xx"], "en"),
        (["sport", "--save", "../up"], "letters, digits"),
        (["sport", "--save", ""], "letters, digits"),
        (["sport", "--save", "Club"], "already"),
        (["--save", "friday"], "Name the ruleset"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(run, home, arguments, cause):
    assert cause in run(*arguments, status=2)
    assert not home.exists()
