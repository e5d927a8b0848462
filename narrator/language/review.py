"""For whoever writes a club's file: a whole language to start from, and all that is wrong with the result."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from narrator.errors import Problem
from narrator.game.commands import MAX_SEATS, VERBS, Command, Verb, parse
from narrator.language import keys, loading
from narrator.language.keys import PLACEHOLDER, Tables, leaves
from narrator.language.words import Language

_HEADER = """\
# {name}, whole. Save it as CODE.toml, change what you like, and run `narrator language check` on it.
# To change only a few lines, keep just those, and add the line: extends = "{code}"
# docs/languages.md describes the format.

"""
_LIST = re.compile(r"\[\n((?:    .*,\n)+)\]")


def template(language: Language) -> str:
    import tomli_w

    # The file's name gives the code, so that a translation is not taken for the language it began as.
    about = {key: value for key, value in language.tables["about"].items() if key != "code"}
    text = tomli_w.dumps({"version": loading.VERSION, **language.tables, "about": about})
    name = " ".join(language.about.name.split())
    return _HEADER.format(name=name, code=language.code) + _LIST.sub(_packed, text)


def _packed(listed: re.Match[str]) -> str:
    """tomli-w gives each item a line, which would open the file with pages of decoys."""
    items = [item.strip() for item in listed[1].split("\n")[:-1]]
    if sum(map(len, items)) < 80:
        return f"[{' '.join(items)[:-1]}]"
    # A written string never holds a raw NUL, so that can stand for its spaces while the rows are wrapped.
    joined = " ".join(item.replace(" ", "\0") for item in items)
    rows = textwrap.wrap(joined, 116, break_long_words=False, break_on_hyphens=False)
    return "[\n" + "".join(f"    {row}\n".replace("\0", " ") for row in rows) + "]"


def commands(language: Language) -> Iterator[str]:
    """A line for each row of the table of actions: an example of its short form, its key, and its first phrase."""
    spoken = dict.fromkeys(wording.command for wording in language.phrasebook.spoken)
    for verb, action in VERBS.items():
        code, numbers = f"/ {action.code}" if action.code else "", tuple(range(3, 3 + len(action.shape)))
        examples = [Command(verb, numbers, it.words) for it in spoken if it.verb is verb]
        rows = [(str(it), language.phrasebook.example(it) or "") for it in examples] or [(action.form, "")]
        if verb is not Verb.EXPIRE:
            yield from (f"{form:24}{code:6}{phrase}".rstrip() for form, phrase in rows)


def findings(path: Path) -> list[str]:
    file = loading.read(path)
    missing = [f"`{key}` is missing." for key in file.language.missing]
    return [*file.faults, *_idle_words(file.own, file.language.tables), *doubtful_phrases(file.language), *missing]


def _idle_words(own: Tables, whole: Tables) -> Iterator[str]:
    lines = [line for path, line in leaves(whole) if path[0] not in keys.NOT_LINES and line != {}]
    used = {"name", "the", *(it[2] for line in lines for clip in keys.clips(line) for it in PLACEHOLDER.finditer(clip))}
    for path, value in leaves(own):
        line = keys.general(path)
        if value == {}:
            continue
        if keys.is_name(line) and line[-1] not in used:
            yield f"`{'.'.join(path)}` is an unknown key, or a form of the name that no line uses."
        elif keys.is_scripted(line) and re.search(r"\d", PLACEHOLDER.sub("", " ".join(keys.clips(value)))):
            yield f"`{'.'.join(path)}` holds a digit. Spell it out: the voice gets case and plural wrong."


def doubtful_phrases(language: Language) -> list[str]:
    """One finding for each pair of commands that share a phrase, and for each seat that cannot be said."""
    try:
        book = language.phrasebook
    except Problem:
        return []  # That is among the faults already.
    spoken = list(book.generate(MAX_SEATS))
    # A typed digit fits any slot, so two wordings can clash though none of their number words do.
    typed = [
        wording.written([str(number) * (slot[:1] != "=") for number, slot in enumerate(wording.slots, 1)])
        for wording in (*book.spoken, *book.typed)
    ]
    found: dict[frozenset[tuple[Verb, tuple[str, ...]]], str] = {}
    for phrase in (*(phrase for phrase, _ in spoken), *typed):
        meanings = book.readings(phrase) | _short_form(phrase)
        if len(meanings) > 1:
            listed = " or ".join(sorted(f"`{meaning}`" for meaning in meanings))
            kinds = frozenset((meaning.verb, meaning.words) for meaning in meanings)
            found.setdefault(kinds, f"The phrase {phrase!r} is ambiguous: it can mean {listed}.")
    named = {seat for _, command in spoken for seat in command.seats}
    unnamed = [str(seat) for seat in range(1, MAX_SEATS + 1) if seat not in named]
    return [*found.values(), *([f"`slots` has no word for seat {', '.join(unnamed)}."] if named and unnamed else [])]


def _short_form(phrase: str) -> set[Command]:
    """The console reads a short form first. It looks further only when a ruling names no side."""
    command = parse(phrase)
    return {command} if command and command.verb not in (Verb.RULING, Verb.ROLE) else set()
