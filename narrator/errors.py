"""The errors that end a command with a message in place of a traceback."""

from typing import Any


class Problem(Exception):
    """Something the user can mend. The message names the cause and, where there is one, the cure."""


class Worded(Problem):
    """A problem that can reach the keypad's screen, so its sentence is in the language files. `str` gives English."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        super().__init__(key)
        self.key, self.facts = key, facts

    def __str__(self) -> str:
        from narrator.language.loading import load_built_in  # Not at the top: loading a language raises `Problem`.

        return load_built_in("en").text(self.key, **self.facts)
