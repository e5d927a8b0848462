"""The voice that the sound check heard. It stands for the host until a host with a lesson is picked."""

import zipfile
from collections.abc import Sequence

from narrator.errors import Worded
from narrator.hearing import scorer
from narrator.hearing.learned import fitting, store
from narrator.hearing.learned.encoder import load_encoder
from narrator.hearing.learned.takes import Take
from narrator.hearing.voices.host_voice import HostVoice

VERSION = 1


def keep(takes: Sequence[Take]) -> None:
    """Takes a few seconds. No sound is stored. Raises `Problem` without the encoder."""
    encoder = load_encoder()
    voice = fitting.fit_voice(list(fitting.examples(takes, (), encoder)), fitting.foils(takes, encoder))
    with store.alone():
        store.write_zip(store.checked_voice(), {"version": _version(), **voice.packed()})


def load() -> HostVoice:
    try:
        with zipfile.ZipFile(store.checked_voice()) as archive:
            if archive.read("version") != _version():
                raise ValueError
            return HostVoice.unpacked(archive.read)
    except store.DAMAGE as error:
        raise Worded("learning.check_again") from error


def _version() -> bytes:
    return f"{VERSION} {scorer.voice_space()}".encode()
