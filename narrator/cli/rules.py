"""`narrator rules`."""

import argparse
import shutil
import sys
import textwrap

from narrator import language, rulesets
from narrator.cli import flags
from narrator.errors import Problem
from narrator.rulesets import rules_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", nargs="?", metavar="NAME_OR_FILE", help="the ruleset to show; without it, list them")
    flags.add_language(parser)
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help="change a table decision")
    parser.add_argument("--players", type=int, metavar="N", help="show the set for this head count only")
    parser.add_argument("--save", metavar="NAME", help="store these choices as the club's own ruleset")


def _wrapped(line: str) -> str:
    """Only for a terminal: a pipe gets each rule on one line."""
    if not sys.stdout.isatty():
        return line
    indent = " " * (len(line) - len(line.lstrip(" -")))
    return textwrap.fill(line, min(shutil.get_terminal_size().columns, 110), subsequent_indent=indent)


def run(args: argparse.Namespace) -> int:
    words = language.load(args.lang or "en")
    if not args.rules:
        if args.option or args.players is not None or args.save is not None:
            raise Problem("Name the ruleset too, as in `narrator rules sport --option draws=off --save friday`.")
        lines = list(rules_text.listing(words))
    else:
        rules = flags.rules_of(args)
        if args.players is not None:
            rulesets.check_players(rules, args.players)
        if args.save is None:
            lines = list(rules_text.RulesText(words, rules, args.players).lines())
        else:
            lines = [words.text("rules.saved", name=args.save, path=str(rulesets.save(rules, args.save)))]
    print(*map(_wrapped, lines), sep="\n")
    return 0
