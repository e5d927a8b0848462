"""Which commands a host ever says under a ruleset."""

from narrator.game.commands import Verb
from narrator.game.ruleset import Ruleset


def verb_in_use(verb: Verb, rules: Ruleset) -> bool:
    """A night's choice is keyed and never said, so `target` counts only where a seat can be taken along."""
    roles, speeches, method = rules.roles.values(), rules.day.talk == "speeches", rules.vote.method
    return {
        **dict.fromkeys((Verb.NOMINATE, Verb.NOMINATE_BY, Verb.ACCEPTED, Verb.HINT), speeches),
        Verb.WITHDRAW: speeches and rules.day.withdrawals,
        Verb.VOTES: method != "at_once",
        Verb.VOTES_AGAINST: method == "for_or_against",
        **dict.fromkeys((Verb.VOTES_FOR, Verb.OUT, Verb.TIE), method == "at_once"),
        **dict.fromkeys((Verb.KILLED, Verb.MISS), rules.night.awaits_shot),
        Verb.BEST_MOVE: rules.day.best_move > 0,
        Verb.TARGET: any(role.drags or role.bombs != "never" for role in roles),
        Verb.BOMB: any(role.bombs == "any_time" for role in roles),
        Verb.MAYOR: any(role.extra_votes for role in roles),
        Verb.TECHNICAL: rules.fouls.technical,
        Verb.FORFEIT: rules.fouls.forfeits,
    }.get(verb, True)
