"""Reading the TOML files that people write, and replacing a file so that a power cut leaves the old or the new."""

import os
import re
import secrets
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from narrator.errors import Worded

MAX_TOML_BYTES = 1_000_000
MAX_TOML_DEPTH = 12
_MOST_BITS = 10_000
"""Python reads a longer number in hexadecimal, but cannot print it in a message."""
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)"""
_LONG_KEY = re.compile(
    # Comments and long strings are matched only to step over them.
    r"""\#.*+|"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}|'{3}(?:[^']|'(?!''))*+'{0,5}|"""
    rf"{_KEY_PART}(?P<rest>(?:[ \t]*+\.[ \t]*+{_KEY_PART}){{{MAX_TOML_DEPTH}}})?"
)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_TOML_BYTES + 1)
        if len(raw) > MAX_TOML_BYTES:
            raise Worded("files.toml.too_large", path=str(path))
        text = raw.decode("utf-8-sig")
        # tomllib's time and memory grow with the square of a dotted key's length, so this comes first.
        if any(token["rest"] for token in _LONG_KEY.finditer(text)):
            raise RecursionError
        tables = tomllib.loads(text)
        _check_limits(tables, MAX_TOML_DEPTH)
    except OSError as error:
        raise Worded("files.cannot_read", path=str(path), reason=str(error.strerror)) from error
    except UnicodeDecodeError as error:
        raise Worded("files.toml.not_utf8", path=str(path)) from error
    except RecursionError as error:
        raise Worded("files.toml.too_deep", path=str(path), limit=MAX_TOML_DEPTH) from error
    except ValueError as error:
        raise Worded("files.toml.invalid", path=str(path), reason=f"{error!s:.200}") from error
    return tables


def _check_limits(value: object, levels: int) -> None:
    if isinstance(value, dict | list):
        if not levels:
            raise RecursionError
        for inner in value.values() if isinstance(value, dict) else value:
            _check_limits(inner, levels - 1)
    elif isinstance(value, int) and value.bit_length() > _MOST_BITS:
        raise ValueError("a number is too long")


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; any other value is replaced whole."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result


def replace_file(path: Path, content: bytes, *, private: bool = True) -> None:
    """A private file is readable by its owner alone. Any other follows the umask."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    handle = os.open(draft, flags, 0o600 if private else 0o666)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """A new file's name survives a power cut only once its folder is synced. Windows cannot open a folder."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
