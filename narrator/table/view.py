"""What a screen may show: one view for anybody, one for the host, and one for the called role."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from narrator.game import cast, discipline, night
from narrator.game.commands import Command, Verb
from narrator.game.events import Public, Secret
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
    no_host: bool = False
    takes_roles: bool = False
    """A game begun with cards only can still be given its roles."""
    technical_fouls: Mapping[int, int] = field(default_factory=dict)
    forfeited: int | None = None
    vote_news: tuple[Public, ...] = ()
    """The ballots, counts, ties and results that have been read out since the last morning."""
    revealed_roles: Mapping[int, str] = field(default_factory=dict)
    revealed_sides: Mapping[int, str] = field(default_factory=dict)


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
    last_technical: frozenset[int] = frozenset()
    keyed: Mapping[int, str] = field(default_factory=dict)
    """The roles entered so far in a game begun with cards only, until the set is whole."""
    undo_wakes_table: bool = False


@dataclass(frozen=True, slots=True)
class RoleView:
    """All that the called role may know, for a game with no host."""

    call: Call
    idle: str | None
    can_choose: bool
    answers: tuple[Secret, ...]
    """Its choice with the answer to a check, or the watcher's visitors."""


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


def host_view(state: State, *, undo_wakes_table: bool = False) -> HostView:
    last_foul = frozenset(seat for seat in state.seats if discipline.would_remove(state, seat))
    if state.no_host and state.phase not in (Phase.SETUP, Phase.OVER):
        return HostView({}, (), None, {}, state.held_for_dawn, {}, last_foul)
    return HostView(
        roles=state.roles,
        cast=cast.to_deal(state),
        idle=_idle(state),
        choices=state.choices,
        held_for_dawn=state.held_for_dawn,
        hidden_fouls=state.hidden_fouls,
        last_foul=last_foul,
        last_technical=frozenset(seat for seat in state.seats if discipline.technical_would_remove(state, seat)),
        keyed=state.keyed,
        undo_wakes_table=undo_wakes_table,
    )


def _idle(state: State) -> str | None:
    return night.idle(state, state.call.role) if state.call and state.call.purpose != "meet" else None


def role_view(state: State) -> RoleView | None:
    """None while no role is called."""
    if not state.call:
        return None
    can_choose = state.call.purpose == "act" and not (_idle(state) or night.is_final(state, state.call.role))
    return RoleView(state.call, _idle(state), can_choose, tuple(night.answers(state)))
