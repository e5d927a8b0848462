"""The events that are shown and never spoken. Each is worded by `notes.<kind>` in a language."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from narrator.game.events import Secret

Idle = Literal["dead", "spent", "resting"]


class _OfRole(Secret):
    role: str

    @property
    def for_role(self) -> str:
        return self.role


class RoleEntered(Secret, kind="role"):
    seat: int
    role: str


class Dealt(Secret, kind="deal"):
    roles: Mapping[int, str]


class Seated(Secret, kind="seated"):
    """The whole set, as the game is played with it."""

    roles: Mapping[int, str]


class FewMafia(Secret, kind="few_mafia"): ...


class ManyMafia(Secret, kind="many_mafia"): ...


class Chosen(_OfRole, kind="choice"):
    seat: int | None
    """None for a miss."""


class Checked(_OfRole, kind="check"):
    seat: int
    answer: bool


class Watched(_OfRole, kind="visitors"):
    seat: int
    visitors: Sequence[int]


class ChoiceIgnored(Secret, kind="ignored"):
    role: str
    reason: Idle


class NightEnded(Secret, kind="night_ended"):
    choices: Sequence[tuple[str, int | None, int | None]]
    """The role, the seat that acted, and the seat chosen."""


class HiddenFoul(Secret, kind="hidden_foul"):
    seat: int
    fouls: int


class FoulAtDawn(Secret, kind="foul_at_dawn"):
    seat: int


class TechnicalAtDawn(Secret, kind="technical_at_dawn"):
    seat: int
    mark: str = "technical"


class HiddenFoulTakenOff(Secret, kind="hidden_unfoul"):
    seat: int
    fouls: int


class UnfoulAtNight(Secret, kind="unfoul_at_night"):
    """The foul was still waiting for dawn, or else dawn announces that it is off."""

    seat: int


class RemovalAtDawn(Secret, kind="remove_at_dawn"):
    seat: int


class LeavesAtDawn(Secret, kind="leave_at_dawn"):
    seat: int


class Swapped(Secret, kind="swapped"):
    seats: Sequence[int]
    roles: Mapping[int, str]
    changed: Sequence[Mapping[str, Any]]
    """The answers that should have been otherwise: each has its `night`, and the facts of a check or a watch."""


class CommandUndone(Secret, kind="undone"):
    command: str
