"""Numbers in words, from a language's tables. Speech engines get case and plural wrong, so they see no digit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Numbers:
    forms: Mapping[str, Mapping[str, str]]
    """Each form lists words by number, and takes what it lacks from `cardinal`.

    The patterns `tens`, `hundreds`, `thousands`, `decimal` and `negative` join the parts of other numbers.
    """
    counted: Mapping[str, Mapping[str, str]]
    """A noun with its number `{n}`: by exact number, else by plural class, else `other`. `form` picks the words."""
    plurals: Mapping[str, Sequence[int]]
    """The last two digits of the numbers in each plural class."""

    def spell(self, number: float, form: str = "cardinal") -> str:
        words = {**self.forms["cardinal"], **self.forms[form]}
        if number < 0:
            return words["negative"].replace("{n}", self.spell(-number, form))
        whole, _, fraction = figures(number).partition(".")
        if fraction:
            digits = " ".join(self.spell(int(digit)) for digit in fraction)
            return words["decimal"].replace("{whole}", self.spell(int(whole))).replace("{digits}", digits)
        if whole in words:
            return words[whole]
        unit, pattern = (1000, "thousands") if number >= 1000 else (100, "hundreds") if number >= 100 else (10, "tens")
        count, rest = divmod(int(whole), unit)
        if unit == 1000:
            head = words.get(str(count * unit)) or self.count(count, "thousands")
        else:
            head = self.forms["cardinal"][str(count * unit)]
        return words[pattern].replace("{head}", head).replace("{rest}", self.spell(rest, form)) if rest else head

    def count(self, number: float, noun: str, *, spoken: bool = True) -> str:
        wordings = self.counted[noun]
        classes = [name for name, endings in self.plurals.items() if abs(number) % 100 in endings]
        keys = [figures(number), *(classes if number == int(number) else ["fraction"]), "other"]
        wording = next(wordings[key] for key in keys if key in wordings)
        return wording.replace(
            "{n}", self.spell(number, wordings.get("form", "cardinal")) if spoken else figures(number)
        )


def figures(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")
