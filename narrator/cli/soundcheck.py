"""`narrator soundcheck`."""

import argparse

from narrator import rulesets, settings
from narrator.cli import devices, flags
from narrator.host import games, running
from narrator.host.soundcheck import SoundCheck
from narrator.settings import setting
from narrator.table.journal import Journal, new_header


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_language(parser)
    devices.add_screen(parser)
    devices.add_speaker(parser)
    devices.add_microphone(parser)


def run(args: argparse.Namespace) -> int:
    store = devices.settings_of(args)
    words, heard = devices.language_of(args, store), []
    devices.fetch_missing(words, store, listens=True)
    table = games.live_table(Journal(new_header(rulesets.load(), 10)))
    with running.narrator(store, words, table, screen=not args.no_screen) as loop:
        evening = loop.evening

        def done(host_was_heard: bool) -> None:
            if host_was_heard:
                sound = store.now.sound
                evening.change(setting("sound", speaker=sound.speaker, microphone=sound.microphone))
                heard.append(True)
                if not store.unsaved:
                    print(f"The host's level, {store.now.hearing.host_level:g} dBFS, is stored in {settings.path()}.")
            evening.closing = True

        check = SoundCheck(evening, loop.menu, done)
        check.on_stop = lambda: setattr(evening, "closing", True)
        check.on_step = lambda text: print(text, flush=True)
        loop.on_ready = check.begin
        loop.run(greets=False)
    return 0 if heard else 1
