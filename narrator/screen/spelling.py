"""The text field, and its keyboard on the screen for those who have only a finger or a number pad."""

from dataclasses import dataclass, replace

from narrator.language import Language
from narrator.screen.inputs import Key

MAX_LETTERS = 40
SWITCH = "⇄"
"""The key that changes the alphabet."""
_LATIN = ("qwertyuiop", "asdfghjkl'", "zxcvbnm-.")
_FIGURES = ("1234567890", "áàâçéèêíïñ", "óôøúäöüß_")
_MOVES = {
    **dict.fromkeys((Key.EIGHT, Key.UP), (-1, 0)),
    **dict.fromkeys((Key.TWO, Key.DOWN), (1, 0)),
    **dict.fromkeys((Key.FOUR, Key.LEFT), (0, -1)),
    **dict.fromkeys((Key.SIX, Key.RIGHT), (0, 1)),
}


@dataclass(frozen=True, slots=True)
class Spelling:
    text: str = ""
    alphabet: int = 0
    row: int = 0
    column: int = 0

    def rows(self, language: Language) -> list[str]:
        alphabets = list(dict.fromkeys([tuple(language.templates("screen.letters")), _LATIN, _FIGURES]))
        return [*alphabets[self.alphabet % len(alphabets)], SWITCH + " "]

    def typed(self, text: str) -> "Spelling":
        return replace(self, text=(self.text + "".join(filter(str.isprintable, text)))[:MAX_LETTERS])

    def tapped(self, letter: str) -> "Spelling":
        if letter == SWITCH:
            return replace(self, alphabet=self.alphabet + 1)
        # There is no shift key, and a name begins with a capital.
        return self.typed(letter.upper() if self.text[-1:] in ("", " ", "-") else letter)

    def cursor(self, language: Language) -> tuple[int, int]:
        rows = self.rows(language)
        row = self.row % len(rows)
        return row, min(self.column, len(rows[row]) - 1)

    def pressed(self, key: Key, language: Language) -> "Spelling":
        rows, (row, column) = self.rows(language), self.cursor(language)
        if key is Key.BACK:
            return replace(self, text=self.text[:-1])
        if key is Key.FIVE:
            return self.tapped(rows[row][column])
        down, right = _MOVES.get(key, (0, 0))
        return replace(self, row=row + down, column=(column + right) % len(rows[row]))
