"""The night's fixed script, and the choices keyed in during it."""

from collections.abc import Mapping
from typing import Any

from narrator.game import public, secret
from narrator.game.events import Refused, RefusedInSecret, Secret
from narrator.game.ruleset import Ability, Ruleset
from narrator.game.state import Call, PastNight, State


def wakes_with(rules: Ruleset, called: str, role: str) -> bool:
    return role == called or (rules.roles[called].team and rules.roles[role].side == rules.roles[called].side)


def has_chosen_length(rules: Ruleset) -> bool:
    """The table has set the length of a call, which then holds with no host too."""
    return any("night.seconds" in it.sets and it.default != rules.night.seconds for it in rules.decisions.values())


def script(state: State) -> tuple[Call, ...]:
    rules, night = state.rules, state.rules.night
    # The dead are called too, and with a hidden set so are roles never dealt: a shorter night would tell on them.
    announced = set(state.roles.values() if state.roles and not rules.cast.hidden else rules.roles)

    def is_called(role: str) -> bool:
        return any(wakes_with(rules, role, other) for other in announced)

    # A set with no night role still has a night, in which the first of the script is called.
    if state.day == 1 and night.meetings:
        meetings = [it for it in night.meetings if is_called(it.role)] or night.meetings[:1]
        return tuple(Call(it.role, "meet", it.seconds or night.meeting_seconds) for it in meetings)
    called = [role for role in night.order if is_called(role)] or night.order[:1]
    seconds = night.no_host_seconds if state.no_host and not has_chosen_length(rules) else night.seconds
    acts = [Call(role, "act", rules.roles[role].seconds or seconds) for role in called]
    reports = [Call(it.role, "report", it.seconds) for it in acts if "watch" in rules.roles[it.role].abilities]
    return (*acts, *reports)


def fall(state: State) -> None:
    state.day, state.at_dawn = state.day + 1, None
    state.nominees, state.silenced, state.best_mover = (), frozenset(), None
    state.calls, state.choices, state.vote_owed = script(state), {}, True
    state.keyed, state.settle_owed = {}, state.day == 1 and state.rules.night.settle_seconds > 0
    state.emit(public.Nightfall())


def open_call(state: State) -> None:
    if not state.calls:
        state.settle_owed, seconds = False, state.rules.night.settle_seconds
        state.open_step(public.Settling(seconds), seconds)
        return
    call, state.calls = state.calls[0], state.calls[1:]
    rules, hand = state.rules, state.rules.night.shows_hand
    wakes = hand and state.day == 1 and wakes_with(rules, call.role, hand) and call.purpose != "report"
    shows = wakes and (rules.cast.hidden or hand in state.roles.values())
    resting = state.version > 1 and call.purpose != "meet" and not abilities(state, call.role)
    called = public.RoleCalled(call.role, call.purpose, hand if shows else None, resting, state.no_host)
    state.open_step(called, call.seconds, None, call)
    state.emit(*answers(state))


def close_call(state: State) -> None:
    if state.call:
        state.emit(public.CallEnded(state.call.role, state.call.purpose, state.no_host))


def answers(state: State) -> list[Secret]:
    """All that the called role has been shown in this call, and that still stands."""
    call = state.call
    if not call or call.role not in state.choices or idle(state, call.role):
        return []
    if call.purpose == "report":
        found = visitors(state, tonight(state), call.role)
        return [secret.Watched(call.role, **found)] if found else []
    found = check(state, tonight(state), call.role)
    return [
        secret.Chosen(call.role, state.choices[call.role]),
        *([secret.Checked(call.role, **found)] if found else []),
    ]


def is_final(state: State, role: str) -> bool:
    """With no host, a role could otherwise check every seat in one call."""
    return state.no_host and check(state, tonight(state), role) is not None


def tonight(state: State) -> PastNight:
    return PastNight(state.day, state.alive, state.choices)


def targets(state: State, ability: Ability) -> dict[str, int]:
    """The seats chosen in the latest night, by each role with this ability."""
    return {role: seat for role, seat in state.choices.items() if seat and ability in abilities(state, role)}


def actor(state: State, night: PastNight, role: str) -> int | None:
    """The seat that acts for a call: of a team, its lowest living one."""
    awake = (seat for seat in night.alive if seat in state.roles and wakes_with(state.rules, role, state.roles[seat]))
    return min(awake, default=None)


def abilities(state: State, role: str) -> tuple[Ability, ...]:
    """What a role can do tonight."""
    all_of_them, first_kill = state.rules.roles[role].abilities, state.rules.first_kill(state.players) == "on"
    return all_of_them if first_kill or state.day > 1 else tuple(it for it in all_of_them if it == "check")


def idle(state: State, role: str) -> secret.Idle | None:
    """Why a called role cannot act, so that the host acts the step out."""
    if state.roles and actor(state, tonight(state), role) is None:
        return "dead"
    used = sum(night.choices.get(role) is not None for night in state.nights)
    if 0 < state.rules.roles[role].uses <= used:
        return "spent"
    return None if abilities(state, role) else "resting"


def choose(state: State, seat: int | None = None) -> None:
    call = state.call
    if not call or call.purpose != "act":
        raise Refused("no_choice_now")
    if is_final(state, call.role):
        raise RefusedInSecret("choice_is_final")
    choose_for(state, call.role, seat)


def choose_for(state: State, role: str, seat: int | None) -> None:
    if reason := idle(state, role):
        if state.rules.night.awaits_shot and "kill" in abilities(state, role):
            # It passes for a miss: being asked for it again at dawn would tell the table that the shooter is gone.
            state.choices = {**state.choices, role: None}
        state.emit(secret.ChoiceIgnored(role, reason))
        return
    if seat:
        _require_allowed(state, role, seat)
    state.choices = {**state.choices, role: seat}
    state.emit(secret.Chosen(role, seat))
    if found := check(state, tonight(state), role):
        state.emit(secret.Checked(role, **found))


def _require_allowed(state: State, name: str, seat: int) -> None:
    role = state.rules.roles[name]
    if role.targets == "any_seat":
        return
    state.require_alive(seat)
    if role.targets == "other_sides" and state.roles and state.role_of(seat).side == role.side:
        raise RefusedInSecret("own_side")
    if seat == actor(state, tonight(state), name):
        if role.self_target == "never":
            raise RefusedInSecret("not_self")
        if role.self_target == "once" and any(night.choices.get(name) == seat for night in state.nights):
            raise RefusedInSecret("self_once")
    if not role.repeats and state.nights and state.nights[-1].choices.get(name) == seat:
        raise RefusedInSecret("same_seat")


def check(state: State, night: PastNight, name: str) -> Mapping[str, Any] | None:
    role, seat = state.rules.roles[name], night.choices.get(name)
    if not seat or not state.roles or "check" not in role.abilities:
        return None
    return {"seat": seat, "answer": state.rules.finds(name, state.roles[seat])}


def visitors(state: State, night: PastNight, name: str) -> Mapping[str, Any] | None:
    seat = night.choices.get(name)
    if not seat or not state.roles or "watch" not in state.rules.roles[name].abilities:
        return None
    came = {actor(state, night, role) for role, chosen in night.choices.items() if chosen == seat}
    return {"seat": seat, "visitors": sorted(filter(None, came - {actor(state, night, name)}))}
