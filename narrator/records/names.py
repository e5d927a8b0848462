"""Nicknames and the host's remarks: one spelling to compare by, and what is safe to show or to speak."""

import re
import unicodedata
from functools import lru_cache

from narrator.errors import Worded
from narrator.language import Language
from narrator.records.transliteration import script_of, transliterated

MAX_NAME = 40
MAX_REMARK = 120
_JOINERS = "\u200c\u200d"
_AS_TYPED = str.maketrans(
    {**dict.fromkeys("’‘‛ʼʻʹ′`´＇", "'"), **dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‐‑‒–—−", "-")}
)
"""What a phone or a word processor makes of three keys. It comes before NFKC, which splits an accent in two."""


def tidy(text: str) -> str:
    """One line, without the control codes that steer a terminal or turn the rest of a line round."""
    spaced = " ".join(text.split())
    if not spaced.isprintable():
        kept = (it for it in spaced if it in _JOINERS or unicodedata.category(it) not in ("Cc", "Cf", "Cs"))
        spaced = " ".join("".join(kept).split())
    return unicodedata.normalize("NFC", spaced)


def checked(text: str) -> str:
    name = tidy(text)
    if not name.strip(_JOINERS):
        raise Worded("files.roster.empty_name")
    if len(name) > MAX_NAME:
        raise Worded("files.roster.long_name", limit=MAX_NAME, name=name[:MAX_NAME], length=len(name))
    return name


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Letter case, spacing and the shape of a quote or dash make no new person. Accents and other punctuation do."""
    return unicodedata.normalize("NFKC", tidy(name).translate(_AS_TYPED)).casefold()


def speakable(name: str, language: Language) -> str:
    """Letters alone, in the voice's script: a speech engine reads brackets as phonemes and gets figures wrong."""

    def spelled(found: re.Match[str]) -> str:
        digits = found[0]
        numbers = [digits] if len(digits) <= 3 and int(digits[0]) else list(digits)
        return f" {' '.join(language.numbers.spell(int(number)) for number in numbers)} "

    def plain(sign: str) -> str:
        category = unicodedata.category(sign)
        if category == "Cf" or unicodedata.name(sign, "").startswith(("VARIATION SELECTOR", "ARABIC TATWEEL")):
            return ""
        return "-" if category == "Pd" else sign if category[0] in "LM" or sign == "'" else " "

    text = re.sub(r"\d+", spelled, unicodedata.normalize("NFKC", name.translate(_AS_TYPED)))
    voice = (language.about.espeak_voice or language.code).partition("-")[0]
    script = script_of(language.numbers.spell(1)[:1] or "a")
    letters = re.sub("[^ -]+", lambda word: transliterated(word[0], voice, script), "".join(map(plain, text)))
    words = (word.strip("'-") for word in letters.split())
    return " ".join(filter(None, words)) or language.text("pages.spoken.nameless")
