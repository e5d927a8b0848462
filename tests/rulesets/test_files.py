"""A club's own ruleset files."""

import codecs
import random
from pathlib import Path

import pytest

from narrator import rulesets
from narrator.errors import Problem
from tests.game import laws
from tests.game.random_play import Host
from tests.playing import TEN, Game
from tests.rulesets.random_rules import random_rules

SAMPLE = Path(__file__).with_name("friday-v1.toml")


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, name="ours"):
        path = tmp_path / f"{name}.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return rulesets.load(path)

    return write_and_load


def test_a_file_of_version_one_holds_only_what_differs():
    rules = rulesets.load(SAMPLE)
    assert (rules.name, rules.family, rules.points.town_win, rules.points.mafia_win) == ("Friday", "club", 3.5, 5)
    game = Game(rules, TEN).until("speech").shows(seconds=45).play(*["foul 9"] * 4)
    assert game.nominate(3).until("vote").shows(seconds=3).out == []


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_file_saved_on_windows_reads_the_same(load, mark, newline):
    assert load(mark + newline.join(SAMPLE.read_bytes().splitlines())) == rulesets.load(SAMPLE)


@pytest.mark.parametrize(
    "line", ["draws = false", 'draws = "off"', 'Draws = "No"', 'draws = " FALSE "', "[victory]\ndraws = false"]
)
def test_an_option_may_be_spelt_as_people_do(load, line):
    assert load(f'extends = "Sport"\n[options]\n{line}').victory.draws is False


