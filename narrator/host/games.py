"""Which game the narrator opens: the unfinished one if there is one, else a new one."""

import time
from pathlib import Path

from narrator import folders, language, records, rulesets
from narrator.errors import Problem
from narrator.game.commands import Verb
from narrator.game.public import GameOver
from narrator.game.ruleset import Ruleset
from narrator.language import Language
from narrator.settings import Settings
from narrator.table import entries
from narrator.table.journal import Journal, journals_in
from narrator.table.opening import Opened, open_table
from narrator.table.table import Table

RULES_WITH_NO_HOST = "party"
"""For a table that asks for no host, while the rules in force need one."""
_LOOK_BACK = 20


def rules_in(settings: Settings) -> tuple[Ruleset, int]:
    rules = rulesets.with_options(rulesets.load(settings.rules), settings.options, "settings.toml")
    return rules, players_under(rules, settings.players, short_table=settings.short_table)


def players_under(rules: Ruleset, wanted: int, *, short_table: bool = False) -> int:
    return rulesets.nearest_players(rules, wanted if short_table else max(wanted, rules.cast.full_table))


def live_table(journal: Journal) -> Table:
    return Table(journal, time.monotonic, speech_takes_time=True)


def prepared_table(header: entries.Header) -> Table:
    return live_table(Journal(header, folders.prepared() / f"{header.game}.jsonl"))


def reseated(old: records.Record, header: entries.Header) -> records.notes.Note:
    """The same people in a game of another size. They keep their seats, and those who sat out take the new ones."""
    seated = {seat: name for seat, name in old.names.items() if seat <= header.players}
    waiting = [name for name in old.present if name not in seated.values()]
    added = range(old.header.players + 1, header.players + 1)
    seated |= dict(zip(added, waiting, strict=False))
    return records.notes.names(records.record_of(header, []), seated, waiting[len(added) :])


def reopen(path: Path, if_new: entries.Header | None = None) -> Opened:
    return open_table(path, if_new, time.monotonic, speech_takes_time=True)


def other_language(table: Table, present: Language) -> str | None:
    """The language that an unfinished game was hosted in, if that is another one and is still there."""
    code = table.journal.header.language
    return code if code != present.code and not table.view().winner and code in language.available() else None


def has_begun(contents: entries.Contents) -> bool:
    """A chosen set or a stray key is not yet a game, and must not hide the unfinished one before it."""
    return any(entry.command.startswith((Verb.START, Verb.DEAL, Verb.ROLE)) for entry in contents.entries)


def has_started(contents: entries.Contents | None) -> bool:
    return contents is not None and any(entry.command == Verb.START for entry in contents.entries)


def is_over(contents: entries.Contents) -> bool:
    return any(event.kind == GameOver.kind for entry in entries.standing(contents.entries) for event in entry.events)


def unfinished(*, or_prepared: bool = False) -> Path | None:
    """The latest game, unless it is over; or else a later one whose set is chosen. An unreadable one is a `Problem`."""
    prepared = None
    for path in reversed(journals_in(folders.games())[-_LOOK_BACK:]):
        contents = entries.read(path)
        if contents and (has_begun(contents) or contents.damage):
            return prepared if is_over(contents) else path
        if or_prepared and contents and any(entry.command.startswith(Verb.SET) for entry in contents.entries):
            prepared = prepared or path
    return prepared


def unfinished_or_none() -> Path | None:
    try:
        return unfinished()
    except Problem:
        return None
