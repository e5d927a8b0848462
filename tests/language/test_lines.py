"""What each language says."""

import re
import unicodedata
from functools import cache

import pytest

from narrator import language, rulesets
from narrator.language import fold, keys, loading, validation
from narrator.language.prerender import game_lines
from tests.playing import TEN, Game

CODES = loading.built_in()
TRANSLATED = CODES[1:]
ENGLISH = loading.built_in_tables("en")
VOWEL = re.compile("[\u064b-\u0652]")
# Shared with English, and what a German host really says.
LOANS = {"don", "sheriff", "mafia", "foul", "die", "in", "an", "so", "will", "war", "hand", "minute", "quorum", "also"}
LOANS |= {"fouls", "team", "was"}


@cache
def everything_spoken(code):
    """The repertoires, and each option's sentence for each of its values."""
    words = language.load(code)
    lines = [line for name in rulesets.BUILT_IN for line in game_lines(words, rulesets.load(name))]
    for key in words.keys("decisions"):
        if not key.endswith(".label"):
            lines += [line for value in (1, 2, 0.25, 45, 210) for line in words.say(key, value=value)]
    return list(dict.fromkeys(lines))


def test_the_four_languages_are_there():
    assert CODES == ["en", "ar", "de", "ru"]


@pytest.mark.parametrize("code", CODES)
def test_a_language_has_every_line_with_fitting_placeholders(code):
    tables = loading.built_in_tables(code)
    assert keys.missing(tables, ENGLISH) == ()
    assert validation.misshapen(tables, ENGLISH) == {}
    assert list(validation.faults(tables, tables, ENGLISH)) == []


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_translation_leaves_no_fact_out(code):
    def facts(line):
        return {it[1] for clip in keys.clips(line) for it in keys.PLACEHOLDER.finditer(clip)}

    tables = loading.built_in_tables(code)
    lines = [(path, line) for path, line in keys.leaves(ENGLISH) if path[0] not in keys.NOT_LINES]
    lost = {path for path, line in lines if facts(line) - facts(keys.find(tables, path) or line)}
    # The system words these details in English.
    assert lost <= {("host", "faults", "disk"), ("host", "faults", "other")}


@pytest.mark.parametrize("code", CODES)
def test_no_spoken_line_holds_a_digit_or_a_placeholder(code):
    assert [line for line in everything_spoken(code) if re.search(r"[\d{}\[\]<>№_]", f"{line} {line.text}")] == []


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_spoken_line_holds_an_english_word(code):
    def words(code):
        return {word for line in everything_spoken(code) for word in re.findall(r"\w+", str(line).lower())}

    foreign = words("en") - LOANS if code == "de" else {word for word in words(code) if re.search("[a-z]", word)}
    assert words(code) & foreign == set()


def test_arabic_is_spoken_with_its_vowels_and_shown_without():
    assert [word for line in everything_spoken("ar") for word in str(line).split() if not VOWEL.search(word)] == []
    arabic = language.load("ar")
    assert arabic.text("script.role_revealed", role="boss") == "كان دوره: الزعيم."
    assert arabic.text("decisions.sniper_bullets.value", value=3) == "مع القناص 3 رصاصات."


def test_a_name_that_a_player_gave_keeps_its_vowels():
    assert "عُمَر" in language.load("ar").text("refusals.unknown_command", text="عُمَر")


@pytest.mark.parametrize("code", CODES)
def test_only_the_stock_answers_are_commands_too(code):
    words = language.load(code)
    commands = {fold(phrase): str(command) for phrase, command in words.phrases(15).items()}
    sentences = {fold(it) for line in everything_spoken(code) for it in re.split("[.?؟]", str(line))}
    also = {commands[sentence] for sentence in sentences if sentence in commands}
    # "Перестрелка" and "Autounfall" open a tie between nominees, where `tie` is no command.
    assert also - {"accepted", "next"} == ({"tie"} if code in ("ru", "de") else set())


