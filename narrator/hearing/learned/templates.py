"""What is learned of one host: a projection that suits the voice, and a template of each word."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import accumulate

from narrator.hearing.arrays import packed, unpacked
from narrator.hearing.audio import Matrix, unit_length
from narrator.hearing.learned.encoder import FEATURES
from narrator.hearing.learned.network import GAP
from narrator.hearing.voices.host_voice import WIDTH, HostVoice


def split(phrase: str, units: Collection[str]) -> tuple[str, ...]:
    """The units that make up a phrase: itself if it is one, perhaps after the wake word, and otherwise its words."""
    first, _, rest = phrase.partition(" ")
    return (phrase,) if phrase in units else (first, rest) if rest in units else tuple(phrase.split())


def laid_out(counts: Mapping[str, int]) -> dict[str, range]:
    """The columns of units that have these many states."""
    ends = list(accumulate(counts.values(), initial=GAP + 1))
    return dict(zip(counts, map(range, ends[:-1], ends[1:]), strict=True))


@dataclass(frozen=True, eq=False)
class States:
    columns: dict[str, range]
    """The states of each unit. A unit is a word, or a whole phrase that has no number."""
    centre: Matrix
    projection: Matrix
    states: Matrix
    """A row of unit length for each column. The row of `GAP` is unused."""
    usual: Matrix
    """For each state, its likeness to the lesson's own frames. It is low for a state that is never said the same."""
    room: Matrix
    """A few kinds of sound that are not the host's speech."""

    def project(self, encoded: Matrix) -> Matrix:
        return unit_length((encoded - self.centre) @ self.projection)

    def likeness(self, projected: Matrix) -> Matrix:
        """The cosine of each frame with each state."""
        result = projected @ self.states.T
        result[:, GAP] = (projected @ self.room.T).max(axis=1)
        return result


@dataclass(frozen=True, eq=False)
class Templates(States):
    timbres: Matrix
    """For each state, how the host's voice sounds in it."""
    voice: HostVoice

    @classmethod
    def unpacked(cls, counts: Mapping[str, int], read: Callable[[str], bytes]) -> "Templates":
        """Raises `ValueError` if the parts do not fit together."""
        if min(counts.values()) < 2:
            raise ValueError
        count = sum(counts.values()) + 1
        shapes = {
            "centre": (FEATURES,),
            "projection": (FEATURES, FEATURES),
            "states": (count, FEATURES),
            "usual": (count,),
            "room": (-1, FEATURES),
            "timbres": (count, WIDTH),
        }
        return cls(laid_out(counts), **unpacked(shapes, read), voice=HostVoice.unpacked(read))

    def packed(self) -> dict[str, bytes]:
        return packed(vars(self)) | self.voice.packed()
