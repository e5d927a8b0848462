"""Who talks by day: the best move, last words, speeches with their nominations, and the discussion."""

from collections.abc import Sequence
from typing import Literal

from narrator.game import public
from narrator.game.commands import Command
from narrator.game.events import Refused, RefusedInSecret
from narrator.game.state import State, without

BEST_MOVE_DAY = 2


def plan(state: State, victims: Sequence[int]) -> None:
    rules = state.rules.day
    left_on_day_one = sum(gone.day == 1 for gone in state.exits)
    if rules.best_move and state.day == BEST_MOVE_DAY and victims and left_on_day_one < 2:
        state.best_move_owed, state.best_mover = True, victims[0]
    if rules.talk == "speeches":
        _, opener = state.opener
        state.speakers = tuple(sorted(state.alive - state.silenced, key=lambda seat: (seat <= opener, seat)))
    else:
        state.discussion_owed = rules.seconds
    state.ties = 0


def open_best_move(state: State) -> None:
    assert state.best_mover
    state.best_move_owed, seconds = False, state.rules.day.best_move
    state.open_step(public.BestMove(state.best_mover, seconds), seconds, state.best_mover)


def name_best_move(state: State, command: Command) -> None:
    if not state.seat or state.seat != state.best_mover:
        raise Refused("no_best_move")
    if state.seat in command.numbers:
        raise Refused("best_move_self")
    state.emit(public.BestMoveNamed(state.seat, command.numbers))


def open_last_word(state: State) -> None:
    seat, state.last_words = state.last_words[0], state.last_words[1:]
    seconds = state.rules.day.last_word
    state.open_step(public.LastWord(seat, seconds), seconds, seat)


def open_speech(state: State) -> None:
    seat, state.speakers = state.speakers[0], state.speakers[1:]
    first = state.opener[0] != state.day
    if first:
        state.opener = (state.day, seat)
    seconds, fouls = state.rules.day.seconds, state.rules.fouls
    length: Literal["full", "short", "cut"] = "full"
    if seat in state.cut_speeches:
        state.cut_speeches -= {seat}
        endgame = len(state.alive) <= fouls.endgame_seats
        seconds, length = (fouls.endgame_seconds, "short") if endgame else (fouls.cut_seconds, "cut")
    state.nomination = None
    state.open_step(public.SpeechOpened(seat, seconds, first, length), seconds, seat)


def nominate(state: State, command: Command) -> None:
    (seat,) = command.numbers
    state.require_alive(seat)
    if state.nomination:
        raise Refused("one_nomination", seat=state.nomination)
    if seat in state.nominees:
        raise Refused("already_nominated", seat=seat)
    state.nomination = seat
    state.nominees += (seat,)
    assert state.seat
    state.emit(public.Nominated(seat, by=state.seat))


def withdraw(state: State, _: Command) -> None:
    if not state.rules.day.withdrawals:
        raise Refused("no_withdrawals")
    if not (state.nomination and state.seat):
        raise Refused("no_nomination")
    state.emit(public.Withdrawn(state.nomination, by=state.seat))
    state.nominees, state.nomination = without(state.nominees, state.nomination), None


def open_discussion(state: State) -> None:
    seconds, state.discussion_owed = state.discussion_owed, None
    if state.opener[0] == state.day:
        state.open_step(public.DiscussionResumes(), seconds)
    else:
        state.opener = (state.day, 0)
        state.open_step(public.Discussion(state.rules.day.seconds), seconds)


def reveal_mayor(state: State, command: Command) -> None:
    (seat,) = command.numbers
    state.require_alive(seat)
    if seat in state.mayors:
        raise Refused("already_mayor", seat=seat)
    if not state.role_of(seat).extra_votes:
        raise RefusedInSecret("not_mayor", seat=seat)
    state.mayors |= {seat}
    state.emit(public.MayorRevealed(seat))
