"""Two roles were keyed on the wrong seats."""

from typing import Any

from narrator.game import night, secret, victory
from narrator.game.events import RefusedInSecret
from narrator.game.state import MASKED, Phase, State


def _answers(state: State) -> list[dict[str, Any]]:
    """Every answer that the host has given, as the roles now stand."""
    nights = [*state.nights, *([night.tonight(state)] if state.phase in MASKED else [])]
    unreported = {call.role for call in state.calls if call.purpose == "report"}
    answers = []
    for past in nights:
        for role in past.choices:
            reported = past.day < state.day or role not in unreported
            found = (night.check(state, past, role), night.visitors(state, past, role) if reported else None)
            answers += [{"night": past.day, "role": role, **answer} for answer in found if answer]
    return answers


def swap(state: State, one: int, other: int) -> None:
    if state.no_host:
        raise RefusedInSecret("no_host")
    if not state.roles:
        raise RefusedInSecret("nothing_to_swap")
    before, filler = _answers(state), state.rules.cast.filler
    state.roles = {**state.roles, one: state.roles.get(other, filler), other: state.roles.get(one, filler)}
    changed = [now for was, now in zip(before, _answers(state), strict=True) if was != now]
    state.emit(secret.Swapped((one, other), state.roles, changed))
    if state.phase not in (Phase.SETUP, *MASKED):
        if state.verdict and state.verdict.reason in ("count", "voted_out"):
            state.verdict = None
        victory.judge(state)
