"""Turn the tables of a hand-written file into a Struct, or name the key that is wrong and what it allows."""

import json
import re
from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from narrator.errors import Worded
from narrator.game.ruleset import KEY_PATTERN

T = TypeVar("T")
_PATTERNS = {None: "text", KEY_PATTERN: "name"}


def convert(tables: dict[str, Any], kind: type[T], source: object) -> T:
    try:
        return msgspec.convert(tables, kind)
    except msgspec.ValidationError as error:
        fault = _fault(tables, inspect.type_info(kind), ()) or str(error)
        raise Worded("files.within", path=str(source), fault=fault) from error


def _words(key: str, /, **facts: object) -> Worded:
    return Worded(f"files.keys.{key}", **facts)


def _fault(value: Any, kind: inspect.Type, path: Sequence[str]) -> Worded | None:
    """msgspec's own message leaves out the keys of tables, and the choices."""
    inner: list[tuple[str, Any, inspect.Type]]
    match kind, value:
        case inspect.StructType(), dict():
            fields = {field.encode_name: field for field in kind.fields}
            for key in sorted(value.keys() - fields.keys()):
                return _words("unknown", key=".".join([*path, key])[:120], known=list(fields))
            for key, field in fields.items():
                if field.required and key not in value:
                    return _words("missing", key=".".join([*path, key]), allowed=_allowed(field.type))
            inner = [(key, item, fields[key].type) for key, item in value.items()]
        case inspect.DictType(), dict():
            for key in value:
                if not _fits(key, kind.key_type):
                    return _words("bad_name", key=".".join([*path, key])[:80], allowed=_allowed(kind.key_type))
            inner = [(key, item, kind.value_type) for key, item in value.items()]
        case inspect.VarTupleType() | inspect.ListType(), list() | tuple():
            inner = [(str(index), item, kind.item_type) for index, item in enumerate(value, 1)]
        case _ if _fits(value, kind):
            return None
        case _:
            return _words("bad_value", key=".".join(path), value=f"{value!r:.60}", allowed=_allowed(kind))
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


def _allowed(kind: inspect.Type) -> Worded:
    match kind:
        case inspect.UnionType():
            members = (_allowed(member) for member in kind.types if not isinstance(member, inspect.NoneType))
            return reduce(lambda one, other: _words("either", one=one, other=other), members)
        case inspect.LiteralType():
            return _words("choice", choices=list(map(json.dumps, kind.values)))
        case inspect.BoolType():
            return _words("switch")
        case inspect.StrType():
            return _words(_PATTERNS.get(kind.pattern, "pattern"), pattern=str(kind.pattern))
        case inspect.IntType() | inspect.FloatType():
            number = _words("whole_number" if isinstance(kind, inspect.IntType) else "number")
            for key, bound in (("least", kind.ge), ("most", kind.le)):
                if bound is not None:
                    number = _words(key, number=number, bound=str(bound))
            return number
        case inspect.CollectionType():
            return _words("list")
    return _words("table")
