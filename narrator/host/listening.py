"""Which commands the narrator takes by voice, and which of them it asks about first."""

from narrator.game.commands import Command, Verb
from narrator.game.ruleset import DRAW
from narrator.game.state import MASKED, Phase, State
from narrator.table.confirming import needs_confirming
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from narrator.table.view import View

CONFIRM_SECONDS = 5


def verbs(view: View, *, asking: bool) -> frozenset[Verb]:
    deaf = set()
    if view.phase is Phase.NIGHT:
        # Masked players still hear.
        deaf |= {Verb.TARGET, Verb.MISS}
    if view.phase in MASKED and view.rules.fouls.hidden_at_night:
        deaf |= {Verb.FOUL, Verb.UNFOUL}
    # A polite "thank you" must not end a paused speech, or close a free vote before its first count.
    if view.paused or (view.phase is Phase.VOTE and not view.counts):
        deaf.add(Verb.NEXT)
    return (view.verbs - deaf) | ({Verb.CONFIRM} if asking else set())


def fits(command: Command, view: View, allowed: frozenset[Verb]) -> bool:
    if command.verb is Verb.RULING and command.words[0] not in (*view.rules.sides, DRAW):
        return False
    return command.verb in allowed


def is_grave(state: State, command: Command) -> bool:
    """`needs_confirming`, for a caller who has a state and no table."""
    table = Table(Journal(new_header(state.rules, state.players)), VirtualClock())
    table.state = state
    return needs_confirming(command, table.view(), table.host_view(), spoken=True)
