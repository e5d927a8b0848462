"""What a screen may show: one view for anybody, one for the host, and one for the called role."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from narrator.game import cast, discipline, engine, marks, night, secret, voting
from narrator.game.commands import VERBS, Command, Verb
from narrator.game.events import Public, Secret
from narrator.game.marks import Mark as Mark
from narrator.game.ruleset import DRAW, Ruleset
from narrator.game.state import FLOOR as FLOOR
from narrator.game.state import MASKED as MASKED
from narrator.game.state import Call as Call
from narrator.game.state import Exit, State
from narrator.game.state import Phase as Phase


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
    """What is worth pressing now."""
    spoken: frozenset[Verb] = frozenset()
    """What is listened for now."""
    plain: Verb | None = None
    """What a bare number on the keypad means."""
    marks: Mapping[int, tuple[Mark, ...]] = field(default_factory=dict)
    no_host: bool = False
    takes_roles: bool = False
    """A game begun with cards only can still be given its roles."""
    forfeited: int | None = None
    vote_news: tuple[Public, ...] = ()
    """The ballots, counts, ties and results that have been read out since the last morning."""
    voters: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """By nominee, for the counts of the ballot under way that named them."""
    revealed_roles: Mapping[int, str] = field(default_factory=dict)
    revealed_sides: Mapping[int, str] = field(default_factory=dict)

    def hears(self, command: Command) -> bool:
        known = {Verb.RULING: (*self.rules.sides, DRAW), Verb.WAS: self.rules.roles}.get(command.verb)
        return command.verb in self.spoken and (known is None or command.words[0] in known)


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
    marks: Mapping[int, tuple[Mark, ...]] = field(default_factory=dict)
    """The public ones, with hidden fouls and what waits for dawn."""
    keyed: Mapping[int, str] = field(default_factory=dict)
    """The roles entered so far in a game begun with cards only, until the set is whole."""
    missing_roles: tuple[str, ...] = ()
    """What that set still lacks, or has too many of."""
    would_ask: Callable[[Command, bool], bool] = field(default=lambda *_: False, compare=False, repr=False)
    """Whether the table would ask about a command, keyed or spoken."""
    foul_totals: Mapping[int, int] = field(default_factory=dict)

    def stands(self, note: Secret) -> bool:
        """False for the note of a hidden foul that has been taken back."""
        return not isinstance(note, secret.HiddenFoul) or note.fouls <= self.foul_totals.get(note.seat, 0)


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


def clock_text(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))


def is_heard(state: State, verb: Verb, *, paused: bool) -> bool:
    # A polite "thank you" must not end a paused speech.
    return bool(VERBS[verb].heard(state)) and not (paused and verb is Verb.NEXT)


def public_view(state: State, step: int, paused: bool, added: float, in_evening: bool, asking: bool) -> View:
    """With the step's whole time, and no hint. `asking` says that a spoken command awaits its "confirm"."""
    needless = Verb.PAUSE if paused else Verb.RESUME
    verbs = [verb for verb in engine.offered(state) if verb is not needless and (in_evening or not VERBS[verb].evening)]
    spoken = {verb for verb in verbs if is_heard(state, verb, paused=paused)}
    if Verb.NEXT_GAME in verbs:
        spoken.add(Verb.START)
    return View(
        rules=state.rules,
        players=state.players,
        step=step,
        phase=state.phase,
        day=state.day,
        seat=state.seat,
        call=state.call,
        seconds=state.seconds,
        full_seconds=None if state.seconds is None else state.seconds + added,
        paused=paused,
        has_roles=bool(state.roles),
        alive=state.alive,
        exits=state.exits,
        nominees=state.nominees,
        counts=state.counts if state.phase is Phase.VOTE else {},
        unused_votes=voting.unused_votes(state),
        fouls=state.fouls,
        silenced=state.silenced,
        mayors=state.mayors,
        winner=state.verdict.winner if state.verdict and state.phase is Phase.OVER else None,
        hint=None,
        verbs=frozenset(verbs),
        spoken=frozenset(spoken | {Verb.CONFIRM} if asking else spoken),
        plain=next((verb for verb in verbs if VERBS[verb].plain(state)), None),
        marks=marks.of_state(state),
        no_host=state.no_host,
        takes_roles=state.takes_roles,
        forfeited=state.forfeited,
        vote_news=state.vote_news,
        voters=state.hands if state.phase is Phase.VOTE else {},
        revealed_roles=state.revealed_roles,
        revealed_sides=state.revealed_sides,
    )


def host_view(state: State) -> HostView:
    if state.no_host and state.phase not in (Phase.SETUP, Phase.OVER):
        return HostView({}, (), None, {}, (), {}, marks.of_state(state))
    return HostView(
        roles=state.roles,
        cast=cast.to_deal(state),
        idle=_idle(state),
        choices=state.choices,
        held_for_dawn=tuple(Command(Verb(verb), (seat,)) for verb, seat in state.held_for_dawn),
        hidden_fouls=state.hidden_fouls,
        marks=marks.of_state(state, for_host=True),
        keyed=state.keyed,
        missing_roles=cast.missing(state),
        foul_totals={seat: discipline.total_fouls(state, seat) for seat in state.seats},
    )


def _idle(state: State) -> str | None:
    return night.idle(state, state.call.role) if state.call and state.call.purpose != "meet" else None


def role_view(state: State) -> RoleView | None:
    """None while no role is called."""
    if not state.call:
        return None
    can_choose = state.call.purpose == "act" and not (_idle(state) or night.is_final(state, state.call.role))
    return RoleView(state.call, _idle(state), can_choose, tuple(night.answers(state)))
