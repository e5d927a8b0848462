"""Bringing copies of a tournament together. Every machine that hosts a table keeps a copy of its own."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from narrator import folders
from narrator.errors import Problem, Worded
from narrator.records.archive import Game, game_at
from narrator.records.record import Record
from narrator.table import entries
from narrator.table.entries import Entry
from narrator.table.journal import journals_in
from narrator.tournament import folder_format as stored
from narrator.tournament import journals
from narrator.tournament.folder import Tournament, found_in, holds_tournament, store_change, store_plan, write


def own_copies() -> Path:
    return folders.data() / "tournaments"


def _address_file(tournament_id: str) -> Path:
    return own_copies() / f"{tournament_id}.path"


def last_opened(tournament_id: str) -> Path | None:
    """The folder from which this machine last opened the tournament. It may be on a stick that has gone."""
    with suppress(OSError):
        return Path(os.fsdecode(_address_file(tournament_id).read_bytes()))
    return None


def copy_into(source: Tournament, folder: Path) -> int:
    """Give a folder all that it lacks, and return the number of journals. Only finished games travel."""
    target = Tournament(folder) if holds_tournament(folder) else None
    if target and not target.is_planned_as(source.plan):
        raise Worded("tournament.problems.another", path=str(folder))
    for plan in source.plans:
        if not target or plan.id not in target.ids:
            store_plan(folder, plan)
    for change in source.changes:
        if not target or change not in target.changes:
            store_change(folder, change)
    there, copied = {(path.name, path.stat().st_size) for path in stored.files(folder, stored.JOURNALS)}, 0
    for path in stored.files(source.folder, stored.JOURNALS):
        if (path.name, path.stat().st_size) not in there:
            try:
                copy = journals.copy_of(source, path, stored.content_of(path))
            except Worded:
                continue  # The standings of its own folder name it.
            copied += bool(journals.store(folder, copy))
    return copied


def take_from(other: Path, folder: Path) -> int:
    """`copy_into`, from a folder that may hold no copy yet."""
    if not holds_tournament(other):
        return 0
    if not Tournament(folder).is_planned_as((theirs := Tournament(other)).plan):
        raise Worded("tournament.problems.another", path=str(other))
    return copy_into(theirs, folder)


def merge(folder: Path, other: Path) -> None:
    take_from(other, folder)
    copy_into(Tournament(folder), other)


def copy_on(tournament: Tournament, drive: Path) -> Path:
    """Where a drive or folder has its copy of the tournament, or should get one."""
    if holds_tournament(drive) or not drive.exists():
        return drive
    damage = None
    for folder in found_in(drive):
        try:
            if tournament.is_planned_as(Tournament(folder).plan) and not folder.samefile(tournament.folder):
                return folder
        except Worded as problem:
            if (folder / stored.PLANS.replace("*", tournament.plan.id)).exists():
                damage = problem
    if damage:
        raise damage
    # Not the title alone: it is the user's text, and a stick's file system refuses many characters.
    letters = "".join(it if it.isalnum() else " " for it in tournament.title)
    return drive / "-".join([*letters.split(), tournament.plan.id[:6]])


def own_games(tournament: Tournament) -> Iterator[Game]:
    """The tournament's games in this machine's data folder, finished or not."""
    for path in (*journals_in(folders.games()), *journals_in(folders.prepared())):
        with suppress(OSError, Problem), path.open("rb") as file:
            content = file.read(entries.MAX_BYTES)
            if any(it.encode() in content for it in tournament.ids):
                game = game_at(path)
                if game.record.placing and game.record.placing.tournament in tournament.ids:
                    yield game


def collect(tournament: Tournament) -> int:
    """Store every finished game that this machine has hosted, even one that ended just before a power cut."""
    copied = 0
    for game in own_games(tournament):
        copied += take_in(tournament, game.record, game.contents.entries, game.path)
    return copied


def take_in(tournament: Tournament, record: Record, written: Sequence[Entry], path: Path) -> bool:
    """Store a finished game, or withdraw one that an undo has reopened. True if a journal was stored."""
    assert record.placing
    if not record.finished:
        journals.withdraw(tournament, record.placing, record.header, written)
        return False
    content = journals.content_of(record.header, written)
    return bool(journals.store(tournament.folder, journals.copy_of(tournament, path, content)))


def open_here(folder: Path) -> tuple[Tournament, Worded | None]:
    """This machine's own copy, brought up to date with a folder. The notice says why that folder is behind."""
    given = Tournament(folder)
    own = own_copies() / given.plan.id
    copy_into(given, own)
    if not folder.samefile(own):
        write(_address_file(given.plan.id), os.fsencode(folder.resolve()))
    collect(Tournament(own))
    notice = catch_up(own)
    return Tournament(own), notice


def catch_up(own: Path) -> Worded | None:
    """Merge the machine's own copy with the folder that it was last opened from."""
    folder = last_opened(own.name)
    if not folder:
        return None
    try:
        if not holds_tournament(folder):
            return Worded("tournament.notices.out_of_reach", path=str(folder))
        merge(own, folder)
    except (Worded, OSError) as problem:
        cause = problem if isinstance(problem, Worded) else str(problem)
        return Worded("tournament.notices.not_merged", cause=cause)
    return None
