"""The errors that end a command with a message in place of a traceback."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from narrator.language import Language


class Problem(Exception):
    """Something the user can mend. The message names the cause and, where there is one, the cure."""


class Worded(Problem):
    """A problem that can reach the keypad's screen, so its sentence is in the language files. `str` gives English."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        super().__init__(key)
        self.key, self.facts = key, facts

    def text(self, language: "Language") -> str:
        """A fact may itself be a worded problem, or a list of them."""

        def worded(fact: object) -> object:
            if isinstance(fact, list):
                return list(map(worded, fact))
            return fact.text(language) if isinstance(fact, Worded) else fact

        return language.text(self.key, **{name: worded(fact) for name, fact in self.facts.items()})

    def __str__(self) -> str:
        from narrator.language.loading import load_built_in  # Not at the top: loading a language raises `Problem`.

        return self.text(load_built_in("en"))
