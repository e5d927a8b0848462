"""One spelling for all the ways in which a phrase may be typed or recognised."""

import unicodedata

# Letters that Unicode does not decompose, but that people write for one another. The tatweel only stretches a word.
_SAME = str.maketrans({"ى": "ي", "ة": "ه", "ٱ": "ا", "ـ": None, "ء": None})


def fold(text: str) -> str:
    """Drop letter case, accents, vowel marks, hamzas and punctuation. ё becomes е, and ß becomes ss."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_SAME)
    kept = (letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    spaced = "".join(" " if unicodedata.category(letter).startswith("P") else letter for letter in kept)
    return unicodedata.normalize("NFC", " ".join(spaced.split()))
