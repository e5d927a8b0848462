"""`narrator card`."""

import argparse

from narrator import rulesets, settings
from narrator.cli import flags, recordflags
from narrator.hearing.learned import store
from narrator.records.card import Card


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_rules(parser)
    parser.add_argument("--players", type=int, metavar="N", help="the head count, for the suggested set")
    parser.add_argument("--host", metavar="NAME", help="show the words that this host has taught")
    flags.add_language(parser)
    recordflags.add_output(parser, "html", "the page")


def run(args: argparse.Namespace) -> int:
    saved = settings.load()
    rules = rulesets.load(args.rules or saved.rules)
    if not args.rules:
        rules = rulesets.with_options(rules, saved.options, settings.path())
    rules = rulesets.with_options(rules, rulesets.parse_options(args.option))
    if args.players is None:
        args.players = rulesets.nearest_players(rules, saved.players)
    words = store.with_own_words(recordflags.language_of(args), args.host or saved.hearing.host)
    card = Card(rules, flags.players_of(args, rules), words)
    recordflags.write(card.html(), args.html or "", "card.html")
    return 0
