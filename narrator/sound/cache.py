"""Rendered lines on disk, one checksummed file each, with memory standing in for a disk that takes no more."""

import contextlib
import hashlib
import os
import shutil
import struct
import threading
import uuid
import zlib
from collections.abc import Callable
from pathlib import Path

from narrator.sound.clip import Clip

_FORMAT = b"NPC1"
"""A file is this, the CRC-32 of the rest, the sample rate, and the samples."""
_NUMBER = struct.Struct("<I")
DISK_BYTES = 600 << 20
MEMORY_BYTES = 24 << 20
SPARE_BYTES = 64 << 20
"""Left free for the journal, which matters more."""


def _pack(clip: Clip) -> bytes:
    body = _NUMBER.pack(clip.rate) + clip.pcm
    return _FORMAT + _NUMBER.pack(zlib.crc32(body)) + body


def _unpack(data: bytes) -> Clip | None:
    if len(data) < 12 or data[:8] != _FORMAT + _NUMBER.pack(zlib.crc32(data[8:])):
        return None
    return Clip(data[12:], _NUMBER.unpack_from(data, 8)[0])


class PhraseCache:
    """One voice's view of a folder that all voices share. Safe across threads and processes."""

    def __init__(self, folder: Path, voice: str, notify: Callable[[str], None]) -> None:
        self._folder = folder
        self._voice = voice
        self._notify = notify
        self._lock = threading.Lock()
        self._memory: dict[str, Clip] = {}
        self._on_disk: int | None = None
        self.writable = True
        self.full = False
        """Whether the disk takes no more, and the memory left should be saved for lines needed at once."""

    def get(self, text: str) -> Clip | None:
        with self._lock:
            if clip := self._memory.pop(text, None):
                self._memory[text] = clip
                return clip
        path = self._path(text)
        try:
            clip = _unpack(path.read_bytes())
        except OSError:
            return None
        if clip is None:
            self._notify(f"the phrase cache in {self._folder} is damaged, and is being rebuilt")
        with contextlib.suppress(OSError):
            os.utime(path) if clip else path.unlink()
        return clip

    def put(self, text: str, clip: Clip) -> None:
        try:
            self._write(self._path(text), _pack(clip))
            self.writable, self.full = True, False
        except OSError as error:
            self.writable = False
            self._notify(f"cannot write the phrase cache in {self._folder} ({error.strerror}): lines may come late")
            with self._lock:
                self._memory[text] = clip
                size = sum(len(kept.pcm) for kept in self._memory.values())
                self.full = size > MEMORY_BYTES * 0.6
                while size > MEMORY_BYTES:
                    size -= len(self._memory.pop(next(iter(self._memory))).pcm)

    def _path(self, text: str) -> Path:
        return self._folder / hashlib.sha256(f"{self._voice}\n{text}".encode()).hexdigest()[:32]

    def _write(self, path: Path, data: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self._folder).free < SPARE_BYTES:
            raise OSError(0, "the disk is nearly full")
        if self._on_disk is None or self._on_disk + len(data) > DISK_BYTES:
            self._on_disk = self._prune()
        partial = self._folder / f"{uuid.uuid4().hex}.part"
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        self._on_disk += len(data)

    def _prune(self) -> int:
        """Drop the lines unused for longest until a tenth of the room is free, and return the size of the rest."""
        files = []
        for path in self._folder.iterdir():
            with contextlib.suppress(FileNotFoundError):
                status = path.stat()
                files.append((status.st_mtime_ns, status.st_size, path))
        total = sum(size for _, size, _ in files)
        for _, size, path in sorted(files):
            if total <= DISK_BYTES * 0.9:
                break
            path.unlink(missing_ok=True)
            total -= size
        return total
