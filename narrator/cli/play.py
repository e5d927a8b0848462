"""`narrator play`."""

import argparse
import re
from pathlib import Path

from narrator import rulesets, settings
from narrator.cli import devices, flags
from narrator.errors import Problem
from narrator.game.commands import Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.game.state import Phase
from narrator.host import faults, games, running
from narrator.host.menus import people
from narrator.settings import Store, setting
from narrator.table.journal import InUse, new_header
from narrator.table.opening import Opened


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_game(parser)
    parser.add_argument("--names", metavar="NAME,...", help="who is here; their seats are drawn by lot")
    parser.add_argument("--deal", action="store_true", help="deal the roles at once")
    parser.add_argument("--journal", type=Path, metavar="FILE", help="keep the game here, and resume the one in it")
    parser.add_argument("--new", action="store_true", help="begin a new game, though the last is unfinished")
    parser.add_argument(
        "--appliance", action="store_true", help="wait for missing devices, and let the menu power the machine off"
    )
    devices.add_screen(parser)
    devices.add_speaker(parser)
    devices.add_microphone(parser)


def _rules(args: argparse.Namespace, store: Store) -> tuple[Ruleset, int]:
    if args.rules:
        store.override(setting(rules=args.rules, options={}))
    try:
        rules, players = games.rules_in(store.now)
    except Problem as problem:
        if args.rules:
            raise
        faults.report(f"{settings.path()}: {problem} The sport rules are used.")
        store.override(setting(rules="sport", options={}))
        rules, players = games.rules_in(store.now)
    rules = rulesets.with_options(rules, rulesets.parse_options(args.option))
    return rules, players if args.players is None else flags.players_of(args, rules)


def _game(args: argparse.Namespace, rules: Ruleset, players: int) -> Opened:
    if args.journal:
        return games.reopen(args.journal, new_header(rules, players))
    warning = None
    try:
        if not args.new and (found := games.unfinished(or_prepared=True)):
            path, header = found
            if (args.rules or args.option or args.players) and (header.rules, header.players) != (rules, players):
                faults.report(f"an unfinished game under other rules is kept: resume it with --journal {path}")
            else:
                opened = games.reopen(path)
                faults.report("the last game is unfinished, and is open again. For a new one, use --new or the menu.")
                return opened
    except InUse:
        raise
    except Problem as problem:
        warning = str(problem)
    return Opened(games.new_table(rules, players), warning)


def run(args: argparse.Namespace) -> int:
    store = devices.settings_of(args)
    words, (rules, players) = devices.language_of(args, store), _rules(args, store)
    chosen_set = flags.set_of(args, rules, players)
    opened = _game(args, rules, players)
    if not args.appliance:
        devices.fetch_missing(words, store, listens=True)
    with running.narrator(store, words, opened.table, screen=not args.no_screen) as loop:
        club = loop.club
        club.is_appliance = args.appliance
        if opened.warning:
            club.note_damage(opened.warning)
        if club.state.phase is Phase.SETUP and not club.state.roles:
            # First, since a refused list must leave no dealt game for the next start to reopen.
            if args.names:
                announcement = people.draw(club, [name for name in re.split("[,،]", args.names) if name.strip()])
                print(announcement.text, flush=True)
                loop.on_ready = lambda: club.speech.say(announcement.lines)
            for command in filter(None, (chosen_set, args.deal and Command(Verb.DEAL))):
                club.submit(command)
            if args.deal and not loop.pad.has_screen:
                faults.report("the roles are dealt, but with no screen nobody can see them.")
        elif chosen_set or args.deal or args.names:
            faults.report("--set, --deal and --names are not used, since this game has its roles or has begun.")
        loop.run()
    return 0
