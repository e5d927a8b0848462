"""Finding the USB sticks that the system has mounted."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

PLACES = (Path("/media"), Path("/run/media"), Path("/mnt"), Path("/Volumes"))


def _mounts(folder: Path, depth: int) -> Iterator[Path]:
    with suppress(OSError):
        # A link is never a mount point, which leaves out the start-up disk of macOS.
        if os.path.ismount(folder) and os.access(folder, os.W_OK):
            yield folder
        elif depth and not folder.is_symlink():
            for inner in sorted(folder.iterdir()):
                yield from _mounts(inner, depth - 1)


def usb_sticks(places: Iterable[Path] = PLACES) -> list[Path]:
    """Writable mount points, such as /media/pi/STICK. The empty folder that a pulled stick leaves is not one."""
    return [mount for place in places for mount in _mounts(place, 2)]
