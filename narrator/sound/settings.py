"""The `sound` part of the settings file."""

from typing import Annotated

import msgspec

Percent = Annotated[int, msgspec.Meta(ge=0, le=100)]


class SoundSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    speaker: str = ""
    """The output device's name, or a part of it. Empty for the system's default."""
    microphone: str = ""
    voice_volume: Percent = 100
    """For lines and tones."""
    music_volume: Percent = 70
    music: str = ""
    """A folder of the club's own music. Empty for the generated music."""
    voice: str = ""
    """A Piper voice file, used in place of the language's own."""
