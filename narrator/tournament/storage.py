"""Listing, checking and writing the files of a tournament's folder.

A name holds the digest of its file. What was learnt of a file is remembered until the file changes, so a folder can
be looked at every second.
"""

import codecs
import hashlib
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import msgspec

from narrator.errors import Worded
from narrator.files import replace_file, sync_folder
from narrator.records import names
from narrator.rulesets import validation
from narrator.tournament import folder_format as stored
from narrator.tournament.folder_format import SEATS, VERSION, Change, Plan

MAX_BYTES = 2_000_000
PLANS = "tournament-*.json"
ARRIVING_SECONDS = 30
"""A file that is not whole, and changed less than this long ago, may still be on its way."""
_REMEMBERED = 50_000
_PLAN_NAME = re.compile(r"tournament-([0-9a-f]{16})")
_DIGEST_IN_NAME = re.compile(r"(?:tournament-\w{16}|round\d+-table\d+-\w*-\d+|\d{3,}(?=.*\.json$))-([0-9a-f]{12})\b")

T = TypeVar("T")
Kind = Literal["plan", "change", "journal"]


class File(NamedTuple):
    """A file as it is just now."""

    location: str
    kind: Kind
    size: int
    modified: int
    changed: int
    """The system's own time for it, in nanoseconds. A copying tool cannot set this one."""

    @property
    def path(self) -> Path:
        return Path(self.location)


class Checked(NamedTuple):
    digest: str
    """Of the content; or, of a damaged file, the one in its name."""
    first_line: int = 0
    """A hash, which the copies of one journal share."""
    problem: Worded | None = None


def file_at(path: str | Path, kind: Kind) -> File:
    status = os.stat(path)  # noqa: PTH116 - a Path for each file would treble the time of a listing
    return File(str(path), kind, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _walk(folder: str, name: str | None) -> Iterator[File]:
    # A copy that was dropped inside the folder, and not over it, is merged all the same.
    with suppress(OSError), os.scandir(folder) as listing:
        # Tools keep their temporary files and old versions under hidden names, and macOS its twin of each file.
        for entry in (it for it in listing if not it.name.startswith((".", "~"))):
            with suppress(OSError):
                if entry.is_dir(follow_symlinks=False):
                    yield from _walk(entry.path, entry.name)
                elif entry.is_file() and (kind := _kind(name, entry.name)):
                    yield file_at(entry.path, kind)


def _kind(folder: str | None, name: str) -> Kind | None:
    if name.endswith(".jsonl"):
        return "journal"
    if name.endswith(".json") and folder is None:
        return "plan" if name.startswith("tournament-") else None
    return "change" if name.endswith(".json") and folder == "changes" else None


def files_in(folder: Path) -> tuple[File, ...]:
    return tuple(sorted(_walk(str(folder), None)))


def arrived(files: tuple[File, ...]) -> tuple[File, ...]:
    """For a reader that will look again: without the files that another program may still be writing."""
    now = time.time()
    return tuple(it for it in files if not (abs(now - it.changed / 1e9) < ARRIVING_SECONDS and checked(it).problem))


def plans_in(folder: Path, pattern: str = PLANS) -> list[Path]:
    return sorted(path for path in folder.glob(pattern) if path.is_file())


def ids_in(folder: Path) -> set[str]:
    """Of the tournament in a folder. Its plan may be damaged, or may have been renamed."""
    found = set()
    for path in plans_in(folder):
        try:
            found.add(plan_in(file_at(path, "plan")).id)
        except Worded:
            found.update(_PLAN_NAME.findall(path.name))
    return found


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def digest_in_name(path: Path) -> str | None:
    found = _DIGEST_IN_NAME.match(path.name)
    return found[1] if found else None


def content_of(path: Path) -> bytes:
    """As it was written, though an editor or a transfer has marked it or changed its line ends."""
    try:
        with path.open("rb") as file:
            content = file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES) + 1)
    except OSError as error:
        raise Worded("tournament.problems.unreadable", path=str(path), cause=str(error.strerror)) from error
    if len(content) > MAX_BYTES:
        raise Worded("tournament.problems.too_large", path=str(path), most=MAX_BYTES // 1_000_000)
    content = content.removeprefix(codecs.BOM_UTF8)
    return content.replace(b"\r\n", b"\n") if b"\r" in content else content


def damaged(path: Path) -> Worded:
    return Worded("tournament.problems.damaged", path=str(path))


@lru_cache(maxsize=_REMEMBERED)
def checked(file: File) -> Checked:
    promised = digest_in_name(path := file.path)
    try:
        content = content_of(path)
        if promised not in (None, found := digest(content)):
            raise damaged(path)
        if file.kind == "plan":
            plan_in(file)  # In version 1 its name has no digest.
    except Worded as problem:
        return Checked(promised or "", problem=problem)
    return Checked(found, hash(content[: content.find(b"\n")]))


def sorted_out(files: tuple[File, ...]) -> tuple[dict[str, File], dict[Path, Worded]]:
    """The sound files by digest; and what is wrong with each other one, unless the folder has a sound twin of it."""
    sound: dict[str, File] = {}
    faulty = []
    for file in files:
        if (it := checked(file)).problem:
            faulty.append((file, it.digest, it.problem))
        else:
            sound.setdefault(it.digest, file)
    return sound, {file.path: problem for file, promised, problem in faulty if promised not in sound}


def _decoded(path: Path, decoder: msgspec.json.Decoder[T]) -> T:
    content = content_of(path)
    try:
        if (version := msgspec.json.decode(content, type=stored.FileStamp).version) > VERSION:
            raise Worded("tournament.problems.newer", path=str(path), found=str(version), known=VERSION)
        return decoder.decode(content)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise damaged(path) from error


@lru_cache(maxsize=16)
def plan_in(file: File) -> Plan:
    plan = _decoded(file.path, stored.PLAN)
    sizes = plan.rules.cast
    seated = [[names.key(name) for name in chain(*tables)] for tables in plan.rounds]
    names_fit = all(all(one) and len(set(one)) == len(one) for one in seated)
    if not (names_fit and sizes.min_players <= SEATS <= sizes.max_players) or any(validation.faults(plan.rules)):
        raise damaged(file.path)
    return plan


@lru_cache(maxsize=4096)
def change_in(file: File) -> Change:
    return _decoded(file.path, stored.CHANGE)


def write(path: Path, content: bytes) -> Path:
    """All is on the disk when this returns, so a stick may be pulled."""
    try:
        replace_file(path, content, private=False)
    except OSError as error:
        raise _unwritable(path.parent, error) from error
    for folder in path.parents[:3]:
        sync_folder(folder)
    return path


def add(folder: Path, name: str, content: bytes) -> Path:
    """It never makes the folder itself, which would put a copy where a stick has just been pulled."""
    if not folder.is_dir():
        raise Worded("tournament.problems.none_here", path=str(folder))
    return write(folder / name, content)


def make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from error


def _unwritable(folder: Path, error: OSError) -> Worded:
    return Worded("tournament.problems.unwritable", path=str(folder), cause=str(error.strerror))


def write_plan(folder: Path, plan: Plan, content: bytes) -> None:
    name = plan.id if plan.version == 1 else f"{plan.id}-{digest(content)}"
    add(folder, PLANS.replace("*", name), content)


def write_change(folder: Path, change: Change, content: bytes) -> None:
    add(folder, f"changes/{change.number:03}-{digest(content)}.json", content)