@pytest.mark.parametrize(
    ("base", "text", "key", "allowed"),
    [
        ("sport", "version = 2", "version", "version 1"),
        ("sport", "version = true", "version", "1"),
        ("sport", "draws = false", "draws", "[options]"),
        ("sport", 'name = "a\\nb"', "name", "one line"),
        ("sport", "options = 3", "options", "a table"),
        ("sport", "day = 3", "day", "a table"),
        ("sport", "[options]\ndrows = false", "drows", "draws"),
        ("sport", "[options]\ndraws = 3", "draws", "on, off"),
        ("sport", "[options]\ndraws = [1]", "draws", "on, off"),
        ("sport", "[options]\nmeeting_seconds = 21", "meeting_seconds", "10 to 20"),
        ("sport", "[options]\nmeeting_seconds = 12.5", "meeting_seconds", "whole number"),
        ("sport", "[options]\nmeeting_seconds = 1" + "0" * 400, "meeting_seconds", "10 to 20"),
        ("sport", "[options]\nred_points = nan", "red_points", "0 to 10"),
        ("sport", "[night]\nmeeting_seconds = 30", "night.meeting_seconds", "10 to 20"),
        ("sport", "[day]\nsecnds = 3", "day.secnds", "seconds"),
        ("sport", '[day]\nseconds = "60"', "day.seconds", "whole number from 1 up to 900"),
        ("sport", "[day]\nseconds = 0", "day.seconds", "from 1"),
        ("sport", "[day]\nseconds = 2024-01-01", "day.seconds", "whole number"),
        ("sport", "[points]\nneutral_win = inf", "points.neutral_win", "up to 100"),
        ("sport", '[vote]\ntie = "coin"', "vote.tie", '"revote"'),
        ("sport", "[vote]\ntie = {}", "vote.tie", '"revote"'),
        ("sport", '[vote]\nmethod = "at_once"', "vote.method", '"discussion"'),
        ("sport", '[night]\norder = "mafia"', "night.order", "a list"),
        ("sport", '[night]\norder = ["mafia", "dan"]', "night.order", "don"),
        ("sport", '[night]\norder = ["mafia", "don", "don", "sheriff"]', "night.order", "twice"),
        ("sport", "[night]\norder = []", "night.order", "team role"),
        ("sport", "[night]\nmeetings = [{}]", "night.meetings.1.role", "a name"),
        ("sport", "[night]\nawaits_shot = false", "night.awaits_shot", "true"),
        ("sport", "[roles.don]\nextra_votes = 1", "roles.don.extra_votes", '"discussion"'),
        ("sport", "[cast]\nmin_players = 7", "cast.suggested", "7 or less"),
        ("club", "[fouls]\nsilences = 1", "fouls.silences", "0"),
        ("party", "[cast]\nmax_players = 16", "cast.max_players", "up to 15"),
        ("party", "[cast]\nmin_players = 9\nmax_players = 8", "cast.min_players", "cast.max_players"),
        ("party", '[cast]\nfiller = "mafia"', "cast.filler", "town"),
        ("party", '[cast.suggested]\n4 = ["mafia", "mafia"]', "cast.suggested", "already won"),
        ("party", '[cast.suggested]\nfour = ["mafia"]', "cast.suggested", "head counts"),
        ("party", "[roles.witch]", "roles.witch.side", "a name"),
        ("party", '[roles.Witch]\nside = "town"', "roles.Witch", "small Latin letters"),
        ("party", '[roles."witch\\n"]\nside = "town"', "roles.witch", "small Latin letters"),
        ("party", '[roles.witch]\nside = "town"\nabilities = ["fly"]', "roles.witch.abilities.1", '"kill"'),
        ("party", '[roles.witch]\nside = "town"\nabilities = ["kill"]', "roles.witch", "night.order"),
        ("party", '[roles.witch]\nside = "coven"', "roles.witch.side", "`wins`"),
        ("party", '[roles.witch]\nside = "red"\nwins = "voted_out"', "roles.witch.side", "another word"),
        ("party", '[roles.doctor]\nwins = "last_standing"', "roles.doctor.wins", '"with_side"'),
        ("party", "[roles.doctor]\nmany = true", "roles.doctor.many", "team"),
        ("party", "[roles.mastermind]\nteam = true", "team", "only one"),
        ("party", '[roles.detective]\nseeks = "spy"', "roles.detective.seeks", "a side or a role"),
        ("party", "".join(f'[roles.{"x" * n}{y}]\nside="town"\n' for n in range(30) for y in "ab"), "roles", "50"),
    ],
    ids=lambda value: value[:40],
)
def test_an_error_names_the_file_the_key_and_what_is_allowed(load, base, text, key, allowed):
    with pytest.raises(Problem) as problem:
        load(f'extends = "{base}"\n{text}')
    assert all(part in str(problem.value) for part in ("ours.toml", key, allowed)), problem.value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", 'extends = "sport"'),
        ('extends = "sprot"', "sport, club, party, city"),
        (f'extends = "{"x" * 5000}"', "sport, club, party, city"),
        ('extends = "ours"', "circle"),
        ("extends = sport", "line 1"),
        ('extends = "sport" # правила'.encode("cp1251"), "UTF-8"),
        ('extends = "sport"'.encode("utf-16"), "UTF-8"),
        ("a = " + "[" * 9999, "nested"),
        ("#" * 1_000_001, "limit"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_file_that_cannot_be_read_says_why(load, text, cause):
    with pytest.raises(Problem, match=r"ours\.toml") as problem:
        load(text)
    assert cause in str(problem.value)


def test_a_name_may_hold_joiners_and_direction_marks(load):
    name = "\u200fالجمعة 🕵\u200d♂"
    assert load(f'extends = "sport"\nname = "{name}"').name == name


def test_a_file_may_extend_another_beside_it(load):
    load('extends = "sport"\n[day]\nseconds = 45', "first")
    rules = load('extends = "first"\n[options]\ndraws = false')
    assert (rules.family, rules.day.seconds, rules.victory.draws) == ("sport", 45, False)


def test_an_option_whose_keys_a_file_sets_apart_is_not_read_out_falsely(load):
    rules = load('extends = "city"\n[reveal]\nkilled = "nothing"')
    assert "Every exit" not in Game(rules, players=8).play("deal", "start").heard


def test_a_set_with_no_night_role_still_has_a_night(load):
    rules = load('extends = "party"\n[roles.hermit]\nside = "hermit"\nwins = "last_standing"')
    assert Game(rules, {1: "hermit"}, 4).steps("night") == [("mafia", 15)]


def test_a_dead_team_cannot_shoot_at_dawn_and_its_keyed_shot_is_not_asked_for_again(load):
    rules = load('extends = "party"\n[night]\nawaits_shot = true')
    game = Game(rules, {1: "mafia", 2: "serial_killer"}, 8).point({1: 1})
    game.play("target 3", "wait 30").shows(phase="discussion")
    assert game.until("dawn").play("killed 3").out == [1]


def test_a_foul_that_silences_ends_a_speech_and_skips_one_to_come(load):
    game = Game(load('extends = "sport"\n[fouls]\nsilences = 1'), TEN).until("speech")
    game.play("foul 2", "foul 1").shows(phase="speech", seat=3)


@pytest.mark.parametrize("seed", range(12))
def test_any_file_that_loads_plays_and_is_saved_as_it_is(tmp_path, seed):
    dice = random.Random(seed)
    rules = random_rules(dice, tmp_path / "random.toml")
    players = dice.randint(rules.cast.min_players, rules.cast.max_players)
    for law in (laws.keeps_the_laws, laws.undo_is_exact, laws.keeps_the_night_secret):
        law(Host(rules, players, seed))
    assert rulesets.load(rulesets.save(rules, "random")) == rules
