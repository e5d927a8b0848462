"""The built-in rulesets, and a club's own files over them."""

from narrator.rulesets.loading import BUILT_IN, available, check_players, load, save, usual_players, with_options
from narrator.rulesets.options import parse_options

__all__ = ["BUILT_IN", "available", "check_players", "load", "parse_options", "save", "usual_players", "with_options"]
