"""The journals in a tournament's folder. An amended journal is a new file, so one game may have several copies."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from narrator.errors import Problem, Worded
from narrator.records.additions import Placing
from narrator.records.amendments import ends_game
from narrator.records.archive import Game, game_in
from narrator.records.record import Record
from narrator.table import entries
from narrator.table.entries import Entry
from narrator.tournament import storage
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import Reopening, Upgrade
from narrator.tournament.storage import File

REMEMBERED_GAMES = 2048
"""The largest tournament has 1,050."""


@dataclass(frozen=True, eq=False)
class JournalCopy:
    """A finished game, as one file holds it. Its entries are not kept, since a day's games would fill a Pi's memory."""

    path: Path
    digest: str
    record: Record
    placing: Placing
    entries: int
    moves: int

    @property
    def id(self) -> str:
        return self.record.header.game

    @property
    def slot(self) -> tuple[int, int]:
        return self.placing.round, self.placing.table

    def game(self) -> Game:
        return _game_in(self.path, storage.content_of(self.path))


def _game_in(path: Path, content: bytes) -> Game:
    try:
        contents = entries.read_from(io.BytesIO(content), path)
        game = game_in(path, contents) if contents and not contents.damage else None
    except Problem as problem:
        cause = problem if isinstance(problem, Worded) else str(problem)
        raise Worded("tournament.notices.unusable", cause=cause) from problem
    if not game:
        raise storage.damaged(path)
    return game


@lru_cache(maxsize=REMEMBERED_GAMES)
def _copy_in(file: File) -> JournalCopy | Worded:
    try:
        game = _game_in(path := file.path, storage.content_of(path))
    except Worded as problem:
        return problem
    if not game.record.placing:
        return Worded("tournament.notices.foreign", path=str(path))
    if not game.record.finished:
        return Worded("tournament.notices.unfinished", path=str(path))
    written = game.contents.entries
    moves = sum(entry.note is None for entry in written)
    return JournalCopy(path, storage.checked(file).digest, game.record, game.record.placing, len(written), moves)


def copy_in(file: File, ids: set[str]) -> JournalCopy:
    """Raises `Worded` with the reason why the journal does not count in the tournament with these ids."""
    copy = storage.checked(file).problem or _copy_in(file)
    if isinstance(copy, Worded):
        raise Worded(copy.key, **copy.facts)
    if copy.placing.tournament not in ids:
        raise Worded("tournament.notices.foreign", path=str(file.path))
    return copy


@lru_cache(maxsize=REMEMBERED_GAMES)
def _without_beginnings(files: tuple[File, ...]) -> list[File]:
    longer: dict[File, bytes] = {}
    for file in sorted(files, key=lambda it: -it.size):
        with suppress(Worded):
            content = storage.content_of(file.path)
            if not any(
                it.startswith(content) and isinstance(_copy_in(whole), JournalCopy) for whole, it in longer.items()
            ):
                longer[file] = content
    return list(longer)


def read(tournament: Tournament) -> tuple[list[JournalCopy], dict[Path, Worded]]:
    """Without the copies that are only the beginning of another; and why each other file does not count."""
    by_header: dict[int, list[File]] = defaultdict(list)
    for file in tournament.journals:
        by_header[storage.checked(file).first_line].append(file)
    copies, problems = [], {}
    for files in by_header.values():
        for file in files if len(files) == 1 else _without_beginnings(tuple(files)):
            try:
                copies.append(copy_in(file, tournament.ids))
            except Worded as problem:
                problems[file.path] = problem
    return copies, problems


def _stem(placing: Placing, game: str) -> str:
    return f"round{placing.round:02}-table{placing.table:02}-{re.sub('[^0-9a-z]', '', game)[:6]}"


def write(folder: Path, record: Record, count: int, content: bytes) -> Path:
    assert record.placing
    name = f"{_stem(record.placing, record.header.game)}-{count:04}-{storage.digest(content)}.jsonl"
    return storage.add(folder, f"journals/{name}", content)


def store(tournament: Tournament, game: Game) -> Path:
    """A game that has ended or has been amended."""
    if tournament.plan.version == 1 and not tournament.changes_of(Upgrade):
        tournament.store(Upgrade(tournament=tournament.plan.id, number=0))
    return write(tournament.folder, game.record, len(game.contents.entries), game.journal)


def reopened_at(written: Sequence[Entry]) -> int | None:
    """The number of commands up to and with the one that took back the game's latest end, such as an undo."""
    moves = [entry for entry in written if entry.note is None]
    ends = [count for count, entry in enumerate(moves, 1) if ends_game(entry)]
    later = range(ends[-1] + 1, len(moves) + 1) if ends else ()
    return next((count for count in later if not any(map(ends_game, entries.standing(moves[:count])))), None)


def withdraw(tournament: Tournament, game: Game) -> None:
    """If an unfinished game was over before, its result no longer counts, and its roles leave the folder."""
    placing, wanted = game.record.placing, game.record.header.game
    if not (placing and (moves := reopened_at(game.contents.entries))):
        return
    # Other copies may hold the old journal already, so they have to be told.
    if not any((it.game, it.moves) == (wanted, moves) for it in tournament.changes_of(Reopening)):
        tournament.store(Reopening(tournament=placing.tournament, number=0, game=wanted, moves=moves))
    whole = game.journal
    for path in (tournament.folder / "journals").glob(f"{_stem(placing, wanted)}-*.jsonl"):
        with suppress(OSError, Worded):
            if whole.startswith(storage.content_of(path)):
                path.unlink()


def running(reopenings: Iterable[Reopening], copies: Sequence[JournalCopy]) -> dict[str, int]:
    """The games whose end was taken back and that are not over again: by id, the moves up to that undo."""
    return {
        it.game: it.moves
        for it in sorted(reopenings, key=lambda it: it.moves)
        if not any(copy.id == it.game and copy.moves >= it.moves for copy in copies)
    }
