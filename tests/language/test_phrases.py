"""What each language takes as a command."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator import language
from narrator.game.commands import MAX_SEATS, parse
from narrator.language import fold, loading, review
from narrator.language.templates import BadTemplate, wordings
from tests.playing import TEN, Game

CODES = loading.built_in()


def meanings(code, text):
    return [str(command) for command in language.load(code).phrasebook.readings(text)]


@pytest.mark.parametrize("code", CODES)
def test_every_phrase_parses_back_to_exactly_its_command(code):
    words = language.load(code)
    phrases = list(words.phrasebook.generate(MAX_SEATS))
    assert 3000 < len(phrases) < 30_000
    assert [phrase for phrase, command in phrases if words.phrasebook.readings(phrase) != {command}] == []
    assert review.doubtful_phrases(words) == []


@pytest.mark.parametrize("code", CODES[1:])
def test_whatever_can_be_said_in_english_can_be_said(code):
    english = set(language.load("en").phrases(MAX_SEATS).values())
    # A table of fifteen cannot cast sixteen votes for or against.
    unsaid = english - set(language.load(code).phrases(MAX_SEATS).values())
    assert {command for command in unsaid if command.verb != "votes_against" or 16 not in command.numbers} == set()


SPOKEN = {
    "en": {"foul 3": "foul three, foul for number three", "nominate 9 by 2": "number nine nominated by number two"},
    "ru": {
        "nominate 5": "принят номер пять, номер пять принят, принят пятый, пятёрка принята, принят игрок номер пять",
        "hint 5": "я выставляю игрока номер пять, выставляю пятого, выставляю пятёрку",
        "foul 5": "фол пятому, фол номер пять, пятёрке фол, фол игроку номер пять",
        "nominate 9 by 2": "номер два выставил номер девять, второй выставил девятого",
        "killed 3": "убит третий, убили третьего, убита тройка",
        "votes 0": "ноль голосов, нет голосов",
        "votes 2 for 1": "два голоса против первого, два голоса за единицу",
        "next": "спасибо, пас",
        "accepted": "принято",
        "best move 1 4 8": "лучший ход один четыре восемь, лучший ход первый четвёртый восьмой",
    },
    "de": {
        "nominate 2": "nummer zwei angenommen, die zwo angenommen, platz zwei ist angenommen",
        "hint 5": "ich nominiere spieler nummer fünf, ich nominiere die fünf",
        "foul 5": "foul für die fünf, foul platz fünf",
        "votes 1": "eine stimme",
        "votes 2": "zwei stimmen, zwo stimmen",
        "next": "danke, pass",
        "accepted": "angenommen",
        "miss": "fehlschuss",
        "best move 1 2 8": "bester zug eins zwo acht, bester zug eins zwei und acht",
    },
    "ar": {
        "nominate 5": "رقم خمسة مقبول, خمسة مقبول, الخامس مقبول",
        "foul 2": "مخالفة رقم اثنين, مخالفة رقم اتنين, فاول على اثنان",
        "foul 3": "مخالفة تلاتة, مخالفة لرقم ثلاثة",
        "killed 13": "قتل رقم ثلاثة عشر, مات تلتاشر",
        "nominate 9 by 2": "رقم اثنين رشح رقم تسعة",
        "votes 2": "صوتان, صوتين",
        "votes 3": "ثلاثة أصوات, تلات أصوات",
        "best move 2 3 8": "أفضل حركة اثنين وثلاثة وثمانية, أفضل حركة اتنين تلاتة تمانية",
    },
}


@pytest.mark.parametrize("code", SPOKEN)
def test_the_ways_hosts_speak(code):
    wanted = {phrase: parse(short) for short, listed in SPOKEN[code].items() for phrase in listed.split(", ")}
    listened_for = language.load(code).phrases(MAX_SEATS)
    assert {phrase: listened_for.get(phrase) for phrase in wanted} == wanted


@pytest.mark.parametrize(
    ("code", "typed", "short"),
    [
        ("ru", "ПРИНЯТА ПЯТЕРКА!", "nominate 5"),
        ("ru", "Принят №5", "nominate 5"),
        ("ru", "Я выставляю игрока № 10.", "hint 10"),
        ("ru", "убит 5-й", "killed 5"),
        ("ru", "фол 3-му", "foul 3"),
        ("ru", "фол3", "foul 3"),
        ("ru", unicodedata.normalize("NFD", "убит четвёртый"), "killed 4"),
        ("ru", "Лучший ход: 1, 4, 8", "best move 1 4 8"),
        ("ru", "лх 1-4-8", "best move 1 4 8"),
        ("ru", "4 голоса", "votes 4"),
        ("de", "Nr. 5 angenommen", "nominate 5"),
        ("de", "Foul fuer die Fuenf", "foul 5"),
        ("de", "foul fur die funf", "foul 5"),
        ("de", "Platz zwölf ausschliessen", "remove 12"),
        ("de", "PLATZ ZWOELF AUSSCHLIEẞEN", "remove 12"),
        ("de", "Fehlschuß", "miss"),
        ("de", "Paß", "next"),
        ("ar", "رقم ٥ مقبول", "nominate 5"),
        ("ar", "مخالفة ۱۲", "foul 12"),
        ("ar", "مخالفه رقم اربعه", "foul 4"),
        ("ar", "إبدا اللعبة", "start"),
        ("ar", "اوكد", "confirm"),
        ("ar", "\u200fشُكْـــرًا", "next"),
        ("ar", "افضل حركة ١ و٤ و٨", "best move 1 4 8"),
        ("ar", "٣ أصوات على ٧", "votes 3 for 7"),
    ],
)
def test_the_ways_hosts_type(code, typed, short):
    assert meanings(code, typed) == [short]


@pytest.mark.parametrize(
    ("code", "talk"),
    [
        ("de", "angenommen, die Fünf ist rot"),
        ("de", "angenommen die Fünf"),
        ("de", "pass auf"),
        ("de", "die fünf stimmen"),
        ("de", "foul für eine"),
        ("ru", "фол пять голосов"),
        ("ru", "пятый голосов"),
        ("ru", "3-й голоса"),
        ("ru", "принят номер пять голосов"),
        ("ru", "спасибо за игру"),
        ("ru", "третий фол"),
        ("ru", "фол третий"),
        ("ru", "3-й фол"),
        ("de", "drittes Foul"),
        ("de", "3. Foul"),
        ("en", "third foul"),
        ("ar", "إنذار الثالث"),
        ("ar", "المخالفة الثالثة"),
        ("ru", "-1 голос"),
        ("ru", "1,5 голоса"),
        ("ar", "مخالفة صوتان"),
        ("ar", "الخامس أصوات"),
        ("ar", "غير مقبول"),
        *((code, "5") for code in CODES),
        *((code, "") for code in CODES),
    ],
)
def test_table_talk_and_a_count_for_a_seat_do_nothing(code, talk):
    assert meanings(code, talk) == []
    Game("sport", TEN, lang=code).until("speech").play("hint 5").refuses(talk)


def test_a_negative_count_is_not_read_as_a_count():
    Game("sport", TEN).nominate(3, 5).until("vote").refuses("votes -1")


@pytest.mark.parametrize(
    ("code", "line", "role"),
    [("ru", "Роль 3 мирный житель", "citizen"), ("de", "Rolle drei Bürger", "citizen"), ("ar", "دور ٣ العراب", "don")],
)
def test_a_role_is_typed_by_its_name(code, line, role):
    assert Game(lang=code).play(line).table.state.roles == {3: role}


@pytest.mark.parametrize(("code", "word"), [("ru", "пауза"), ("de", "weiter"), ("ar", "التالي")])
def test_a_typed_short_form_is_not_listened_for(code, word):
    assert meanings(code, word)
    assert word not in language.load(code).phrases()


@pytest.mark.parametrize("code", CODES[1:])
def test_a_language_has_its_own_decoys_and_none_is_a_command(code):
    words = language.load(code)
    assert len(set(words.decoys)) > 300
    assert set(map(fold, words.decoys)) & set(map(fold, words.phrases())) == set()
    assert len(set(words.decoys) & set(language.load("en").decoys)) < 40


@given(st.text())
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


def test_short_i_is_a_letter_of_its_own():
    assert fold("МОЙ") == "мой" != fold("мои")


def test_the_notation_of_a_phrase():
    assert wordings("[a] (b|c [d]) <e>", {"e": "f|g"})[:3] == ["a b f", "a b g", "a c d f"]
    for template in ("(a", "a]", "(a]", "a|b", "<e>", "(a|b) " * 20):
        with pytest.raises(BadTemplate):
            wordings(template)
