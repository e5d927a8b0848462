"""What a screen may show: one view for anybody, and one for the host alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from narrator.game import cast, discipline, night
from narrator.game.commands import Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.game.state import Call, Exit, Phase, State


@dataclass(frozen=True, slots=True)
class View:
    """Depends on nothing that the table may not know."""

    rules: Ruleset
    players: int
    step: int
    phase: Phase
    day: int
    seat: int | None
    call: Call | None
    seconds: float | None
    """Left on the timer; None while the narrator waits for the host."""
    full_seconds: float | None
    paused: bool
    has_roles: bool
    alive: frozenset[int]
    leaving: tuple[int, ...]
    exits: tuple[Exit, ...]
    nominees: tuple[int, ...]
    counts: Mapping[int, int]
    """Of the ballot under way."""
    unused_votes: int
    fouls: Mapping[int, int]
    silenced: frozenset[int]
    mayors: frozenset[int]
    winner: str | None
    hint: int | None
    """The seat that a bare "accepted" would nominate."""
    verbs: frozenset[Verb]
    """What is worth saying or pressing now."""


@dataclass(frozen=True, slots=True)
class HostView:
    roles: Mapping[int, str]
    cast: tuple[str, ...]
    """What `deal` would deal."""
    idle: str | None
    """Why the called role cannot act: `dead`, `spent` or `resting`."""
    choices: Mapping[str, int | None]
    """Tonight's, by role; None for a miss."""
    held_for_dawn: tuple[Command, ...]
    hidden_fouls: Mapping[int, int]
    last_foul: frozenset[int] = frozenset()
    """The seats that one more foul would remove."""


def public_fields(view: View) -> dict[str, Any]:
    """The view as JSON values, as the console answers and the display serves them."""
    return {
        "phase": view.phase,
        "day": view.day,
        "seat": view.seat,
        "role": view.call.role if view.call else None,
        "seconds": None if view.seconds is None else math.ceil(view.seconds),
        "paused": view.paused,
        "alive": sorted(view.alive),
        "nominees": list(view.nominees),
        "fouls": {str(seat): fouls for seat, fouls in sorted(view.fouls.items())},
        "silenced": sorted(view.silenced),
        "winner": view.winner,
    }


def host_view(state: State) -> HostView:
    idle = night.idle(state, state.call.role) if state.call and state.call.purpose != "meet" else None
    last_foul = frozenset(seat for seat in state.seats if discipline.would_remove(state, seat))
    return HostView(
        state.roles, cast.to_deal(state), idle, state.choices, state.held_for_dawn, state.hidden_fouls, last_foul
    )
