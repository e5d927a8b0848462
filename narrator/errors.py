"""The errors that end a command with a message in place of a traceback. This module imports nothing else of ours."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Protocol

_PLACEHOLDER = re.compile(r"\{(\w+)(?::\w+)?\}")


class Problem(Exception):
    """Something the user can mend. The message names the cause and, where there is one, the cure."""


class Words(Protocol):
    def text(self, key: str, /, **facts: Any) -> str: ...


class Worded(Problem):
    """A problem that can reach the keypad's screen, so its sentence is in the language files. `str` gives English."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        super().__init__(key)
        self.key, self.facts = key, facts

    def text(self, language: Words) -> str:
        """A fact may itself be a worded problem, or a list of them."""

        def worded(fact: object) -> object:
            if isinstance(fact, list):
                return list(map(worded, fact))
            return fact.text(language) if isinstance(fact, Worded) else fact

        return language.text(self.key, **{name: worded(fact) for name, fact in self.facts.items()})

    def __str__(self) -> str:
        return self.text(_PlainEnglish())


class _PlainEnglish:
    """Loading a language can itself fail with a `Worded`, so this reads the English files as plain data."""

    def text(self, key: str, /, **facts: Any) -> str:
        def written(value: object) -> str:
            if isinstance(value, list | tuple):
                return ", ".join(map(written, value))
            return f"{round(value, 2):g}" if isinstance(value, float) else str(value)

        return _PLACEHOLDER.sub(lambda it: written(facts[it[1]]), _english(key))


def _english(key: str) -> str:
    for found in _english_files():
        for part in key.split("."):
            found = found.get(part, {})
        if found:
            return " ".join(found) if isinstance(found, list) else str(found)
    raise KeyError(key)


@cache
def _english_files() -> list[Any]:
    paths = (Path(__file__).parent / "language" / "en").glob("*.toml")
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
