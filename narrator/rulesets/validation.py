"""What a ruleset's types cannot say: that its parts fit together into a game."""

from collections.abc import Iterator

from narrator.game import cast
from narrator.game.commands import Command, Verb, parse
from narrator.game.events import Refused
from narrator.game.ruleset import DRAW, MAFIA, TOWN, Role, Ruleset
from narrator.rulesets.options import allowed

MAX_ROLES = 50


def faults(rules: Ruleset) -> Iterator[str]:
    """Later checks rely on earlier ones, so stop at the first."""
    if len(rules.roles) > MAX_ROLES or len(rules.night.meetings) > MAX_ROLES:
        yield f"`roles` and `night.meetings` must each have at most {MAX_ROLES} entries."
    yield from _names(rules)
    yield from _roles(rules)
    yield from _sets(rules)
    yield from _mechanisms(rules)
    yield from _decisions(rules)


def _mechanisms(rules: Ruleset) -> Iterator[str]:
    if (rules.day.talk == "discussion") != (rules.vote.method == "at_once"):
        yield '`vote.method` must be "at_once" when `day.talk` is "discussion", and only then.'
    if rules.vote.method == "at_once" and rules.vote.tie == "lift":
        yield '`vote.tie` must be "nobody" or "revote" when `vote.method` is "at_once".'
    if rules.cast.cards_only and not rules.night.awaits_shot:
        yield "`night.awaits_shot` must be true when `cast.cards_only` is."
    if rules.fouls.hidden_at_night and rules.fouls.silences:
        yield "`fouls.silences` must be 0 when `fouls.hidden_at_night` is true, since a silence is announced."


def _decisions(rules: Ruleset) -> Iterator[str]:
    for key, decision in rules.decisions.items():
        if not decision.sets:
            yield f"`decisions.{key}.sets` must name a key."
        for path in decision.sets:
            value = rules.value_at(path)
            in_range = isinstance(value, int | float) and decision.least <= value <= decision.most
            if not (value in decision.choices if decision.choices else in_range):
                yield f"`{path}` is {value!r}. As the option `{key}`, it must be {allowed(decision)}."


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
        for role in sorted(set(roles) - rules.roles.keys()):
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
        if role.side in (TOWN, MAFIA) and role.wins != "with_side":
            yield f'`roles.{name}.wins` must be "with_side", unless `side` names a side of its own.'
        ruling = Command(Verb.RULING, words=(role.side,))
        if parse(str(ruling)) != ruling:
            yield f'`roles.{name}.side` must be another word: "{ruling}" already means something else.'
        if rules.day.talk != "discussion" and (role.extra_votes or role.bombs == "any_time"):
            key = "extra_votes" if role.extra_votes else "bombs"
            yield f'`roles.{name}.{key}` works in a discussion, so `day.talk` must be "discussion".'
        if role.team and sum(other.team and other.side == role.side for other in rules.roles.values()) > 1:
            yield f"`roles.{name}.team` must be true for only one role of a side."
    filler = rules.roles[rules.cast.filler]
    if filler != Role(side=TOWN, many=True):
        yield f'`cast.filler` must name a role with only side = "town" and many = true, unlike {rules.cast.filler!r}.'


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
