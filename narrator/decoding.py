"""Reading any sound file, with FFmpeg. The music and the hearing both use it."""

from collections.abc import Callable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import soxr
from numpy.typing import NDArray

from narrator.errors import Worded

if TYPE_CHECKING:
    from av import AudioFrame

Sound = NDArray[np.float32]

RATES = range(4_000, 384_001)
MOST_CHANNELS = 8
_MOST_BAD_PACKETS = 8
"""A cut end spoils a packet or two. More than this is damage, and must not pass in silence."""
_LOUDEST = 4


def _mean(channels: Sound) -> Sound:
    return np.asarray(channels.mean(axis=1))


def decode(path: Path, rate: int, *, seconds: float = 1.0, mix: Callable[[Sound], Sound] = _mean) -> Iterator[Sound]:
    """The whole file as mono at `rate`, about `seconds` at a time. `mix` joins a block's channels, its columns."""
    import av  # Not at the top: it takes 20 MB, and a game with the built-in music never needs it.

    try:
        file = path.open("rb")
    except OSError as error:
        raise Worded("files.cannot_read", path=str(path), reason=str(error.strerror)) from error
    try:
        # Files that were joined end to end may change their format midway.
        for (source, channels, _), frames in groupby(_frames(file, path), key=_format):
            if source not in RATES or channels > MOST_CHANNELS:
                raise Worded("files.sound.odd_format", path=str(path), channels=channels, rate=source)
            converter = av.AudioResampler("flt", frame_size=round(source * seconds))
            resampler = soxr.ResampleStream(source, rate, 1)
            for frame in chain(frames, [None]):  # None flushes the converter.
                for block in converter.resample(frame):
                    samples = np.nan_to_num(block.to_ndarray()).clip(-_LOUDEST, _LOUDEST).reshape(-1, channels)
                    yield resampler.resample_chunk(mix(samples))
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    except (av.FFmpegError, OSError) as error:
        raise Worded("files.sound.unreadable", path=str(path)) from error


def _format(frame: "AudioFrame") -> tuple[int, int, tuple[str, str]]:
    return frame.sample_rate, frame.layout.nb_channels, (frame.layout.name, frame.format.name)


def _frames(file: BinaryIO, path: Path) -> Iterator["AudioFrame"]:
    import av

    # FFmpeg gets the open file and no protocol, so neither a name nor a playlist can send it elsewhere.
    alone = {"protocol_whitelist": "none"}
    with file, av.open(file, "r", container_options=alone, metadata_errors="ignore") as container:
        good = bad = 0
        for packet in container.demux(container.streams.audio[0]) if container.streams.audio else ():
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                # An MP3 has no container, so a cover picture inside or after it comes as many bad packets.
                frames, bad = [], bad + (container.format.name != "mp3")
            if bad > _MOST_BAD_PACKETS:
                break
            good += len(frames)
            yield from frames
    if not good or bad > _MOST_BAD_PACKETS:
        raise Worded("files.sound.unreadable", path=str(path))
