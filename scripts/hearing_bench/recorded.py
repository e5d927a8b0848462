"""Scenes that were recorded, not made."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hearing_bench.scenes import HOST_DBFS, Scene
from hearing_bench.voices import RATE, at_level
from narrator.errors import Problem
from narrator.hearing.recording import blocks

HUMAN_SPEECH = Path("/usr/share/pocketsphinx/test/data")
"""From Debian's `pocketsphinx-testdata`."""
_SOUND_FILES = (".wav", ".flac", ".ogg", ".mp3")


def human_speech() -> Iterator[Scene]:
    """Real people at the host's level: whole, and cut into pieces as short as commands."""
    clips = [np.concatenate(list(blocks(path))) for path in sorted(HUMAN_SPEECH.rglob("*.wav"))]
    clips += [np.fromfile(path, "<i2") / 32768 for path in sorted(HUMAN_SPEECH.rglob("*.raw"))]
    if not clips:
        raise Problem("There is no human speech to test with. Install the Debian package pocketsphinx-testdata.")
    clips = [at_level(clip, HOST_DBFS) for clip in clips]
    sizes = (int(0.6 * RATE), RATE)
    pieces = [piece for clip in clips for size in sizes for piece in np.array_split(clip, len(clip) // size)]
    for kind, parts in (("human speech", clips), ("human speech, cut up", pieces)):
        yield Scene(kind, np.concatenate([np.pad(part, (RATE, 0)) for part in parts]), [])


def club(folder: Path) -> Iterator[Scene]:
    """Each sound file, with its commands from `labels.json`. A file with no labels must yield nothing."""
    path = folder / "labels.json"
    try:
        listed = json.loads(path.read_bytes()) if path.exists() else {}
        labels = {name: [(float(a), float(b), str(command)) for a, b, command in rows] for name, rows in listed.items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise Problem(f'{path} must look like {{"evening": [[12.1, 13.0, "foul 3"]]}}: {error}') from error
    files = sorted(path for path in folder.iterdir() if path.suffix.lower() in _SOUND_FILES)
    if lacking := set(labels) - {file.stem for file in files}:
        raise Problem(f"{folder} has no sound file for these labels: {', '.join(sorted(lacking))}.")
    if not files:
        raise Problem(f"{folder} has no WAV, FLAC, OGG or MP3 file.")
    for file in files:
        yield Scene(file.stem, np.concatenate(list(blocks(file))), labels.get(file.stem, []))
