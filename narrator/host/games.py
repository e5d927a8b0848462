"""Which game the narrator opens: the unfinished one if there is one, else a new one."""

import time
from pathlib import Path

from narrator import folders, rulesets
from narrator.errors import Problem
from narrator.game.commands import Verb
from narrator.game.ruleset import Ruleset
from narrator.settings import Settings
from narrator.table import entries
from narrator.table.journal import Journal, journals_in
from narrator.table.opening import Opened, open_table
from narrator.table.table import Table

_LOOK_BACK = 20


def rules_in(settings: Settings) -> tuple[Ruleset, int]:
    rules = rulesets.with_options(rulesets.load(settings.rules), settings.options, "settings.toml")
    return rules, min(max(settings.players, rules.cast.min_players), rules.cast.max_players)


def live_table(journal: Journal) -> Table:
    return Table(journal, time.monotonic, speech_takes_time=True)


def new_table(rules: Ruleset, players: int, after: Path | None = None) -> Table:
    return live_table(Journal.in_folder(folders.games(), rules, players, after))


def reopen(path: Path, if_new: entries.Header | None = None) -> Opened:
    return open_table(path, if_new, time.monotonic, speech_takes_time=True)


def has_begun(journal: Journal | entries.Contents) -> bool:
    """A chosen set or a stray key is not yet a game, and must not hide the unfinished one before it."""
    return any(entry.command.startswith((Verb.START, Verb.DEAL, Verb.ROLE)) for entry in journal.entries)


def unfinished(*, or_prepared: bool = False) -> tuple[Path, entries.Header] | None:
    """The latest game, unless it is over; or else a later one whose set is chosen. An unreadable one is a `Problem`."""
    prepared = None
    for path in reversed(journals_in(folders.games())[-_LOOK_BACK:]):
        contents = entries.read(path)
        if contents and (has_begun(contents) or contents.damage):
            over = any(event.kind == "over" for entry in entries.standing(contents.entries) for event in entry.events)
            return prepared if over else (path, contents.header)
        if or_prepared and contents and any(entry.command.startswith(Verb.SET) for entry in contents.entries):
            prepared = prepared or (path, contents.header)
    return prepared


def unfinished_or_none() -> Path | None:
    try:
        found = unfinished()
    except Problem:
        return None
    return found[0] if found else None
