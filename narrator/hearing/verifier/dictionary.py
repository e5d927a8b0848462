"""pocketsphinx's pronunciations, kept as text: in its decoder they take eight times the memory."""

from collections import defaultdict
from pathlib import Path

_BRITISH = {
    "pass": ["P AA S"],
    "pause": ["P AO R Z"],
    "withdrawn": ["W IH DH D R AO R N"],
    "number": ["N AH M B AH"],
    "no": ["N AH UW"],
    "vote": ["V AH UW T"],
    "votes": ["V AH UW T S"],
    "player": ["P L EY AH"],
}
"""As the American model hears them. The dictionary has only American speech."""


class Dictionary:
    def __init__(self, path: Path) -> None:
        self._pages: dict[str, str] = defaultdict(str)
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                self._pages[line[:3].partition(" ")[0].partition("(")[0]] += line

    def pronunciations(self, word: str) -> list[str]:
        """A line reads `word PHONES`, or `word(2) PHONES` for another way to say it."""
        lines, starts = self._pages.get(word[:3], "").splitlines(), (f"{word} ", f"{word}(")
        found = [line.partition(" ")[2] for line in lines if line.startswith(starts)]
        return found + _BRITISH.get(word, [])
