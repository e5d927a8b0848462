"""Bringing copies of a tournament together. Every machine that hosts a table keeps a copy of its own."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from narrator import folders
from narrator.errors import Problem, Worded
from narrator.records import amendments
from narrator.records.archive import Game, game_at
from narrator.table import entries
from narrator.table.journal import journals_in
from narrator.tournament import journals, storage
from narrator.tournament.folder import Tournament, found_in, holds_tournament
from narrator.tournament.folder_format import Reopening
from narrator.tournament.journals import JournalCopy
from narrator.tournament.storage import File

OUT_OF_REACH = "tournament.notices.out_of_reach"


def own_copies() -> Path:
    return folders.data() / "tournaments"


def _address_file(tournament_id: str) -> Path:
    return own_copies() / f"{tournament_id}.path"


def last_opened(tournament_id: str) -> Path | None:
    """The folder from which this machine last opened the tournament. It may be on a stick that has gone."""
    with suppress(OSError):
        return Path(os.fsdecode(_address_file(tournament_id).read_bytes()))
    return None


def known_copies(tournament_id: str) -> tuple[Path, ...]:
    """This machine's own copy and the folder that it was opened from, as far as they are there."""
    places = filter(None, (own_copies() / tournament_id, last_opened(tournament_id)))
    return tuple(place for place in places if tournament_id in storage.ids_in(place))


def _sound_files(folder: Path) -> dict[str, File]:
    return storage.sorted_out(storage.files_in(folder))[0]


def _finished(files: Iterable[File], ids: set[str]) -> Iterator[JournalCopy]:
    for file in (it for it in files if it.kind == "journal"):
        with suppress(Worded):  # The standings of its own folder name it.
            yield journals.copy_in(file, ids)


def _copy(source: Mapping[str, File], target: Mapping[str, File], folder: Path) -> int:
    """Returns the number of games. A damaged file is mended, since the sound one has its name."""
    if not (lacking := [file for digest, file in source.items() if digest not in target]):
        return 0
    both = {**source, **target}.values()
    plans = {storage.plan_in(file).id: file for file in both if file.kind == "plan"}
    changes = {file: storage.change_in(file) for file in both if file.kind == "change"}
    for file in (it for it in lacking if it.kind == "plan"):
        if (plan := storage.plan_in(file)) != storage.plan_in(plans[plan.id]):
            raise Worded("tournament.problems.two_plans", path=str(file.path), other=str(plans[plan.id].path))
        if plans[plan.id] == file:
            storage.write_plan(folder, plan, storage.content_of(file.path))
    for file in (it for it in lacking if it.kind == "change" and changes[it].tournament in plans):
        storage.write_change(folder, changes[file], storage.content_of(file.path))
    copies = list(_finished(lacking, set(plans)))
    if reopenings := [it for it in changes.values() if isinstance(it, Reopening) and it.game in (c.id for c in copies)]:
        # The journal of a game that is running again holds its roles.
        running = journals.running(reopenings, list(_finished(both, set(plans))))
        copies = [copy for copy in copies if copy.id not in running]
    for copy in copies:
        if storage.digest(content := storage.content_of(copy.path)) == copy.digest:
            journals.write(folder, copy.record, copy.entries, content)
    return len({copy.id for copy in copies})


def _require_same(folder: Path, other: Path) -> None:
    ours, theirs = storage.ids_in(folder), storage.ids_in(other)
    if ours and theirs and not ours & theirs:
        raise Worded("tournament.problems.another", path=str(other))
    for place in (place for place, ids in ((folder, ours), (other, theirs)) if len(ids) > 1):
        Tournament(place)  # It raises if the folder mixes two tournaments.


def merge(folder: Path, other: Path) -> tuple[int, int]:
    """Give each all that it lacks. Returns how many games were received and sent. Only finished games travel."""
    _require_same(folder, other)
    ours, theirs = _sound_files(folder), _sound_files(other) if holds_tournament(other) else {}
    return _copy(theirs, ours, folder), _copy(ours, theirs, other)


def merge_all(folder: Path, others: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    """`merge`, so that each of the others also gets what the rest have brought."""
    others = list(others)
    for other in others:
        _require_same(folder, other)
    for other in others:
        storage.make(other)
    first = {other: merge(folder, other) for other in others}
    return {other: (received, sent + merge(folder, other)[1]) for other, (received, sent) in first.items()}


def copy_on(folder: Path, drive: Path) -> Path:
    """Where a drive or folder has its copy of the tournament, or should get one."""
    if not drive.is_dir():
        raise Worded("tournament.problems.no_folder", path=str(drive))
    if holds_tournament(drive):
        return drive
    ids = storage.ids_in(folder)
    for place in found_in(drive):
        if ids & storage.ids_in(place) and not place.samefile(folder):
            return place
    # Not the title alone: it is the user's text, and a stick's file system refuses many characters.
    tournament = Tournament(folder)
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
    return sum(take_in(tournament, game) for game in own_games(tournament))


def take_in(tournament: Tournament, game: Game) -> bool:
    """Store a finished game, or withdraw one that an undo has reopened. True if a journal was stored."""
    if not game.record.finished:
        journals.withdraw(tournament, game)
        return False
    filed = [it.game().contents.entries for it in journals.read(tournament)[0] if it.id == game.record.header.game]
    mends = storage.digest(game.journal) in map(storage.digest_in_name, tournament.damaged)
    return (mends or amendments.adds_to(game.contents.entries, filed)) and bool(journals.store(tournament, game))


def open_here(folder: Path) -> tuple[Tournament, Worded | None]:
    """This machine's own copy, brought up to date with a folder. The notice says why that folder is behind."""
    own = own_copies() / Tournament(folder).plan.id
    storage.make(own)
    _copy(_sound_files(folder), _sound_files(own), own)
    if not folder.samefile(own):
        storage.write(_address_file(own.name), os.fsencode(folder.resolve()))
    collect(Tournament(own).with_own_nicknames())
    notice = catch_up(own)
    return Tournament(own), notice


def catch_up(own: Path) -> Worded | None:
    """Merge the machine's own copy with the folder that it was last opened from."""
    folder = last_opened(own.name)
    if not folder:
        return None
    try:
        if not holds_tournament(folder):
            return Worded(OUT_OF_REACH, path=str(folder))
        merge(own, folder)
    except (Worded, OSError) as problem:
        return behind(problem)
    return None


def behind(problem: Problem | OSError) -> Worded:
    return Worded("tournament.notices.not_merged", cause=problem if isinstance(problem, Worded) else str(problem))
