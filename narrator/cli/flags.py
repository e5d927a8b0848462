"""The flags that several commands share."""

import argparse
import sys

from narrator import language, rulesets
from narrator.errors import Problem
from narrator.game import engine
from narrator.game.commands import Command, Verb
from narrator.game.events import Refused
from narrator.game.ruleset import Ruleset
from narrator.language import script


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", metavar="L", help="en, ru, de, ar, or a club's language file")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="NAME_OR_FILE", help="sport, club, party, city, or a club's own")
    parser.add_argument(
        "--option", action="append", default=[], metavar="KEY=VALUE", help="a table decision; see `narrator rules NAME`"
    )


def add_game(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("--players", type=int, metavar="N", help="the head count, 4 to 15 (default: 10)")
    parser.add_argument("--set", metavar="ROLE,...", help="the roles to deal; citizens take the other seats")
    parser.add_argument(
        "--no-host", action="store_true", help="everyone plays, and keys their own choices (party and city)"
    )
    add_language(parser)


def rules_of(args: argparse.Namespace, usual: str = "sport") -> Ruleset:
    rules = rulesets.load(args.rules or usual)
    return rulesets.with_options(rules, rulesets.parse_options(args.option)) if args.option else rules


def players_of(args: argparse.Namespace, rules: Ruleset) -> int:
    players: int = rulesets.usual_players(rules) if args.players is None else args.players
    rulesets.check_players(rules, players)
    return players


def no_host_of(args: argparse.Namespace, rules: Ruleset) -> bool:
    """Whether the game has no host, once the rules are known to allow it."""
    no_host: bool = getattr(args, "no_host", False)
    if no_host:
        rulesets.check_no_host(rules)
    return no_host


def set_of(args: argparse.Namespace, rules: Ruleset, players: int) -> Command | None:
    """The command for `--set`, once the rules are known to allow it."""
    if not args.set:
        return None
    command = Command(Verb.SET, words=tuple("_".join(role.lower().split()) for role in args.set.split(",")))
    try:
        outcome = engine.apply(engine.new_game(rules, players), command)
    except Refused as refusal:
        raise Problem(f"--set: {script.reason(language.load('en'), refusal)}") from refusal
    for warning in outcome.events:
        print(f"narrator: {language.load('en').text(f'notes.{warning.kind}')}", file=sys.stderr)
    return command
