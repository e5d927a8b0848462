"""Fouls, removals, and a player who goes home."""

from narrator.game import exits, public, secret, victory, voting
from narrator.game.commands import Command, Verb
from narrator.game.events import Refused
from narrator.game.state import FLOOR, MASKED, Phase, State, without

_AT_DAWN = {Verb.FOUL: secret.FoulAtDawn, Verb.REMOVE: secret.RemovalAtDawn, Verb.LEAVE: secret.LeavesAtDawn}


def total_fouls(state: State, seat: int) -> int:
    """Secret: it counts hidden fouls, and those that wait for dawn."""
    waiting = state.held_for_dawn.count(Command(Verb.FOUL, (seat,)))
    return state.fouls.get(seat, 0) + state.hidden_fouls.get(seat, 0) + waiting


def would_remove(state: State, seat: int) -> bool:
    return 0 < state.rules.fouls.removes <= total_fouls(state, seat) + 1


def order(state: State, command: Command) -> None:
    """A foul, a removal or a departure. At night it waits for dawn."""
    (seat,) = command.numbers
    if seat not in state.leaving:
        state.require_alive(seat)
    if state.phase not in MASKED:
        _carry_out(state, command)
    elif any(held.numbers == (seat,) and held.verb is not Verb.FOUL for held in state.held_for_dawn):
        raise Refused("leaves_at_dawn", seat=seat)
    elif command.verb is Verb.FOUL and state.rules.fouls.hidden_at_night:
        state.hidden_fouls = {**state.hidden_fouls, seat: state.hidden_fouls.get(seat, 0) + 1}
        state.emit(secret.HiddenFoul(seat, total_fouls(state, seat)))
        _penalise(state, seat, total_fouls(state, seat), hidden=True)
    else:
        state.held_for_dawn += (command,)
        state.emit(_AT_DAWN[command.verb](seat))


def carry_out_held(state: State) -> None:
    """At dawn, in the order given. As by day, a win is checked after each removal."""
    held, state.held_for_dawn = state.held_for_dawn, ()
    for command in held:
        if command.numbers[0] in state.alive:
            _carry_out(state, command)
    for seat in sorted(state.hidden_fouls.keys() & state.alive):
        if 0 < state.rules.fouls.removes <= total_fouls(state, seat):
            _dismiss(state, seat, penalty=True)


def _carry_out(state: State, command: Command) -> None:
    (seat,) = command.numbers
    if command.verb is not Verb.FOUL:
        _dismiss(state, seat, penalty=command.verb is Verb.REMOVE)
        return
    state.fouls = {**state.fouls, seat: state.fouls.get(seat, 0) + 1}
    state.emit(public.FoulGiven(seat, state.fouls[seat]))
    state.untold_fouls += (seat,)
    if state.phase not in FLOOR:
        tell_fouls(state)
    _penalise(state, seat, total_fouls(state, seat), hidden=False)


def tell_fouls(state: State) -> None:
    state.emit(*map(public.FoulAnnounced, state.untold_fouls))
    state.untold_fouls = ()


def _penalise(state: State, seat: int, fouls: int, *, hidden: bool) -> None:
    rules = state.rules.fouls
    if fouls == rules.cuts_speech:
        state.cut_speeches |= {seat}
    if hidden:
        return
    if fouls == rules.silences and seat in state.alive:
        tell_fouls(state)
        silence(state, seat)
    if 0 < rules.removes <= fouls:
        tell_fouls(state)
        _dismiss(state, seat, penalty=True)


def silence(state: State, seat: int) -> None:
    if seat not in state.silenced:
        state.silenced |= {seat}
        state.speakers = without(state.speakers, seat)
        state.emit(public.Silenced(seat))


def _dismiss(state: State, seat: int, *, penalty: bool) -> None:
    if seat not in state.alive:
        # It was leaving anyway, so only its last word is lost.
        state.last_words = without(state.last_words, seat)
        state.best_move_owed &= seat != state.best_mover
        state.emit(public.LastWordLost(seat, removed=penalty))
        return
    exits.take_out(state, seat, "removed" if penalty else "went_home")
    if penalty and state.rules.fouls.removal_cancels_vote:
        state.days_without_vote |= {state.day if state.vote_owed else state.day + 1}
    voting.lose_voter(state)
    victory.judge(state)


def interrupts(state: State, before: State) -> bool:
    """Whether the order just carried out ends the present step."""
    if state.phase in (Phase.BEST_MOVE, Phase.LAST_WORD):
        return any(isinstance(event, public.LastWordLost) and event.seat == state.seat for event in state.events)
    if state.phase is Phase.DRAG:
        return not state.alive
    if state.alive == before.alive:
        return state.phase is Phase.SPEECH and state.seat in state.silenced
    if state.verdict or state.seat in before.alive - state.alive:
        return True
    if state.phase is Phase.LIFT and voting.all_tied(state):
        return True
    vote_is_void = state.day in state.days_without_vote or (bool(before.nominees) and not state.nominees)
    return vote_is_void and state.phase in (Phase.VOTE, Phase.TIE_SPEECH, Phase.LIFT)
