"""The settings file, the folders and the journals."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from narrator import folders
from narrator.doctor.findings import Finding, Findings, IfItStops, failure, note, ok
from narrator.errors import Problem

LEAST_FREE_BYTES = 5_000_000
"""An evening's journals and the log fit in this."""
ROOMY_BYTES = 300_000_000
"""Another language's voice, model and rendered lines fit in this."""
_MOST_NAMED = 5


def settings(lang: str) -> Findings:
    from narrator.host.games import rules_in
    from narrator.settings import load, path
    from narrator.sound.music import tracks

    yield IfItStops(failure("they cannot be used", f"Mend {path()}, or move it away to start from the defaults."))
    chosen = load()
    rules_in(chosen)
    if chosen.sound.music:
        yield IfItStops(failure("the built-in music will play", f"Correct or remove `music` in {path()}."))
        tracks(chosen.sound.music)
    yield ok(str(path()) if path().exists() else f"the defaults; there is no {path()} yet")


def _room(folder: Path) -> Finding:
    # A folder is made when it is first needed, in the nearest one above it.
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        free = shutil.disk_usage(nearest).free
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
            if free >= LEAST_FREE_BYTES:
                trial.write(b"\n")
    except OSError as error:
        cure = "The disk may be failing: copy the games off it, then check or replace it."
        if isinstance(error, PermissionError):
            cure = f"Give it back to this user: sudo chown -R $USER {shlex.quote(str(nearest))}, then chmod u+rwx it."
        elif not nearest.is_dir():
            cure = f"Move {nearest} away: a folder belongs there."
        return failure(f"{folder} cannot be written: {error.strerror}", cure)
    text, cure = f"{folder} has {free / 1e6:,.0f} MB free", f"Free some space. {folders.cache()} is safe to delete."
    if free < ROOMY_BYTES:
        return (failure if free < LEAST_FREE_BYTES else note)(text, cure)
    return ok(text)


def disk(lang: str) -> Findings:
    yield from map(_room, (folders.config(), folders.data(), folders.games(), folders.cache()))


def _some(names: list[str]) -> str:
    return "; ".join(names[:_MOST_NAMED]) + f"; and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)


def journals(lang: str) -> Findings:
    from narrator.table import entries
    from narrator.table.journal import journals_in

    folder = shlex.quote(str(folders.games()))
    found = list(filter(Path.is_file, journals_in(folders.games())))
    exposed, forbidden, damaged = list[str](), list[str](), list[str]()
    for path in found:
        try:
            if (contents := entries.read(path)) and contents.damage:
                damaged.append(f"{path.name}: {contents.damage}")
        except Problem as problem:
            (forbidden if isinstance(problem.__cause__, PermissionError) else damaged).append(str(problem))
        # Windows has no such bits; there the user's folder is private as a whole.
        if os.name == "posix" and path.stat().st_mode & 0o077:
            exposed.append(path.name)
    if exposed:
        yield failure(f"they hold the roles, and are open to others: {_some(exposed)}", f"chmod -R go= {folder}")
    if forbidden:
        yield failure(_some(forbidden), f"sudo chown -R $USER {folder} && chmod -R u+rwX {folder}")
    if damaged:
        yield note(_some(damaged), f"New games are unaffected. To quieten this, move each such file out of {folder}.")
    if not (exposed or forbidden or damaged):
        yield ok(f"{len(found)} kept, whole and private")
