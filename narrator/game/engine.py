"""A command and a state give the next state. The old state is never touched, so a refusal leaves no trace."""

from narrator.game import public
from narrator.game.commands import VERBS, Command, Verb
from narrator.game.events import Event, Public, Refused, RefusedInSecret
from narrator.game.moves import step_of
from narrator.game.ruleset import Ruleset
from narrator.game.state import MASKED, VERSION, Phase, State

_VOTE_NEWS = (public.Ballot, public.CountRead, public.VotersNamed, public.Tied, public.LiftCounted, public.NobodyLeaves)


def new_game(rules: Ruleset, players: int, *, no_host: bool = False, version: int = VERSION) -> State:
    return State(rules, players, frozenset(range(1, players + 1)), no_host=no_host, version=version)


def bar(state: State, verb: Verb, *, rehearsal: bool = True) -> Refused | None:
    """Why a verb cannot be given now, whatever its numbers. A `rehearsal` may set up a game that has no host."""
    action = VERBS[verb]
    if action.does and state.forfeited and state.phase is not Phase.OVER:
        return None if verb is Verb.RULING else Refused("name_winner")
    if state.no_host and not (action.players_may(state) or (rehearsal and state.phase is Phase.SETUP)):
        return Refused("not_in.night") if state.phase in MASKED else RefusedInSecret("no_host")
    if not action.needs(state.rules):
        return Refused(action.lacking or f"not_in.{state.phase}")
    if (action.does and step_of(state) not in action.does) or (action.evening and not action.offered(state)):
        return Refused(f"not_in.{state.phase}")
    return None


def offered(state: State) -> list[Verb]:
    """The verbs worth offering in this step, in the order of their rows. It depends on no secret."""
    step = step_of(state)
    fitting = (verb for verb, action in VERBS.items() if step in action.does or not action.does)
    return [verb for verb in fitting if VERBS[verb].offered(state) and not bar(state, verb, rehearsal=False)]


def verbs(state: State) -> frozenset[Verb]:
    """Those of them that `apply` takes."""
    return frozenset(verb for verb in offered(state) if VERBS[verb].does)


def require_seats(state: State, command: Command) -> None:
    seats = command.seats
    for seat in seats:
        if not 1 <= seat <= state.players:
            raise Refused("no_such_seat", seat=seat, players=state.players)
    # A speaker may nominate their own seat.
    if len(set(seats)) < len(seats) and command.verb is not Verb.NOMINATE_BY:
        raise Refused("seat_twice")


def apply(state: State, command: Command, left: float | None = None) -> State:
    """The state after the command, with what happened in its `events`. `left` is the time on the step's timer."""
    refusal, move = bar(state, command.verb), VERBS[command.verb].does.get(step_of(state))
    if refusal or not move:
        raise refusal or Refused(f"not_in.{state.phase}")
    require_seats(state, command)
    draft = state.copy()
    draft.events = tuple[Event, ...]()
    draft.left = state.seconds if left is None else left
    move(draft, *command.numbers, *command.words)
    if draft.turn != state.turn:
        draft.announcement = tuple(event for event in draft.events if isinstance(event, Public))
    _remember(draft)
    return draft


def _remember(state: State) -> None:
    """Keep what a public view goes on showing after it has been said."""
    for event in state.events:
        match event:
            case public.Morning():
                state.vote_news = ()
            case _ if isinstance(event, _VOTE_NEWS):
                state.vote_news += (event,)
            case public.RoleRevealed(seat, role):
                state.revealed_roles = {**state.revealed_roles, seat: role}
            case public.SideRevealed(seat, side):
                state.revealed_sides = {**state.revealed_sides, seat: side}
