"""One language: its lines with their placeholders filled, and its command phrases."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

import msgspec

from narrator.files import merged
from narrator.game.commands import Command
from narrator.language.cues import Label, Line, Spoken
from narrator.language.folding import unvowelled
from narrator.language.keys import NAMED, PLACEHOLDER, clips, find
from narrator.language.numbers import Numbers
from narrator.language.phrases import Phrasebook
from narrator.language.pronouncing import Pronunciation

PublicTable = Literal["host", "lesson", "tournament", "pages.spoken", "pages.rulesets", "decisions", "refusals"]
"""The tables that may be spoken outside the game's script. Secrets are worded in `notes` and `screen`."""


class About(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    code: str
    name: str
    direction: Literal["ltr", "rtl"] = "ltr"
    comma: str = ", "
    decimal_mark: str = "."
    wake_word: str = ""
    espeak_voice: str = ""
    piper_voice: str = ""
    piper_licence: str = ""
    vosk_model: str = ""
    vosk_licence: str = ""


class Language:
    def __init__(self, about: About, tables: Mapping[str, Any], missing: tuple[str, ...] = ()) -> None:
        self.about = about
        self.code = about.code
        self.tables = tables
        self.missing = missing
        """The keys that a club's new language lacks: such a line is said in English, and a command is unheard."""
        self.decoys: tuple[str, ...] = tuple(tables.get("decoys", ()))
        self.numbers = Numbers(tables["numbers"], tables["counted"], tables.get("plurals", {}), about.decimal_mark)
        self._terms: dict[str, Language] = {}
        self._base: Language | None = None

    @cached_property
    def phrasebook(self) -> Phrasebook:
        """It is slow to build, and no vocabulary changes it."""
        return self._base.phrasebook if self._base else Phrasebook(self.tables)

    @cached_property
    def _pronounced(self) -> Pronunciation:
        return Pronunciation(self.tables.get("pronunciation", {}))

    def phrases(self, seats: int = 10) -> Mapping[str, Command]:
        """A phrase with two meanings is left out: it must not be obeyed as either."""
        commands: dict[str, Command] = {}
        doubtful = {text for text, it in self.phrasebook.generate(seats) if commands.setdefault(text, it) != it}
        return {text: command for text, command in commands.items() if text not in doubtful}

    def within(self, vocabulary: str) -> "Language":
        """The same language in one ruleset's terms: red and black, or village and mafia."""
        if vocabulary not in self._terms:
            terms = Language(
                self.about, merged(self.tables, self._find(f"vocabulary.{vocabulary}") or {}), self.missing
            )
            terms._base = self
            self._terms[vocabulary] = terms
        return self._terms[vocabulary]

    def has(self, key: str) -> bool:
        return self._find(key) is not None

    def say(self, key: str, /, **facts: Any) -> list[Line]:
        """Any line, worded for speech. A list in the file is several lines. The speaker takes only `aloud`'s."""
        return [self.line(template, facts) for template in self.templates(key)]

    def line(self, template: str, facts: Mapping[str, Any]) -> Line:
        text = self.filled(template, facts, spoken=True)
        return Line(self._pronounced(text), text)

    def aloud(self, table: PublicTable, key: str, /, **facts: Any) -> list[Spoken]:
        return [Spoken(line) for line in self.say(f"{table}.{key}", **facts)]

    @staticmethod
    def verbatim(label: Label) -> list[Spoken]:
        return [Spoken(Line(label))]

    def text(self, key: str, /, **facts: Any) -> str:
        """For a screen or a page: numbers stay figures, and Arabic loses its vowel marks."""
        return " ".join(self.filled(template, facts, spoken=False) for template in self.templates(key))

    def name(self, table: str, key: str, form: str = "name") -> str:
        """A role or side that the language lacks goes by its key."""
        return unvowelled(self._name(table, key, form))

    def _name(self, table: str, key: str, form: str) -> str:
        return str(self._find(f"{table}.{key}.{form}") or self._find(f"{table}.{key}.name") or key.replace("_", " "))

    def _find(self, key: str) -> Any:
        return find(self.tables, tuple(key.split(".")))

    def keys(self, table: str) -> Iterator[str]:
        """The key of every line in a table, at any depth."""
        for key, value in self._find(table).items():
            yield from self.keys(f"{table}.{key}") if isinstance(value, dict) else [f"{table}.{key}"]

    def templates(self, key: str) -> list[str]:
        found = self._find(key)
        if not isinstance(found, str | list):
            raise KeyError(key)
        return [template for template in clips(found) if template.strip()]

    def filled(self, template: str, facts: Mapping[str, Any], *, spoken: bool) -> str:
        def fill(placeholder: re.Match[str]) -> str:
            text = self._value(placeholder[1], facts[placeholder[1]], placeholder[2], spoken)
            opens_sentence = placeholder.start() == 0 and (placeholder[1] in NAMED or spoken)
            return text[:1].upper() + text[1:] if opens_sentence else text

        return PLACEHOLDER.sub(fill, template if spoken else unvowelled(template))

    def _value(self, name: str, value: Any, form: str | None, spoken: bool) -> str:
        if isinstance(value, list | tuple):
            return self.about.comma.join(self._value(name, item, form, spoken) for item in value)
        if isinstance(value, str):
            if name not in NAMED:
                return value
            words = self._name(NAMED[name], value, form or "name")
        elif form in self.numbers.counted:
            words = self.numbers.count(value, str(form), spoken=spoken)
        else:
            words = self.numbers.spell(value, form or "cardinal") if spoken else self.numbers.written(value)
        return words if spoken else unvowelled(words)
