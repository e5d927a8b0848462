"""Numbers in words, from a language's tables. Speech engines get case and plural wrong, so they see no digit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Numbers:
    forms: Mapping[str, Mapping[str, str]]
    """Each form lists words by number, and takes what it lacks from `cardinal`.

    The patterns `tens`, `hundreds`, `thousands`, `decimal` and `negative` join the parts of other numbers.
    `units` names the form that the last digit takes inside `tens`: einundzwanzig, not einsundzwanzig.
    """
    counted: Mapping[str, Mapping[str, str]]
    """A noun with its number `{n}`: by exact number, else by plural class, else `other`. `form` picks the words."""
    plurals: Mapping[str, Sequence[int]]
    """The last two digits of the numbers in each plural class."""
    decimal_mark: str = "."

    def spell(self, number: float, form: str = "cardinal") -> str:
        words = {**self.forms["cardinal"], **self.forms[form]}
        number = round(number, 2)
        if number < 0:
            return words["negative"].replace("{n}", self.spell(-number, form))
        whole, _, fraction = figures(number).partition(".")
        if fraction:
            before, after = self._decimal(int(whole), fraction)
            return words["decimal"].replace("{whole}", before).replace("{digits}", after)
        if whole in words:
            return words[whole]
        unit, pattern = (1000, "thousands") if number >= 1000 else (100, "hundreds") if number >= 100 else (10, "tens")
        count, rest = divmod(int(whole), unit)
        if unit == 1000:
            head = words.get(str(count * unit)) or self.count(count, "thousands")
        else:
            head = self.forms["cardinal"][str(count * unit)]
        if not rest:
            return head
        tail = self.spell(rest, words.get("units", form) if unit == 10 else form)
        return words[pattern].replace("{head}", head).replace("{rest}", tail)

    def _decimal(self, whole: int, fraction: str) -> tuple[str, str]:
        """Digit by digit, unless the language counts wholes, tenths and hundredths."""
        part = "tenths" if len(fraction) == 1 else "hundredths"
        if part in self.counted and "wholes" in self.counted:
            return self.count(whole, "wholes"), self.count(int(fraction), part)
        return self.spell(whole), " ".join(self.spell(int(digit)) for digit in fraction)

    def written(self, number: float) -> str:
        return figures(number).replace(".", self.decimal_mark)

    def count(self, number: float, noun: str, *, spoken: bool = True) -> str:
        wordings = self.counted[noun]
        classes = [name for name, endings in self.plurals.items() if abs(number) % 100 in endings]
        keys = [figures(abs(number)), *(classes if number == int(number) else ["fraction"]), "other"]
        fitting = [wordings[key] for key in keys if key in wordings]
        # A wording without its number, such as "half a point", would lose the minus.
        wording = next((it for it in fitting if number >= 0 or "{n}" in it), fitting[-1])
        form = wordings.get("form", "cardinal")
        return wording.replace("{n}", self.spell(number, form) if spoken else self.written(number))


def figures(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")
