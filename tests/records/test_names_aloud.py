import subprocess
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator import language
from narrator.records.names import speakable

SCRIPTS = {"en": "LATIN", "de": "LATIN", "ru": "CYRILLIC", "ar": "ARABIC"}
FOREIGN = ["Барабанщик", "Щука", "Рысь", "Мгла", "Їжак", "صقر", "نمر", "الذئب", "Shadow", "Łoś", "Αετός", "호랑이"]


@pytest.mark.parametrize(
    ("code", "name", "said"),
    [
        ("en", "Барабанщик", "Barabanshchik"),
        ("en", "Ёжик", "Yozhik"),
        ("en", "صقر", "saqar"),
        ("en", "نَمِر", "namir"),
        ("en", "Bär", "Bär"),
        ("de", "Жаворонок", "Schaworonok"),
        ("de", "Рысь", "Ris"),
        ("ru", "Shadow Knight", "Шадоу Найт"),
        ("ru", "صقر", "сакар"),
        ("ru", "Лиса", "Лиса"),
        ("ar", "Fox", "فُوكْسْ"),
        ("ar", "Лиса", "لِيسَا"),
        ("ar", "صـقـر", "صقر"),
    ],
)
def test_a_name_is_said_in_the_voices_letters(code, name, said):
    assert speakable(name, language.load(code)) == said


@pytest.mark.parametrize(
    ("name", "said"),
    [
        *((f"O{mark}Possum", "O'Possum") for mark in "'’‘ʼ`´＇"),
        *((f"Red{mark}Fox", "Red-Fox") for mark in "-‐‑–—"),
        *((f"Her{mark}on", "Heron") for mark in "\u00ad\u200b\u200c\u200d\u2060\ufe0f"),
        ("“Heron”…🦩\ufe0f", "Heron"),
    ],
)
def test_a_phones_punctuation_leaves_a_name_whole(name, said):
    assert speakable(name, language.load("en")) == said


@given(name=st.text(max_size=40), code=st.sampled_from(list(SCRIPTS)))
def test_no_letter_of_another_script_reaches_a_voice(name, code):
    said = speakable(name, language.load(code))
    assert {unicodedata.name(letter).split()[0] for letter in said if letter not in " '-"} == {SCRIPTS[code]}


@pytest.mark.parametrize("code", SCRIPTS)
def test_the_speech_engine_says_each_name_as_one_word(code):
    """Piper reads text by espeak-ng's rules. A letter that is spelled out has a stress of its own."""
    words = language.load(code)
    text = "".join(f"{speakable(name, words)}.\n" for name in FOREIGN)
    command = ["espeak-ng", "-q", "--ipa", "-v", words.about.espeak_voice]
    sounds = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout.split()
    assert len(sounds) == len(FOREIGN)
    assert [it for it in sounds if it.count("ˈ") != 1 or it.startswith("ˌ") or "(" in it] == []


def test_a_clubs_own_language_keeps_the_letters_of_its_script(tmp_path):
    (tmp_path / "uk.toml").write_text('extends = "ru"\n[about]\ncode = "uk"\nespeak_voice = "uk"\n')
    assert speakable("Їжак Fox", language.load(tmp_path / "uk.toml")) == "Їжак Фокс"
