import pytest

from narrator import language
from narrator.language import loading
from narrator.language.folding import unvowelled


@pytest.mark.parametrize(
    ("code", "noun", "words"),
    [
        ("en", "votes", {0: "no votes", 1: "one vote", 2: "two votes"}),
        (
            "en",
            "points",
            {
                0.25: "zero point two five points",
                -1: "minus one point",
                1204: "one thousand two hundred and four points",
            },
        ),
        (
            "ru",
            "votes",
            {0: "ноль голосов", 1: "один голос", 2: "два голоса", 5: "пять голосов", 11: "одиннадцать голосов"},
        ),
        ("ru", "seconds", {1: "одна секунда", 12: "двенадцать секунд", 22: "двадцать две секунды", 120: "две минуты"}),
        ("ru", "points", {0.25: "ноль целых двадцать пять сотых балла", 1.1: "одна целая одна десятая балла"}),
        ("ru", "points", {21: "двадцать один балл", 112: "сто двенадцать баллов", 2001: "две тысячи один балл"}),
        ("de", "votes", {0: "keine Stimme", 1: "eine Stimme", 2: "zwei Stimmen"}),
        ("de", "seconds", {21: "einundzwanzig Sekunden", 150: "einhundertfünfzig Sekunden"}),
        ("de", "points", {1: "ein Punkt", 1.5: "eins Komma fünf Punkte"}),
        ("ar", "votes", {1: "صوت واحد", 2: "صوتان", 3: "ثلاثة أصوات", 11: "أحد عشر صوتا", 13: "ثلاثة عشر صوتا"}),
        ("ar", "seconds", {2: "ثانيتان", 3: "ثلاث ثوان", 10: "عشر ثوان", 15: "خمس عشرة ثانية", 120: "دقيقتان"}),
        ("ar", "points", {0.5: "نصف نقطة", -0.5: "ناقص صفر فاصلة خمسة نقطة"}),
        ("ar", "seconds", {21: "إحدى وعشرون ثانية", 200: "مئتا ثانية", 210: "مئتان وعشر ثوان"}),
    ],
)
def test_a_number_agrees_with_its_noun(code, noun, words):
    numbers = language.load(code).numbers
    assert {number: unvowelled(numbers.count(number, noun)) for number in words} == words


@pytest.mark.parametrize("code", loading.built_in())
def test_each_number_has_words_of_its_own_in_every_form(code):
    numbers = language.load(code).numbers
    for form in numbers.forms:
        spelt = [numbers.spell(number, form) for number in (*range(1200), 9999, 86_400, -3, 0.05, 0.5, 2.75)]
        assert len(set(spelt)) == len(spelt)
        assert not any(letter.isdigit() or letter == "{" for words in spelt for letter in words)


def test_a_screen_shows_figures_with_the_decimal_mark_of_its_language():
    shown = [language.load(code).numbers.count(0.25, "points", spoken=False) for code in ("en", "ru", "de")]
    assert shown == ["0.25 points", "0,25 балла", "0,25 Punkte"]
