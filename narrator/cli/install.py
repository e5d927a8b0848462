import argparse
from contextlib import closing
from pathlib import Path

from narrator import folders, language
from narrator.errors import Problem
from narrator.install.parts import parts
from narrator.install.warming import warm
from narrator.install.whole import copy_all, fetch_all
from narrator.sound.voice import Voice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("lang", nargs="?", metavar="LANG", help="a language's code, such as en, or a club's own file")
    which.add_argument("--list", action="store_true", help="show what is installed, with sizes and licences")
    parser.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FILE_OR_FOLDER",
        help="use no network: copy a voice (.onnx), a model (.zip or folder), or both from a folder that holds them",
    )
    parser.add_argument("--warm", action="store_true", help="then render every line of the built-in rulesets")
    parser.add_argument("--voice", default="", metavar="FILE", help="with --warm: render with your own Piper voice")


def _list() -> None:
    for code in language.available():
        try:
            spoken = language.load(code)
            lines = [part.describe() for part in parts(spoken)]
            print(f"{code} ({spoken.about.name})", *lines, sep="\n  ")
        except Problem as problem:
            print(f"{code}\n  {problem}")
    print(f"Voices are kept in {folders.voices()}, and models in {folders.models()}.")


def run(args: argparse.Namespace) -> int:
    if args.list:
        if args.source or args.warm or args.voice:
            raise Problem("--list takes no other flag")
        _list()
        return 0
    if args.voice and not args.warm:
        raise Problem("--voice goes with --warm; to install a voice from a file, use --from")
    spoken = language.load(args.lang)
    failures = copy_all(spoken, args.source.expanduser(), print) if args.source else fetch_all(spoken, print)
    if args.warm:
        with closing(Voice.load(spoken, args.voice)) as voice:
            print(f"{warm(spoken, voice)} lines are ready in the voice {voice.name}.")
    if failures:
        raise Problem("\n".join(failures))
    return 0
