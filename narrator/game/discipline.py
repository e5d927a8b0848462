"""Fouls, removals, and a player who goes home."""

from collections.abc import Mapping

from narrator.game import exits, night, public, secret, victory, voting
from narrator.game.commands import Command, Verb
from narrator.game.events import Refused, RefusedInSecret
from narrator.game.ruleset import TECHNICALS_TO_REMOVE
from narrator.game.state import FLOOR, MASKED, Phase, State, without

_AT_DAWN = {
    Verb.FOUL: secret.FoulAtDawn,
    Verb.TECHNICAL: secret.TechnicalAtDawn,
    Verb.REMOVE: secret.RemovalAtDawn,
    Verb.LEAVE: secret.LeavesAtDawn,
}


def total_fouls(state: State, seat: int) -> int:
    """Secret: it counts hidden fouls, and those that wait for dawn."""
    return len(state.foul_log.get(seat, ())) + state.held_for_dawn.count(Command(Verb.FOUL, (seat,)))


def would_remove(state: State, seat: int) -> bool:
    return 0 < state.rules.fouls.removes <= total_fouls(state, seat) + 1


def _total_technicals(state: State, seat: int) -> int:
    return state.technical_fouls.get(seat, 0) + state.held_for_dawn.count(Command(Verb.TECHNICAL, (seat,)))


def technical_would_remove(state: State, seat: int) -> bool:
    return _total_technicals(state, seat) + 1 >= TECHNICALS_TO_REMOVE


def _added(counts: Mapping[int, int], seat: int, change: int) -> dict[int, int]:
    return {it: count for it, count in {**counts, seat: counts.get(seat, 0) + change}.items() if count}


def _log_foul(state: State, seat: int, *, hidden: bool) -> None:
    state.foul_log = {**state.foul_log, seat: (*state.foul_log.get(seat, ()), hidden)}


def order(state: State, command: Command) -> None:
    """A foul, a technical foul, a removal or a departure. At night it waits for dawn."""
    (seat,) = command.numbers
    if seat not in state.leaving:
        state.require_alive(seat)
    if state.phase not in MASKED:
        _carry_out(state, command)
    elif any(held.numbers == (seat,) and held.verb in (Verb.REMOVE, Verb.LEAVE) for held in state.held_for_dawn):
        raise Refused("leaves_at_dawn", seat=seat)
    elif command.verb is Verb.FOUL and state.rules.fouls.hidden_at_night:
        state.hidden_fouls = _added(state.hidden_fouls, seat, 1)
        _log_foul(state, seat, hidden=True)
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
    if command.verb is Verb.FOUL:
        _foul(state, seat)
    elif command.verb is Verb.TECHNICAL:
        _technical(state, seat)
    elif command.verb is Verb.UNFOUL:
        _take_off_in_public(state, seat)
    else:
        _dismiss(state, seat, penalty=command.verb is Verb.REMOVE)


def _foul(state: State, seat: int) -> None:
    state.fouls = _added(state.fouls, seat, 1)
    _log_foul(state, seat, hidden=False)
    state.emit(public.FoulGiven(seat, state.fouls[seat]))
    state.untold_fouls += (public.FoulAnnounced(seat, state.fouls[seat] if state.version > 1 else None),)
    if state.phase not in FLOOR:
        tell_fouls(state)
    _penalise(state, seat, total_fouls(state, seat), hidden=False)


def _technical(state: State, seat: int) -> None:
    state.technical_fouls = _added(state.technical_fouls, seat, 1)
    state.emit(public.TechnicalFoul(seat, state.technical_fouls[seat]))
    if state.technical_fouls[seat] >= TECHNICALS_TO_REMOVE:
        _dismiss(state, seat, penalty=True)


def tell_fouls(state: State) -> None:
    state.emit(*state.untold_fouls)
    state.untold_fouls = ()


def unfoul(state: State, command: Command) -> None:
    """Take off the seat's latest foul; a technical one, if it has no other."""
    (seat,) = command.numbers
    state.require_alive(seat)
    log, held = state.foul_log.get(seat, ()), list(state.held_for_dawn)
    waiting = Command(Verb.FOUL if total_fouls(state, seat) else Verb.TECHNICAL, (seat,))
    if waiting in held:
        del held[max(index for index, it in enumerate(held) if it == waiting)]
        state.held_for_dawn = tuple(held)
        state.emit(secret.UnfoulAtNight(seat))
        return
    if not log and held.count(command) >= state.fouls.get(seat, 0) + state.technical_fouls.get(seat, 0):
        raise (RefusedInSecret if state.rules.fouls.hidden_at_night else Refused)("no_fouls")
    state.foul_log = {**state.foul_log, seat: log[:-1]}
    if len(log) == state.rules.fouls.cuts_speech:
        state.cut_speeches -= {seat}
    if log and log[-1]:
        state.hidden_fouls = _added(state.hidden_fouls, seat, -1)
        state.emit(secret.HiddenFoulTakenOff(seat, len(log) - 1))
    elif state.phase in MASKED:
        # Were the public count to fall now, it would tell that the seat has no foul from tonight.
        state.held_for_dawn += (command,)
        state.emit(secret.UnfoulAtNight(seat))
    else:
        _take_off_in_public(state, seat)


def _take_off_in_public(state: State, seat: int) -> None:
    if seat not in state.fouls:
        state.technical_fouls = _added(state.technical_fouls, seat, -1)
        state.emit(public.TechnicalTakenOff(seat, state.technical_fouls.get(seat, 0)))
        return
    fouls = state.fouls[seat]
    state.fouls = _added(state.fouls, seat, -1)
    state.untold_fouls = tuple(it for it in state.untold_fouls if it.seat != seat or (it.fouls or fouls) < fouls)
    state.emit(public.FoulTakenOff(seat, fouls - 1))
    if fouls == state.rules.fouls.silences and seat not in night.targets(state, "silence").values():
        state.silenced -= {seat}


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
    if victory.ends_at_once(state):
        return True
    if state.phase in (Phase.BEST_MOVE, Phase.LAST_WORD):
        return any(isinstance(event, public.LastWordLost) and event.seat == state.seat for event in state.events)
    if state.phase is Phase.DRAG:
        return not state.alive
    if state.alive == before.alive:
        return state.phase is Phase.SPEECH and state.seat in state.silenced
    if state.verdict or state.seat in before.alive - state.alive:
        return True
    if state.phase is Phase.LIFT and voting.bar_to_lift(state):
        return True
    vote_is_void = state.day in state.days_without_vote or (bool(before.nominees) and not state.nominees)
    return vote_is_void and state.phase in (Phase.VOTE, Phase.TIE_SPEECH, Phase.LIFT)
