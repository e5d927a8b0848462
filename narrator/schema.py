"""Turn the tables of a hand-written file into a Struct, or name the key that is wrong and what it allows."""

import json
import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from narrator.errors import Problem
from narrator.game.ruleset import KEY_PATTERN

T = TypeVar("T")
_PATTERNS = {None: "text in quotes", KEY_PATTERN: "a name of up to 40 small Latin letters and underscores"}


def convert(tables: dict[str, Any], kind: type[T], source: object) -> T:
    try:
        return msgspec.convert(tables, kind)
    except msgspec.ValidationError as error:
        fault = _fault(tables, inspect.type_info(kind), ()) or str(error)
        raise Problem(f"{source}: {fault}") from error


def _fault(value: Any, kind: inspect.Type, path: Sequence[str]) -> str | None:
    """msgspec's own message leaves out the keys of tables, and the choices."""
    inner: list[tuple[str, Any, inspect.Type]]
    match kind, value:
        case inspect.StructType(), dict():
            fields = {field.encode_name: field for field in kind.fields}
            for key in sorted(value.keys() - fields.keys()):
                return f"unknown key `{'.'.join([*path, key])}`. Allowed there: {', '.join(fields)}."
            for key, field in fields.items():
                if field.required and key not in value:
                    return f"`{'.'.join([*path, key])}` is missing. It must be {_allowed(field.type)}."
            inner = [(key, item, fields[key].type) for key, item in value.items()]
        case inspect.DictType(), dict():
            for key in value:
                if not _fits(key, kind.key_type):
                    return f"`{'.'.join([*path, key]):.80}` is not a name. It must be {_allowed(kind.key_type)}."
            inner = [(key, item, kind.value_type) for key, item in value.items()]
        case inspect.VarTupleType() | inspect.ListType(), list() | tuple():
            inner = [(str(index), item, kind.item_type) for index, item in enumerate(value, 1)]
        case _:
            return None if _fits(value, kind) else f"`{'.'.join(path)}` is {value!r:.60}. It must be {_allowed(kind)}."
    return next(filter(None, (_fault(item, item_kind, [*path, key]) for key, item, item_kind in inner)), None)


def _fits(value: Any, kind: inspect.Type) -> bool:
    match kind:
        case inspect.UnionType():
            return any(_fault(value, member, ()) is None for member in kind.types)
        case inspect.LiteralType():
            return type(value) in (str, int) and value in kind.values
        case inspect.BoolType():
            return isinstance(value, bool)
        case inspect.StrType():
            return isinstance(value, str) and re.search(kind.pattern or "", value) is not None
        case inspect.IntType() | inspect.FloatType():
            numeric = type(value) is int or (type(value) is float and isinstance(kind, inspect.FloatType))
            return numeric and (kind.ge is None or value >= kind.ge) and (kind.le is None or value <= kind.le)
        case inspect.NoneType():
            return value is None
    return not isinstance(kind, inspect.StructType | inspect.DictType | inspect.CollectionType)


def _allowed(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType():
            return " or ".join(_allowed(member) for member in kind.types if not isinstance(member, inspect.NoneType))
        case inspect.LiteralType():
            return "one of " + ", ".join(map(json.dumps, kind.values))
        case inspect.BoolType():
            return "true or false"
        case inspect.StrType():
            return _PATTERNS.get(kind.pattern, f"text in quotes that matches {kind.pattern}")
        case inspect.IntType() | inspect.FloatType():
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            bounds = (("from", kind.ge), ("up to", kind.le))
            return " ".join([noun, *(f"{word} {bound}" for word, bound in bounds if bound is not None)])
        case inspect.CollectionType():
            return "a list"
    return "a table"
