"""What a club's file must not hold: anything that could fail in mid-game, or be ignored in silence."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from narrator.errors import Problem
from narrator.language import keys, phrases
from narrator.language.folding import fold
from narrator.language.keys import PLACEHOLDER, KeyPath, Tables, find, leaves
from narrator.language.words import About

MAX_LINE = 1000
"""Characters in one clip."""
_GUESSES = 30
"""Only this many unknown keys get a guess at what was meant: guessing is slow."""

_MOST_COMMANDS = 200

_PATTERNS = {
    **dict.fromkeys(("tens", "hundreds", "thousands"), ("head", "rest")),
    "decimal": ("whole", "digits"),
    "negative": ("n",),
    "units": (),
}
_DEPTHS = {"about": 2, "plurals": 2, "phrases": 2, "typed": 2, "parts": 2, "abbreviations": 2, "pronunciation": 2}
_DEPTHS |= {"numbers": 3, "counted": 3, "slots": 3, "decoys": 1, "remarks": 1, "version": 1, "extends": 1}
_NUMBER = re.compile(r"0|[1-9][0-9]{0,5}")
_AMOUNT = re.compile(r"(0|[1-9][0-9]{0,5})(\.[0-9]?[1-9])?")


def misshapen(own: Tables, english: Tables) -> dict[KeyPath, str]:
    """The keys that are unknown or hold the wrong type, each with its fault."""
    found: dict[KeyPath, str] = {}
    for path, value in leaves(own):
        shape = _setting if path[0] in _DEPTHS else _line
        if (fault := shape(path, value, english)) is None:
            fault = "is an unknown key." + (_guess(path, english) if len(found) < _GUESSES else "")
        if fault:
            found[path] = f"`{'.'.join(path):.120}` {fault}"
    return found


def _guess(path: KeyPath, english: Tables) -> str:
    known = [*(".".join(it) for it, _ in leaves(english)), *(f"about.{it}" for it in About.__struct_fields__)]
    close = difflib.get_close_matches(".".join(keys.general(path))[:120], known, n=1, cutoff=0.85)
    return f" Is it `{close[0]}`?" if close else ""


def _must(fits: object, value: Any, wanted: str) -> str:
    return "" if fits else f"is {value!r:.60}. It must be {wanted}."


def _some(names: Iterable[str]) -> str:
    return ", ".join(islice(names, 30)) or "none"


def _texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _setting(path: KeyPath, value: Any, _: Tables) -> str | None:
    """An empty text if it is sound, and None if the key is unknown."""
    if len(path) != _DEPTHS[path[0]]:
        return _must(value == {}, value, "a table") if len(path) < _DEPTHS[path[0]] else None
    match path:
        case ("version" | "extends",):
            return ""
        case ("about", "direction"):
            return _must(value in ("ltr", "rtl"), value, '"ltr" or "rtl"')
        case ("about", "code" | "name"):
            return _must(isinstance(value, str) and value.strip(), value, "a name in quotes")
        case ("about", field) if field not in About.__struct_fields__:
            return None
        case ("plurals", _):
            return _must(isinstance(value, list) and all(type(it) is int for it in value), value, "a list of numbers")
        case ("phrases" | "typed", _):
            return _must(isinstance(value, str) or _texts(value), value, "a list of phrases in quotes")
        case ("slots", _, number) if not _NUMBER.fullmatch(number):
            return None
        case ("decoys" | "remarks",) | ("slots", _, _):
            return _must(_texts(value) and all(map(fold, value)), value, "a list of words in quotes")
        case ("pronunciation" | "abbreviations", words) if not fold(words):
            return None
        case ("abbreviations", _):
            return _must(isinstance(value, str) and len(fold(value).split()) == 1, value, "one word in quotes")
        case ("numbers", _, key) if key not in _PATTERNS and not _NUMBER.fullmatch(key):
            return None
    return _must(isinstance(value, str), value, "text in quotes")


def _line(path: KeyPath, value: Any, english: Tables) -> str | None:
    key = keys.general(path)
    if keys.facts(key, english) is None:
        is_table = isinstance(find(english, key), dict) or (len(key) == 2 and key[0] in ("roles", "sides"))
        return _must(value == {}, value, "a table") if is_table and set(key[:1]).isdisjoint(keys.NOT_LINES) else None
    if keys.is_name(key) or key[:2] == ("pages", "rulesets"):
        return _must(isinstance(value, str) and value.strip(), value, "a name in quotes")
    if not (isinstance(value, str) or _texts(value)):
        return _must(False, value, "text in quotes, or a list of such texts")
    if any(len(clip) > MAX_LINE for clip in keys.clips(value)):
        return f"is longer than the limit of {MAX_LINE} characters."
    # A club may hush a line of the script, but a screen needs all of its words.
    may_be_empty = keys.is_scripted(key) or find(english, key) == ""
    return _must(may_be_empty or any(map(str.strip, keys.clips(value))), value, "more than empty")


def faults(own: Tables, whole: Tables, english: Tables) -> Iterator[str]:
    """How the keys of a file that is not `misshapen` fit the `whole` language that it makes."""
    forms = {"": dict.fromkeys([*whole["numbers"], *whole["counted"]])}
    for table in ("roles", "sides"):
        named = (path for path, _ in leaves(whole) if keys.general(path)[:1] == (table,))
        forms[table] = dict.fromkeys(["the", *(path[-1] for path in named if keys.is_name(keys.general(path)))])
    for path, value in leaves(own):
        found = _misfits(path, value, whole, english, forms) if value != {} else ()
        yield from (f"`{'.'.join(path)}` {fault}" for fault in found)
    for noun, wordings in whole["counted"].items():
        if "other" not in wordings:
            yield f"`counted.{noun}.other` is missing: it is the wording for any other number."
    yield from _phrase_faults(whole)


def _misfits(path: KeyPath, value: Any, whole: Tables, english: Tables, forms: Tables) -> Iterator[str]:
    match path:
        case ("numbers", _, "units") | ("counted", _, "form"):
            if value not in whole["numbers"]:
                yield _must(False, value, f"a form under [numbers]: {_some(whole['numbers'])}")
        case ("numbers", _, key):
            yield from _placeholders(value, _PATTERNS.get(key, ()), {})
        case ("counted", _, key):
            classes = whole.get("plurals", {})
            if key not in classes and key not in ("other", "fraction") and not _AMOUNT.fullmatch(key):
                yield "is an unknown key. It must be a number, `other`, `fraction` or a class under [plurals]."
            yield from _placeholders(value, ("n",), {})
        case _ if path[0] not in keys.NOT_LINES:
            line = keys.general(path)
            name = (*line[:2], "name")
            if line[0] in ("roles", "sides") and not (find(whole, name) or find(whole, (*path[:-1], "name"))):
                yield f"is for none of the built-in {line[0]}. A new one needs `{'.'.join(name)}`."
            for clip in keys.clips(value):
                yield from _placeholders(clip, sorted(keys.facts(line, english) or ()), forms)


def _placeholders(text: str, facts: Sequence[str], forms: Tables) -> Iterator[str]:
    for placeholder in PLACEHOLDER.finditer(text):
        fact, form = placeholder.groups()
        known = forms.get(keys.NAMED.get(fact, ""), ())
        if fact not in facts:
            allowed = ", ".join(f"{{{it}}}" for it in facts) or "none"
            yield f"has the bad placeholder {placeholder[0]}. It can hold: {allowed}."
        elif form and form not in known:
            yield f"has the bad placeholder {placeholder[0]}. The forms are: {_some(known)}."
    if {"{", "}"} & set(PLACEHOLDER.sub("", text)):
        yield "has a bad placeholder. One is written like {seat}, with no spaces."


def _phrase_faults(whole: Tables) -> Iterator[str]:
    try:
        phrases.Phrasebook(whole)
    except Problem as first:
        yield str(first)
        commands = [(table, key) for table in ("phrases", "typed") for key in whole.get(table, {})]
        for table, key in commands[:_MOST_COMMANDS]:
            try:
                # Bounded, since the fault may be that there are too many.
                list(islice(phrases.parsed(whole, table, key), phrases.MAX_ALL_WORDINGS // 20))
            except Problem as other:
                yield str(other)
