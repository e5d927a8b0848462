"""A command and a state give the next state. The old state is never touched, so a refusal leaves no trace."""

from collections.abc import Callable, Mapping
from copy import copy

from narrator.game import cast, dawn, day, discipline, exits, mending, night, phases, public, victory, voting
from narrator.game.commands import Command, Verb
from narrator.game.events import Event, Public, Refused, RefusedInSecret
from narrator.game.ruleset import Ruleset
from narrator.game.state import FLOOR, MASKED, VERSION, Phase, State

Move = Callable[[State, Command], None]


def new_game(rules: Ruleset, players: int, *, no_host: bool = False, version: int = VERSION) -> State:
    return State(rules, players, frozenset(range(1, players + 1)), no_host=no_host, version=version)


def _ending(move: Move | None = None, by: phases.Row | None = None) -> Move:
    def move_and_end(state: State, command: Command) -> None:
        if move:
            move(state, command)
        phases.end_step(state, by)

    return move_and_end


def _expire(state: State, _: Command) -> None:
    if state.seconds is None:
        raise Refused("no_timer")
    if state.phase in (Phase.VOTE, Phase.LIFT):
        voting.close_window(state)
        if not voting.takes_the_rest(state):
            return
    elif state.phase in FLOOR:
        state.emit(public.TimeCalled())
    phases.end_step(state)


def _discipline(state: State, command: Command) -> None:
    before = copy(state)
    discipline.order(state, command)
    if state.alive != before.alive and voting.must_restart(state):
        phases.end_step(state, phases.RESTART)
    elif state.phase not in MASKED and discipline.interrupts(state, before):
        phases.end_step(state)


def _forfeit(state: State, command: Command) -> None:
    victory.forfeit(state, command)
    if state.verdict:
        phases.end_game(state)


def _nominate_late(state: State, command: Command) -> None:
    day.nominate(state, command)
    if state.phase is Phase.VOTE:
        phases.end_step(state, phases.RESTART)


def _recasting(move: Move) -> Move:
    """Other roles may mean that a side has already won."""

    def move_and_judge(state: State, command: Command) -> None:
        move(state, command)
        if victory.ends_at_once(state) or (state.verdict and state.phase not in (Phase.BEST_MOVE, Phase.LAST_WORD)):
            phases.end_step(state)

    return move_and_judge


def _claiming(move: Move) -> Move:
    """With no host a false claim is no slip: it is public and costs a foul, so that nobody can test a role."""

    def move_or_foul(state: State, command: Command) -> None:
        try:
            move(state, command)
        except RefusedInSecret:
            if not state.no_host:
                raise
            if command.verb not in verbs(state):
                raise Refused(f"not_in.{state.phase}") from None
            state.emit(public.FalseClaim(command.numbers[0], "bomb" if command.verb is Verb.BOMB else "mayor"))
            _discipline(state, Command(Verb.FOUL, command.numbers[:1]))
            discipline.tell_fouls(state)

    return move_or_foul


def _bomb(state: State, command: Command) -> None:
    exits.bomb(state, command)
    victory.judge(state)
    if state.drags or state.verdict:
        state.discussion_owed = state.left
        phases.end_step(state)


_ANY_TIME: Mapping[Verb, Move] = {
    **dict.fromkeys((Verb.FOUL, Verb.TECHNICAL, Verb.REMOVE, Verb.LEAVE), _discipline),
    Verb.UNFOUL: discipline.unfoul,
    Verb.FORFEIT: _forfeit,
    Verb.ROLE: _recasting(cast.enter_role_late),
    Verb.SWAP: _recasting(mending.swap),
    Verb.RULING: _ending(victory.rule, phases.RULING),
    Verb.EXPIRE: _expire,
}
_NEXT = {Verb.NEXT: _ending()}
_BY_PHASE: Mapping[Phase, Mapping[Verb, Move]] = {
    Phase.SETUP: {
        Verb.ROLE: cast.enter_role,
        Verb.SET: cast.choose_set,
        Verb.DEAL: cast.deal,
        Verb.SWAP: mending.swap,
        Verb.START: _ending(cast.start),
    },
    Phase.NIGHT: dict.fromkeys((Verb.TARGET, Verb.MISS), night.choose),
    Phase.DAWN: dict.fromkeys((Verb.KILLED, Verb.MISS), _ending(dawn.enter_shot)),
    Phase.BEST_MOVE: {**_NEXT, Verb.BEST_MOVE: _ending(day.name_best_move)},
    Phase.LAST_WORD: {**_NEXT, Verb.BEST_MOVE: day.name_best_move},
    Phase.SPEECH: {**_NEXT, Verb.NOMINATE: day.nominate, Verb.NOMINATE_BY: day.nominate, Verb.WITHDRAW: day.withdraw},
    Phase.DISCUSSION: {**_NEXT, Verb.BOMB: _claiming(_bomb), Verb.MAYOR: _claiming(day.reveal_mayor)},
    Phase.TIE_SPEECH: _NEXT,
    Phase.LIFT: {Verb.VOTES: _ending(voting.count_lift)},
    Phase.DRAG: dict.fromkeys((Verb.TARGET, Verb.MISS), _ending(exits.drag)),
    Phase.OVER: {},
}
_CALLED = {Verb.VOTES: _ending(voting.count_called), Verb.NOMINATE_BY: _nominate_late}
_BY_VOTE_METHOD: Mapping[str, Mapping[Verb, Move]] = {
    "in_turn": {**_CALLED, Verb.VOTES_FOR: _CALLED[Verb.VOTES]},
    "for_or_against": {**_CALLED, Verb.VOTES_AGAINST: _CALLED[Verb.VOTES]},
    "at_once": {
        **_NEXT,
        Verb.VOTES_FOR: voting.count_free,
        **dict.fromkeys((Verb.OUT, Verb.TIE), _ending(voting.declare, phases.DECLARED)),
    },
}


