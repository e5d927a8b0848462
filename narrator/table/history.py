"""The moves that stand, and what taking the last one back would leave."""

from dataclasses import dataclass

from narrator.game import engine, public, secret
from narrator.game.commands import Command, Verb
from narrator.game.events import Event, Refused
from narrator.game.state import MASKED, State


@dataclass(frozen=True, slots=True)
class Move:
    entry: int
    """Its number in the journal."""
    command: Command
    left: float | None
    before: State
    after: State
    added: float = 0.0
    """What "more time" had added to its step."""


@dataclass(frozen=True, slots=True)
class Undoing:
    cancelled: Move
    kept: int
    """How many moves came before it."""
    expiries: tuple[Move, ...]
    """The later timer expiries that still fit their steps."""
    state: State
    left: float | None
    reopens: bool
    """The game is in another step than it was."""
    added: float = 0.0

    @property
    def events(self) -> list[Event]:
        return [event for move in self.expiries for event in move.after.events]


def _same_step(one: State, other: State) -> bool:
    def step(state: State) -> tuple[object, ...]:
        return state.phase, state.day, state.seat, state.call, state.ties, state.seconds is None

    return step(one) == step(other)


_TELLING = (
    *(secret.Dealt, public.Morning, public.GameOver, public.RoleRevealed, public.SideRevealed),
    *(public.MustDrag, public.MayDrag, public.MayorRevealed, public.FalseClaim, public.SeatLeft),
)
"""With no host these cannot be taken back: each shows something about a role, or follows from a night's secrets."""


def _last_order(moves: list[Move]) -> int | None:
    """The index of the host's last move. Taking back the start would throw away a game on one stray word."""
    index = next((index for index in reversed(range(len(moves))) if moves[index].command.verb is not Verb.EXPIRE), None)
    return None if index is None or moves[index].command.verb is Verb.START else index


def wakes_table(moves: list[Move]) -> bool:
    """Whether the last move was the host's, and ended the day, so that an undo would reopen it."""
    if _last_order(moves) != len(moves) - 1:
        return False
    before, after = moves[-1].before, moves[-1].after
    return after.day > before.day and not after.no_host


def undoing(moves: list[Move], state: State, left: float | None) -> Undoing:
    kept = _last_order(moves)
    if state.no_host:
        # One reason for all, since "nothing to take back" would tell that nobody chose at night.
        since = (event for move in moves[kept:] for event in move.after.events)
        if kept is None or state.phase in MASKED or any(isinstance(event, _TELLING) for event in since):
            raise Refused("no_host")
    if kept is None:
        raise Refused("nothing_to_undo")
    cancelled, expiries = moves[kept], []
    result = cancelled.before
    reopens = cancelled.after.turn != result.turn
    added = cancelled.added if reopens else 0.0
    if reopens:
        left = cancelled.left
    else:
        for move in moves[kept + 1 :]:
            if not _same_step(result, move.before):
                reopens = True
                break
            expiries.append(Move(move.entry, move.command, move.left, result, engine.apply(result, move.command)))
            result = expiries[-1].after
        reopens = reopens or not _same_step(result, state)
        if reopens or left is None or result.seconds is None or state.seconds is None:
            left = result.seconds
        else:
            # An undone third foul gives the speaker back the rest of a full speech.
            left = max(0.0, left + result.seconds - state.seconds)
    if reopens and state.phase in MASKED and not (wakes_table(moves) or state.forfeited):
        raise Refused("undo_at_night")
    return Undoing(cancelled, kept, tuple(expiries), result, left, reopens, added)
