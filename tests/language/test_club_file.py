"""A club's own words."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator import language, rulesets
from narrator.cli import main
from narrator.errors import Problem
from narrator.language import keys, loading
from narrator.language.prerender import game_lines
from tests.game.random_play import Host
from tests.playing import TEN, Game

SAMPLE = Path(__file__).parent / "samples" / "club-v1.toml"
PARTIAL = """
[about]
name = "Polski"
[script]
nightfall = "Zapada noc."
[sides.town]
name = "miasto"
[counted.votes]
other = "głosów: {n}"
[phrases]
next = ["dziękuję"]
"""


@pytest.fixture
def save():
    def save(text, name="ours"):
        loading.club_folder().mkdir(parents=True, exist_ok=True)
        path = loading.club_folder() / f"{name}.toml"
        path.write_text(text, encoding="utf-8")
        return path

    return save


def test_a_file_of_version_one_changes_lines_and_phrases_and_keeps_the_rest():
    game = Game("sport", TEN, lang=SAMPLE)
    assert "Город засыпает. Маски на лица. Просыпается Мафия." in game.heard
    game.until("speech").play("принят пятый").shows(said=["Принят номер пять."])
    game.play("карточка третьему", "д").shows(fouls={"3": 1}, seat=2)
    assert game.console.language.missing == ()
    assert "фол третьему" not in game.console.language.phrases()
    assert main(["language", "check", str(SAMPLE)]) == 0


def test_a_file_gives_words_to_a_clubs_own_role_and_side(tmp_path):
    (tmp_path / "coven.toml").write_text(
        'extends = "party"\n[roles.witch]\nside = "coven"\nwins = "last_standing"\nabilities = ["kill"]\n'
        '[night]\norder = ["witch", "mafia", "serial_killer", "detective", "watcher", "doctor"]\n'
    )
    rules = rulesets.load(tmp_path / "coven.toml")
    game = Game(rules, {1: "witch", 2: "mafia"}, lang=SAMPLE)
    assert "Ведьма." in game.said
    assert game.said[-1] == "Настал час ведьмы."
    game.play("победа шабаша").shows(winner="coven", said=["Побеждает шабаш."])
    assert "Побеждает ша́баш." in [line.text for line in game_lines(language.load(SAMPLE), rules)]


def test_a_file_named_for_a_language_changes_that_language(save):
    save('[script]\ntime = "Schluss."', "DE")
    assert Game("sport", TEN, lang="de").until("speech").play("wait").said[0] == "Schluss."


def test_a_changed_line_is_not_hidden_by_a_rulesets_own_wording(save):
    save('[roles]\nmafia.act = "Guns out."\ndon.name = "Godfather"', "en")
    game = Game("sport", TEN).until("night", day=2)
    assert {"Guns out.", "Godfather sleeps."} <= set(game.transcript)
    assert "The Don sleeps." not in game.transcript


def test_a_partial_language_speaks_english_where_it_has_no_line_and_says_what_it_lacks(save):
    save(PARTIAL, "pl")
    polish = language.load("PL").within("colours")
    assert (polish.code, polish.name("sides", "town"), polish.numbers.count(1, "votes")) == (
        "pl",
        "miasto",
        "głosów: one",
    )
    assert {"script.time", "phrases.foul", "numbers.cardinal.5", "counted.points"} <= set(polish.missing)
    assert not {"script.nightfall", "phrases.next", "counted.votes"} & set(polish.missing)
    game = Game("sport", TEN, lang="pl").until("speech").play("Dziękuję").shows(said=["Number two, your minute."])
    assert "Zapada noc." in game.transcript
    game.refuses("thank you")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("version = 2", "`version` is 2"),
        ('extends = "xx"', "`extends` is 'xx'"),
        ("extends = []", "`extends` is []"),
        ('script.nightfal = "x"', "`script.nightfal` is an unknown key. Is it `script.nightfall`?"),
        ("script.time = 3", "`script.time` is 3"),
        ('script.time = ["x", 3]', "`script.time`"),
        ('script.morning = "x"', "`script.morning` is 'x'. It must be a table"),
        ("[script.time]", "`script.time` is {}"),
        ('script.time.more = "x"', "`script.time.more` is an unknown key"),
        ('script.exit.killed = "{seat} was {role}"', "`script.exit.killed` has the bad placeholder {role}"),
        ('roles.doctor.act = "saves {seat}"', "`roles.doctor.act` has the bad placeholder {seat}"),
        ('vocabulary.colours.script.time = "{seat}"', "`vocabulary.colours.script.time` has the bad placeholder"),
        ('vocabulary.colours.numbers.cardinal.1 = "x"', "`vocabulary.colours.numbers.cardinal.1` is an unknown key"),
        ('script.vote = "{seat:dative}"', "{seat:dative}. The forms are"),
        ('script.hand = "{role:card}"', "{role:card}"),
        ('script.vote = "{ seat }"', "`script.vote` has a bad placeholder"),
        (f'script.time = "{"x" * 1001}"', "limit of 1000"),
        ('roles.don.name = ["a"]', "`roles.don.name`"),
        ('roles.sherif.act = "x"', "A new one needs `roles.sherif.name`"),
        ('refusals.no_timer = ""', "`refusals.no_timer`"),
        ('about.direction = "up"', "`about.direction`"),
        ('about.nmae = "x"', "Is it `about.name`?"),
        ('decoys = "x"', "`decoys`"),
        ('plurals.few = ["2"]', "`plurals.few`"),
        ('counted.cats.1 = "a cat"', "`counted.cats.other` is missing"),
        ('counted.votes.form = "neuter"', "`counted.votes.form`"),
        ('counted.votes.few = "x"', "`counted.votes.few` is an unknown key"),
        ('counted.votes.other = "{votes}"', "`counted.votes.other` has the bad placeholder"),
        ('numbers.cardinal.units = "x"', "`numbers.cardinal.units`"),
        ('numbers.cardinal.five = "x"', "`numbers.cardinal.five`"),
        ('slots.seat.five = ["x"]', "`slots.seat.five`"),
        ('slots.seat.5 = ["?"]', "`slots.seat.5`"),
        ('phrases.dance = ["x"]', "`phrases.dance` is not a command"),
        ('phrases.role = ["x {seat}"]', "`phrases.role` is not a command"),
        ('phrases.foul = ["foul"]', "`phrases.foul`: 'foul' must hold exactly 1"),
        ('phrases.foul = ["foul {chair}"]', "{chair}"),
        ('phrases.next = ["[go]"]', "can be empty"),
        ('typed.next = ["(go"]', "`typed.next`: '(go' lacks a )"),
        ('phrases.best_move = ["' + "(a|b|c) " * 5 + '{seat} {seat} {seat}"]', "more than 200,000 phrases"),
        ("".join(f"k{key} = 1\n" for key in range(10_001)), "limit of 10,000 keys"),
        ('about.name = ""', "`about.name`"),
        ("script = [", "not valid TOML"),
    ],
    ids=lambda text: text[:40],
)
def test_what_could_fail_in_a_game_is_refused_at_once_by_file_and_key(save, text, named):
    path = save(text, "en")
    with pytest.raises(Problem) as refusal:
        language.load("en")
    assert str(refusal.value).startswith(str(path))
    assert named in str(refusal.value)


PATHS = [path for path, _ in keys.leaves(loading.built_in_tables("ru")) if path[0] not in ("pages", "rules", "screen")]
VALUES = [
    "",
    "x",
    "{seat}",
    "{n}",
    "{role:the}",
    "{",
    "feminine",
    ["x", "{votes:votes}"],
    [],
    [1],
    2,
    True,
    {},
    {"a": "b"},
]


@settings(max_examples=80)
@given(st.sampled_from(PATHS), st.integers(1, 5), st.sampled_from(VALUES), st.booleans())
def test_any_file_is_refused_or_can_host_a_game(tmp_path, path, depth, value, extends):
    for key in reversed(path[:depth]):
        value = {key: value}
    file = tmp_path / "any.toml"
    file.write_text(tomli_w.dumps({**({"extends": "ru"} if extends else {}), **value}), encoding="utf-8")
    try:
        language.load(file)
    except Problem as problem:
        assert path[0] in str(problem)
    else:
        assert Host("city" if extends else "sport", 10, 1, lang=file).play().phase == "over"


def test_a_phrase_with_two_meanings_is_obeyed_as_neither(save):
    save('phrases.undo = ["pass"]', "en")
    assert "pass" not in language.load("en").phrases()
    Game("sport", TEN).until("speech").refuses("pass")


def test_check_names_every_finding(save, capsys):
    path = save(
        PARTIAL.replace("[sides", 'time = "Masz 0 sekund."\nvote = "{who}"\nvoet = "x"\nready = 1\n[sides')
        + 'undo = ["Dziekuje"]\npause = ["resume"]\nfoul = ["faul {seat}"]\n'
        + '[slots.seat]\n1 = ["jeden"]\n[roles.don]\nname = "Don"\nslep = "x"'
    )
    assert main(["language", "check", str(path)]) == 1
    said = capsys.readouterr().out
    for finding in (
        "`script.time` holds a digit",
        "`script.vote` has the bad placeholder {who}",
        "`script.voet` is an unknown key",
        "`script.ready` is 1",
        "`roles.don.slep` is an unknown key",
        "is ambiguous: it can mean `next` or `undo`",
        "is ambiguous: it can mean `pause` or `resume`",
        "no word for seat 2, 3",
        "`script.paused` is missing",
        "`phrases.remove` is missing",
    ):
        assert finding in said
    assert "`script.nightfall`" not in said


@pytest.mark.parametrize("code", loading.built_in())
def test_a_template_is_the_whole_language_and_passes_the_check(save, capsys, code):
    assert main(["language", "template", code]) == 0
    save(capsys.readouterr().out)
    assert main(["language", "check", "ours"]) == 0
    copy, original = language.load("ours"), language.load(code)
    assert (copy.code, copy.missing) == ("ours", ())
    assert {**copy.tables, "about": None} == {**original.tables, "about": None}


def test_the_list_shows_a_broken_file_and_goes_on(save, capsys):
    save("script = 1", "broken")
    save(PARTIAL, "pl")
    assert main(["language"]) == 0
    rows = {row.split()[0]: row for row in capsys.readouterr().out.splitlines()}
    assert "Русский" in rows["ru"]
    assert "cannot be used" in rows["broken"]
    assert "Polski" in rows["pl"]
    assert "missing" in rows["pl"]


@pytest.mark.parametrize("arguments", [["check", "ru"], ["check", "nowhere.toml"], ["template", "xx"]])
def test_a_file_that_is_not_there_is_named(arguments, capsys):
    assert main(["language", *arguments]) == 2
    assert arguments[1] in capsys.readouterr().err


def test_a_file_saved_on_windows_reaches_the_console(tmp_path):
    path = tmp_path / "Наш клуб.toml"
    path.write_bytes(SAMPLE.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    command = [sys.executable, "-m", "narrator", "console", "--json", "--lang", str(path)]
    answers = subprocess.run(command, input="Начинаем игру\n".encode(), capture_output=True, check=True).stdout
    assert "Город засыпает." in json.loads(answers.splitlines()[-1])["said"]


def test_a_clubs_changed_line_is_not_hidden_by_a_more_particular_one(save):
    path = save(
        '[script]\nfoul_announced = "Tut, {seat}."\nlast_word = "Bye, {seat}."\nnominated = "Up: {seat}."', "en"
    )
    game = Game("sport", {}, lang=path).nominate(3, 5).shows(said=["Up: five."]).play("foul 2").vote(6, 4)
    assert {"Tut, two.", "Bye, three."} <= set(game.transcript)


def test_a_whole_file_written_for_the_released_narrator_still_loads():
    """A key that is taken out of English goes into narrator/language/retired.txt."""
    assert loading.read(Path(__file__).with_name("whole-v1.toml")).faults == []