def _moves(state: State) -> Mapping[Verb, Move]:
    own = _BY_VOTE_METHOD[state.rules.vote.method] if state.phase is Phase.VOTE else _BY_PHASE[state.phase]
    return own if state.phase in (Phase.SETUP, Phase.OVER) else {**_ANY_TIME, **own}


def _barred(state: State, verb: Verb) -> str | None:
    """Why a move of this step cannot be made at this table."""
    if state.forfeited and state.phase is not Phase.OVER:
        return None if verb is Verb.RULING else "name_winner"
    if state.no_host and state.phase in MASKED and verb in _ANY_TIME and verb is not Verb.EXPIRE:
        return "not_in.night"  # Only the called role is awake, and could remove a player unseen.
    if verb is Verb.TECHNICAL and not state.rules.fouls.technical:
        return "no_technicals"
    return "no_forfeits" if verb is Verb.FORFEIT and not state.rules.fouls.forfeits else None


def verbs(state: State) -> frozenset[Verb]:
    """The moves worth offering in this step. It depends on no secret."""
    roles = state.rules.roles.values()
    pointless = {
        Verb.EXPIRE: True,
        Verb.BEST_MOVE: state.seat != state.best_mover,
        Verb.WITHDRAW: not (state.nomination and state.rules.day.withdrawals),
        Verb.VOTES_FOR: not voting.is_free(state),
        Verb.BOMB: not any(role.bombs == "any_time" for role in roles),
        Verb.MAYOR: not any(role.extra_votes for role in roles),
        Verb.SWAP: not state.roles or state.no_host,
        Verb.ROLE: not (state.takes_roles or state.phase is Phase.SETUP),
        Verb.NOMINATE_BY: state.phase is Phase.VOTE and bool(state.counts or state.ties),
        **dict.fromkeys(
            (Verb.TARGET, Verb.MISS), state.phase is Phase.NIGHT and not (state.call and state.call.purpose == "act")
        ),
    }
    return frozenset(verb for verb in _moves(state) if not (pointless.get(verb) or _barred(state, verb)))


def apply(state: State, command: Command, left: float | None = None) -> State:
    """The state after the command, with what happened in its `events`. `left` is the time on the step's timer."""
    move = _moves(state).get(command.verb)
    if reason := _barred(state, command.verb) or (move is None and f"not_in.{state.phase}"):
        raise Refused(reason)
    assert move
    for seat in command.seats:
        if seat not in state.seats:
            raise Refused("no_such_seat", seat=seat, players=state.players)
    # A speaker may nominate their own seat.
    if len(set(command.seats)) < len(command.seats) and command.verb is not Verb.NOMINATE_BY:
        raise Refused("seat_twice")
    draft = copy(state)
    draft.events = tuple[Event, ...]()
    draft.left = state.seconds if left is None else left
    move(draft, command)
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
            case public.Ballot() | public.CountRead() | public.Tied() | public.LiftCounted() | public.NobodyLeaves():
                state.vote_news += (event,)
            case public.RoleRevealed(seat, role):
                state.revealed_roles = {**state.revealed_roles, seat: role}
            case public.SideRevealed(seat, side):
                state.revealed_sides = {**state.revealed_sides, seat: side}
