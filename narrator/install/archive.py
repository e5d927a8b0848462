"""Unpacking a model's zip file, which may be damaged or made to do harm."""

import lzma
import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from narrator.errors import Problem

MOST_BYTES = 6 << 30
MOST_FILES = 2000


def _escapes(member: zipfile.ZipInfo) -> bool:
    path = PureWindowsPath(member.filename)  # It takes both kinds of slash, and drive letters.
    return bool(path.anchor) or ".." in path.parts or stat.S_ISLNK(member.external_attr >> 16)


def unpack(file: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if escaping := next(filter(_escapes, members), None):
                raise Problem(f"{file.name} is refused: its path {escaping.filename!r} may lead out of its folder")
            # zipfile never writes more than a member's stated size.
            size = sum(member.file_size for member in members)
            if size > MOST_BYTES or len(members) > MOST_FILES:
                raise Problem(f"{file.name} is refused: it holds over {MOST_BYTES >> 30} GB or {MOST_FILES} files")
            if size > shutil.disk_usage(folder).free:
                raise Problem(f"{folder.parent} needs {size / 1e6:.0f} MB of free space")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError) as error:
        raise Problem(f"{file.name} is damaged, or is not a zip file ({error}): get it again") from error
