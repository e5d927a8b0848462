"""The journals in a tournament's folder. An amended journal is a new file, so one game may have several copies."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from narrator.errors import Problem, Worded
from narrator.game.public import GameOver
from narrator.records.additions import Placing
from narrator.records.archive import Game, game_in
from narrator.records.notes import Note
from narrator.table import entries
from narrator.table.entries import Entry, Header
from narrator.tournament import folder_format as stored
from narrator.tournament.folder import Tournament, store_change, write

_KEPT = "kept"
_RESULT = ("result", "None")


@dataclass(frozen=True)
class JournalCopy:
    """A finished game of the tournament, as one file holds it."""

    game: Game
    placing: Placing
    content: bytes

    @property
    def id(self) -> str:
        return self.game.record.header.game

    @property
    def digest(self) -> str:
        return stored.digest(self.content)

    @property
    def notes(self) -> list[Note]:
        return [entry.note for entry in self.game.contents.entries if entry.note is not None]

    @property
    def moves(self) -> list[tuple[object, ...]]:
        return [(entry.command, entry.events) for entry in self.game.contents.entries if entry.note is None]

    @property
    def overruled(self) -> set[str]:
        """The digests of the copies that the organiser has set aside for this one."""
        lists = (note.get("instead_of") for note in self.notes if note.get("kind") == _KEPT)
        return {str(digest) for listed in lists if isinstance(listed, list) for digest in listed}

    def with_notes(self, notes: Iterable[Note]) -> "JournalCopy":
        numbered = enumerate(notes, len(self.game.contents.entries) + 1)
        added = [Entry(number, entries.NOTE, note=note) for number, note in numbered]
        content = self.content + b"".join(map(entries.line, added))
        contents = replace(self.game.contents, entries=[*self.game.contents.entries, *added], size=len(content))
        return JournalCopy(game_in(self.game.path, contents), self.placing, content)

    def kept_instead_of(self, others: Iterable["JournalCopy"]) -> "JournalCopy":
        return self.with_notes([{"version": 1, "kind": _KEPT, "instead_of": sorted(it.digest for it in others)}])


def content_of(header: Header, written: Sequence[Entry]) -> bytes:
    return entries.line(header) + b"".join(map(entries.line, written))


def copy_of(tournament: Tournament, path: Path, content: bytes) -> JournalCopy:
    """Raises `Worded` with the reason why the journal does not count."""
    try:
        contents = entries.read_from(io.BytesIO(content), path)
        game = game_in(path, contents) if contents and not contents.damage else None
    except Problem as problem:
        raise Worded("tournament.notices.unusable", cause=_cause(problem)) from problem
    if not game:
        raise Worded("tournament.problems.damaged", path=str(path))
    placing = game.record.placing
    if not placing or placing.tournament not in tournament.ids:
        raise Worded("tournament.notices.foreign", path=str(path))
    if not game.record.finished:
        raise Worded("tournament.notices.unfinished", path=str(path))
    return JournalCopy(game, placing, content[: game.contents.size].rstrip(b"\n") + b"\n")


def _cause(problem: Problem) -> Worded | str:
    return problem if isinstance(problem, Worded) else str(problem)


def read(tournament: Tournament, notices: list[Worded]) -> Iterator[JournalCopy]:
    """Without the copies that are only the beginning of another. What is wrong with a file goes to `notices`."""
    by_header: dict[bytes, list[tuple[Path, bytes]]] = defaultdict(list)
    for path in stored.files(tournament.folder, stored.JOURNALS):
        try:
            content = stored.content_of(path)
        except Worded as problem:
            notices.append(problem)
        else:
            by_header[content[: content.find(b"\n")]].append((path, content))
    for files in by_header.values():
        longer: list[bytes] = []
        for path, content in sorted(files, key=lambda file: -len(file[1])):
            if not any(other.startswith(content) for other in longer):
                try:
                    yield copy_of(tournament, path, content)
                    longer.append(content)
                except Worded as problem:
                    notices.append(problem)


def _stem(placing: Placing, header: Header) -> str:
    return f"round{placing.round:02}-table{placing.table:02}-{re.sub('[^0-9a-z]', '', header.game)[:6]}"


def _files_of(folder: Path, stem: str) -> dict[Path, bytes]:
    found = {}
    for path in stored.files(folder / "journals", f"{stem}-*.jsonl"):
        with suppress(Worded):
            found[path] = stored.content_of(path)
    return found


def _delete_beginnings(files: Mapping[Path, bytes], whole: bytes) -> None:
    for path, content in files.items():
        if whole.startswith(content):
            with suppress(OSError):
                path.unlink()


def reopened_at(written: Sequence[Entry]) -> int | None:
    """The number of commands up to and with the undo that took back the game's latest end."""
    moves = [entry for entry in written if entry.note is None]
    ends = [at for at, entry in enumerate(moves) if any(event.kind == GameOver.kind for event in entry.events)]
    return next((at + 1 for at, entry in enumerate(moves) if ends and at > ends[-1] and entry.undoes), None)


