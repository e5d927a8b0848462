"""Opening a journal to play on. A damaged one is kept as it is, and the game goes on in a copy of its sound part."""

from dataclasses import dataclass
from pathlib import Path

from narrator.errors import Problem
from narrator.rulesets import validation
from narrator.table.entries import Header
from narrator.table.journal import Journal
from narrator.table.table import Diverged, Table
from narrator.table.timer import Clock


@dataclass(frozen=True)
class Opened:
    table: Table
    warning: str | None = None


def recovery_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.recovered{path.suffix}")


def open_table(path: Path, if_new: Header | None, clock: Clock, *, speech_takes_time: bool = False) -> Opened:
    journal = Journal.open(path, if_new)
    header = journal.header
    sizes = header.rules.cast
    if next(validation.faults(header.rules), None) or not sizes.min_players <= header.players <= sizes.max_players:
        journal.close()
        raise Problem(f"The rules in the first line of the journal {path} are damaged. The file is unchanged.")
    sound, damage = journal.entries, journal.damage
    try:
        table = Table(journal, clock, speech_takes_time=speech_takes_time)
        if not damage:
            return Opened(table)
    except Diverged as difference:
        sound, damage = sound[: difference.entry - 1], str(difference)
    journal.close()

    copy = Journal.open(recovery_path(path), header)
    if copy.header.game != header.game:
        copy.close()
        raise Problem(f"The journal {path} is damaged ({damage}), and {copy.path} holds another game. Move that away.")
    if not copy.entries and not copy.damage:
        for entry in sound:
            copy.append(entry)
    warning = f"The journal {path} is damaged: {damage}. It is kept as it is, and the game goes on in {copy.path}."
    if copy.trouble:
        return Opened(Table(copy, clock, speech_takes_time=speech_takes_time), warning)
    copy.close()
    return Opened(open_table(recovery_path(path), None, clock, speech_takes_time=speech_takes_time).table, warning)
