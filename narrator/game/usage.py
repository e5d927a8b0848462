"""Which commands a host ever says under a ruleset."""

from narrator.game.commands import VERBS, Verb
from narrator.game.ruleset import Ruleset


def verb_in_use(verb: Verb, rules: Ruleset) -> bool:
    return VERBS[verb].in_use(rules)
