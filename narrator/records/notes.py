"""The host's additions to a game, checked against its record and ready for `Journal.add_note`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from narrator.errors import Problem
from narrator.game import cast
from narrator.game.ruleset import DRAW
from narrator.records import additions
from narrator.records.names import MAX_REMARK, checked, key, tidy
from narrator.records.record import Record
from narrator.table.journal import Journal

Note = dict[str, Any]


def names(record: Record, by_seat: Mapping[int, str], sat_out: Sequence[str] = ()) -> Note:
    """These replace all earlier names. A seat may have none."""
    _require_seats(record, by_seat)
    seated, waiting = {seat: checked(name) for seat, name in by_seat.items()}, tuple(map(checked, sat_out))
    everyone = [*seated.values(), *waiting]
    counts = Counter(map(key, everyone))
    for name in everyone:
        if counts[key(name)] > 1:
            raise Problem(f"{name!r} is named twice, and a player has one seat.")
    return additions.stored(additions.Names(tuple(map(seated.get, record.seats)), waiting))


def extra_points(record: Record, seat: int, points: float, why: str = "") -> Note:
    """They add up, so the opposite amount takes a slip back."""
    _require_finished(record)
    _require_seats(record, [seat])
    if not 0 < abs(points) <= additions.MAX_POINTS or abs(points - round(points, 2)) > 1e-9:
        most = additions.MAX_POINTS
        raise Problem(f"Extra points are from -{most} to {most}, not 0, with two decimals at most; not {points:g}.")
    return additions.stored(additions.Extra(seat, round(points, 2), _remark(why)))


def roles(record: Record, by_seat: Mapping[int, str]) -> Note:
    """Seats not named are citizens. A set that the game's rules forbid is `Refused`, as it is before a game."""
    _require_finished(record)
    _require_seats(record, by_seat)
    if not record.cards_only:
        raise Problem("This game was played with its roles entered, and they stand. It can be marked unrated.")
    dealt = tuple(by_seat.get(seat, record.rules.cast.filler) for seat in record.seats)
    cast.check(record.rules, record.header.players, dealt)
    return additions.stored(additions.Roles(dealt))


def result(record: Record, winner: str, why: str = "") -> Note:
    _require_finished(record)
    if winner not in (allowed := [*record.rules.sides, DRAW]):
        raise Problem(f"The winner of this game is one of {', '.join(allowed)}; not {winner!r:.60}.")
    return additions.stored(additions.Result(winner, _remark(why)))


def unrated(why: str = "") -> Note:
    return additions.stored(additions.Rated(False, _remark(why)))


def rated(why: str = "") -> Note:
    return additions.stored(additions.Rated(True, _remark(why)))


def add_to(path: Path, notes: Iterable[Note]) -> None:
    """For a journal that no narrator has open."""
    with closing(Journal.open(path)) as journal:
        for note in notes:
            journal.add_note(note)
        if journal.trouble:
            raise Problem(f"The journal {path} cannot be written: {journal.trouble}.")


def _remark(text: str) -> str:
    if len(remark := tidy(text)) > MAX_REMARK:
        raise Problem(f"A note has at most {MAX_REMARK} characters, and this one has {len(remark)}.")
    return remark


def _require_finished(record: Record) -> None:
    if not record.finished:
        raise Problem("This game is not over. Resume it, and play it out or give a ruling.")


def _require_seats(record: Record, seats: Iterable[int]) -> None:
    for seat in seats:
        if seat not in record.seats:
            raise Problem(f"This game has seats 1 to {record.header.players}, and no seat {seat}.")
