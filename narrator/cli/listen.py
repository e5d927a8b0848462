"""`narrator listen`: the commands in a sound file."""

import argparse
import json
import sys
from itertools import chain
from pathlib import Path

from narrator import install, language
from narrator.errors import Problem
from narrator.hearing import registry
from narrator.hearing.learned import store
from narrator.hearing.listener import Listener
from narrator.hearing.recording import blocks, daytime_commands, hear
from narrator.hearing.reports import Heard, NearMiss, Unsure, Untaught
from narrator.hearing.settings import LOUDEST_HOST_DBFS, QUIETEST_HOST_DBFS, HearingSettings

_NOT_OBEYED = {Unsure: "(unsure of the number)", NearMiss: "(near miss)", Untaught: "(not understood)"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a sound file, such as WAV, MP3 or a phone's M4A")
    parser.add_argument("--lang", default="en", help="a language's code or file (default: en)")
    parser.add_argument("--model", default="", metavar="FOLDER", help="a Vosk model of your own")
    parser.add_argument("--recogniser", choices=registry.NAMES, default="auto")
    parser.add_argument("--host", default="", metavar="NAME", help="listen with this host's lesson")
    parser.add_argument(
        "--host-level",
        type=float,
        default=HearingSettings().host_level,
        metavar="DBFS",
        help="how loud the host is in the file (default: %(default)s)",
    )
    parser.add_argument("--wake-word", action="store_true", help="commands begin with the wake word")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each command")


def _note(text: object) -> None:
    print(text, file=sys.stderr)


def run(args: argparse.Namespace) -> int:
    if not QUIETEST_HOST_DBFS <= args.host_level <= LOUDEST_HOST_DBFS:
        raise Problem(f"--host-level must be from {QUIETEST_HOST_DBFS:.0f} to {LOUDEST_HOST_DBFS:.0f}.")
    words, sound = language.load(args.lang), blocks(args.file)
    opening = next(sound)  # A bad file is refused before anything is fetched or loaded.
    if args.host and not store.has_lesson(args.host, words):
        raise Problem(f"{args.host} has no lesson in {words.about.name}. `narrator learn --hosts` lists the hosts.")
    if args.recogniser == registry.LEARNED and not args.host:
        raise Problem("The learned recogniser needs --host NAME.")
    install.first_run(words, _note, own_voice=True, own_model=bool(args.model or args.host))
    name = registry.LEARNED if args.host and args.recogniser == "auto" and not args.model else args.recogniser
    settings = HearingSettings(args.host_level, name, args.model, args.wake_word, host=args.host, player_hints=False)
    words = store.with_own_words(words, args.host)
    listener = Listener(words, settings)
    status, commands = listener.status, daytime_commands(words)
    if status.problem and (args.model or args.recogniser == "vosk"):
        raise Problem(status.problem)
    lost = [f"seat {seat}" for seat in status.missing_seats] + [str(one) for one in status.missing if one in commands]
    notes = [status.problem, lost and f"The model has no words for: {', '.join(lost)}."]
    for note in filter(None, [*notes, not args.json and f"Listening with {status.recogniser}."]):
        _note(note)

    listener.listen_for(commands)
    for at, report in hear(listener, chain([opening], sound)):
        if isinstance(report, Heard):
            listener.stood(report.began)  # A recording has nobody to undo it.
        if not args.json:
            said = (
                f'{report.command!s:<12} "{report.phrase}"' if isinstance(report, Heard) else _NOT_OBEYED[type(report)]
            )
            print(f"{at:8.2f}  {said}", flush=True)
        elif isinstance(report, Heard):
            print(json.dumps({"at": round(at, 2), "command": str(report.command)}), flush=True)
    return 0
