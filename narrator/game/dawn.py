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
