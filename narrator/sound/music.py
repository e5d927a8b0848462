"""An endless, even stream of music: the club's folder, or our own."""

import itertools
import math
import os
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import soxr

from narrator.decoding import decode
from narrator.errors import Worded
from narrator.sound import composer
from narrator.sound.samples import Samples, ramp, rms, silence, soften

LEVEL = 0.125
"""RMS at full volume."""
CROSSFADE_SECONDS = 3.0
MOST_FILES = 50_000
_BLOCK_SECONDS = 0.25
_SILENT = 0.002
_MOST_GAIN = 20.0
_SUFFIXES = {
    *(".mp3", ".m4a", ".m4b", ".aac", ".mp4", ".ogg", ".oga", ".opus", ".webm", ".mka", ".flac", ".wav", ".aif"),
    *(".aiff", ".caf", ".wma", ".ape", ".wv", ".amr", ".3gp"),
}
"""Only to pass over covers and playlists. A file's content decides how it is read."""


def tracks(folder: str) -> list[Path]:
    """The music in a folder and those inside it. Raises `Problem` if there is none."""
    root, found, seen = Path(folder).expanduser(), [], 0
    if not os.path.isdir(root):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        raise Worded("files.sound.no_folder", path=str(root))
    for parent, folders, names in os.walk(root):
        seen += len(names) + len(folders)
        if seen > MOST_FILES:
            raise Worded("files.sound.huge_folder", path=str(root), limit=MOST_FILES)
        # A Mac leaves a hidden "._name.mp3" beside each track on a USB stick.
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    found = [path for path in found if path.suffix.lower() in _SUFFIXES and path.is_file()]
    if not found:
        raise Worded("files.sound.no_tracks", path=str(root))
    return sorted(found)


def stream(folder: str, rate: int, seed: int, notify: Callable[[str], None]) -> Iterator[Samples]:
    """As `play`, with its notices in English."""
    return play(folder, rate, seed, lambda problem: notify(str(problem)))


def play(folder: str, rate: int, seed: int, notify: Callable[[Worded], None]) -> Iterator[Samples]:
    if folder:
        try:
            yield from _crossfaded(_shuffled(tracks(folder), rate, seed, notify), round(rate * CROSSFADE_SECONDS))
            raise Worded("files.sound.none_plays", path=folder)
        except Worded as problem:
            notify(Worded("files.sound.built_in", fault=problem))
    yield from _levelled(_resampled(composer.perform(seed), composer.RATE, rate))


def _shuffled(paths: list[Path], rate: int, seed: int, notify: Callable[[Worded], None]) -> Iterator[Iterator[Samples]]:
    """Each track in turn, again and again, until none is left that plays."""
    random.Random(seed).shuffle(paths)

    def audible(path: Path) -> Iterator[Samples]:
        heard = 0
        try:
            for block in decode(path, rate, seconds=_BLOCK_SECONDS):
                if len(block) and block.std() > _SILENT:
                    heard += len(block)
                    yield block
            if heard < rate:
                raise Worded("files.sound.silent", path=str(path))
        except Worded as problem:
            paths.remove(path)
            notify(Worded("files.sound.skipped", fault=problem))

    while paths:
        for path in list(paths):
            yield _levelled(audible(path))


def _resampled(blocks: Iterable[Samples], source: int, rate: int) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(source, rate, 1)
    return filter(len, map(resampler.resample_chunk, blocks))


def _levelled(blocks: Iterator[Samples]) -> Iterator[Samples]:
    """Ride the gain by the loudness of the two seconds around each block, so that a quiet passage comes up."""
    ahead = list(itertools.islice(blocks, 4))
    powers = [rms(block) ** 2 for block in ahead]
    gain = None
    while ahead:
        for coming in itertools.islice(blocks, 1):
            ahead.append(coming)
            powers = [*powers[-8:], rms(coming) ** 2]
        block = ahead.pop(0)
        wanted = LEVEL / max(math.sqrt(sum(powers) / len(powers)), LEVEL / _MOST_GAIN)
        # Up by at most 6 dB a second, or the music would pump.
        start, gain = gain or wanted, min(wanted, (gain or wanted) * 1.19)
        yield soften(block * ramp(start, gain, len(block)))


def _crossfaded(playlist: Iterator[Iterator[Samples]], frames: int) -> Iterator[Samples]:
    held = silence(0)
    for track in playlist:
        head = silence(0)
        while len(head) < 2 * frames and (block := next(track, None)) is not None:
            head = np.concatenate([head, block])
        overlap = min(len(held), len(head) // 2)
        turn = ramp(0, np.pi / 2, overlap)
        head[:overlap] = head[:overlap] * np.sin(turn) + held[len(held) - overlap :] * np.cos(turn)
        held = held[: len(held) - overlap]
        for block in itertools.chain(np.array_split(head, 24), track):
            held = np.concatenate([held, block])
            if len(held) > frames:
                yield held[:-frames]
                held = held[-frames:]
    if len(held):
        yield held
