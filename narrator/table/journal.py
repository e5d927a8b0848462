"""An open journal: locked against a second narrator, synced at each entry, and kept in memory if the disk fails."""

import errno
import io
import os
import re
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Self

import msgspec

from narrator.errors import Problem, Worded
from narrator.files import replace_file, sync_folder
from narrator.game.ruleset import Ruleset
from narrator.table import entries
from narrator.table.entries import Entry, Header


class InUse(Worded):
    pass


class _Checkpoint(msgspec.Struct, frozen=True):
    version: int
    game: str
    entries: int
    left: float


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def new_header(rules: Ruleset, players: int, *, no_host: bool = False, language: str = "") -> Header:
    return Header(entries.FORMAT, entries.VERSION, secrets.token_hex(8), _now(), players, rules, no_host, language)


def serial(path: Path) -> int:
    found = re.match(r"(\d{4,9})-\d{4}-", path.name)
    return int(found[1]) if found else 0


def journals_in(folder: Path) -> list[Path]:
    """Oldest first. They are numbered, since the wall clock cannot be trusted to order them."""
    return sorted(folder.glob("*.jsonl"), key=lambda path: (serial(path), path.name))


def _numbered_path(folder: Path, header: Header, after: Path | None) -> Path:
    number = max([serial(after) if after else 0, *map(serial, journals_in(folder))]) + 1
    return folder / f"{number:04}-{header.started[:10]}-{header.game[:6]}.jsonl"


def _fingerprint(file: Path | int) -> tuple[int, ...]:
    """It changes when anyone writes to the file, or puts another in its place."""
    status = os.stat(file)  # noqa: PTH116 - it takes a descriptor too
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _open_locked(path: Path, flags: int) -> BinaryIO:
    import portalocker

    handle = os.open(path, flags | getattr(os, "O_BINARY", 0), 0o600)
    file = os.fdopen(handle, "rb" if flags == os.O_RDONLY else "r+b", buffering=0)
    try:
        # The lock is the system's, on the file itself, so it ends with its process.
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.LockException as error:
        file.close()
        raise InUse("files.journal.in_use", path=str(path)) from error
    return file


