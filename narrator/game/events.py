"""What a command brought about. The speaker and public views accept only `Public`, so a leak is a type error.

Each kind of event is a class in `public` or `secret`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self, dataclass_transform

import msgspec

KINDS: dict[tuple[str, bool], type[Any]] = {}
"""Each event's class, by its kind and whether it is secret."""
_PLAIN = frozenset({int, str, bool})


class _Event:
    kind: str = ""
    """Its name in the journal and in the language files."""
    day: int = 0
    _defaults: ClassVar[dict[str, object]]

    def __init_subclass__(cls, kind: str = "") -> None:
        if cls.__base__ is not _Event:
            dataclass(frozen=True, eq=False, repr=False)(cls)
            cls._defaults = {it.name: it.default for it in fields(cls)}  # type: ignore[arg-type]
        if kind:
            cls.kind = kind
            KINDS[kind, issubclass(cls, Secret)] = cls

    @property
    def facts(self) -> Mapping[str, Any]:
        """The fields as the journal stores them: plain JSON values, without those that are at their default."""
        told = {name: value for name, default in self._defaults.items() if (value := getattr(self, name)) != default}
        if _PLAIN.issuperset(map(type, told.values())):
            return told
        return msgspec.json.decode(msgspec.json.encode(told), type=dict)

    def on(self, day: int) -> Self:
        dated = object.__new__(type(self))
        vars(dated).update(vars(self), day=day)
        return dated

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (self.kind, self.day, self.facts) == (other.kind, other.day, other.facts)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.kind!r}, {self.day}, {self.facts})"


@dataclass_transform(frozen_default=True)
class Public(_Event):
    """The whole table may know it."""


@dataclass_transform(frozen_default=True)
class Secret(_Event):
    """Never spoken, and never put on a public view."""

    @property
    def for_role(self) -> str | None:
        """The role that may see it too. None if it is for the host alone."""
        return None


Event = Public | Secret


class Refused(Exception):
    """A host's slip. The language's `refusals` table turns the key into a sentence."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        super().__init__(key)
        self.key = key
        self.facts = facts


class RefusedInSecret(Refused):
    """A refusal whose reason depends on a secret, so that it must make no sound."""
