"""Opening a journal to play on. A damaged one is kept, and the game goes on in a copy of its undamaged entries."""

from dataclasses import dataclass
from pathlib import Path

from narrator.errors import Worded
from narrator.rulesets import validation
from narrator.table.entries import Header
from narrator.table.journal import Journal
from narrator.table.table import Diverged, Table
from narrator.table.timer import Clock


@dataclass(frozen=True)
class Opened:
    table: Table
    warning: str | None = None
    problem: Worded | None = None
    """The warning, for any language."""


def recovery_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.recovered{path.suffix}")


def open_table(path: Path, if_new: Header | None, clock: Clock, *, speech_takes_time: bool = False) -> Opened:
    journal = Journal.open(path, if_new)
    header = journal.header
    sizes = header.rules.cast
    if next(validation.faults(header.rules), None) or not sizes.min_players <= header.players <= sizes.max_players:
        journal.close()
        raise Worded("files.journal.damaged_rules", path=str(path))
    undamaged = journal.entries
    try:
        table = Table(journal, clock, speech_takes_time=speech_takes_time)
        if not journal.damage:
            return Opened(table)
    except Diverged as difference:
        undamaged = undamaged[: difference.entry - 1]
    journal.close()

    copy = Journal.open(recovery_path(path), header)
    facts = {"path": str(path), "entry": len(undamaged) + 1, "copy": str(copy.path)}
    if copy.header.game != header.game:
        copy.close()
        raise Worded("files.journal.copy_taken", **facts)
    if not copy.entries and not copy.damage:
        for entry in undamaged:
            copy.append(entry)
    if copy.trouble:
        table = Table(copy, clock, speech_takes_time=speech_takes_time)
    else:
        copy.close()
        table = open_table(recovery_path(path), None, clock, speech_takes_time=speech_takes_time).table
    problem = Worded("files.journal.recovered", **facts)
    return Opened(table, str(problem), problem)
