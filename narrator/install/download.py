"""Downloads that keep a temporary name until they are whole, and carry on after a cut."""

import shutil
import time
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import requests
from tqdm import tqdm

from narrator.errors import Problem

MOST_BYTES = 3 << 30
PAUSE_SECONDS = 1.0
_TIMEOUT_SECONDS = (4, 30)
"""To connect, and between bytes."""
_TRIES = 4
"""In a row, with nothing gained."""


def download(url: str, target: Path, span: range | None = None) -> None:
    """With `span`, only those bytes are asked for. A server that ignores this sends the whole file."""
    host = urlsplit(url).netloc
    partial, tag = Path(f"{target}.part"), Path(f"{target}.tag")
    reached, fruitless, furthest = False, 0, 0
    while True:
        try:
            with _ask(url, partial, tag, span) as response:
                reached = True
                if response.status_code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                    _receive(response, url, partial, tag)
                    break
                partial.unlink(missing_ok=True)
        except requests.exceptions.SSLError as error:
            raise Problem(f"cannot trust the connection to {host}: is this machine's date right?") from error
        except requests.RequestException as error:
            if not reached:
                raise Problem(f"cannot reach {host} (is there a network?)") from error
        have = _size(partial)
        fruitless, furthest = 0 if have > furthest else fruitless + 1, max(have, furthest)
        if fruitless >= _TRIES:
            raise Problem(f"the connection to {host} keeps breaking: the next try will carry on from here")
        time.sleep(PAUSE_SECONDS * fruitless)
    partial.replace(target)
    tag.unlink(missing_ok=True)


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _ask(url: str, partial: Path, tag: Path, span: range | None) -> requests.Response:
    if span and _size(partial) >= len(span):
        partial.unlink()
    headers = {"Accept-Encoding": "identity"}
    if span:
        # The caller has a checksum, which finds a part that was spliced onto another.
        headers["Range"] = f"bytes={span.start + _size(partial)}-{span.stop - 1}"
    elif _size(partial) and _size(tag):
        # With If-Range, a file that has changed since comes whole, and is never spliced onto the old one.
        headers |= {"Range": f"bytes={_size(partial)}-", "If-Range": tag.read_text("latin-1")}
    return requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS)


def _receive(response: requests.Response, url: str, partial: Path, tag: Path) -> None:
    host, name = urlsplit(url).netloc, url.rpartition("/")[2]
    if not response.ok:
        raise Problem(f"{host} answered {response.status_code} {response.reason}")
    have = _size(partial) if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
    length = response.headers.get("Content-Length", "")
    coming = int(length) if length.isdecimal() else 0
    too_big = Problem(f"{host} sends over {MOST_BYTES >> 30} GB, which is no voice or model")
    if have + coming > MOST_BYTES:
        raise too_big
    if coming > shutil.disk_usage(partial.parent).free:
        raise Problem(f"{partial.parent} needs {coming / 1e6:.0f} MB of free space")
    total = have + coming if coming else None
    with (
        partial.open("ab" if have else "wb") as file,
        tqdm(desc=name, total=total, initial=have, unit="B", unit_scale=True, delay=0.3) as bar,
    ):
        tag.write_text(response.headers.get("ETag") or response.headers.get("Last-Modified", ""), "latin-1")
        for chunk in response.iter_content(1 << 16):
            bar.update(file.write(chunk))
            if file.tell() > MOST_BYTES:
                partial.unlink()
                raise too_big