@pytest.mark.parametrize("rules", ["sport", "club"])
def test_the_russian_stock_phrases(rules):
    game = Game(rules, TEN, lang="ru").until("speech")
    game.nominate(3, 5).vote(5, 5).until("tie_speech").vote(10).night(mafia=6).until("speech").night(mafia=6)
    heard = " ".join(game.transcript)
    for phrase in (
        "Наступает ночь",
        "Засыпает Мафия. Просыпается Дон и знакомится с Модератором игры. Засыпает Дон",
        "Просыпается Шериф и знакомится с Модератором игры. Засыпает Шериф",
        "Обсуждение открывает игрок номер один",
        "Принято",
        "Перестрелка",
        "Спасибо",
        "Мафия удаляется",
        "Просыпается Дон. Ищет Шерифа.",
        "Просыпается Шериф. Ищет чёрных",
        "День, просыпаются все. Ночью убили игрока номер шесть."
        + " Ему предоставляется последнее слово" * (rules == "club"),
        "Лучший ход" if rules == "sport" else "Ему предоставляется последнее слово",
    ):
        assert phrase in heard
    assert heard.count("Утро доброе") == game.heard.count("Утро доброе") == 1
    assert "Доброе утро" not in heard


@pytest.mark.parametrize(
    ("code", "phrases"),
    [
        ("de", ["Angenommen", "Danke", "Autounfall", "Bester Zug", "Fehlschuss"]),
        ("en", ["Night is falling", "Accepted", "Thank you", "Split", "Best move", "The mafia has missed"]),
    ],
)
def test_the_german_and_english_stock_phrases(code, phrases):
    game = Game("sport", TEN, lang=code).nominate(3, 5).vote(5, 5).until("tie_speech").vote(10)
    heard = " ".join(game.night(mafia=6).until("speech").night().transcript)
    assert [phrase for phrase in phrases if phrase not in heard] == []


def test_a_first_speech_that_is_cut_still_opens_the_day():
    game = Game("sport", TEN, lang="ru").play("foul 1", "foul 1", "foul 1").until("speech")
    assert game.said[-3:] == [
        "Обсуждение открывает игрок номер один.",
        "Игрок номер один, вы пропускаете речь.",
        "На выставление у вас десять секунд.",
    ]


def test_the_arabic_role_names():
    roles = "mafia mastermind serial_killer detective watcher doctor jester boss sniper bomber good_guy"
    names = "المافيا,العقل المدبر,القاتل المتسلسل,المحقق,المراقب,الطبيب,المهرج,الزعيم,القناص,المفجر,الشب الصالح"
    assert [language.load("ar").name("roles", role) for role in roles.split()] == names.split(",")


@pytest.mark.devices
@pytest.mark.parametrize(
    ("code", "key", "facts", "sounds"),
    [
        ("ru", "script.count", {"seat": 1, "votes": 2}, "ɡˈoɭʌsa"),
        ("ru", "script.exit.killed", {"seat": 5}, "ɪɡrʌkˈɑ nˈomʲir"),
        ("ru", "script.call.meet", {"role": "don"}, "ɪɡrˈy"),
        ("de", "script.tie", {}, "ˈaʊtoːˈʊnfˌal"),
        ("ar", "script.nightfall", {}, "ʔalllˈail"),
        ("ar", "script.listed", {"seat": 6}, "sitːˌah"),
        ("ar", "script.morning.deaths", {}, "ʔˈiftaħˌuː "),
    ],
)
def test_what_piper_would_say(phonemes, code, key, facts, sounds):
    assert sounds in " ".join(phonemes(code, line) for line in language.load(code).say(key, **facts))


@pytest.mark.devices
@pytest.mark.parametrize("code", CODES)
def test_piper_reads_every_word_in_the_language_and_finds_a_vowel_in_it(phonemes, code):
    for line in everything_spoken(code):
        said = unicodedata.normalize("NFD", phonemes(code, line))
        assert "(" not in said, f"{line} is read in another language"
        assert all(re.search("[aeiouyɑɛɪɔʊʌɵøœʏəɜɐæɒɚᵻ]", word) for word in said.split() if len(word) > 3), (line, said)


@pytest.fixture(scope="module")
def phonemes():
    from piper.phonemize_espeak import EspeakPhonemizer

    phonemizer = EspeakPhonemizer()
    return lambda code, line: " ".join(
        map("".join, phonemizer.phonemize(language.load(code).about.espeak_voice, line.text))
    )
