"""A seat leaves the game: what the table is told, and what the seat is still owed."""

from narrator.game import public
from narrator.game.events import Refused, RefusedInSecret
from narrator.game.ruleset import Shown
from narrator.game.state import Cause, Exit, State, without


def take_out(state: State, seat: int, cause: Cause) -> None:
    state.alive -= {seat}
    state.silenced -= {seat}
    state.exits += (Exit(seat, state.day, cause),)
    state.speakers = without(state.speakers, seat)
    state.tie_speakers = without(state.tie_speakers, seat)
    state.uncalled = without(state.uncalled, seat)
    if cause != "voted":
        state.nominees = without(state.nominees, seat)
        state.nomination = None if state.nomination == seat else state.nomination
    state.emit(public.SeatLeft(seat, cause))
    _reveal(state, seat)

    day, role = state.rules.day, state.role_of(seat)
    if day.last_word and (cause == "voted" or (cause == "killed" and day.victims_speak)):
        state.last_words += (seat,)
    if (role.drags and cause not in ("removed", "went_home")) or (role.bombs != "never" and cause == "voted"):
        state.drags += (seat,)


def _shown(state: State, seat: int) -> Shown:
    """What the table was told of a seat that is out."""
    reveal, cause = state.rules.reveal, next(gone.cause for gone in state.exits if gone.seat == seat)
    return reveal.voted if cause == "voted" else reveal.killed if cause == "killed" else reveal.other


def _reveal(state: State, seat: int) -> None:
    shown = _shown(state, seat)
    if shown == "nothing":
        return
    if not state.roles:
        state.emit(public.HostReveals(seat))
    elif shown == "role":
        state.emit(public.RoleRevealed(seat, state.roles[seat]))
    else:
        state.emit(public.SideRevealed(seat, state.role_of(seat).side))


def open_drag(state: State) -> None:
    # The seat stays in the queue until it has chosen: a waiting drag holds the verdict back.
    seat = state.drags[0]
    # While the role is hidden, the wording must not tell one who may decline from one who may not.
    may_decline = _shown(state, seat) == "role" and not state.role_of(seat).drags
    state.open_step(public.MayDrag(seat) if may_decline else public.MustDrag(seat), None, seat)


def drag(state: State, seat: int | None = None) -> None:
    dragger = state.drags[0]
    if seat:
        state.require_alive(seat)
        take_out(state, seat, "dragged")
    elif state.role_of(dragger).drags:
        raise (Refused if _shown(state, dragger) == "role" else RefusedInSecret)("must_drag", seat=dragger)
    else:
        state.emit(public.DragDeclined(dragger))
    state.drags = state.drags[1:]


def bomb(state: State, bomber: int, victim: int) -> None:
    state.require_alive(bomber, victim)
    if state.role_of(bomber).bombs != "any_time":
        raise RefusedInSecret("cannot_bomb", seat=bomber)
    take_out(state, bomber, "blew_up")
    take_out(state, victim, "dragged")
