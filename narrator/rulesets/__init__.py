"""The built-in rulesets, and a club's own files over them."""

from narrator.rulesets.loading import (
    BUILT_IN,
    available,
    check_no_host,
    check_players,
    load,
    nearest_players,
    save,
    usual_players,
    with_options,
)
from narrator.rulesets.options import parse_options

__all__ = [
    "BUILT_IN",
    "available",
    "check_no_host",
    "check_players",
    "load",
    "nearest_players",
    "parse_options",
    "save",
    "usual_players",
    "with_options",
]
