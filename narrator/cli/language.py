"""`narrator language`."""

import argparse

from narrator import language
from narrator.errors import Problem
from narrator.language import loading, review


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", help="with none, the languages are listed")
    check = actions.add_parser("check", help="name all that is wrong or missing in a club's file")
    check.add_argument("file", metavar="FILE", help="a path, or the code of a file in the club's folder")
    template = actions.add_parser("template", help="print a whole language as one file to start from")
    template.add_argument("lang", metavar="LANG", help="en, ru, de, ar, or a club's language file")
    commands = actions.add_parser("commands", help="list each command, with its key and a phrase for it")
    commands.add_argument("lang", metavar="LANG", help="en, ru, de, ar, or a club's language file")


def run(args: argparse.Namespace) -> int:
    if args.action == "check":
        return _check(args.file)
    if args.action == "commands":
        print(*review.commands(language.load(args.lang)), sep="\n")
        return 0
    if args.action == "template":
        print(review.template(language.load(args.lang)), end="")
        return 0
    codes = language.available()
    for code in codes:
        print(f"{code:{max(map(len, codes))}}  {_summary(code)}")
    print(f"A club's own files go in {loading.club_folder()}. `narrator language template LANG` prints one.")
    return 0


def _summary(code: str) -> str:
    try:
        words = language.load(code)
    except Problem as problem:
        return f"cannot be used: {problem}"
    path = loading.club_file(code)
    remarks = [f"from {path}"] * bool(path) + [f"{len(words.missing)} lines missing"] * bool(words.missing)
    return words.about.name + (f" ({'; '.join(remarks)})" if remarks else "")


def _check(name: str) -> int:
    path = loading.club_file(name)
    if path is None:
        raise Problem(f"{name} is built in, and {loading.club_folder()} has no file for it. Name a club's file.")
    findings = review.findings(path)
    for finding in findings:
        print(f"{path}: {finding}")
    print(f"{path}: {len(findings)} to mend." if findings else f"{path}: all is well.")
    return 1 if findings else 0
