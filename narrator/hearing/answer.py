"""Finds the host's answer in what the microphone has heard since the narrator finished a line."""

from typing import Literal

import numpy as np

from narrator.hearing.audio import FRAME, Samples, dbfs, frames
from narrator.hearing.audio import powers as each_power
from narrator.hearing.gate import CLOSE_S

_RINGS_S = 0.35
"""The narrator's line may go on this long in the microphone: the room rings, and a wireless speaker is late."""
_GAP_S = 0.16
_LETTER_S = 0.05
"""Few people say a letter in less."""
_HESITATION_S = 1.2
_ABOVE_ROOM_DB = 12
_RANGE_DB = 22

NoAnswer = Literal["silent", "long", "early"]
"""Nobody has spoken yet; the speech has not ended yet; or it began while the narrator was speaking."""


def find_answer(sound: Samples, least_dbfs: float, text: str = "") -> Samples | NoAnswer:
    """The answer, with the room around it. One that is too short for `text` is given longer to go on."""
    powers = each_power(sound)
    if len(powers) < frames(_RINGS_S + CLOSE_S):
        return "silent"
    room = dbfs(float(np.percentile(powers, 10)))
    peak = dbfs(float(np.sort(powers[frames(_RINGS_S) :])[-frames(0.1) :].mean()))
    if peak < max(least_dbfs, room + _ABOVE_ROOM_DB):
        return "silent"
    loud = np.flatnonzero(powers > 10 ** (max(peak - _RANGE_DB, room + _ABOVE_ROOM_DB * 0.75) / 10))
    first = np.split(loud, np.flatnonzero(np.diff(loud) > frames(_GAP_S)) + 1)[0]
    # A take must never hold the narrator's voice, or only the end of the host's words.
    start = 0 if first[0] > 0 else first[-1] + frames(_GAP_S / 2)
    spoken = loud[loud >= start]
    whole = len(spoken) and spoken[-1] - spoken[0] >= frames(_LETTER_S * sum(map(str.isalpha, text)))
    if len(powers) - loud[-1] <= frames(CLOSE_S if whole else _HESITATION_S):
        return "long"
    return "early" if start > frames(_RINGS_S + _GAP_S / 2) or not len(spoken) else sound[start * FRAME :]
