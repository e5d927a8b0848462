"""Table decisions: checking a value, and putting it where its decision points."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

import msgspec

from narrator import schema
from narrator.errors import Problem, Worded
from narrator.files import merged
from narrator.game.ruleset import Decision, Ruleset, Value

_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def fault_in(source: object, key: str, /, **facts: object) -> Worded:
    return Worded("files.within", path=str(source), fault=Worded(f"problems.ruleset.{key}", **facts))


def spelled(value: Value) -> str:
    """As `--option` takes it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def allowed(decision: Decision) -> Worded:
    if decision.choices:
        return Worded("files.keys.choice", choices=list(map(spelled, decision.choices)))
    number = Worded(f"files.keys.{'whole_number' if isinstance(decision.default, int) else 'number'}")
    return Worded("problems.ruleset.range", number=number, least=f"{decision.least:g}", most=f"{decision.most:g}")


def parse_options(pairs: Iterable[str]) -> dict[str, str]:
    options = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise Problem(f"An option is written KEY=VALUE, not {pair!r}. `narrator rules NAME` lists them.")
        options[key.strip()] = value
    return options


def _read(decision: Decision, given: object) -> Value | None:
    if not isinstance(given, Value):
        return None
    text = spelled(given).strip().lower()
    if decision.choices:
        text = spelled(_SWITCH.get(text, text))
        return next((choice for choice in decision.choices if spelled(choice) == text), None)
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    if not decision.least <= number <= decision.most:
        return None
    return number if isinstance(decision.default, float) else int(number) if number.is_integer() else None


def applied(rules: Ruleset, options: Mapping[str, object], source: object) -> Ruleset:
    tables: dict[str, Any] = msgspec.to_builtins(rules)
    for name, given in options.items():
        decision = rules.decisions.get(name.lower().replace("-", "_").replace(" ", "_"))
        if decision is None:
            raise fault_in(source, "no_option", name=rules.name, key=name, known=list(rules.decisions))
        value = _read(decision, given)
        if value is None:
            raise fault_in(source, "bad_option", key=name, value=f"{given!r:.60}", allowed=allowed(decision))
        for path in decision.sets:
            change: Any = value
            tables = merged(tables, reduce(lambda inner, key: {key: inner}, reversed(path.split(".")), change))
    return schema.convert(tables, Ruleset, source)
