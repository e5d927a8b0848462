"""`narrator learn`: the lesson in which the narrator learns a host's voice."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from narrator import install, language, rulesets, settings
from narrator.cli import flags
from narrator.cli import lesson as spoken_lesson
from narrator.errors import Problem
from narrator.game.commands import parse
from narrator.hearing.learned import store
from narrator.hearing.learned.plan import LessonLine, plan
from narrator.language import Language, fold

if TYPE_CHECKING:
    from narrator.hearing.learned.lesson import Lesson

_FAULTS = {
    "silent": "no speech was found in it",
    "quiet": "it is too quiet",
    "clipped": "it is clipped, so record it again with the microphone turned down",
    "long": "its speech is longer than a command can be",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", metavar="NAME", help="whose voice it is")
    flags.add_language(parser)
    flags.add_rules(parser)
    parser.add_argument("--players", type=int, metavar="N", help="the head count, 4 to 15 (default: 10)")
    parser.add_argument("--second", action="store_true", help="the short lesson for questions and between games")
    spoken_lesson.add_arguments(parser)
    instead = parser.add_argument_group("in place of the spoken lesson").add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="print the lines of the lesson")
    instead.add_argument(
        "--from", dest="source", type=Path, metavar="FOLDER", help="learn from sound files, each named for its words"
    )
    instead.add_argument(
        "--words", nargs=2, metavar=("COMMAND", "WORDS"), help='set the host\'s own words: "foul 3" "yellow card three"'
    )
    instead.add_argument("--forget", metavar="WORD", help="drop the takes with this word, so that it is taught again")
    instead.add_argument("--hosts", action="store_true", help="list the hosts who have a lesson")
    instead.add_argument("--delete", action="store_true", help="delete every lesson of the host")


def run(args: argparse.Namespace) -> int:
    if args.hosts:
        listed = [f"{host} ({', '.join(store.languages(host))})" for host in store.hosts()]
        print(*listed or ["No host has a lesson yet. `narrator learn` gives one."], sep="\n")
    elif args.list:
        words = _language(args)
        if sys.stdout.isatty():
            _note("The host says each of these lines. Some come more than once, and some are remarks to be ignored.")
        for line in _plan(args, store.with_own_words(words, args.host) if args.host else words):
            print(line.text)
    elif args.source is None and args.forget is None and not (args.words or args.delete):
        return spoken_lesson.run(args)
    elif args.host is None:
        raise Problem("Say whose voice it is, with --host NAME.")
    elif args.delete:
        store.delete(args.host)
        print(f"Deleted every lesson of {args.host}.")
    else:
        _change_lesson(args)
    return 0


def _note(text: str) -> None:
    print(text, file=sys.stderr)


def _language(args: argparse.Namespace) -> Language:
    return language.load(args.lang or settings.Store().now.language)


def _plan(args: argparse.Namespace, words: Language) -> list[LessonLine]:
    stored = settings.Store().now
    rules = flags.rules_of(args, stored.rules)
    if not args.rules and not args.option:
        rules = rulesets.with_options(rules, stored.options)
    return plan(words, rules, flags.players_of(args, rules), stored.hearing.wake_word, 2 if args.second else 1)


def _change_lesson(args: argparse.Namespace) -> None:
    from narrator.hearing.learned.lesson import Lesson  # Listing is spared numpy.

    lesson = Lesson.open(args.host, _language(args))
    lines = _plan(args, lesson.language)
    if args.source:
        _add_files(lesson, args.source.expanduser())
        install.fetch_encoder(_note)
        _finish(lesson, lines)
        return
    if args.words:
        if not (command := parse(args.words[0])) or not lesson.language.phrasebook.example(command):
            raise Problem(f"{args.words[0]!r} is not a command that can be spoken. Use a short form, such as `foul 3`.")
        lesson.reword(command, args.words[1])
        lines = _plan(args, lesson.language)
    else:
        before = len(lesson.takes)
        lesson.forget(args.forget)
        if len(lesson.takes) == before:
            raise Problem(f"No take of {args.host} has the words {args.forget!r}.")
    lesson.save()
    print(f"Saved. The lesson has {len(lesson.remaining(lines))} lines left to teach: run `narrator learn` for them.")


def _add_files(lesson: "Lesson", folder: Path) -> None:
    """A file that will not do is named and left out."""
    from narrator.hearing.learned.folder import recordings
    from narrator.hearing.learned.judging import sound_fault
    from narrator.hearing.learned.takes import cut

    usable = False
    for file, text, sound in recordings(folder, lesson.language, _note):
        if fault := sound_fault(cut(text, sound)):
            _note(f"{file} is left out: {_FAULTS[fault]}.")
        else:
            lesson.add(text, sound)
            usable = True
    if not usable:
        raise Problem(f"{folder} has no sound file to learn from. Name each for its words: `thank you.1.wav`.")


def _finish(lesson: "Lesson", lines: list[LessonLine]) -> None:
    from narrator.hearing.learned.verdict import finish

    verdict = finish(lesson, settings.Store().now.hearing)
    print(f"Learned the voice of {lesson.host} from {len(lesson.takes)} takes.")
    for name, marks in verdict.scores.items():
        print(
            f"  {name}: heard {marks.heard} of {marks.asked} commands, {marks.wrong} wrongly; "
            f"obeyed {marks.obeyed} of {marks.remarks} remarks"
        )
    if verdict.scores:
        print(f"Those takes were held back for the test. At the table, {verdict.best} will listen.")
    else:
        print("There are too few takes to hold some back for a test.")
    for first, second in verdict.confused:
        print(f'It confuses "{first}" with "{second}". Teach one of them again, or choose other words.')
    untaught = list({fold(line.text): line.text for line in lesson.untaught(lines)}.values())
    if untaught:
        print("These have a word that was never taught, and are not listened for:", *untaught, sep="\n  ")
