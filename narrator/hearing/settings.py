"""The hearing's settings. This module loads neither numpy nor a recogniser."""

from typing import Annotated

import msgspec

QUIETEST_HOST_DBFS = -60.0
LOUDEST_HOST_DBFS = -6.0

_Level = Annotated[float, msgspec.Meta(ge=QUIETEST_HOST_DBFS, le=LOUDEST_HOST_DBFS)]


class HearingSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    host_level: _Level = -26.0
    """The RMS level of the host's phrases, in dBFS. The sound check measures it."""
    recogniser: str = "auto"
    """One of `registry.NAMES`. `auto` is the first of them that is installed."""
    model: str = ""
    """A Vosk model's folder. Empty means the language's own."""
    wake_word: bool = False
    """Whether a command must begin with the language's wake word."""
    push_to_talk: bool = False
    """Whether a command counts only while the talk key is held."""
    host: str = ""
    """Whose lesson is used. Empty for none."""
    player_hints: bool = True
    """With a lesson: whether the language's own recogniser is loaded too, for a player's "I nominate number five"."""
    host_levels: dict[str, _Level] = {}
    """The level last measured for each host. It becomes `host_level` when that host is picked."""
