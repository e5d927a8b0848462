"""The night's choices take effect together, and the table wakes."""

from narrator.game import day, discipline, exits, night, public, secret, victory
from narrator.game.state import State


def _shooter(state: State) -> str | None:
    """The role whose shot the table expects to hear of tonight."""
    calls = (call for call in night.script(state) if call.purpose == "act")
    return next((call.role for call in calls if "kill" in night.abilities(state, call.role)), None)


def shot_missing(state: State) -> bool:
    shooter = _shooter(state)
    return state.rules.night.awaits_shot and shooter is not None and shooter not in state.choices


def open_dawn(state: State) -> None:
    state.open_step(public.ShotAwaited(), None)


def enter_shot(state: State, seat: int | None = None) -> None:
    shooter = _shooter(state)
    assert shooter
    night.choose_for(state, shooter, seat)


def may_mend_shot(state: State) -> bool:
    """Until the day has built on the morning's news: a nomination, a second speech, a reveal, or another exit."""
    dawn = state.at_dawn
    if not dawn or not _shooter(state) or state.forfeited or (state.verdict and state.verdict.reason == "ruling"):
        return False
    causes = {gone.cause for gone in state.exits[len(dawn.exits) :]}
    has_moved_on = state.nominees or len(state.spoken) > 1 or state.mayors != dawn.mayors or not state.vote_owed
    return not has_moved_on and causes <= {"killed", "removed", "went_home"}


def shoot_again(state: State, seat: int | None) -> None:
    """Go back to the night's end with another shot, and wake the table. The checks stand."""
    assert state.at_dawn
    now = state.copy()
    vars(state).update(vars(state.at_dawn), turn=now.turn, roles=now.roles, keyed=now.keyed)
    enter_shot(state, seat)
    dead = {gone.seat for gone in now.exits[len(state.exits) :] if gone.cause == "killed"}
    state.events = (public.ShotMended(sorted(dead - victims(state))).on(state.day), *state.events)
    wake(state)


def victims(state: State) -> set[int]:
    protected = set(night.targets(state, "protect").values())
    dead = set()
    for name, seat in night.targets(state, "kill").items():
        role = state.rules.roles[name]
        saved = seat in protected and not role.pierces
        if not saved:
            dead.add(seat)
        backfires = role.backfires == "always" or (role.backfires == "unless_saved" and not saved)
        shooter = night.actor(state, night.tonight(state), name)
        if backfires and shooter and state.role_of(seat).side == role.side:
            dead.add(shooter)
    return {seat for seat in dead if not state.role_of(seat).immune}


def wake(state: State) -> None:
    state.at_dawn, state.since_dawn = state.copy(), ()
    state.at_dawn.events = ()
    tonight, marked, shots = night.tonight(state), victims(state), _shooter(state) is not None
    state.nights += (tonight,)
    choices = [(role, night.actor(state, tonight, role), seat) for role, seat in state.choices.items()]
    state.emit(secret.NightEnded(choices))

    # The greeting comes first, but depends on the removals: a shot at a removed seat is a miss.
    earlier, state.events = state.events, ()
    discipline.carry_out_held(state)
    orders, state.events = state.events, earlier
    dead = sorted(marked & state.alive)
    state.emit(public.Morning("deaths" if dead else state.rules.night.miss_greeting if shots else "no_shot"), *orders)

    for seat in dead:
        exits.take_out(state, seat, "killed")
    for seat in sorted(set(night.targets(state, "silence").values()) & state.alive):
        discipline.silence(state, seat)
    state.misses = state.misses + 1 if shots and not dead else 0
    victory.judge(state)
    victory.judge_misses(state)
    day.plan(state, dead)
    if state.best_move_owed and state.rules.day.best_move_masked:
        state.events, state.news = earlier, state.events[len(earlier) :]
