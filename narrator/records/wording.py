"""A language as pages and listings use it: the `pages` table, figures and dates."""

from collections.abc import Iterable
from datetime import date
from math import floor
from typing import Any

from narrator.game.ruleset import Ruleset, Value
from narrator.language import Language, script
from narrator.language.folding import unvowelled
from narrator.records.names import tidy
from narrator.records.ratings import Tally, ruleset_name
from narrator.records.record import rounded

NONE = "–"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class PageWording:
    def __init__(self, language: Language, vocabulary: str = "town") -> None:
        self.language = language.within(vocabulary)

    def __call__(self, key: str, /, **facts: Any) -> str:
        return self.language.text(f"pages.{key}", **facts)

    def decision(self, key: str, value: Value) -> str:
        line = script.decision_key(key, value)
        return self.language.text(line, value=value) if self.language.has(line) else tidy(f"{key} = {value}")

    def role(self, role: str) -> str:
        return self.language.name("roles", role)

    def side(self, side: str, form: str = "name") -> str:
        return self.language.name("sides", side, form)

    def sought(self, rules: Ruleset, checker: str) -> str:
        """What a check's yes means."""
        seeks = rules.roles[checker].seeks
        return self.side(seeks, "member") if seeks in rules.sides else self.role(seeks)

    def ruleset(self, name: str | None) -> str:
        return self("ratings.together") if name is None else unvowelled(ruleset_name(self.language, name))

    def listing(self, items: Iterable[object]) -> str:
        return self.language.about.comma.join(map(str, items))

    def number(self, value: float, *, signed: bool = False) -> str:
        value = rounded(value)
        return ("+" if signed and value > 0 else "") + self.language.numbers.written(value)

    def share(self, tally: Tally | None) -> str:
        if not (tally and tally.tries):
            return NONE
        return f"{tally.hits}/{tally.tries} {floor(100 * tally.hits / tally.tries + 0.5)}%"

    def date(self, day: date) -> str:
        return self("format.date", day=f"{day.day:02}", month=f"{day.month:02}", year=str(day.year))
