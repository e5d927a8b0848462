"""An open journal: locked against a second narrator, synced at each entry, and kept in memory if the disk fails."""

import errno
import os
import re
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Self

import msgspec

from narrator.errors import Problem
from narrator.files import replace_file, sync_folder
from narrator.game.ruleset import Ruleset
from narrator.table import entries
from narrator.table.entries import Entry, Header


class InUse(Problem):
    pass


class _Checkpoint(msgspec.Struct, frozen=True):
    version: int
    game: str
    entries: int
    left: float


def new_header(rules: Ruleset, players: int) -> Header:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return Header(entries.FORMAT, entries.VERSION, secrets.token_hex(8), now, players, rules)


def serial(path: Path) -> int:
    found = re.match(r"(\d{4,9})-\d{4}-", path.name)
    return int(found[1]) if found else 0


def journals_in(folder: Path) -> list[Path]:
    """Oldest first. They are numbered, since the wall clock cannot be trusted to order them."""
    return sorted(folder.glob("*.jsonl"), key=lambda path: (serial(path), path.name))


def _open_locked(path: Path, flags: int) -> BinaryIO:
    import portalocker

    handle = os.open(path, flags | getattr(os, "O_BINARY", 0), 0o600)
    file = os.fdopen(handle, "rb" if flags == os.O_RDONLY else "r+b", buffering=0)
    try:
        # The lock is the system's, on the file itself, so it ends with its process.
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.LockException as error:
        file.close()
        raise InUse(f"The journal {path} is open in another narrator. Close that one first.") from error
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
        self._file: BinaryIO | None = None
        self._size = 0
        self._ends_mid_line = False
        self._unwritten = entries.line(header)

    @classmethod
    def in_folder(cls, folder: Path, rules: Ruleset, players: int, after: Path | None = None) -> Self:
        """`after` is the game before, which a full disk may have kept out of the folder."""
        header = new_header(rules, players)
        number = max([serial(after) if after else 0, *map(serial, journals_in(folder))]) + 1
        return cls(header, folder / f"{number:04}-{header.started[:10]}-{header.game[:6]}.jsonl")

    @classmethod
    def open(cls, path: Path, if_new: Header | None = None) -> Self:
        """Lock a journal and read it. If it holds no game yet, it starts with `if_new`."""
        if path.exists() and not path.is_file():
            raise Problem(f"The journal {path} is not a file.")
        file = None
        if path.exists():
            file = _open_locked(path, os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY)
        try:
            contents = entries.read_from(file, path) if file else None
            header = contents.header if contents else if_new
            if header is None:
                raise Problem(f"There is no game in {path}.")
        except BaseException:
            if file:
                file.close()
            raise
        journal = cls(header, path)
        journal._file = file
        if contents:
            journal.entries, journal.damage, journal._size = contents.entries, contents.damage, contents.size
            journal._unwritten, journal._ends_mid_line = b"", True
        else:
            journal.flush()
        return journal

    def append(self, entry: Entry) -> None:
        if self.damage:
            raise Problem(f"The journal {self.path} is damaged ({self.damage}), so nothing is added to it.")
        self.entries.append(entry)
        if self.path:
            self._unwritten += b"\n" * self._ends_mid_line + entries.line(entry)
            self._ends_mid_line = False
            self.flush()

    def add_note(self, note: dict[str, Any]) -> None:
        self.append(Entry(len(self.entries) + 1, entries.NOTE, note=note))

    def flush(self) -> None:
        """Write what is waiting. A failure is kept in `trouble`, and the next call tries again."""
        if not (self.path and self._unwritten):
            return
        try:
            self._write(self.path)
        except OSError as error:
            self.trouble = error.strerror or str(error)
        except InUse:
            if not self.entries:
                raise
            self.trouble = "another narrator has opened it"
        else:
            self._size += len(self._unwritten)
            self._unwritten, self.trouble = b"", None

    def _write(self, path: Path) -> None:
        if self._file is None:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file = self._claim(path)
        elif not self._file.writable():
            os.close(os.open(path, os.O_RDWR))  # Keep the lock until the disk takes writes again.
            self._file.close()
            self._file = None
            self._file = _open_locked(path, os.O_RDWR)
        # This drops a torn line, whether a power cut left it or a full disk.
        self._file.truncate(self._size)
        self._file.seek(self._size)
        if self._file.write(self._unwritten) < len(self._unwritten):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        os.fsync(self._file.fileno())
        if not self._size:
            sync_folder(path.parent)

    def _claim(self, path: Path) -> BinaryIO:
        file = _open_locked(path, os.O_RDWR | os.O_CREAT)
        if not self._size and file.read(1):
            file.close()
            raise InUse(f"Another narrator has just begun a game in {path}.")
        return file

    def _checkpoint_path(self) -> Path | None:
        return self.path.with_name(f"{self.path.name}.timer") if self.path and self.entries else None

    def checkpoint(self, left: float | None) -> None:
        """Store the running timer beside the journal; None clears it. Without it a resumed step only runs longer."""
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
        if self.entries:
            self.flush()
        if self._file:
            self._file.close()
            self._file = None
