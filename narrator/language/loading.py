"""Finding a language: a built-in folder of files, with a club's own file over it."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from typing import Any

from narrator import folders, schema
from narrator.errors import Problem
from narrator.files import merged, read_toml
from narrator.language import keys, validation
from narrator.language.keys import KeyPath, Tables, find, leaves
from narrator.language.words import About, Language

VERSION = 1
MAX_KEYS = 10_000
_HERE = Path(__file__).parent
_PREFERRED: dict[KeyPath, KeyPath] = {
    ("script", "recap_yes"): ("script", "recap_answer"),
    ("script", "recap_no"): ("script", "recap_answer"),
    ("script", "foul_announced"): ("script", "foul_counted"),
    ("script", "last_word"): ("script", "last_word_after_vote"),
    ("script", "role_revealed"): ("roles", "mafia", "revealed"),
}
"""Lines that the script says only where the language lacks a more particular one."""


def club_folder() -> Path:
    return folders.config() / "languages"


def built_in() -> list[str]:
    return sorted((path.parent.name for path in _HERE.glob("*/about.toml")), key=lambda code: (code != "en", code))


def _club_files() -> dict[str, Path]:
    paths = sorted(club_folder().glob("*.toml"))
    return {path.stem.lower(): path for path in paths if path.is_file() and not path.name.startswith(".")}


def available() -> list[str]:
    return list(dict.fromkeys([*built_in(), *_club_files()]))


@cache
def built_in_tables(code: str) -> dict[str, Any]:
    return reduce(merged, map(read_toml, sorted((_HERE / code).glob("*.toml"))))


def club_file(name: str | Path) -> Path | None:
    """None for a built-in language that the club leaves as it is."""
    code = str(name).lower()
    if code in available():
        return _club_files().get(code)
    if not Path(name).is_file():
        raise Problem(f"There is no language or language file {str(name)!r}. The languages: {', '.join(available())}.")
    return Path(name)


@cache
def load_built_in(code: str) -> Language:
    tables = built_in_tables(code)
    return Language(schema.convert(tables["about"], About, code), tables)


def load(name: str | Path = "en") -> Language:
    """`name` is a code, or the path of a club's file."""
    path = club_file(name)
    if path is None:
        return load_built_in(str(name).lower())
    file = read(path)
    if file.faults:
        more = f" `narrator language check` names all {len(file.faults)} faults." if file.faults[1:] else ""
        raise Problem(f"{path}: {file.faults[0]}{more}")
    return file.language


@dataclass(frozen=True)
class ClubFile:
    own: Tables
    """Without its misshapen keys."""
    language: Language
    """Fit for a game only if there are no faults."""
    faults: list[str]


def read(path: Path) -> ClubFile:
    own, english = read_toml(path), built_in_tables("en")
    if own.get("version", VERSION) != VERSION:
        raise Problem(f"{path}: `version` is {own['version']!r:.60}. This narrator reads `version = {VERSION}`.")
    if sum(1 for _ in leaves(own)) > MAX_KEYS:
        raise Problem(f"{path} has more than the limit of {MAX_KEYS:,} keys.")
    code = path.stem.lower()
    extends = own.pop("extends", code if code in built_in() else None)
    if extends is not None and str(extends).lower() not in built_in():
        raise Problem(f"{path}: `extends` is {extends!r:.60}. It must be one of: {', '.join(built_in())}.")
    for key in [key for key, _ in leaves(own) if ".".join(keys.general(key)) in keys.RETIRED]:
        _drop(own, key)
    missing = () if extends else keys.missing(own, english)
    misshapen = validation.misshapen(own, english)
    for key in misshapen:
        _drop(own, key)
    base = built_in_tables(extends.lower()) if extends else _under_a_new_language(own, english, code)
    whole = merged(_making_way(base, own), own)
    faults = list(dict.fromkeys([*misshapen.values(), *validation.faults(own, whole, english)]))
    return ClubFile(own, Language(schema.convert(whole["about"], About, path), whole, missing), faults)


def _under_a_new_language(own: Tables, english: Tables, code: str) -> Tables:
    """It speaks English where it has no line yet, but listens only for its own phrases."""
    lines = {key: table for key, table in english.items() if key not in keys.LISTENING}
    counted = {noun: wordings for noun, wordings in english["counted"].items() if noun not in own.get("counted", ())}
    # An English form of the numbers is kept only for the English lines that use it.
    borrowed = (line for path, line in leaves(lines) if path[0] not in keys.NOT_LINES and find(own, path) is None)
    used = {it[2] for line in borrowed for clip in keys.clips(line) for it in keys.PLACEHOLDER.finditer(clip)}
    forms = {"cardinal"} | (used - own.get("numbers", {}).keys())
    numbers = {form: words for form, words in english["numbers"].items() if form in forms}
    return {**lines, "numbers": numbers, "counted": counted, "about": {"code": code, "name": code}}


def _making_way(base: Tables, own: Tables) -> Tables:
    """Without what would hide a club's changed line: a more particular version of it, or a name's other forms."""
    cleared = deepcopy(dict(base))
    vocabularies = [("vocabulary", name) for name in base.get("vocabulary", ())]
    for path, value in leaves(own):
        if path[0] in keys.NOT_LINES or value in ({}, find(base, path)):
            continue
        if path in _PREFERRED:
            _drop(cleared, _PREFERRED[path])
        for place in [path] if path[0] == "vocabulary" else [path, *((*it, *path) for it in vocabularies)]:
            renames = keys.is_name(keys.general(place)) and place[-1] == "name"
            forms = [(*place[:-1], key) for key in find(base, place[:-1]) or ()] if renames else []
            for hidden in (place, *(form for form in forms if keys.is_name(keys.general(form)))):
                # The club's own key is replaced where it stands: a table's order is the order on a page.
                if hidden != path:
                    _drop(cleared, hidden)
    return cleared


def _drop(tables: dict[str, Any], path: KeyPath) -> None:
    table = find(tables, path[:-1])
    if isinstance(table, dict):
        table.pop(path[-1], None)
        if not table and path[1:]:
            _drop(tables, path[:-1])
