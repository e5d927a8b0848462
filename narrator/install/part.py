"""One thing that a language needs installed. It takes its place by a rename, once it is whole and checked."""

import contextlib
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import portalocker

from narrator.errors import Problem
from narrator.sound.engines import origin_note, true_name

_HUB = "https://huggingface.co"
_DEEPEST = 3
"""How far into a USB stick's folders to look."""


def mirror() -> str:
    return os.environ.get("NARRATOR_MIRROR", "").rstrip("/")


def on_hub(repository: str, path: str, revision: str = "main") -> str:
    return f"{mirror() or _HUB}/{repository}/resolve/{revision}/{path}"


def fetch_file(url: str, target: Path, span: range | None = None) -> None:
    from narrator.install.download import download  # An ordinary start is spared importing requests.

    download(url, target, span)


def search(source: Path, fits: Callable[[Path], bool], depth: int = _DEEPEST) -> Iterator[Path]:
    with contextlib.suppress(PermissionError):
        if fits(source):
            yield source
        elif depth and source.is_dir():
            for path in sorted(source.iterdir()):
                if not path.name.startswith((".", "__MACOSX")):
                    yield from search(path, fits, depth - 1)


@dataclass(frozen=True)
class Part(ABC):
    name: str
    licence: str
    kind: ClassVar[str]
    without: ClassVar[str]
    """What the narrator does while it is missing."""
    _naming: ClassVar[re.Pattern[str]]

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.+-]*", self.name):
            raise Problem(f"{self.name!r} cannot be a {self.kind}'s name: use letters, digits, dots and dashes")

    @property
    @abstractmethod
    def path(self) -> Path: ...

    @property
    @abstractmethod
    def installed(self) -> bool: ...

    def works(self) -> bool:
        """Like `installed`, but may take seconds to find damage."""
        return self.installed

    def describe(self) -> str:
        if not self.installed:
            return f"{self.kind} {self.name}: not installed; licence: {self.licence or 'not stated'}"
        size = sum(file.stat().st_size for file in (self.path, *self.path.rglob("*")) if file.is_file())
        name = true_name(self.path, self.name)
        licence = (self.licence or "not stated") if name == self.name else "see where you got it"
        return f"{self.kind} {name}: {size / 1e6:.0f} MB; licence: {licence}"

    def fetch(self) -> None:
        with self._workshop() as bench:
            self._fetch(bench)

    def copy_from(self, source: Path) -> bool:
        """Install it from a file or a folder, in place of what is there. False if the source holds none."""
        found = list(search(source, self._fits))
        if found == [source]:
            self._check_language(source.name)
        else:
            ours = [path for path in found if self._tongue(path.name) == self._tongue(self.name)]
            named = [path for path in found if self.name.casefold() in path.name.casefold()]
            found = named[:1] or ours
        if len(found) > 1:
            raise Problem(f"{source} holds more than one {self.kind}: name one of {', '.join(map(str, found))}")
        if found:
            with self._workshop() as bench:
                self._take(found[0], bench)
        return bool(found)

    def _tongue(self, name: str) -> str | None:
        match = self._naming.search(name)
        return match["tongue"] if match else None

    def _check_language(self, name: str) -> None:
        theirs, ours = self._tongue(name), self._tongue(self.name)
        if theirs and ours and theirs != ours:
            raise Problem(f'{name} is a {self.kind} for "{theirs}", and this language needs one for "{ours}"')

    def _note_origin(self, name: str) -> None:
        if self.name.casefold() in name.casefold():
            origin_note(self.path).unlink(missing_ok=True)
        else:
            origin_note(self.path).write_text(name, "utf-8", "replace")

    @contextlib.contextmanager
    def _workshop(self) -> Iterator[Path]:
        """An empty folder on the same disk, held against other installs."""
        home = self.path.parent
        bench = home / f".{self.name}.new"
        try:
            home.mkdir(parents=True, exist_ok=True)
            with portalocker.Lock(home / ".lock", fail_when_locked=True):
                shutil.rmtree(bench, ignore_errors=True)
                bench.mkdir()
                try:
                    yield bench
                finally:
                    shutil.rmtree(bench, ignore_errors=True)
        except portalocker.LockException as error:
            raise Problem(f"another narrator is installing into {home}: wait for it to finish") from error
        except OSError as error:
            raise Problem(f"cannot install into {home}: {error}") from error

    @abstractmethod
    def _fits(self, path: Path) -> bool: ...

    @abstractmethod
    def _fetch(self, bench: Path) -> None: ...

    @abstractmethod
    def _take(self, source: Path, bench: Path) -> None: ...


def settle(bench: Path) -> None:
    """Put the files on the disk before they get their names: a Pi's power may go at any time."""
    for path in bench.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())


def put_folder(folder: Path, bench: Path, place: Path) -> None:
    settle(folder)
    if place.exists():
        place.replace(bench / ".old")
    folder.replace(place)
