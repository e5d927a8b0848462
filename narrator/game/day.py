"""Who talks by day: the best move, last words, speeches with their nominations, and the discussion."""

from collections.abc import Sequence
from typing import Literal

from narrator.game import public, victory
from narrator.game.events import Refused, RefusedInSecret
from narrator.game.state import MASKED, Phase, State, without

BEST_MOVE_DAY = 2


def plan(state: State, victims: Sequence[int]) -> None:
    rules = state.rules.day
    left_on_day_one = sum(gone.day == 1 for gone in state.exits)
    if (
        rules.best_move
        and state.day == BEST_MOVE_DAY
        and victims
        and left_on_day_one < 2
        and not victory.ends_at_once(state)
    ):
        state.best_move_owed, state.best_mover = True, victims[0]
    if rules.talk == "speeches":
        state.speakers = _speaking_order(state)
    else:
        state.discussion_owed = rules.seconds
    state.ties, state.spoken, state.nominators = 0, (), {}


def _speaking_order(state: State) -> tuple[int, ...]:
    def seats_after(start: int) -> tuple[int, ...]:
        return tuple(sorted(state.alive - state.silenced, key=lambda seat: (seat <= start, seat)))

    if state.rules.day.opener == "after_last" and state.spoken:
        order = seats_after(state.spoken[-1])
        return order[1:] + order[:1]
    return seats_after(state.opener[1])


def open_best_move(state: State) -> None:
    assert state.best_mover
    state.best_move_owed, seconds = False, state.rules.day.best_move
    state.unnamed_best_move = state.best_mover
    state.open_step(public.BestMove(state.best_mover, seconds, alone=bool(state.news)), seconds, state.best_mover)


def tell_news(state: State) -> None:
    state.events, state.news = state.events + state.news, ()


def has_the_floor_for_best_move(state: State) -> bool:
    return state.phase in (Phase.BEST_MOVE, Phase.LAST_WORD) and state.seat == state.best_mover


def best_mover(state: State) -> int | None:
    """Whose best move can be entered now. One that was forgotten can be until the game ends."""
    return state.seat if has_the_floor_for_best_move(state) else state.unnamed_best_move


def name_best_move(state: State, *seats: int) -> None:
    mover = best_mover(state)
    if not mover:
        raise Refused("no_best_move")
    if mover in seats:
        raise Refused("best_move_self")
    state.unnamed_best_move = None
    state.emit(public.BestMoveNamed(mover, seats, at_night=state.phase in MASKED))


def say_colour(state: State, seat: int, *, colour: str) -> None:
    assert state.seat
    state.emit(public.ColourSaid(seat, state.seat, colour))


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
    if seat in state.cut_speeches and fouls.cut != "nothing":
        state.cut_speeches -= {seat}
        short = fouls.cut == "short_speech" or len(state.alive) <= fouls.endgame_seats
        seconds, length = (fouls.endgame_seconds, "short") if short else (fouls.cut_seconds, "cut")
    state.nomination, state.spoken = None, (*state.spoken, seat)
    state.open_step(public.SpeechOpened(seat, seconds, first, length), seconds, seat)


def may_mend_nominees(state: State) -> bool:
    """Until the day's first count."""
    return state.phase is not Phase.VOTE or not (state.counts or state.ties)


def nominate(state: State, seat: int, speaker: int | None = None) -> None:
    """The speaker's own, or one that was forgotten, which takes its place in the order of the speeches."""
    assert state.seat
    speaker = speaker or state.seat
    if not may_mend_nominees(state):
        raise Refused("vote_has_counts")
    if speaker not in state.spoken:
        raise Refused("has_not_spoken", seat=speaker)
    state.require_alive(seat)
    for nominee in state.nominees:
        if state.nominators[nominee] == speaker:
            raise Refused("one_nomination", seat=nominee)
    if seat in state.nominees:
        raise Refused("already_nominated", seat=seat)
    state.nominators = {**state.nominators, seat: speaker}
    state.nominees = tuple(sorted((*state.nominees, seat), key=lambda it: state.spoken.index(state.nominators[it])))
    late = state.phase is Phase.VOTE or speaker != state.seat
    if not late:
        state.nomination = seat
    state.emit(public.Nominated(seat, speaker, state.rules.day.repeats_nominee, state.nominees if late else None))


def withdraw(state: State) -> None:
    if not (state.nomination and state.seat):
        raise Refused("no_nomination")
    state.emit(public.Withdrawn(state.nomination, by=state.seat))
    state.nominees, state.nomination = without(state.nominees, state.nomination), None


def withdraw_by(state: State, speaker: int) -> None:
    """It mends the host's slip, so it is allowed where players may not withdraw."""
    if not may_mend_nominees(state):
        raise Refused("vote_has_counts")
    seat = next((nominee for nominee in state.nominees if state.nominators[nominee] == speaker), None)
    if seat is None:
        raise Refused("none_by", seat=speaker)
    state.emit(public.Withdrawn(seat, by=speaker, late=True))
    state.nominees = without(state.nominees, seat)
    state.nomination = None if state.nomination == seat else state.nomination


def open_discussion(state: State) -> None:
    seconds, state.discussion_owed = state.discussion_owed, None
    if state.opener[0] == state.day:
        state.open_step(public.DiscussionResumes(), seconds)
    else:
        state.opener = (state.day, 0)
        state.open_step(public.Discussion(state.rules.day.seconds), seconds)


def reveal_mayor(state: State, seat: int) -> None:
    state.require_alive(seat)
    if seat in state.mayors:
        raise Refused("already_mayor", seat=seat)
    if not state.role_of(seat).extra_votes:
        raise RefusedInSecret("not_mayor", seat=seat)
    state.mayors |= {seat}
    state.emit(public.MayorRevealed(seat))
