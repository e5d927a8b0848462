"""Where lessons are kept, and their file format. This module loads no numpy.

A host has a folder, and in it a zip file for each language. Its `lesson.json` describes the other members.
"""

import io
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec
import portalocker

from narrator import folders
from narrator.errors import Problem, Worded
from narrator.files import replace_file
from narrator.hearing.learned.own_words import reworded
from narrator.language import Language

VERSION = 2
LEARNED = "learned"
"""The recogniser's name."""
DAMAGE = (OSError, EOFError, KeyError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)
"""What reading a damaged zip file can raise."""
_LONGEST_NAME = 40
_LONGEST_FILE_NAME = 255
_MOST_BYTES = 100_000_000
_CONTENTS = "lesson.json"
_NOT_IN_A_FILE_NAME = re.compile(r"[^\w -]")


class DamagedLesson(Worded):
    pass


class _Versioned(msgspec.Struct, frozen=True):
    version: int


class LessonIndex(_Versioned, frozen=True):
    takes: list[str]
    """What is said in each."""
    own_words: dict[str, str]
    """A template for some keys of the language's `phrases`."""
    units: dict[str, int]
    """How many states each template has. Empty until the lesson has been finished once."""
    best: str
    """The recogniser that the verdict chose."""
    voice_space: str = ""
    """What the templates were fitted for. Version 1 has none."""


def hosts() -> list[str]:
    return sorted({unquote(file.parent.name) for file in _root().glob("*/*.lesson")}, key=str.casefold)


def has_lesson(host: str, language: Language) -> bool:
    """Whether a lesson in this language was begun."""
    try:
        return path(host, language).is_file()
    except Problem:
        return False


def languages(host: str) -> list[str]:
    return sorted(unquote(file.stem) for file in _folder(host).glob("*.lesson"))


def delete(host: str) -> None:
    """Every lesson of this host, and all that was learned in play."""
    if not _folder(host).is_dir():
        raise Worded("learning.no_host", host=host)
    shutil.rmtree(_folder(host))


def with_own_words(language: Language, host: str) -> Language:
    """The language with the host's own wordings first. Without a readable lesson it is unchanged."""
    try:
        with reading(host, language) as (contents, _):
            return reworded(language, contents.own_words)
    except Problem:
        return language


def best(host: str, language: Language) -> str:
    """The one that the host's lesson ended with. For a lesson that cannot be read it is the learned one."""
    try:
        with reading(host, language) as (contents, _):
            return contents.best
    except Problem:
        return LEARNED


def path(host: str, language: Language) -> Path:
    return _folder(host) / f"{_file_name(language.code)}.lesson"


@contextmanager
def reading(host: str, language: Language) -> Iterator[tuple[LessonIndex, zipfile.ZipFile]]:
    """Whatever goes wrong while the members are read is reported as damage too."""
    file = path(host, language)
    if not file.exists():
        raise Worded("learning.no_lesson", host=host)
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError
            described = archive.read(_CONTENTS)
            if msgspec.json.decode(described, type=_Versioned).version > VERSION:
                raise DamagedLesson("learning.newer", host=host, file=str(file))
            yield msgspec.json.decode(described, type=LessonIndex), archive
    except DAMAGE as error:
        raise DamagedLesson("learning.damaged", host=host, file=str(file)) from error


@contextmanager
def alone() -> Iterator[None]:
    """Waits until no other process is changing a lesson. The system holds the lock, so it ends with the process."""
    try:
        for folder in (folders.data(), _root()):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (_root() / ".lock").open("w") as lock:
            portalocker.lock(lock, portalocker.LockFlags.EXCLUSIVE)
            yield
    except OSError as error:
        raise Worded("learning.not_stored", folder=str(_root()), reason=error.strerror or str(error)) from error


def write(host: str, language: Language, contents: LessonIndex, members: Mapping[str, bytes]) -> None:
    """Call it when `alone`."""
    file = path(host, language)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    write_zip(file, {_CONTENTS: msgspec.json.encode(contents), **members})


def write_zip(file: Path, members: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    replace_file(file, packed.getvalue())


def checked_voice() -> Path:
    """Where the voice that the sound check heard is kept."""
    return _root() / "sound-check.voice"


def _root() -> Path:
    return folders.data() / "hosts"


def _folder(host: str) -> Path:
    """Names that differ only in letter case or spacing are one host."""
    name = " ".join(unicodedata.normalize("NFC", host).split())
    too_long = len(name) > _LONGEST_NAME or len(_file_name(name).encode(errors="replace")) > _LONGEST_FILE_NAME
    if too_long or not name.isprintable() or not any(map(str.isalnum, name)):
        raise Worded("learning.bad_name", most=_LONGEST_NAME)
    known = (folder for folder in sorted(_root().glob("*")) if unquote(folder.name).casefold() == name.casefold())
    return next(known, _root() / _file_name(name))


def _file_name(name: str) -> str:
    return _NOT_IN_A_FILE_NAME.sub(lambda sign: "%2E" if sign[0] == "." else quote(sign[0], safe=""), name)
