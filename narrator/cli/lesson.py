"""The spoken lesson of `narrator learn`, and the `--host` of `narrator play`."""

import argparse

from narrator import install, rulesets
from narrator.cli import devices, flags
from narrator.errors import Worded
from narrator.hearing.learned import store as lessons
from narrator.host import faults, games, host_choice, running
from narrator.host.menus.hosts import numbered_name
from narrator.language import Language
from narrator.settings import Store, setting
from narrator.table.journal import Journal, new_header


def add_arguments(parser: argparse.ArgumentParser) -> None:
    devices.add_screen(parser)
    devices.add_speaker(parser)
    devices.add_microphone(parser)


def pick_host(store: Store, words: Language, name: str | None) -> None:
    """None keeps the last host, and an empty name picks nobody. The choice is remembered."""
    if host_choice.without_deleted(store.now) != store.now:
        store.change(host_choice.without_deleted)
    if name is None:
        return
    host = host_choice.stored_name(name) or ""
    if name and not host:
        raise Worded("learning.no_host", host=name)
    if host and not lessons.has_lesson(host, words):
        raise Worded("learning.no_lesson", host=host)
    store.change(host_choice.pick(host, words))


def run(args: argparse.Namespace) -> int:
    from narrator.hearing.learned.lesson import Lesson
    from narrator.host.lesson import SpokenLesson, lines_for

    store = devices.settings_of(args)
    words = devices.language_of(args, store)
    rules = flags.rules_of(args, store.now.rules)
    if not args.rules and not args.option:
        rules = rulesets.with_options(rules, store.now.options)
    table = games.live_table(Journal(new_header(rules, flags.players_of(args, rules))))
    # With no name, it is the host in force, or the only one.
    known = lessons.hosts()
    name = args.host or store.now.hearing.host or (known[0] if len(known) == 1 else numbered_name(words.text))
    lesson = Lesson.open(host_choice.stored_name(name) or " ".join(name.split()), words)
    devices.fetch_missing(words, store, listens=True)
    install.fetch_encoder(faults.report)
    print(f"The lesson of {lesson.host}. Ctrl-C stops it, and the same command goes on with it.", flush=True)
    finished = []
    with running.narrator(store, words, table, screen=not args.no_screen) as loop:
        evening = loop.evening

        def done(host_was_heard: bool) -> None:
            if host_was_heard:
                evening.change(setting("sound", speaker=store.now.sound.speaker, microphone=store.now.sound.microphone))
                finished.append(True)
            evening.closing = True

        spoken = SpokenLesson(
            evening, loop.menu, lesson, lesson.remaining(lines_for(evening, lesson, 2 if args.second else 1)), done
        )
        spoken.on_stop = lambda: setattr(evening, "closing", True)
        spoken.on_step = lambda text: print(text, flush=True)
        loop.on_ready = spoken.begin
        loop.run(greets=False)
        loop.menu.close()
    return 0 if finished else 1
