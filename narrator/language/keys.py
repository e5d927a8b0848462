"""The keys of a language's file: which of them are lines, and which facts each line may name."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

Tables = Mapping[str, Any]
KeyPath = tuple[str, ...]

PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+))?\}")
"""`{seat}`, or with a number form, a counted noun or a role's case: `{seat:ordinal}`, `{votes:votes}`, `{role:the}`."""

NAMED = {"role": "roles", "roles": "roles", "side": "sides"}
"""The facts that are keys, and the table that names them. Any other text is put in as it is."""

LISTENING = ("phrases", "typed", "parts", "slots", "abbreviations", "decoys", "remarks")
NOT_LINES = ("version", "extends", "about", "plurals", "numbers", "counted", "pronunciation", *LISTENING)

RETIRED = frozenset(Path(__file__).with_name("retired.txt").read_text(encoding="utf-8").split())
"""Keys that a released narrator had. A club's file may still hold them, and they are ignored."""

_CALLS = ("meet", "act", "report")
_OWN_LINES: dict[str, dict[str, tuple[str, ...]]] = {
    "roles": {
        **dict.fromkeys(
            (*_CALLS, *(f"{call}_ended" for call in _CALLS), "sleep", "rest", "revealed", "explain"), ("role",)
        ),
        "several": ("role", "count"),
        "card": (),
    },
    "sides": {"wins": ("side",)},
}
"""The lines that any role or side may have, with their facts. Its other keys are forms of its name."""

_MORE_FACTS = {
    **dict.fromkeys(("nominated", "withdrawn", "role_revealed", "side_revealed", "host_reveals"), ("seat",)),
    **dict.fromkeys(("last_word", "last_word_of_victim", "last_word_after_vote", "speech"), ("seat", "seconds")),
}
"""What these lines of the script are told, though the English ones do not say it."""


def leaves(tables: Tables, above: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    for key, value in tables.items():
        yield from leaves(value, (*above, key)) if isinstance(value, dict) and value else [((*above, key), value)]


def find(tables: Tables, path: KeyPath) -> Any:
    found: Any = tables
    for part in path:
        found = found.get(part) if isinstance(found, dict) else None
    return found


def clips(line: str | list[str]) -> list[str]:
    return [line] if isinstance(line, str) else line


def general(path: KeyPath) -> KeyPath:
    """The key that a vocabulary's line stands in for."""
    return path[2:] if path[0] == "vocabulary" else path


def is_name(path: KeyPath) -> bool:
    """A role's or side's name, in any form."""
    return len(path) == 3 and path[0] in _OWN_LINES and path[2] not in _OWN_LINES[path[0]]


def is_scripted(path: KeyPath) -> bool:
    """Spoken in the course of a game."""
    match path:
        case ("roles" | "sides", _, key):
            return not is_name(path) and key != "card"
        case ("decisions", _, key):
            return key != "label"
    return path[0] == "script"


def facts(path: KeyPath, english: Tables) -> set[str] | None:
    """None if there is no such line."""
    match path:
        case ("roles" | "sides" as table, _, key):
            return set(_OWN_LINES[table].get(key, ()))
        case ("pages", "rulesets", _):
            return set()
    line = find(english, path)
    if not path or path[0] in (*NOT_LINES, "vocabulary") or not isinstance(line, str | list):
        return None
    more = _MORE_FACTS.get(path[1], ()) if path[0] == "script" else ()
    return {*more, *(placeholder[1] for clip in clips(line) for placeholder in PLACEHOLDER.finditer(clip))}


def missing(own: Tables, english: Tables) -> tuple[str, ...]:
    """What English has and a whole language needs too."""

    def needed(path: KeyPath) -> KeyPath:
        if path[0] in ("counted", "phrases"):
            return path[:2]
        other_form = is_name(general(path)) and path[-1] != "name"
        return () if other_form or (path[0] in NOT_LINES and path[:2] != ("numbers", "cardinal")) else path

    paths = dict.fromkeys(needed(path) for path, _ in leaves(english))
    return tuple(".".join(path) for path in paths if path and find(own, path) is None)
