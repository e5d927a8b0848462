"""Whether a take will do, or the host should say the line again."""

from typing import Literal

import numpy as np

from narrator.hearing.audio import Matrix, Samples, levelled, unit_length
from narrator.hearing.learned.encoder import Encoder, load_encoder
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.network import Network
from narrator.hearing.learned.takes import MARGIN, Take, cut
from narrator.hearing.settings import QUIETEST_HOST_DBFS
from narrator.language import fold

TakeFault = Literal["silent", "quiet", "clipped", "long", "unlike"]

_CLIPPED_SHARE = 0.002
_QUIETER_DB = 9
"""Than the lesson so far. The gate would not open for such a take."""
_SETTLED = 3
"""Takes after which the lesson's level is known."""
_LEAST_LIKENESS = 0.42
"""Two takes of one line are mostly above 0.6, and nine in ten pairs of different lines are below this."""


def sound_fault(take: Take | None) -> TakeFault | None:
    """What is wrong with a take by itself."""
    if take is None:
        return "silent"
    if np.mean(np.abs(take.speech) > 0.98) > _CLIPPED_SHARE:
        return "clipped"
    if take.level < QUIETEST_HOST_DBFS:
        return "quiet"
    return "long" if take.too_long else None


def fault(lesson: Lesson, text: str, sound: Samples) -> TakeFault | None:
    """`sound` is the host's answer, with a little of the room at each end."""
    take = cut(fold(text), sound)
    if (found := sound_fault(take)) or take is None:
        return found
    if len(lesson.takes) >= _SETTLED and take.level < lesson.level - _QUIETER_DB:
        return "quiet"
    twins = [other for other in lesson.takes if other.text == take.text][-2:]
    if not twins:
        return None
    encoder = load_encoder()
    return "unlike" if max(_likeness(take, twin, encoder) for twin in twins) < _LEAST_LIKENESS else None


def _likeness(take: Take, twin: Take, encoder: Encoder) -> float:
    """The mean cosine along the best warping, each way round."""
    cosines = _features(take, encoder) @ _features(twin, encoder).T
    return min(_warped(cosines), _warped(cosines.T))


def _features(take: Take, encoder: Encoder) -> Matrix:
    rows = encoder.encode(levelled(take.samples, take.level))[MARGIN:-MARGIN]
    # All frames of one voice have much in common, which says nothing of the words.
    return unit_length(rows - rows.mean(axis=0))


def _warped(cosines: Matrix) -> float:
    padded = np.pad(cosines[:, ::2], ((1, 1), (1, 0)))
    return float(Network([["twin"]], {"twin": range(1, padded.shape[1])}).scores(padded)[0]) / len(cosines)
