"""The set of roles: suggesting it, checking it, and seating it."""

from collections import Counter
from collections.abc import Sequence

from narrator.game import night, public, secret, victory
from narrator.game.events import Refused, RefusedInSecret
from narrator.game.ruleset import MAFIA, Ruleset
from narrator.game.state import MASKED, State


def filled(rules: Ruleset, players: int, roles: Sequence[str]) -> tuple[str, ...]:
    return (*roles, *[rules.cast.filler] * (players - len(roles)))


def suggested(rules: Ruleset, players: int) -> tuple[str, ...]:
    size = max((size for size in rules.cast.suggested if int(size) <= players), key=int)
    return filled(rules, players, rules.cast.suggested[size])


def to_deal(state: State) -> tuple[str, ...]:
    return state.cast or suggested(state.rules, state.players)


def _mafia(rules: Ruleset, roles: Sequence[str]) -> int:
    return sum(rules.roles[role].side == MAFIA for role in roles)


def lopsided(rules: Ruleset, roles: Sequence[str]) -> str | None:
    """The key of a warning, if a set strays from about one mafia in three or four."""
    mafia, usual = _mafia(rules, roles), _mafia(rules, suggested(rules, len(roles)))
    if mafia < min(usual, round(len(roles) / 4)):
        return "few_mafia"
    return "many_mafia" if mafia > max(usual, len(roles) // 3) else None


def _require_known(rules: Ruleset, roles: Sequence[str]) -> None:
    for role in roles:
        if role not in rules.roles:
            raise RefusedInSecret("no_such_role", name=role, roles=list(rules.roles))


def check(rules: Ruleset, players: int, roles: Sequence[str]) -> None:
    """Refuse a set that the rules forbid, or that has already won."""
    _require_known(rules, roles)
    if len(roles) != players:
        raise RefusedInSecret("set_size", count=len(roles), players=players)
    counts, wanted = Counter(roles), Counter(suggested(rules, players))
    # The filler comes last, since its count is only ever wrong because another is.
    for name, role in sorted(rules.roles.items(), key=lambda item: item[0] == rules.cast.filler):
        if rules.cast.fixed and counts[name] != wanted[name]:
            raise RefusedInSecret("set_is_fixed", role=name, count=counts[name], wanted=wanted[name])
        if counts[name] > 1 and not role.many:
            raise RefusedInSecret("role_repeated", role=name)
        if counts[name] and players < role.min_players:
            raise RefusedInSecret("role_needs_players", role=name, players=role.min_players)
    mafia = _mafia(rules, roles)
    if rules.cast.mafia_share == "required" and not 3 * mafia <= players <= 4 * mafia:
        raise RefusedInSecret("mafia_share", count=mafia, players=players)
    if victory.by_count(rules, [rules.roles[role] for role in roles]):
        raise RefusedInSecret("already_won")


def enter_role(state: State, seat: int, role: str) -> None:
    _require_known(state.rules, [role])
    state.roles = {**state.roles, seat: role}
    state.emit(secret.RoleEntered(seat, role))


def enter_role_late(state: State, seat: int, role: str) -> None:
    """A referee with real cards learns the roles as they wake."""
    if not state.takes_roles:
        raise RefusedInSecret("roles_closed")
    _require_known(state.rules, [role])
    state.keyed = {**state.keyed, seat: role}
    state.emit(secret.RoleEntered(seat, role))
    roles = {seat: state.keyed.get(seat, state.rules.cast.filler) for seat in state.seats}
    if Counter(roles.values()) == Counter(to_deal(state)):
        state.roles, state.keyed = roles, {}
        state.emit(secret.Seated(roles))
        if state.phase not in MASKED:
            victory.judge(state)


def missing(state: State) -> tuple[str, ...]:
    """The roles that a set keyed after the start still lacks. If it lacks none, those that it has too many of."""
    if not (state.takes_roles and state.keyed):
        return ()
    filler = state.rules.cast.filler
    keyed, wanted = (Counter(it for it in roles if it != filler) for roles in (state.keyed.values(), to_deal(state)))
    return tuple(((wanted - keyed) or (keyed - wanted)).elements())


def choose_set(state: State, *named: str) -> None:
    roles = filled(state.rules, state.players, named) if named else ()
    if roles:
        check(state.rules, state.players, roles)
    state.cast, state.roles = roles, {}
    _warn(state, to_deal(state))


def deal(state: State, *roles: str) -> None:
    check(state.rules, state.players, roles)
    state.roles = dict(enumerate(roles, 1))
    state.emit(secret.Dealt(state.roles))
    if state.no_host and state.version > 2:
        state.emit(public.RolesDealt(again=state.deals > 0))
    state.deals += 1


def _warn(state: State, roles: Sequence[str]) -> None:
    if warning := lopsided(state.rules, roles):
        state.emit(secret.FewMafia() if warning == secret.FewMafia.kind else secret.ManyMafia())


def announced(state: State) -> Sequence[str]:
    """The roles that the table is told of. A hidden set may hold any that the head count allows."""
    if state.rules.cast.hidden:
        return [name for name, role in state.rules.roles.items() if role.min_players <= state.players]
    return list(state.roles.values()) if len(state.roles) == state.players else to_deal(state)


def _bears(state: State, key: str) -> bool:
    """Whether a table decision can matter in this game."""
    rules, decision = state.rules, state.rules.decisions[key]
    match decision.sets[0].split("."):
        case ["roles", role, _]:
            return role in announced(state)
        case ["vote", "silenced_vote"] if rules.option(key) == decision.default:
            return any("silence" in rules.roles[role].abilities for role in announced(state))
        case ["night", "no_host_seconds"]:
            return state.no_host and not night.has_chosen_length(rules)
    return True


def start(state: State) -> None:
    rules = state.rules
    if state.roles:
        roles = tuple(state.roles.get(seat, rules.cast.filler) for seat in state.seats)
        check(rules, state.players, roles)
        state.roles = dict(enumerate(roles, 1))
        state.emit(secret.Seated(state.roles))
        _warn(state, roles)
    elif rules.cast.cards_only:
        roles = to_deal(state)
    else:
        raise Refused("no_roles")
    state.emit(public.GameBegins(state.players))
    if not rules.cast.hidden:
        # In the ruleset's order: the order of the seats would give the deal away.
        state.emit(public.SetAnnounced([(role, roles.count(role)) for role in rules.roles if role in roles]))
    for key, value in rules.options_to_read().items():
        if state.version == 1 or _bears(state, key):
            state.emit(public.DecisionRead(key, rules.first_kill(state.players) if value == "by_size" else value))
