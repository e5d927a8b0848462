"""Filling the HTML templates. Every value is escaped, and a page may load nothing and run nothing."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2

from narrator.records.wording import PageWording, capital

PAGE_POINTS = 770
"""The height of A4 inside its margins is 785 pt."""
LETTERS_ACROSS = 1060
"""On a full line at 1 pt, in Arial and its likes, with some lost at each line's end."""
SMALLEST = 4.0


def fitting(height: Callable[[float], float], size: float) -> float:
    """The largest type, from `size` down, at which a page's estimated height fits A4."""
    while size > SMALLEST and height(size) > PAGE_POINTS:
        size -= 0.25
    return size


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("narrator.records"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["capital"] = capital
    return environment


def render(template: str, words: PageWording, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(t=words, about=words.language.about, **values) + "\n"
