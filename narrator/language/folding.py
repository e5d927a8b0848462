"""One spelling for all the ways in which a phrase may be typed or recognised."""

import re
import unicodedata
from functools import lru_cache

_ARABIC_VOWELS = dict.fromkeys([*range(0x064B, 0x0653), 0x0670])
# Letters that people write for one another, on an Arabic or a Persian keyboard. The tatweel only stretches a word.
_SAME = str.maketrans({"ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه", "ٱ": "ا", "ـ": None, "ء": None, "−": "-"})
_UMLAUT = re.compile("(?<=[aou])\u0308")
_TOKEN = re.compile(r"(?<!\S)-\d+|\d+|[^\d\s-]+")


def unvowelled(text: str) -> str:
    """Arabic as it is printed. Only the speech engine needs the vowel marks."""
    return text.translate(_ARABIC_VOWELS)


def fold(text: str) -> str:
    """Drop letter case, accents, vowel marks, hamzas and punctuation, and set numbers apart from words.

    ё becomes е, ß becomes ss and ü becomes ue. й stays a letter of its own, and -3 does not become 3.
    """
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold()).translate(_SAME)
    letters = _UMLAUT.sub("e", letters).replace("и\u0306", "й")
    return unicodedata.normalize("NFC", " ".join(_TOKEN.findall("".join(map(_plain, letters)))))


@lru_cache(maxsize=1024)
def _plain(letter: str) -> str:
    category = unicodedata.category(letter)
    if category == "Nd":
        return str(int(letter))
    if category in ("Mn", "Cf"):
        return ""
    return " " if category.startswith("P") and letter != "-" else letter
