"""What a command brought about. The speaker and public views accept only `Public`, so a leak is a type error."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Public:
    kind: str
    day: int = 0
    facts: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON values: the journal stores them as they are."""


@dataclass(frozen=True, slots=True)
class Secret:
    """For the host's eyes alone."""

    kind: str
    day: int = 0
    facts: Mapping[str, Any] = field(default_factory=dict)


Event = Public | Secret


class Refused(Exception):
    """A host's slip. The language's `refusals` table turns the key into a sentence."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        super().__init__(key)
        self.key = key
        self.facts = facts


class RefusedInSecret(Refused):
    """A refusal whose reason depends on a secret, so that it must make no sound."""
