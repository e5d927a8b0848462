"""Nicknames that a club's roster has merged are one player in a tournament too."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path

from narrator import folders
from narrator.errors import Problem
from narrator.records import names, roster
from narrator.tournament import storage
from narrator.tournament.folder_format import Tables

Groups = tuple[tuple[str, ...], ...]
"""Each person's nicknames, the present one first."""


def _machine_file() -> Path:
    return folders.data() / "tournaments" / "machine"


def machine() -> str | None:
    """The random name under which this machine has told tournaments of its roster."""
    with suppress(OSError):
        return _machine_file().read_bytes().decode(errors="replace")
    return None


def named_machine() -> str:
    if not (name := machine()):
        storage.write(_machine_file(), (name := secrets.token_hex(8)).encode())
    return name


@lru_cache(maxsize=4)
def _merged_in(path: Path, _modified: tuple[int, ...]) -> Groups:
    return tuple((it.name, *it.also) for it in roster.Roster.load(path).everyone if it.also)


def merged_here() -> Groups | None:
    """None if this machine has no roster that it can read."""
    with suppress(OSError, Problem):
        status = roster.path().stat()
        return _merged_in(roster.path(), (status.st_mtime_ns, status.st_size, status.st_ino))
    return None


def among(groups: Groups, players: Iterable[str]) -> Groups:
    keys = set(map(names.key, players))
    return tuple(group for group in groups if keys.intersection(map(names.key, group)))


def persons(groups: Iterable[tuple[str, ...]], rounds: Sequence[Tables]) -> dict[str, str]:
    """By the key of a nickname, the name in the schedule that it counts for. Nobody has two seats in a round."""
    plays: dict[str, list[int]] = defaultdict(list)
    spelled, found = dict[str, str](), dict[str, str]()
    for number, tables in enumerate(rounds):
        for name in chain(*tables):
            plays[key := names.key(name)].append(number)
            spelled[key] = name
    for group in sorted(groups):
        keys = list(map(names.key, group))
        keys += [key for key, name in found.items() if key not in keys and name in map(found.get, keys)]
        if (played := [number for key in keys for number in plays[key]]) and len(set(played)) == len(played):
            found |= dict.fromkeys(keys, next(spelled[key] for key in keys if key in spelled))
    return found
