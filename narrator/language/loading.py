"""Finding a language: a built-in folder of files, with a club's own file over it."""

from functools import cache, reduce
from pathlib import Path
from typing import Any

from narrator import folders, schema
from narrator.errors import Problem
from narrator.files import merged, read_toml
from narrator.language.words import About, Language

VERSION = 1
_HERE = Path(__file__).parent
_OWN_TO_A_LANGUAGE = ("about", "phrases", "slots", "decoys", "plurals")


def club_folder() -> Path:
    return folders.config() / "languages"


def built_in() -> list[str]:
    return sorted((path.parent.name for path in _HERE.glob("*/about.toml")), key=lambda code: (code != "en", code))


def available() -> list[str]:
    return list(dict.fromkeys([*built_in(), *sorted(path.stem for path in club_folder().glob("*.toml"))]))


@cache
def built_in_tables(code: str) -> dict[str, Any]:
    return reduce(merged, map(read_toml, sorted((_HERE / code).glob("*.toml"))))


def load(name: str | Path = "en") -> Language:
    """`name` is a code, or the path of a club's file."""
    code = str(name).lower()
    own = club_folder() / f"{code}.toml" if code in available() else Path(name)
    if own.is_file():
        tables = _club_tables(own)
    elif code in built_in():
        tables = built_in_tables(code)
    else:
        raise Problem(f"There is no language or language file {str(name)!r}. The languages: {', '.join(available())}.")
    return Language(schema.convert(tables["about"], About, own), tables)


def _club_tables(path: Path) -> dict[str, Any]:
    own = read_toml(path)
    if own.get("version", VERSION) != VERSION:
        raise Problem(f"{path} has version {own['version']!r}; this narrator reads version {VERSION}.")
    base = own.get("extends", path.stem if path.stem in built_in() else None)
    if base is None:
        # A new language speaks English where it has no line yet, but listens only for its own phrases.
        lines = {key: table for key, table in built_in_tables("en").items() if key not in _OWN_TO_A_LANGUAGE}
        return merged({**lines, "about": {"code": path.stem, "name": path.stem}}, own)
    if base not in built_in():
        raise Problem(f"{path}: `extends` is {base!r}. It must be one of: {', '.join(built_in())}.")
    return merged(built_in_tables(base), own)
