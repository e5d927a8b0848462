"""Fouls, removals, and a player who goes home."""

from collections.abc import Mapping

from narrator.game import exits, night, public, secret, victory, voting
from narrator.game.events import Refused, RefusedInSecret
from narrator.game.marks import PENALTIES as PENALTIES
from narrator.game.state import FLOOR, MASKED, Order, Phase, State, without

_AT_DAWN = {"foul": secret.FoulAtDawn, "remove": secret.RemovalAtDawn, "leave": secret.LeavesAtDawn}


def _total(state: State, kind: str, seat: int) -> int:
    """Secret: it counts hidden fouls, and what waits for dawn."""
    given = len(state.foul_log.get(seat, ())) if kind == "foul" else state.penalties.get(kind, {}).get(seat, 0)
    return given + state.held_for_dawn.count(Order(kind, seat))


def total_fouls(state: State, seat: int) -> int:
    return _total(state, "foul", seat)


def would_remove(state: State, kind: str, seat: int) -> bool:
    """Whether one more foul, or penalty of this kind, would remove the seat."""
    removes = state.rules.fouls.removes if kind == "foul" else PENALTIES[kind].removes
    return 0 < removes <= _total(state, kind, seat) + 1


def _hides_fouls(state: State) -> bool:
    """Others may see the screen, and must not learn of a hidden foul from it."""
    return state.rules.fouls.hidden_at_night and state.phase not in MASKED


def foul_may_remove(state: State, seat: int) -> bool:
    """As far as an onlooker can tell. Where fouls are hidden, any seat may be one short."""
    return state.rules.fouls.removes > 0 if _hides_fouls(state) else would_remove(state, "foul", seat)


def is_known_to_remove(state: State, seat: int) -> bool:
    return not _hides_fouls(state) or state.rules.fouls.removes <= state.fouls.get(seat, 0) + 1


def _added(counts: Mapping[int, int], seat: int, change: int) -> dict[int, int]:
    return {it: count for it, count in {**counts, seat: counts.get(seat, 0) + change}.items() if count}


def _log_foul(state: State, seat: int, *, hidden: bool) -> None:
    state.foul_log = {**state.foul_log, seat: (*state.foul_log.get(seat, ()), hidden)}


def order(state: State, kind: str, seat: int) -> None:
    """A foul, another penalty, a removal or a departure. At night it waits for dawn."""
    if seat not in state.leaving:
        state.require_alive(seat)
    if state.phase not in MASKED:
        _carry_out(state, kind, seat)
    elif {Order("remove", seat), Order("leave", seat)} & set(state.held_for_dawn):
        raise Refused("leaves_at_dawn", seat=seat)
    elif kind == "foul" and state.rules.fouls.hidden_at_night:
        state.hidden_fouls = _added(state.hidden_fouls, seat, 1)
        _log_foul(state, seat, hidden=True)
        state.emit(secret.HiddenFoul(seat, total_fouls(state, seat)))
        _penalise(state, seat, total_fouls(state, seat), hidden=True)
    else:
        state.held_for_dawn += (Order(kind, seat),)
        state.emit(secret.TechnicalAtDawn(seat, kind) if kind in PENALTIES else _AT_DAWN[kind](seat))


def carry_out_held(state: State) -> None:
    """At dawn, in the order given. As by day, a win is checked after each removal."""
    held, state.held_for_dawn = state.held_for_dawn, ()
    for kind, seat in held:
        if seat in state.alive:
            _carry_out(state, kind, seat)
    for seat in sorted(state.hidden_fouls.keys() & state.alive):
        if 0 < state.rules.fouls.removes <= total_fouls(state, seat):
            _dismiss(state, seat, penalty=True)


def before_ruling(state: State) -> None:
    """What waits for dawn does not lapse in a night that the game does not outlast."""
    if state.phase in MASKED and state.version > 2:
        carry_out_held(state)


def _carry_out(state: State, kind: str, seat: int) -> None:
    if kind == "foul":
        _foul(state, seat)
    elif kind == "unfoul":
        _take_off_in_public(state, seat)
    elif kind in PENALTIES:
        _penalty(state, kind, seat)
    else:
        _dismiss(state, seat, penalty=kind == "remove")


def _foul(state: State, seat: int) -> None:
    state.fouls = _added(state.fouls, seat, 1)
    _log_foul(state, seat, hidden=False)
    state.emit(public.FoulGiven(seat, state.fouls[seat]))
    state.untold_fouls += (public.FoulAnnounced(seat, state.fouls[seat] if state.version > 1 else None),)
    if state.phase not in FLOOR:
        tell_fouls(state)
    _penalise(state, seat, total_fouls(state, seat), hidden=False)


def _count_penalty(state: State, kind: str, seat: int, change: int) -> int:
    state.penalties = {**state.penalties, kind: _added(state.penalties.get(kind, {}), seat, change)}
    return state.penalties[kind].get(seat, 0)


def _penalty(state: State, kind: str, seat: int) -> None:
    count = _count_penalty(state, kind, seat, 1)
    state.emit(public.TechnicalFoul(seat, count, kind))
    if 0 < PENALTIES[kind].removes <= count:
        _dismiss(state, seat, penalty=True)


def tell_fouls(state: State) -> None:
    state.emit(*state.untold_fouls)
    state.untold_fouls = ()


def unfoul(state: State, seat: int) -> None:
    """Take off the seat's latest foul; another penalty, if it has no foul."""
    state.require_alive(seat)
    log, held = state.foul_log.get(seat, ()), list(state.held_for_dawn)
    pardon = Order("unfoul", seat)
    waiting = Order(next((kind for kind in ("foul", *PENALTIES) if _total(state, kind, seat)), "foul"), seat)
    if waiting in held:
        del held[max(index for index, it in enumerate(held) if it == waiting)]
        state.held_for_dawn = tuple(held)
        state.emit(secret.UnfoulAtNight(seat))
        return
    known = sum(counts.get(seat, 0) for counts in (state.fouls, *state.penalties.values()))
    if not log and held.count(pardon) >= known:
        raise (RefusedInSecret if state.rules.fouls.hidden_at_night else Refused)("no_fouls")
    state.foul_log = {**state.foul_log, seat: log[:-1]}
    if len(log) == state.rules.fouls.cuts_speech:
        state.cut_speeches -= {seat}
    if log and log[-1]:
        state.hidden_fouls = _added(state.hidden_fouls, seat, -1)
        state.emit(secret.HiddenFoulTakenOff(seat, len(log) - 1))
    elif state.phase in MASKED:
        # Were the public count to fall now, it would tell that the seat has no foul from tonight.
        state.held_for_dawn += (pardon,)
        state.emit(secret.UnfoulAtNight(seat))
    else:
        _take_off_in_public(state, seat)


def _take_off_in_public(state: State, seat: int) -> None:
    if seat not in state.fouls:
        kind = next(kind for kind in PENALTIES if seat in state.penalties.get(kind, ()))
        state.emit(public.TechnicalTakenOff(seat, _count_penalty(state, kind, seat, -1), kind))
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
