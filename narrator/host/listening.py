"""Which commands the narrator takes by voice, and which of them it asks about first."""

from narrator.game import discipline
from narrator.game.commands import Command, Verb
from narrator.game.ruleset import DRAW
from narrator.game.state import MASKED, Phase, State
from narrator.table.view import View

CONFIRM_SECONDS = 5


def verbs(view: View, *, asking: bool) -> frozenset[Verb]:
    deaf = set()
    if view.phase is Phase.NIGHT:
        # Masked players still hear.
        deaf |= {Verb.TARGET, Verb.MISS}
    if view.phase in MASKED and view.rules.fouls.hidden_at_night:
        deaf.add(Verb.FOUL)
    # A polite "thank you" must not end a paused speech, or close a free vote before its first count.
    if view.paused or (view.phase is Phase.VOTE and not view.counts):
        deaf.add(Verb.NEXT)
    return (view.verbs - deaf) | ({Verb.CONFIRM} if asking else set())


def fits(command: Command, view: View, allowed: frozenset[Verb]) -> bool:
    if command.verb is Verb.RULING and command.words[0] not in (*view.rules.sides, DRAW):
        return False
    return command.verb in allowed


def is_grave(state: State, command: Command) -> bool:
    if command.verb is Verb.RULING:
        return True
    if command.verb not in (Verb.FOUL, Verb.REMOVE, Verb.LEAVE):
        return False
    (seat,) = command.numbers
    present = seat in state.alive or seat in state.leaving
    return present and (command.verb is not Verb.FOUL or discipline.would_remove(state, seat))
