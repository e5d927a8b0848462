"""What joins a rule's function to the phases: which moves end a step, start a vote again, or end the game."""

from collections.abc import Callable
from contextlib import suppress
from typing import Final, Literal

from narrator.game import dawn, discipline, exits, phases, public, victory, voting
from narrator.game.events import Refused, RefusedInSecret
from narrator.game.state import FLOOR, MASKED, Order, Phase, State

Move = Callable[..., None]
"""It takes the state and a command's numbers and words, and changes the state."""
Step = Phase | Literal["free_vote"]
FREE_VOTE: Final = "free_vote"
"""A vote in which all point at once takes other verbs than one in which each nominee is called."""
IN_PLAY: tuple[Step, ...] = (*phases.IN_PLAY, FREE_VOTE)


def step_of(state: State) -> Step:
    return FREE_VOTE if state.phase is Phase.VOTE and voting.is_free(state) else state.phase


def ending(move: Move | None = None, by: phases.Row | None = None) -> Move:
    def move_and_end(state: State, *given: object) -> None:
        if move:
            move(state, *given)
        phases.end_step(state, by)

    return move_and_end


def expire(state: State) -> None:
    if state.seconds is None:
        raise Refused("no_timer")
    if state.phase in (Phase.VOTE, Phase.LIFT):
        voting.close_window(state)
        if not voting.takes_the_rest(state):
            return
    elif state.phase in FLOOR:
        state.emit(public.TimeCalled())
    phases.end_step(state)


def order(kind: str) -> Move:
    """A foul, another penalty, a removal or a departure."""

    def give(state: State, seat: int) -> None:
        before = state.copy()
        discipline.order(state, kind, seat)
        state.since_dawn += (Order(kind, seat),)
        if state.alive != before.alive and voting.must_restart(state):
            phases.end_step(state, phases.RESTART)
        elif state.phase not in MASKED and discipline.interrupts(state, before):
            phases.end_step(state)

    return give


def unfoul(state: State, seat: int) -> None:
    discipline.unfoul(state, seat)
    state.since_dawn += (Order("unfoul", seat),)


def mend_shot(state: State, seat: int | None = None) -> None:
    """The morning is told again, and the fouls and removals given since are given again."""
    if not dawn.may_mend_shot(state):
        raise Refused("shot_stands")
    orders = state.since_dawn
    dawn.shoot_again(state, seat)
    phases.end_step(state)
    for kind, fouled in orders:
        if state.phase is not Phase.OVER:
            with suppress(Refused):  # The seat may be the one that was really shot.
                (unfoul if kind == "unfoul" else order(kind))(state, fouled)


def forfeit(state: State, seat: int) -> None:
    victory.forfeit(state, seat)
    if state.verdict:
        phases.end_step(state, phases.RULING)


def renominating(move: Move) -> Move:
    """A vote that has begun starts again with the new list."""

    def move_and_restart(state: State, *seats: int) -> None:
        move(state, *seats)
        if state.phase is Phase.VOTE:
            phases.end_step(state, phases.RESTART)

    return move_and_restart


def recasting(move: Move) -> Move:
    """Other roles may mean that a side has already won."""

    def move_and_judge(state: State, *given: object) -> None:
        move(state, *given)
        if victory.ends_at_once(state) or (state.verdict and state.phase not in (Phase.BEST_MOVE, Phase.LAST_WORD)):
            phases.end_step(state)

    return move_and_judge


def claiming(claim: Literal["bomb", "mayor"], move: Move) -> Move:
    """With no host a false claim is no slip: it is public and costs a foul, so that nobody can test a role."""

    def move_or_foul(state: State, seat: int, *others: int) -> None:
        try:
            move(state, seat, *others)
        except RefusedInSecret:
            if not state.no_host:
                raise
            state.emit(public.FalseClaim(seat, claim))
            order("foul")(state, seat)
            discipline.tell_fouls(state)

    return move_or_foul


def bomb(state: State, bomber: int, victim: int) -> None:
    exits.bomb(state, bomber, victim)
    victory.judge(state)
    if state.drags or state.verdict:
        state.discussion_owed = state.left
        phases.end_step(state)
