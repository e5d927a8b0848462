"""Where the encoder's weights are. This module loads no numpy."""

from pathlib import Path

from narrator import folders

ENCODER = "whisper-tiny-encoder"
FILE = "encoder.bin"


def folder() -> Path:
    return folders.models() / ENCODER


def installed() -> bool:
    return folder().is_dir()
