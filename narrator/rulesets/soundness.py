"""What a ruleset's types cannot say: that its parts fit together into a game."""

from collections.abc import Iterator

from narrator.game import cast
from narrator.game.events import Refused
from narrator.game.ruleset import DRAW, MAFIA, TOWN, Ruleset


def faults(rules: Ruleset) -> Iterator[str]:
    """Later checks rely on earlier ones, so stop at the first."""
    yield from _names(rules)
    yield from _roles(rules)
    yield from _sets(rules)
    if (rules.day.talk == "discussion") != (rules.vote.method == "at_once"):
        yield '`vote.method` must be "at_once" when `day.talk` is "discussion", and only then.'
    if rules.vote.method == "at_once" and rules.vote.tie == "lift":
        yield '`vote.tie` must be "nobody" or "revote" when `vote.method` is "at_once".'
    if rules.cast.cards_only and not rules.night.awaits_shot:
        yield "`night.awaits_shot` must be true when `cast.cards_only` is."
    for key, decision in rules.decisions.items():
        value = rules.option(key)
        if not (value in decision.choices if decision.choices else decision.least <= float(value) <= decision.most):
            from_options = f"Set the option `{key}` under [options] to see what it allows."
            yield f"`{decision.sets[0]}` is {value!r}, which its table decision does not allow. {from_options}"


def _names(rules: Ruleset) -> Iterator[str]:
    night = rules.night
    named = {
        "cast.filler": [rules.cast.filler],
        "night.order": night.order,
        "night.meetings": [meeting.role for meeting in night.meetings],
        "night.shows_hand": [night.shows_hand] if night.shows_hand else [],
        **{f"cast.suggested.{size}": roles for size, roles in rules.cast.suggested.items()},
    }
    for key, roles in named.items():
        for role in set(roles) - rules.roles.keys():
            yield f"`{key}` names {role!r}. The roles are: {', '.join(rules.roles)}."
    if len(set(night.order)) < len(night.order):
        yield "`night.order` names a role twice."
    for key, roles in (("night.order", night.order), ("night.meetings", named["night.meetings"] or night.order)):
        if not any(rules.roles[role].team and rules.roles[role].side == MAFIA for role in roles):
            yield f"`{key}` must call the mafia's team role."


def _roles(rules: Ruleset) -> Iterator[str]:
    for name, role in rules.roles.items():
        if role.abilities and name not in rules.night.order:
            yield f"`roles.{name}` has abilities, so `night.order` must call it."
        if role.abilities and role.many and not role.team:
            yield f"`roles.{name}.many` needs `team = true`, since each call takes one choice."
        if role.seeks not in (*rules.sides, *rules.roles):
            yield f"`roles.{name}.seeks` is {role.seeks!r}. It must be a side or a role of this ruleset."
        if role.side == DRAW or (role.side not in (TOWN, MAFIA) and role.wins == "with_side"):
            yield f'`roles.{name}.side` must be "town" or "mafia", or else `wins` must say how it wins alone.'


def _sets(rules: Ruleset) -> Iterator[str]:
    sizes, least, most = rules.cast.suggested, rules.cast.min_players, rules.cast.max_players
    if least > most:
        yield "`cast.min_players` must not be above `cast.max_players`."
    if not all(size.isdecimal() and len(size) < 3 for size in sizes) or not any(int(size) <= least for size in sizes):
        yield f"The keys of `cast.suggested` must be head counts, and one must be {least} or less."
    for players in range(least, most + 1):
        try:
            cast.check(rules, players, cast.suggested(rules, players))
        except Refused as refusal:
            reason = " ".join([refusal.key.replace("_", " "), *(f"{k}={v}" for k, v in refusal.facts.items())])
            yield f"`cast.suggested` gives {players} players a set that the rules forbid ({reason})."
