"""An endless, even stream of music: the club's folder, or our own."""

import itertools
import math
import os
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from narrator.errors import Problem
from narrator.sound import composer
from narrator.sound.samples import Samples, ramp, rms, silence, soften

LEVEL = 0.125
"""RMS at full volume."""
CROSSFADE_SECONDS = 3.0
MOST_FILES = 50_000
_BLOCK_SECONDS = 0.25
_SILENT = 0.002
_MOST_GAIN = 20.0
_PLAYABLE = {".mp3", ".ogg", ".oga", ".opus", ".flac", ".wav", ".aif", ".aiff"}
_UNPLAYABLE = {".m4a", ".aac", ".wma", ".mp4", ".webm"}
"""Taken as tracks, so that the club is told why it never hears them."""


def tracks(folder: str) -> list[Path]:
    """The music in a folder and those inside it. Raises `Problem` if there is none."""
    root, found, seen = Path(folder).expanduser(), [], 0
    if not os.path.isdir(root):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        raise Problem(f"the music folder {root} is missing, or is not a folder")
    for parent, folders, names in os.walk(root):
        seen += len(names) + len(folders)
        if seen > MOST_FILES:
            raise Problem(f"the music folder {root} holds over {MOST_FILES:,} files: choose a smaller one")
        # A Mac leaves a hidden "._name.mp3" beside each track on a USB stick.
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    found = [path for path in found if path.suffix.lower() in _PLAYABLE | _UNPLAYABLE and path.is_file()]
    if not any(path.suffix.lower() in _PLAYABLE for path in found):
        raise Problem(f"the music folder {root} holds no MP3, OGG, FLAC or WAV file")
    return sorted(found)


def stream(folder: str, rate: int, seed: int, notify: Callable[[str], None]) -> Iterator[Samples]:
    if folder:
        try:
            yield from _crossfaded(_shuffled(tracks(folder), rate, seed, notify), round(rate * CROSSFADE_SECONDS))
            notify(f"nothing in {folder} can be played: using the built-in music")
        except Problem as problem:
            notify(f"{problem}; using the built-in music")
    yield from _levelled(_resampled(composer.perform(seed), composer.RATE, rate))


def _shuffled(paths: list[Path], rate: int, seed: int, notify: Callable[[str], None]) -> Iterator[Iterator[Samples]]:
    """Each track in turn, again and again, until none is left that plays."""
    random.Random(seed).shuffle(paths)

    def play(path: Path) -> Iterator[Samples]:
        heard, fault = 0, "it is silent or too short"
        try:
            for block in _decoded(path, rate):
                heard += len(block)
                yield block
            if heard >= rate:
                return
        except soundfile.LibsndfileError:
            fault = "it is unreadable, damaged, or not MP3, OGG, FLAC or WAV"
        except Problem as problem:
            fault = str(problem)
        paths.remove(path)
        notify(f"skipped the music file {path}: {fault}")

    while paths:
        for path in list(paths):
            yield _levelled(play(path))


class _Track(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """If it may, soundfile seeks after every read, and in an MP3 each seek is a click."""
        return False


def _decoded(path: Path, rate: int) -> Iterator[Samples]:
    # As bytes, a name that is not UTF-8 opens too.
    with _Track(path if sys.platform == "win32" else os.fsencode(path)) as track:
        if not 4000 <= track.samplerate <= 384000 or track.channels > 8:
            raise Problem(f"it claims {track.channels} channels at {track.samplerate} Hz")

        def blocks() -> Iterator[Samples]:
            # Read to the real end: an MP3's stated length is a guess.
            while len(block := track.read(math.ceil(track.samplerate * _BLOCK_SECONDS), "float32", always_2d=True)):
                mono = np.nan_to_num(block).clip(-4, 4).mean(axis=1)
                if mono.std() > _SILENT:
                    yield mono

        yield from _resampled(blocks(), track.samplerate, rate)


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
