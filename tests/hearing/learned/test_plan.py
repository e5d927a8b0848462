from collections import Counter

import pytest

from narrator import language, rulesets
from narrator.cli import main
from narrator.game.commands import Verb, parse
from narrator.hearing.learned.plan import duration, in_use, plan
from narrator.language import fold

ENGLISH = language.load("en")
SPORT = rulesets.load("sport")


@pytest.mark.parametrize(
    ("code", "name"),
    [
        *(("en", name) for name in rulesets.BUILT_IN),
        *((code, name) for code in ("ru", "de", "ar") for name in ("tournament", "city")),
    ],
)
def test_a_lesson_fits_its_limits_and_has_every_word_twice(code, name):
    words, rules = language.load(code), rulesets.load(name)
    lines = plan(words, rules, wake_word=True)
    assert len(lines) <= 120
    assert sum(map(duration, lines)) <= 301
    meanings = {fold(phrase): command for phrase, command in words.phrases(15).items()}
    assert all(meanings.get(fold(line.text)) == line.command for line in lines)
    assert sum(line.command is None for line in lines) >= 8
    taught = Counter(word for line in lines if line.command for word in fold(line.text).split())
    once = {it.command.verb for it in lines if it.command and min(map(taught.get, fold(it.text).split())) < 2}
    # Russian's free vote needs a second form of each of 14 seats, so the time runs out for some second takes.
    assert bool(once) == ((code, name) == ("ru", "city"))
    for seat in range(1, rules.cast.max_players + 1):
        assert set(fold(words.phrasebook.example(parse(f"foul {seat}"))).split()) <= set(taught)


@pytest.mark.parametrize("code", ["en", "ru", "de", "ar"])
def test_the_second_lesson_is_short_and_with_the_first_has_a_word_for_every_command(code):
    words, rules = language.load(code), rulesets.load("tournament")
    second = plan(words, rules, part=2)
    assert sum(map(duration, second)) <= 192
    taught = {word for line in [*plan(words, rules), *second] if line.command for word in fold(line.text).split()}
    sayable = {command for text, command in words.phrases(10).items() if set(fold(text).split()) <= taught}
    assert {it.verb for it in sayable} >= {it.verb for it in words.phrases(10).values() if in_use(it, rules)}
    assert sayable >= {parse("plus 7 for 4"), parse("was 3 sheriff"), parse("rules club")}


def test_the_english_lesson_has_the_phrases_that_must_work():
    texts = {line.text for line in plan(ENGLISH, SPORT)}
    assert texts >= {"thank you", "pass", "next player", "accepted", "withdrawn", "one vote", "no votes", "more time"}
    assert texts >= {"pause the game", "resume the game", "repeat that", "undo that", "start the game", "miss"}
    assert texts >= {"red wins", "black wins", "confirm"}


def test_each_number_is_taught_at_the_end_of_a_phrase_and_before_it():
    phrases = [line.text.split() for line in plan(ENGLISH, SPORT) if line.command and line.command.numbers]
    numbers = {ENGLISH.numbers.spell(number) for number in range(1, 11)}
    assert numbers <= {words[-1] for words in phrases}
    assert numbers <= {word for words in phrases for word in words[:-1]}


def test_only_the_hosts_commands_of_the_ruleset_are_taught():
    sport, city = (
        {it.command.verb for it in plan(ENGLISH, rules) if it.command} for rules in (SPORT, rulesets.load("city"))
    )
    assert {Verb.NOMINATE, Verb.BEST_MOVE} <= sport - city
    assert {Verb.VOTES_FOR, Verb.OUT} <= city - sport
    assert Verb.HINT not in sport


def test_a_clubs_language_gets_talk_made_of_its_own_decoys(tmp_path, capsys):
    (tmp_path / "xx.toml").write_text('decoys = ["bok", "nem"]\n[phrases]\nnext = ["hvala"]\npause = ["stop igra"]')
    assert main(["learn", "--list", "--lang", str(tmp_path / "xx.toml")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines.count("hvala") == lines.count("stop igra") == 3
    assert {"bok", "nem"} <= set(lines)
    assert set(" ".join(lines).split()) == {"hvala", "stop", "igra", "bok", "nem"}
