"""What a check reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

REINSTALL = "Install the narrator again. In a checkout: delete .venv and run scripts/host. On a Pi: docs/pi.md."


@dataclass(frozen=True, slots=True)
class Finding:
    grade: Literal["ok", "note", "FAIL"]
    """With a note the narrator works, though less well than it could."""
    text: str
    cure: str = ""


@dataclass(frozen=True, slots=True)
class IfItStops:
    """Sent before a risky step: the failure to report if the check raises, crashes or hangs."""

    finding: Finding


Findings = Iterator[Finding | IfItStops]


def ok(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str, cure: str) -> Finding:
    return Finding("note", text, cure)


def failure(text: str, cure: str) -> Finding:
    return Finding("FAIL", text, cure)
