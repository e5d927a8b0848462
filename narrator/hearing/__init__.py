"""From the microphone's samples to the host's commands."""

from typing import TYPE_CHECKING

from narrator.hearing.reports import Heard, NearMiss, Report, Status, Unsure, Untaught
from narrator.hearing.settings import HearingSettings

if TYPE_CHECKING:
    from narrator.hearing.ear import Ear

__all__ = ["Ear", "Heard", "HearingSettings", "NearMiss", "Report", "Status", "Unsure", "Untaught"]


def __getattr__(name: str) -> object:
    # The console reads the settings, and must start without numpy.
    if name == "Ear":
        from narrator.hearing.ear import Ear

        return Ear
    raise AttributeError(name)
