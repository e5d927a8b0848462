"""Which commands the narrator takes by voice."""

from narrator.game.commands import Command, Verb
from narrator.game.ruleset import DRAW
from narrator.game.state import MASKED, Phase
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
