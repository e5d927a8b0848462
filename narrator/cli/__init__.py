"""The `narrator` command. Each subcommand is a module here, loaded only when it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from narrator.errors import Problem

COMMANDS = {
    "play": "host a game by voice and keypad",
    "demo": "hear a whole game, with nothing plugged in",
    "console": "play a game by typing, with no devices",
    "soundcheck": "pick the devices and fit the hearing to the host and the room",
    "learn": "teach the narrator a host's own voice",
    "listen": "print the commands heard in a sound file",
    "rules": "list the rulesets, or show one in plain words",
    "language": "list the languages, or check a club's own words",
    "install": "fetch a language's voice and speech model",
    "doctor": "check this machine, and say how to cure each failure",
    "players": "keep the club's roster",
    "games": "list the games played",
    "sheet": "print a game's sheet",
    "amend": "add names, roles or points to a game, or correct its result",
    "ratings": "rank the players",
    "tournament": "make a tournament's schedule, and show its standings",
    "card": "write the host's one-page cheat sheet",
    "export": "copy an evening's journals, sheets and ratings",
}
START = """to start:
  narrator demo        hear a game
  narrator play        host one: say "start the game"
  narrator COMMAND -h  see a command's flags"""


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="narrator",
        description="Hosts the table game Mafia, offline, by voice or from a number pad.",
        epilog=START,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in arguments[:1]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = _parser(arguments)
    args = parser.parse_args(arguments)
    if "run" not in args:
        parser.print_help()
        return 0
    try:
        return int(args.run(args))
    except BrokenPipeError:
        # The reader has left; without this Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (Problem, OSError) as problem:
        print(f"narrator: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
