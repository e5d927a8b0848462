"""`narrator play`."""

import argparse
import re
from pathlib import Path

from narrator import remote, rulesets, settings
from narrator.cli import devices, flags, lesson, tableflags
from narrator.errors import Problem, Worded
from narrator.game.commands import Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.game.state import Phase
from narrator.host import faults, game_files, games, running
from narrator.host.evening import Evening
from narrator.host.loop import Loop
from narrator.host.menus import people
from narrator.host.menus.navigator import Words
from narrator.records import names
from narrator.serving import Address
from narrator.settings import Store, in_language, setting
from narrator.table.entries import Contents, Header
from narrator.table.journal import InUse, new_header
from narrator.table.opening import Opened
from narrator.tournament import Fixture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_game(parser)
    parser.add_argument("--names", metavar="NAME,...", help="who is here; their seats are drawn by lot")
    parser.add_argument("--deal", action="store_true", help="deal the roles at once")
    parser.add_argument("--journal", type=Path, metavar="FILE", help="keep the game here, and resume the one in it")
    parser.add_argument("--new", action="store_true", help="begin a new game, though the last is unfinished")
    parser.add_argument("--host", metavar="NAME", help="listen with this host's lesson from now on; '' for none")
    parser.add_argument("--display", metavar="[ADDRESS:]PORT", help="serve a page that shows the game to the room")
    parser.add_argument("--remote", metavar="[ADDRESS:]PORT", help="let a phone be the host's screen and keypad")
    parser.add_argument(
        "--appliance", action="store_true", help="wait for missing devices, and let the menu power the machine off"
    )
    tableflags.add(parser)
    devices.add_screen(parser)
    devices.add_speaker(parser)
    devices.add_microphone(parser)


def _rules(args: argparse.Namespace, store: Store) -> tuple[Ruleset, int]:
    if args.rules:
        store.override(setting(rules=args.rules, options={}, short_table=False))
    try:
        rules, players = games.rules_in(store.now)
    except Problem as problem:
        if args.rules:
            raise
        faults.report(f"{settings.path()}: {problem} The sport rules are used.")
        store.override(setting(rules="sport", options={}))
        rules, players = games.rules_in(store.now)
    if args.no_host and rules.needs_host and not args.rules:
        rules = rulesets.load(games.RULES_WITH_NO_HOST)
    rules = rulesets.with_options(rules, rulesets.parse_options(args.option))
    return rules, players if args.players is None else flags.players_of(args, rules)


def _is_asked_for(args: argparse.Namespace, found: Contents, wanted: Header) -> bool:
    """Whether a stored game agrees with the flags that were given."""
    stored = found.header
    return not (
        (args.rules and stored.rules.name != wanted.rules.name)
        or (args.option and stored.rules != wanted.rules)
        or (args.players and stored.players != wanted.players)
        or (args.no_host and not stored.no_host)
        or (games.is_over(found) and (args.names or args.seats or args.set or args.deal))
    )


def _game(args: argparse.Namespace, header: Header, fixture: Fixture | None) -> Opened:
    if args.journal:
        return games.reopen(args.journal, header)
    if fixture:
        path = None if args.new else fixture.unfinished_journal()
        return games.reopen(path) if path else Opened(games.prepared_table(header))
    warning = None
    try:
        if not args.new and (found := game_files.to_resume()):
            path, contents = found
            if _is_asked_for(args, contents, header):
                opened = games.reopen(path)
                faults.report("the last game is open again. For a new one, use --new or the menu.")
                return opened
            if not games.is_over(contents):
                faults.report(f"an unfinished game under other rules is kept: resume it with --journal {path}")
    except InUse:
        raise
    except Problem as problem:
        warning = str(problem)
    return Opened(games.prepared_table(header), warning)


def _seat_players(args: argparse.Namespace, evening: Evening, fixture: Fixture | None) -> Words:
    """Returns the announcement. Seats that were drawn before a restart stand."""
    record, present = evening.record(), [name for name in re.split("[,،]", args.names or "") if name.strip()]
    if fixture and not record.placing:
        for note in fixture.notes:
            evening.add_note(note)
    if fixture:
        return Words(fixture.text(evening.language), fixture.lines(evening.language))
    if seats := tableflags.seats_of(args, evening.state.players):
        evening.add_note(seats)
    elif present and sorted(map(names.key, present)) != sorted(map(names.key, record.present)):
        return people.draw(evening, present)
    return Words()


def _has_screen_for_players(loop: Loop, store: Store) -> bool:
    return loop.pad.has_screen or remote.is_wanted(store.now.remote)


def _play_with_host(args: argparse.Namespace, evening: Evening) -> None:
    """The stored game or setting has no host. That game stays on the disk, and the setting as it is."""
    if args.no_host or (args.journal and evening.table.journal.entries):
        raise Worded("host.faults.needs_screen")
    header = new_header(evening.state.rules, evening.state.players)
    evening.seat(games.prepared_table(header))
    evening.passing("needs_screen", "a game with no host needs a screen, so this one has a host.")


def run(args: argparse.Namespace) -> int:
    store = devices.settings_of(args)
    if args.display is not None:
        store.override(setting(display=args.display and str(Address.parse(args.display))))
    if args.remote is not None:
        store.override(setting(remote=args.remote and str(Address.parse(args.remote, "remote"))))
    words, fixture = devices.language_of(args, store), tableflags.fixture_of(args)
    rules, players = (fixture.rules, fixture.players) if fixture else _rules(args, store)
    header = new_header(
        rules,
        players,
        no_host=flags.no_host_of(args, rules) or (store.now.no_host and not (rules.needs_host or args.journal)),
    )
    chosen_set = flags.set_of(args, rules, players)
    tableflags.seats_of(args, players)
    lesson.pick_host(store, words, args.host)
    with game_files.only_narrator():
        opened = _game(args, header, fixture)
        if not args.lang and (code := games.other_language(opened.table, words)):
            store.override(in_language(code))
            words = devices.language_of(args, store)
        if not args.appliance:
            devices.fetch_missing(words, store, listens=True)
        with running.narrator(store, words, opened.table, screen=not args.no_screen) as loop:
            evening = loop.evening
            evening.is_appliance = args.appliance
            evening.hand_in.recover()
            if evening.state.no_host and not _has_screen_for_players(loop, store):
                _play_with_host(args, evening)
            if opened.warning:
                evening.note_damage(opened.problem or opened.warning)
            if fixture and evening.table.journal.entries and not fixture.is_in(evening.record()):
                raise Problem(f"{evening.table.journal.path} holds another game than this round's. It is unchanged.")
            if evening.state.phase is Phase.SETUP and not evening.state.roles:
                # First, since a refused list must leave no dealt game for the next start to reopen.
                announcement = _seat_players(args, evening, fixture)
                if announcement.text:
                    print(announcement.text, flush=True)
                    loop.on_ready = lambda: evening.speech.say(announcement.lines)
                for command in filter(None, (chosen_set, args.deal and Command(Verb.DEAL))):
                    evening.submit(command)
                if args.deal and not _has_screen_for_players(loop, store):
                    faults.report("the roles are dealt, but with no screen nobody can see them.")
            elif chosen_set or args.deal or args.names or args.seats:
                faults.report("--set, --deal, --names and --seats are not used: this game has its roles or has begun.")
            evening.open_display()
            if evening.remote:
                evening.remote.open()
            loop.run()
    return 0
