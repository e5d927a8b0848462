"""Club files that combine the mechanisms at random. Many of them are unsound, and must not load."""

import tomli_w
from msgspec import inspect

from narrator import rulesets
from narrator.errors import Problem
from narrator.game.ruleset import Role, Ruleset

_ROLE, _RULESET = inspect.multi_type_info([Role, Ruleset])
_NEW = ("witch", "hermit", "wolf")
_SIDES = ("town", "town", "mafia", "mafia", "cult")


def _value(kind, dice, roles):
    match kind:
        case inspect.UnionType():
            return _value(kind.types[0], dice, roles)
        case inspect.LiteralType():
            return dice.choice(kind.values)
        case inspect.BoolType():
            return dice.random() < 0.5
        case inspect.IntType() | inspect.FloatType():
            return int(kind.ge) + dice.choice((0, 0, 1, 2, 3, 10))
        case inspect.StrType():
            return dice.choice(roles)
        case inspect.VarTupleType():
            return [_value(kind.item_type, dice, roles) for _ in range(dice.randint(0, 3))]
    return _table(kind, dice, roles, 0.5) | {"role": dice.choice(roles)}


def _table(kind, dice, roles, share):
    fields = (field for field in kind.fields if field.name not in ("suggested", "order", "side"))
    return {field.name: _value(field.type, dice, roles) for field in fields if dice.random() < share}


def random_tables(dice):
    base = rulesets.load(dice.choice(rulesets.BUILT_IN))
    new = list(_NEW[: dice.randint(0, 3)])
    roles, role_kind = [*base.roles, *new], _ROLE
    tables = {
        field.name: _table(field.type, dice, roles, 0.2)
        for field in _RULESET.fields
        if isinstance(field.type, inspect.StructType)
    }
    tables["roles"] = {name: _table(role_kind, dice, roles, 0.04) for name in base.roles}
    for name in new:
        side = dice.choice(_SIDES)
        wins = dice.choice(("voted_out", "last_standing")) if side == "cult" else "with_side"
        tables["roles"][name] = _table(role_kind, dice, roles, 0.2) | {"side": side, "wins": wins, "min_players": 4}
        tables["roles"][name]["abilities"] = dice.sample(["kill", "protect", "check", "watch", "silence"], 2)
    order = [*base.night.order, *new]
    tables["night"]["order"] = dice.sample(order, len(order))
    tables["cast"]["suggested"] = {size: [*it, *new[:1]] for size, it in base.cast.suggested.items()}
    if dice.random() < 0.3:
        talk, method = dice.choice((("discussion", "at_once"), ("speeches", "in_turn"), ("speeches", "for_or_against")))
        tables["day"]["talk"], tables["vote"]["method"] = talk, method
    return {"extends": base.name, **tables}


def random_rules(dice, path):
    """The first random file that loads."""
    while True:
        path.write_text(tomli_w.dumps(random_tables(dice)))
        try:
            return rulesets.load(path)
        except Problem as problem:
            assert str(problem).startswith(f"{path}: ") and "`" in str(problem)
