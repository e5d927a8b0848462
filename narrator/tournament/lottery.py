"""Chance that repeats for a seed. Python promises the same sequence in every version for `random()` alone."""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

T = TypeVar("T")


def below(dice: Random, limit: int) -> int:
    return int(dice.random() * limit)


def shuffled(dice: Random, items: Iterable[T]) -> list[T]:
    return sorted(items, key=lambda _: dice.random())
