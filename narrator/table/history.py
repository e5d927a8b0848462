"""The moves that stand, and what taking the last one back would leave."""

from dataclasses import dataclass

from narrator.game import engine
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

    @property
    def events(self) -> list[Event]:
        return [event for move in self.expiries for event in move.after.events]


def _same_step(one: State, other: State) -> bool:
    def step(state: State) -> tuple[object, ...]:
        return state.phase, state.day, state.seat, state.call, state.ties, state.seconds is None

    return step(one) == step(other)


def undoing(moves: list[Move], state: State, left: float | None) -> Undoing:
    kept = next((index for index in reversed(range(len(moves))) if moves[index].command.verb is not Verb.EXPIRE), None)
    # Taking back the start would throw away a game in progress on one stray word.
    if kept is None or moves[kept].command.verb is Verb.START:
        raise Refused("nothing_to_undo")
    cancelled, expiries = moves[kept], []
    result = cancelled.before
    reopens = cancelled.after.turn != result.turn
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
    if reopens and state.phase in MASKED:
        raise Refused("undo_at_night")
    return Undoing(cancelled, kept, tuple(expiries), result, left, reopens)
