"""A made-up table that plays a plausible game, for the demo and the benchmarks."""

import random

from narrator.game import engine, voting
from narrator.game.commands import Command, Verb
from narrator.game.events import Refused
from narrator.game.state import FLOOR, Phase, State


def _allowed(state: State, command: Command) -> bool:
    try:
        engine.apply(state, command)
    except Refused:
        return False
    return True


def _any_seat(state: State, verb: Verb, dice: random.Random, seats: list[int] | None = None) -> list[Command]:
    commands = [Command(verb, (seat,)) for seat in seats or sorted(state.alive)]
    allowed = [command for command in commands if _allowed(state, command)]
    return [dice.choice(allowed)] if allowed else []


def _night(state: State, dice: random.Random) -> list[Command]:
    if not state.call:
        return []
    role = state.rules.roles[state.call.role]
    if role.team and dice.random() < 0.15 and state.call.purpose == "act":
        return [Command(Verb.MISS)]
    if role.uses and dice.random() < 0.6:
        return []
    others = [seat for seat in sorted(state.alive) if not role.team or state.role_of(seat).side != role.side]
    return _any_seat(state, Verb.TARGET, dice, others)


def _free_vote(state: State, dice: random.Random) -> list[Command]:
    possible, candidates = voting.possible_votes(state), state.nominees or sorted(state.alive)
    most = dice.randint(min(possible, possible // 2 + 1), possible)
    counts = zip(
        (most, dice.randint(0, possible - most)), dice.sample(candidates, min(2, len(candidates))), strict=False
    )
    return [*(Command(Verb.VOTES_FOR, count) for count in counts if count[0]), Command(Verb.NEXT)]


def _floor(state: State, dice: random.Random) -> list[Command]:
    commands = []
    if state.phase is Phase.SPEECH and len(state.nominees) < 3 and dice.random() < 0.45:
        commands += _any_seat(state, Verb.NOMINATE, dice, sorted(state.alive - {state.seat}))
    if state.phase is Phase.DISCUSSION and dice.random() < 0.4:
        commands += _any_seat(state, Verb.MAYOR, dice)
    if dice.random() < 0.06 and (unfouled := sorted(state.alive - state.fouls.keys() - state.hidden_fouls.keys())):
        commands += _any_seat(state, Verb.FOUL, dice, unfouled) if state.rules.fouls.removes != 1 else []
    return [*commands, Command(Verb.NEXT)]


def moves(state: State, dice: random.Random) -> list[Command]:
    """What the host does in this step. If they leave it open, its timer runs out."""
    match state.phase:
        case Phase.SETUP:
            return [Command(Verb.DEAL), Command(Verb.START)]
        case Phase.NIGHT:
            return _night(state, dice)
        case Phase.DAWN:
            return [Command(Verb.MISS)]
        case Phase.BEST_MOVE:
            others = [seat for seat in state.seats if seat != state.seat]
            return [Command(Verb.BEST_MOVE, tuple(sorted(dice.sample(others, 3))))]
        case Phase.DRAG:
            return _any_seat(state, Verb.TARGET, dice)
        case Phase.VOTE if voting.is_free(state):
            return _free_vote(state, dice)
        case Phase.VOTE | Phase.LIFT if state.seconds is None:
            unused = voting.unused_votes(state)
            return [Command(Verb.VOTES, (dice.randint(unused // 4, max(unused * 3 // 4, min(unused, 1))),))]
    return _floor(state, dice) if state.phase in FLOOR else []
