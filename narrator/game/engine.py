"""A command and a state give the next state. The old state is never touched, so a refusal leaves no trace."""

from collections.abc import Callable, Mapping
from copy import copy

from narrator.game import cast, dawn, day, discipline, exits, mending, night, phases, public, victory, voting
from narrator.game.commands import Command, Verb
from narrator.game.events import Event, Public, Refused
from narrator.game.ruleset import Ruleset
from narrator.game.state import FLOOR, MASKED, Phase, State

Move = Callable[[State, Command], None]


def new_game(rules: Ruleset, players: int) -> State:
    return State(rules, players, frozenset(range(1, players + 1)))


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
    if state.phase not in MASKED and discipline.interrupts(state, before):
        phases.end_step(state)


def _swap(state: State, command: Command) -> None:
    mending.swap(state, command)
    if state.verdict and state.phase not in (Phase.BEST_MOVE, Phase.LAST_WORD):
        phases.end_step(state)


def _bomb(state: State, command: Command) -> None:
    exits.bomb(state, command)
    victory.judge(state)
    if state.drags or state.verdict:
        state.discussion_owed = state.left
        phases.end_step(state)


_ANY_TIME: Mapping[Verb, Move] = {
    **dict.fromkeys((Verb.FOUL, Verb.REMOVE, Verb.LEAVE), _discipline),
    Verb.SWAP: _swap,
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
    Phase.SPEECH: {**_NEXT, Verb.NOMINATE: day.nominate, Verb.WITHDRAW: day.withdraw},
    Phase.DISCUSSION: {**_NEXT, Verb.BOMB: _bomb, Verb.MAYOR: day.reveal_mayor},
    Phase.TIE_SPEECH: _NEXT,
    Phase.LIFT: {Verb.VOTES: _ending(voting.count_lift)},
    Phase.DRAG: dict.fromkeys((Verb.TARGET, Verb.MISS), _ending(exits.drag)),
    Phase.OVER: {},
}
_BY_VOTE_METHOD: Mapping[str, Mapping[Verb, Move]] = {
    "in_turn": dict.fromkeys((Verb.VOTES, Verb.VOTES_FOR), _ending(voting.count_called)),
    "for_or_against": dict.fromkeys((Verb.VOTES, Verb.VOTES_AGAINST), _ending(voting.count_called)),
    "at_once": {
        **_NEXT,
        Verb.VOTES_FOR: voting.count_free,
        **dict.fromkeys((Verb.OUT, Verb.TIE), _ending(voting.declare, phases.DECLARED)),
    },
}


def _moves(state: State) -> Mapping[Verb, Move]:
    own = _BY_VOTE_METHOD[state.rules.vote.method] if state.phase is Phase.VOTE else _BY_PHASE[state.phase]
    return own if state.phase in (Phase.SETUP, Phase.OVER) else {**_ANY_TIME, **own}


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
        Verb.SWAP: not state.roles,
        **dict.fromkeys((Verb.TARGET, Verb.MISS), state.call is not None and state.call.purpose != "act"),
    }
    return frozenset(verb for verb in _moves(state) if not pointless.get(verb))


def apply(state: State, command: Command, left: float | None = None) -> State:
    """The state after the command, with what happened in its `events`. `left` is the time on the step's timer."""
    move = _moves(state).get(command.verb)
    if move is None:
        raise Refused(f"not_in.{state.phase}")
    for seat in command.seats:
        if seat not in state.seats:
            raise Refused("no_such_seat", seat=seat, players=state.players)
    if len(set(command.seats)) < len(command.seats):
        raise Refused("seat_twice")
    draft = copy(state)
    draft.events = tuple[Event, ...]()
    draft.left = state.seconds if left is None else left
    move(draft, command)
    if draft.turn != state.turn:
        draft.announcement = tuple(event for event in draft.events if isinstance(event, Public))
    return draft