def withdraw(tournament: Tournament, placing: Placing, header: Header, written: Sequence[Entry]) -> None:
    """If an unfinished game was over before, its result no longer counts, and its roles leave the folder."""
    if moves := reopened_at(written):
        # Other copies may hold the old journal already, so they have to be told.
        change = stored.Reopening(tournament=placing.tournament, number=0, game=header.game, moves=moves)
        if change not in tournament.changes:
            store_change(tournament.folder, change)
        _delete_beginnings(_files_of(tournament.folder, _stem(placing, header)), content_of(header, written))


def without_reopened(tournament: Tournament, copies: Sequence[JournalCopy]) -> list[JournalCopy]:
    running = {
        it.game
        for it in tournament.changes
        if isinstance(it, stored.Reopening)
        and not any(copy.id == it.game and len(copy.moves) >= it.moves for copy in copies)
    }
    return [copy for copy in copies if copy.id not in running]


def store(folder: Path, copy: JournalCopy, *, tidy_up: bool = True) -> Path | None:
    """None if the folder holds all of it already. `tidy_up` deletes the files that the new one begins with."""
    stem = _stem(copy.placing, copy.game.record.header)
    earlier = _files_of(folder, stem)
    if any(content.startswith(copy.content) for content in earlier.values()):
        return None
    target = folder / "journals" / f"{stem}-{len(copy.game.contents.entries):04}-{copy.digest}.jsonl"
    write(target, copy.content)
    earlier.pop(target, None)
    if tidy_up:
        _delete_beginnings(earlier, copy.content)
    return target


def united(copies: Sequence[JournalCopy]) -> JournalCopy | None:
    """One game with the amendments of all its copies. None if two copies amend the same thing differently."""
    if len(copies) == 1:
        return copies[0]
    whole, *others = sorted(copies, key=lambda it: (len(it.moves), len(it.notes), it.content), reverse=True)
    for other in others:
        if whole.moves[: len(other.moves)] != other.moves:
            return None
        missing = _without(other.notes, whole.notes)
        taken = set(map(_subject, _without(whole.notes, other.notes)))
        if len(whole.moves) > len(other.moves):
            taken.add(_RESULT)  # The game went on after the result that the other copy corrects.
        if taken & set(map(_subject, missing)):
            return None
        whole = whole.with_notes(missing)
    return whole


def _without(notes: Sequence[Note], others: Sequence[Note]) -> list[Note]:
    def key(note: Any) -> bytes:
        return msgspec.json.encode(note, order="sorted")

    unmatched, rest = Counter(map(key, others)), []
    for note in notes:
        unmatched[key(note)] -= 1
        if unmatched[key(note)] < 0 and note.get("kind") != _KEPT:
            rest.append(note)
    return rest


def _subject(note: Note) -> tuple[str, str]:
    return str(note.get("kind")), str(note.get("seat"))
