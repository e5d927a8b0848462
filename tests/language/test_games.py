"""Whole games in each language."""

import random
from collections import defaultdict
from functools import cache

import pytest

from narrator import language, rulesets
from narrator.game.commands import MAX_SEATS, parse
from narrator.language import loading
from narrator.language.prerender import NIGHTS, game_lines, host_lines
from narrator.table import entries
from tests.game.random_play import SIZES, Host
from tests.playing import Game
from tests.rulesets.random_rules import random_rules

CODES = loading.built_in()


@cache
def phrases_by_command(code):
    found = defaultdict(list)
    for phrase, command in language.load(code).phrases(MAX_SEATS).items():
        found[command].append(phrase)
    return found


def hosted_in(code, rules, players, seed, path):
    """A game's accepted commands again, each in one of the language's phrases. Returns it, and the English one."""
    host, dice = Host(rules, players, seed), random.Random(seed)
    game = Game(host.rules, None, players, lang=code, path=path, no_host=host.no_host)
    game.play(
        *(f"role {seat} {role}" for seat, role in host.roles.items()), phrases_by_command(code)[parse("start")][0]
    )
    while host.game.phase != "over":
        line = host.line()
        ways = [line] if line.startswith("wait") else phrases_by_command(code).get(parse(line))
        sayable = line.startswith("wait") or parse(line) in phrases_by_command("en")
        if sayable and host.send(line):
            game.play(dice.choice(ways))
    game.close()
    return game, host.game


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize(("rules", "players"), [("sport", 10), ("club", 10), ("party", 15), ("city", 14)])
def test_a_game_is_played_to_its_end_in_phrases_and_its_journal_has_no_words(code, rules, players, tmp_path):
    path = tmp_path / "game.jsonl"
    game, english = hosted_in(code, rules, players, CODES.index(code), path)
    assert (game.phase, game.winner, game.alive) == ("over", english.winner, english.alive)
    assert entries.read(path).entries == list(english.table.journal.entries)
    assert path.read_bytes().isascii()


def test_a_game_begun_in_one_language_goes_on_in_another(tmp_path):
    path = tmp_path / "game.jsonl"
    Game("sport", {}, lang="ru", path=path).until("speech").play("Принят номер пять").close()
    game = (
        Game(lang="de", path=path).play("Spiel fortsetzen").shows(nominees=[5], said=["Nummer eins eröffnet den Tag."])
    )
    game.close()


def not_rendered_ahead(host):
    """But for the lines that have no bound: a seat that does not exist, a late night's number, and added time."""
    game = host.play()
    game.send("sheet")
    words = game.console.language
    unbounded = [words.say("refusals.no_such_seat", seat=seat, players=4)[0] for seat in range(20)]
    unbounded += [words.say("script.recap_night", night=night)[0] for night in range(NIGHTS + 1, game.day + 1)]
    unbounded += [words.say("script.told.time", seconds=left)[0] for left in range(host.rules.day.seconds, 2000)]
    return set(game.transcript) - set(
        map(str, [*game_lines(words, host.rules), *host_lines(words, host.rules), *unbounded])
    )


@pytest.mark.parametrize("code", CODES)
def test_every_line_of_a_random_game_is_in_the_repertoire(code):
    for seed, (rules, players) in enumerate(SIZES[CODES.index(code) :: 4], 100 * CODES.index(code)):
        assert not_rendered_ahead(Host(rules, players, seed, lang=code)) == set(), (rules, players, seed)


def test_so_is_every_line_of_a_clubs_own_rules(tmp_path):
    for seed in range(8):
        rules = random_rules(random.Random(seed), tmp_path / f"{seed}.toml")
        assert not_rendered_ahead(Host(rules, rules.cast.max_players, seed)) == set(), seed


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("rules", rulesets.BUILT_IN)
def test_the_repertoire_is_small(code, rules):
    assert len(game_lines(language.load(code), rulesets.load(rules))) < 600


def test_the_repertoire_leaves_out_what_the_rules_never_say():
    sport, party = (" ".join(map(str, game_lines(language.load(), rulesets.load(it)))) for it in ("sport", "party"))
    assert not any(words in sport for words in ("bomb", "mayor", "That was", "floor is open", "Number twelve"))
    assert not any(words in party for words in ("last word", "Best move", "Nominated", "your minute"))
