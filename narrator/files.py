"""Reading the TOML files that people write, and replacing a file so that a power cut leaves the old or the new."""

import os
import tempfile
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from narrator.errors import Problem

MAX_TOML_BYTES = 1_000_000
MAX_TOML_DEPTH = 12


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_TOML_BYTES + 1)
        if len(raw) > MAX_TOML_BYTES:
            raise Problem(f"{path} is larger than the limit of {MAX_TOML_BYTES:,} bytes.")
        tables = tomllib.loads(raw.decode("utf-8-sig"))
        _limit_depth(tables, MAX_TOML_DEPTH)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise Problem(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from error
    except RecursionError as error:
        raise Problem(f"{path} is nested deeper than the limit of {MAX_TOML_DEPTH} levels.") from error
    except ValueError as error:
        raise Problem(f"{path} is not valid TOML: {error}.") from error
    return tables


def _limit_depth(value: object, levels: int) -> None:
    if isinstance(value, dict | list):
        if not levels:
            raise RecursionError
        for inner in value.values() if isinstance(value, dict) else value:
            _limit_depth(inner, levels - 1)


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; any other value is replaced whole."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result


def replace_file(path: Path, content: bytes) -> None:
    """The new file is readable by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """A new file's name survives a power cut only once its folder is synced. Windows cannot open a folder."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
