"""Nicknames and the host's remarks: one spelling to compare by, and what is safe to show or to speak."""

import re
import unicodedata
from functools import lru_cache

from narrator.errors import Problem
from narrator.language import Language

MAX_NAME = 40
MAX_REMARK = 120
_JOINERS = "\u200c\u200d"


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
        raise Problem("A nickname cannot be empty.")
    if len(name) > MAX_NAME:
        raise Problem(f"A nickname has at most {MAX_NAME} characters, and {name[:MAX_NAME]!r}... has {len(name)}.")
    return name


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Letter case and spacing make no new person. Accents and punctuation do: nicknames differ by less."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def speakable(name: str, language: Language) -> str:
    """Letters alone, since a speech engine reads brackets as phonemes and gets figures wrong."""

    def spelled(found: re.Match[str]) -> str:
        digits = found[0]
        numbers = [digits] if len(digits) <= 3 and int(digits[0]) else list(digits)
        return f" {' '.join(language.numbers.spell(int(number)) for number in numbers)} "

    text = re.sub(r"\d+", spelled, unicodedata.normalize("NFKC", name))
    letters = "".join(it if unicodedata.category(it)[0] in "LM" or it in "'-" else " " for it in text)
    words = (word.strip("'-") for word in letters.split())
    return " ".join(filter(None, words)) or language.text("pages.spoken.nameless")
