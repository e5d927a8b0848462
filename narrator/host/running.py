"""Bringing the live narrator up, and down again whatever happens."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from narrator.host import faults
from narrator.host.audio_devices import AudioDevices
from narrator.host.evening import Evening
from narrator.host.live_remote import LiveRemote
from narrator.host.loop import Loop
from narrator.keypad.pad import Pad
from narrator.language import Language
from narrator.settings import Store
from narrator.table.table import Table


def _asked_to_end(evening: Evening, number: int, _: object) -> None:
    """A first Ctrl+C does not throw away a game that the disk has not taken. SIGTERM cannot be refused."""
    if number == signal.SIGINT and evening.unsaved and "no_quit" not in evening.faults:
        evening.passing("no_quit", "the game is not saved. To quit and lose it, press Ctrl+C again.")
    else:
        evening.closing = True


@contextmanager
def narrator(store: Store, words: Language, table: Table, *, screen: bool) -> Iterator[Loop]:
    faults.start_log()
    with ExitStack() as stack:
        stack.callback(table.journal.close)
        evening = Evening(store, words, stack.enter_context(closing(AudioDevices(words, store.now))), table)
        stack.callback(evening.close)
        # The devices open in the background while the window does.
        pad = stack.enter_context(closing(Pad(screen, fullscreen=store.now.fullscreen)))
        for name in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, name, signal.signal(name, partial(_asked_to_end, evening)))
        if store.damage:
            evening.faults.raise_("settings", "settings_damaged")
        loop = Loop(evening, pad)
        evening.remote = stack.enter_context(closing(LiveRemote(loop)))
        yield loop
