"""Respelling for the speech engine. Piper and espeak-ng both read text by espeak-ng's rules."""

import re
from collections.abc import Mapping

_SHADDA = "\u0651"
_ARABIC = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Unicode puts a vowel before its shadda, and espeak-ng then drops the vowel.
        (f"([\u064b-\u0650]){_SHADDA}", f"{_SHADDA}\\1"),
        # It reads the silent letters of "bi-al-" aloud, and doubles a sun letter after a bare article by itself.
        (f"(?<!\\S)(\u0628\u0650)\u0627\u0644(?=.{_SHADDA})", "\\1"),
        (f"(?<!\\S)(\u0627\u0644[^\u0644]){_SHADDA}", "\\1"),
        # It reads the silent alef of a plural verb.
        ("(?<=\u064f\u0648)\u0627(?![\\w\u064b-\u0652])", ""),
        # It says "t" for a ta marbuta, which without a case ending is "h".
        ("(?<=\u064e)\u0629(?![\u064b-\u0652])", "\u0647\u0652"),
    )
]


class Pronunciation:
    def __init__(self, respellings: Mapping[str, str]) -> None:
        """Whole words or phrases, in any letter case."""
        self._respellings = {words.lower(): respelt for words, respelt in respellings.items()}
        longest_first = sorted(self._respellings, key=len, reverse=True)
        self._words = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        if self._respellings:
            text = self._words.sub(lambda words: self._respellings.get(words[0].lower(), words[0]), text)
        for pattern, replacement in _ARABIC:
            text = pattern.sub(replacement, text)
        return text
