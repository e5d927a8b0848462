"""`narrator doctor`. It imports no library, so that it runs when they are broken."""

import argparse
from collections import Counter
from pathlib import Path

from narrator.doctor import CHECKS, examine
from narrator.errors import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"only these, of: {', '.join(CHECKS)}")
    parser.add_argument("--lang", default="", metavar="L", help="check this language, not the one in the settings")
    parser.epilog = "It exits with 1 if a check fails. A note is no failure: the narrator works, though less well."


def run(args: argparse.Namespace) -> int:
    if unknown := [check for check in args.checks if check not in CHECKS]:
        raise Problem(f"there is no check {unknown[0]!r}. The checks: {', '.join(CHECKS)}.")
    lang = str(Path(args.lang).absolute()) if Path(args.lang).is_file() else args.lang
    grades = Counter[str]()
    for check in args.checks or CHECKS:
        for finding in examine(check, lang):
            grades[finding.grade] += 1
            cure = f"\n{'':6}{'cure':>10}: {finding.cure}" if finding.cure else ""
            print(f"{finding.grade:6}{check:>10}: {finding.text}{cure}", flush=True)
    print(f"Failures: {grades['FAIL']}. Notes: {grades['note']}.")
    return 1 if grades["FAIL"] else 0
