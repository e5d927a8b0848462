"""Who has won."""

from collections.abc import Sequence

from narrator.game import public
from narrator.game.events import Refused
from narrator.game.ruleset import DRAW, MAFIA, TOWN, Role, Ruleset
from narrator.game.state import State, Verdict


def by_count(rules: Ruleset, living: Sequence[Role]) -> str | None:
    town = sum(role.side == TOWN for role in living)
    mafia = sum(role.side == MAFIA for role in living)
    hunters = {role.side for role in living if role.wins == "last_standing"}
    if len(hunters) == 1 and not town and not mafia:
        return hunters.pop()
    if not mafia:
        return None if hunters else TOWN if town else DRAW
    others = len(living) - mafia if rules.victory.count_neutrals else town
    return MAFIA if mafia > others or (mafia == others and not rules.victory.outnumber) else None


def judge(state: State) -> None:
    """Fix the winner, once any chain of deaths has finished."""
    if state.verdict or not state.alive:
        state.drags = ()
    if state.verdict or state.drags:
        return
    for gone in state.exits:
        role = state.role_of(gone.seat)
        if gone.cause == "voted" and role.wins == "voted_out":
            state.verdict = Verdict(role.side, "voted_out")
            return
    if state.roles or not state.alive:
        winner = by_count(state.rules, [state.role_of(seat) for seat in state.alive])
        state.verdict = Verdict(winner, "count") if winner else None


def ends_at_once(state: State) -> bool:
    """A side has won, and the rules give no last word after that."""
    return state.verdict is not None and not state.rules.day.final_word


def judge_misses(state: State) -> None:
    """At dawn: so many misses in a row, with nobody leaving on the days between them."""
    needed = state.rules.victory.misses
    between = range(state.day - needed + 1, state.day)
    if not state.verdict and 0 < needed <= state.misses and not any(gone.day in between for gone in state.exits):
        state.verdict = Verdict(TOWN, "misses")


def judge_quiet(state: State) -> None:
    """As a day ends: nobody has left for so many nights and days. Night 1 never counts."""
    last_exit = max((gone.day for gone in state.exits), default=1)
    rules = state.rules.victory
    if not state.verdict and rules.draws and state.day - last_exit >= rules.quiet_rounds:
        state.verdict = Verdict(DRAW, "quiet")


def rule(state: State, side: str) -> None:
    if side not in (*state.rules.sides, DRAW):
        raise Refused("no_such_side")
    state.verdict = Verdict(side, "forfeit" if state.forfeited else "ruling")


def forfeit(state: State, seat: int) -> None:
    """A winner that is already fixed stays. With cards only, the host must name the winner."""
    state.forfeited = seat
    state.emit(public.Forfeited(seat))
    if state.roles:
        winner = MAFIA if state.role_of(seat).side == TOWN else TOWN
        state.verdict = state.verdict or Verdict(winner, "forfeit")
    elif not state.verdict:
        state.open_step(public.WinnerAwaited(), None, state.seat, state.call)


def open_over(state: State) -> None:
    assert state.verdict
    state.last_words = ()
    state.open_step(public.GameOver(state.verdict.winner, state.verdict.reason), None)
