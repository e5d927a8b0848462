"""Finding, reading and saving ruleset files."""

import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from narrator import folders, schema
from narrator.errors import Worded
from narrator.files import merged, read_toml, replace_file
from narrator.game.ruleset import Ruleset, Value
from narrator.rulesets import validation
from narrator.rulesets.options import applied, fault_in

BUILT_IN = ("sport", "club", "party", "city", "tournament")
VERSION = 1
MAX_EXTENDS = 8
USUAL_PLAYERS = 10
_TITLE = re.compile(r"[^\x00-\x1f\x7f-\x9f]{1,60}")
_CLUB_KEYS = ("version", "name", "extends", "options")
_TABLES = ("vocabulary", "cast", "roles", "night", "day", "vote", "reveal", "fouls", "victory", "points")


def club_folder() -> Path:
    return folders.config() / "rulesets"


def available() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(path.stem for path in club_folder().glob("*.toml"))]))


def usual_players(rules: Ruleset) -> int:
    return min(max(USUAL_PLAYERS, rules.cast.min_players), rules.cast.max_players)


def nearest_players(rules: Ruleset, players: int) -> int:
    """The head count to use when `players` was chosen for other rules."""
    cast = rules.cast
    fits = cast.min_players <= players <= cast.max_players
    return players if fits else min(max(players, cast.full_table, cast.min_players), cast.max_players)


def check_no_host(rules: Ruleset) -> None:
    if rules.needs_host:
        raise Worded("rules.needs_host", name=rules.name)


def check_players(rules: Ruleset, players: int) -> None:
    least, most = rules.cast.min_players, rules.cast.max_players
    if not least <= players <= most:
        key = "one_size" if least == most else "sizes"
        raise Worded(f"problems.ruleset.{key}", name=rules.name, least=least, most=most, players=str(players))


def load(name: str | Path = "sport", players: int | None = None) -> Ruleset:
    """`name` is built in, or saved in the club's folder, or a path."""
    rules = _load(str(name), Path(), MAX_EXTENDS)
    if players is not None:
        check_players(rules, players)
    return rules


def with_options(rules: Ruleset, options: Mapping[str, object], source: object = "--option") -> Ruleset:
    rules = applied(rules, options, source)
    if fault := next(validation.faults(rules), None):
        raise Worded("files.within", path=str(source), fault=fault)
    return rules


def _built_in_file(name: str) -> dict[str, Any]:
    return read_toml(Path(__file__).with_name(f"{name}.toml"))


@cache
def ours(family: str) -> frozenset[str]:
    """The sentences of `describing` that a built-in ruleset's tradition leaves open (†)."""
    return frozenset(_built_in_file(family)["ours"])


def _built_in_tables(name: str) -> dict[str, Any]:
    own = _built_in_file(name)
    del own["ours"]
    base, dropped = own.pop("extends", None), own.pop("drops", [])
    tables = merged(_built_in_tables(base), own) if base else own
    decisions = {key: decision for key, decision in tables["decisions"].items() if key not in dropped}
    return {**tables, "name": name, "family": name, "decisions": decisions}


@cache
def built_in(name: str) -> Ruleset:
    rules = schema.convert(_built_in_tables(name), Ruleset, name)
    decisions = {key: msgspec.structs.replace(it, default=rules.option(key)) for key, it in rules.decisions.items()}
    return msgspec.structs.replace(rules, decisions=decisions)


def _load(name: str, beside: Path, depth: int) -> Ruleset:
    saved = [path for path in club_folder().glob("*.toml") if path.stem.casefold() == name.casefold()]
    # A club may have saved a ruleset under this name before it was built in.
    if name.lower() in BUILT_IN and not (saved and name.lower() == "tournament"):
        return built_in(name.lower())
    places = (beside / name, beside / f"{name}.toml", club_folder() / f"{name}.toml", *saved)
    # Unlike Path.is_file, this is false for a name too long for the file system.
    path = next(filter(os.path.isfile, places), None)
    if path is None:
        raise Worded("problems.ruleset.unknown", name=f"{name!r:.300}", names=available())
    if not depth:
        raise fault_in(path, "circle", limit=MAX_EXTENDS)
    return _club_file(path, depth)


def _club_file(path: Path, depth: int) -> Ruleset:
    own = read_toml(path)
    if own.get("version", VERSION) != VERSION:
        raise fault_in(path, "version", found=f"{own['version']!r:.60}", version=VERSION)
    for key in sorted(own.keys() - {*_CLUB_KEYS, *_TABLES}):
        raise fault_in(path, "unknown_key", key=key, known=[*_CLUB_KEYS, *_TABLES])
    extends, options = own.pop("extends", None), own.pop("options", {})
    if not isinstance(extends, str):
        raise fault_in(path, "no_base", names=list(BUILT_IN))
    if not isinstance(options, dict):
        raise fault_in(path, "options")
    if "name" in own and not (isinstance(own["name"], str) and _TITLE.fullmatch(own["name"])):
        raise fault_in(path, "title")
    try:
        base = _load(extends, path.parent, depth - 1)
    except Worded as problem:
        if depth < MAX_EXTENDS:
            raise
        raise fault_in(path, "in_base", fault=problem) from problem
    tables = merged(msgspec.to_builtins(base), {"name": path.stem, **own})
    rules = schema.convert(tables, Ruleset, path)
    return with_options(_with_own_small_sets(rules, own.get("cast", {}).get("suggested", {})), options, path)


def _with_own_small_sets(rules: Ruleset, own: Mapping[str, object]) -> Ruleset:
    """A club's set for a small table serves every head count up to the full table, so ours give way to it."""
    cast, least = rules.cast, min((int(size) for size in own if size.isdecimal() and len(size) < 3), default=99)
    ours = {str(size) for size in range(least, cast.full_table)} - own.keys()
    sets = {size: roles for size, roles in cast.suggested.items() if size not in ours}
    return msgspec.structs.replace(rules, cast=msgspec.structs.replace(cast, suggested=sets))


def _differences(tables: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    changed = {key: value for key, value in tables.items() if value != base.get(key)}
    return {key: _differences(it, base.get(key, {})) if isinstance(it, dict) else it for key, it in changed.items()}


def _own_options(rules: Ruleset) -> dict[str, Value]:
    return {key: value for key, value in rules.options().items() if value != rules.decisions[key].default}


def own_tables(rules: Ruleset) -> dict[str, Any]:
    """What differs from the built-in ruleset, beyond its options."""
    base = applied(built_in(rules.family), _own_options(rules), rules.name)
    changes = _differences(msgspec.to_builtins(rules), msgspec.to_builtins(base))
    return {key: _without_none(table) for key, table in changes.items() if key in _TABLES}


def save(rules: Ruleset, name: str) -> Path:
    """Store rules as the club's own, holding only what differs from the built-in ruleset. Nothing is overwritten."""
    import tomli_w

    path = club_folder() / f"{name}.toml"
    if not re.fullmatch(r"\w[\w -]{0,39}", name):
        raise Worded("problems.ruleset.bad_name", name=f"{name!r:.60}")
    if name.lower() in map(str.lower, available()):
        raise Worded("problems.ruleset.name_taken", name=repr(name))
    tables = {"version": VERSION, "extends": rules.family, "options": _own_options(rules), **own_tables(rules)}
    replace_file(path, tomli_w.dumps(tables).encode())
    return path


def _without_none(value: Any) -> Any:
    """TOML has no null; a missing key means the same."""
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list | tuple) else value