class Journal:
    def __init__(self, header: Header, path: Path | None = None) -> None:
        """A new journal. Nothing is stored until the first entry or `flush`, and with no path nothing ever is."""
        self.header = header
        self.path = path
        self.entries: list[Entry] = []
        self.damage: str | None = None
        self.trouble: str | None = None
        """Why the latest entries are in memory only."""
        self.notice: Worded | None = None
        """What was done about a file that someone else changed. Whoever shows it clears it."""
        self._file: BinaryIO | None = None
        self._text = bytearray(entries.line(header))
        """The whole game as it belongs on the disk."""
        self._size = 0
        """How much of it has been written."""
        self._as_left: tuple[int, ...] = ()
        """The file's fingerprint after our last write. Empty while the whole game has to be written again."""
        self._former_path: Path | None = None

    @classmethod
    def in_folder(cls, folder: Path, rules: Ruleset, players: int, after: Path | None = None) -> Self:
        """`after` is the game before, which a full disk may have kept out of the folder."""
        header = new_header(rules, players)
        return cls(header, _numbered_path(folder, header, after))

    @classmethod
    def open(cls, path: Path, if_new: Header | None = None) -> Self:
        """Lock a journal and read it. If it holds no game yet, it starts with `if_new`."""
        if path.exists() and not path.is_file():
            raise Worded("files.journal.not_a_file", path=str(path))
        file = None
        if path.exists():
            file = _open_locked(path, os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY)
        try:
            contents = entries.read_from(file, path) if file else None
            header = contents.header if contents else if_new
            if header is None:
                raise Worded("files.journal.no_game", path=str(path))
        except BaseException:
            if file:
                file.close()
            raise
        journal = cls(header, path)
        journal._file = file
        if file and contents:
            journal.entries, journal.damage, journal._size = contents.entries, contents.damage, contents.size
            file.seek(0)
            journal._text, journal._as_left = bytearray(file.read(contents.size)), _fingerprint(file.fileno())
        else:
            journal.flush()
        return journal

    def append(self, entry: Entry) -> None:
        if self.damage:
            raise Worded("files.journal.closed_by_damage", path=str(self.path), entry=len(self.entries) + 1)
        self.entries.append(entry)
        if self.path:
            self._text += b"\n" * (not self._text.endswith(b"\n")) + entries.line(entry)
            self.flush()

    def add_note(self, note: dict[str, Any]) -> None:
        self.append(Entry(len(self.entries) + 1, entries.NOTE, note=note))

    def move_into(self, folder: Path, after: Path | None = None) -> None:
        """Give a prepared game the next number in `folder`, and the present time as its start."""
        if self.path and self.path.parent == folder:
            return
        self.checkpoint(None)
        self._former_path = self.path if self._file or self._size else None
        self._change_header(started=_now())
        self.path = _numbered_path(folder, self.header, after)
        self.flush()

    def set_language(self, code: str) -> None:
        """For a game whose language is changed while it is in hand."""
        if code != self.header.language and not self.damage:
            self._change_header(language=code)
            if self._size:
                self.flush()

    def _change_header(self, **changes: str) -> None:
        """The whole file then has to be written again."""
        self.header = msgspec.structs.replace(self.header, **changes)
        self._text = bytearray(entries.line(self.header) + b"".join(map(entries.line, self.entries)))
        self._size, self._as_left = min(self._size, len(self._text)), ()

    def flush(self) -> None:
        """Bring the file up to date. A failure is kept in `trouble`, and the next call tries again."""
        if not self.path or self.damage:
            return
        try:
            if self._former_path or (self._size and not self._is_as_left(self.path)):
                self._write_again(self.path)
            elif self._size < len(self._text):
                self._write(self.path)
        except OSError as error:
            self.trouble = error.strerror or str(error)
        except InUse:
            if not self.entries:
                raise
            self.trouble = "another narrator has opened it"
        else:
            self._size, self.trouble = len(self._text), None

    def _is_as_left(self, path: Path) -> bool:
        try:
            return _fingerprint(path) == self._as_left
        except OSError:
            return False

    def _write(self, path: Path) -> None:
        if self._file is None:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file = self._claim(path)
        elif not self._file.writable():
            os.close(os.open(path, os.O_RDWR))  # Keep the lock until the disk takes writes again.
            self._release()
            self._file = _open_locked(path, os.O_RDWR)
        unwritten = self._text[self._size :]
        try:
            # This drops a torn line, whether a power cut left it or a full disk.
            self._file.truncate(self._size)
            self._file.seek(self._size)
            if self._file.write(unwritten) < len(unwritten):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.fsync(self._file.fileno())
        finally:
            self._as_left = _fingerprint(self._file.fileno())
        if not self._size:
            sync_folder(path.parent)

    def _claim(self, path: Path) -> BinaryIO:
        file = _open_locked(path, os.O_RDWR | os.O_CREAT)
        if not self._size and file.read(1):
            file.close()
            raise InUse("files.journal.just_begun", path=str(path))
        return file

    def _write_again(self, path: Path) -> None:
        """The whole game, in one step: its file was removed, replaced or edited, or it has a new name."""
        self._release()
        self._as_left = ()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._former_path and not path.exists():
            # First, so that a power cut never leaves the game under both names.
            with suppress(OSError):
                self._former_path.rename(path)
        if not self._make_way(path):
            taken, free_name = path, f"{path.stem}-{secrets.token_hex(3)}{path.suffix}"
            path = _numbered_path(path.parent, self.header, path) if serial(path) else path.with_name(free_name)
            self.path, self.notice = path, Worded("files.journal.moved", path=str(taken), copy=str(path))
        replace_file(path.resolve(), bytes(self._text))
        sync_folder(path.parent)
        self._file = _open_locked(path, os.O_RDWR)
        self._as_left = _fingerprint(self._file.fileno())
        if self._former_path:
            with suppress(OSError):
                self._former_path.unlink()
            sync_folder(self._former_path.parent)
            self._former_path = None

    def _make_way(self, path: Path) -> bool:
        """Whether `path` may be written over. Of this game, a version that holds what ours does not is copied first."""
        if not path.is_file():
            return not path.exists()
        try:
            with _open_locked(path, os.O_RDONLY) as file:
                raw = file.read(entries.MAX_BYTES + 1)
            found = entries.read_from(io.BytesIO(raw), path)
        except (Problem, PermissionError):
            return False
        if found is None:
            return True
        if found.header.game != self.header.game:
            return False
        ours = self.header
        same_header = msgspec.structs.replace(found.header, started=ours.started, language=ours.language) == ours
        if found.damage or not same_header or found.entries != self.entries[: len(found.entries)]:
            copy = path.with_name(f"{path.name}.edited-{secrets.token_hex(3)}")
            replace_file(copy, raw)
            self.notice = Worded("files.journal.edited", path=str(path), copy=str(copy))
        return True

    def _checkpoint_path(self) -> Path | None:
        return self.path.with_name(f"{self.path.name}.timer") if self.path and self.entries else None

    def checkpoint(self, left: float | None) -> None:
        """Store the running timer beside the journal; None clears it. Without it a resumed step only runs longer."""
        if self._file and self._size:
            self.flush()  # Between entries too, a file that has gone is noticed.
        if path := self._checkpoint_path():
            with suppress(OSError):
                if left is None:
                    path.unlink(missing_ok=True)
                else:
                    replace_file(path, msgspec.json.encode(_Checkpoint(1, self.header.game, len(self.entries), left)))

    def checkpointed(self) -> float | None:
        """The time left, if it was stored after the last entry."""
        if path := self._checkpoint_path():
            with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
                saved = msgspec.json.decode(path.read_bytes(), type=_Checkpoint)
                if (saved.version, saved.game, saved.entries) == (1, self.header.game, len(self.entries)):
                    return saved.left
        return None

    def close(self) -> None:
        if self.entries and (self._file or self.trouble):
            self.flush()
        self._release()

    def discard(self) -> None:
        """Close a game that never started, and delete its file."""
        path, ours = self.path, self.path and self._is_as_left(self.path)
        self._release()
        self.checkpoint(None)
        self.path = self.trouble = None
        if path and ours:
            with suppress(OSError):
                path.unlink()

    def _release(self) -> None:
        if self._file:
            import portalocker

            # Closing is not enough: a child that another thread is just starting shares the lock.
            portalocker.unlock(self._file)
            self._file.close()
            self._file = None
