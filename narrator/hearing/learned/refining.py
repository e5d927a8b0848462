"""Follows the host's voice in play. What is kept is how far each template has moved: no sound can be made from it."""

import contextlib
import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from narrator.files import replace_file
from narrator.hearing.learned.encoder import Matrix
from narrator.hearing.learned.network import GAP, Indices
from narrator.hearing.learned.templates import Templates, unit_length

_RATE = 0.12
MOST_DRIFT = 0.45
"""The furthest that a state moves from the lesson's, which has length 1. That is an angle of 27 degrees."""
_SAVED_EVERY = 5
"""Commands. Writing to a memory card holds up the hearing."""
_MAGIC = b"narrator drift 1\n"


class Drift:
    def __init__(self, taught: Templates, file: Path | None) -> None:
        """A file that is damaged, or from an earlier lesson, is ignored: the drift is soon learned again."""
        self._taught, self._file = taught, file
        self._moved = np.zeros_like(taught.states)
        self._unsaved = 0
        with contextlib.suppress(OSError, ValueError):
            stored = file.read_bytes() if file else b""
            moved = stored[-2 * self._moved.size :]
            if stored == self._heading(moved) + moved:
                self._moved = np.frombuffer(moved, "<f2").reshape(self._moved.shape).astype(np.float32)

    def templates(self) -> Templates:
        return replace(self._taught, states=unit_length(self._taught.states + self._moved))

    def follow(self, projected: Matrix, states: Indices) -> None:
        """Move each state a little towards the frames that were matched to it."""
        for state in set(states.tolist()) - {GAP}:
            heard = unit_length(projected[states == state].mean(axis=0))
            moved = self._moved[state] + _RATE * (heard - self._taught.states[state] - self._moved[state])
            self._moved[state] = moved * (MOST_DRIFT / max(float(np.linalg.norm(moved)), MOST_DRIFT))
        self._unsaved += 1
        if self._unsaved >= _SAVED_EVERY:
            self._save()

    def _save(self) -> None:
        self._unsaved, moved = 0, self._moved.astype("<f2").tobytes()
        # A host who was deleted meanwhile must stay deleted, and a full disk must not stop the hearing.
        if self._file and self._file.parent.is_dir():
            with contextlib.suppress(OSError):
                replace_file(self._file, self._heading(moved) + moved)

    def _heading(self, moved: bytes) -> bytes:
        return _MAGIC + hashlib.sha256(self._taught.states.tobytes() + moved).digest()
