"""The host's additions to a game, checked against its record and ready for `Journal.add_note`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from narrator.errors import Worded
from narrator.game import cast
from narrator.game.ruleset import DRAW
from narrator.records import additions
from narrator.records.names import MAX_REMARK, checked, key, tidy
from narrator.records.record import Record
from narrator.table.journal import Journal

Note = dict[str, Any]
BEST_MOVE_SEATS = 3


def names(record: Record, by_seat: Mapping[int, str], sat_out: Sequence[str] = ()) -> Note:
    """These replace all earlier names. A seat may have none."""
    _require_seats(record, by_seat)
    seated = {seat: checked(name) for seat, name in by_seat.items()}
    return _names(tuple(map(seated.get, record.seats)), tuple(map(checked, sat_out)))


def seats(in_order: Sequence[str], players: int) -> Note:
    """Fixed seats for a game that has no journal yet. An empty name leaves its seat without one."""
    if len(in_order) != players:
        raise Worded("pages.problems.seat_count", given=len(in_order), most=players)
    return _names(tuple(checked(name) if tidy(name) else None for name in in_order), ())


def _names(seated: tuple[str | None, ...], waiting: tuple[str, ...]) -> Note:
    everyone = [*filter(None, seated), *waiting]
    counts = Counter(map(key, everyone))
    for name in everyone:
        if counts[key(name)] > 1:
            raise Worded("pages.problems.named_twice", name=name)
    return additions.stored(additions.Names(seated, waiting))


def extra_points(record: Record, seat: int, points: float, why: str = "") -> Note:
    """They add up, so the opposite amount takes a slip back."""
    _require_finished(record)
    _require_seats(record, [seat])
    if not 0 < abs(points) <= additions.MAX_POINTS or abs(points - round(points, 2)) > 1e-9:
        raise Worded("pages.problems.points", most=additions.MAX_POINTS, given=f"{points:g}")
    return additions.stored(additions.Extra(seat, round(points, 2), _remark(why)))


def extra_total(record: Record, seat: int, total: float, why: str = "") -> Note | None:
    """Brings the referee's points of a seat to a total. None if they are there already."""
    _require_finished(record)
    _require_seats(record, [seat])
    if not abs(total) <= additions.MAX_POINTS:
        raise Worded("pages.problems.points", most=additions.MAX_POINTS, given=f"{total:g}")
    change = round(total - record.parts(seat).awarded, 6)
    return extra_points(record, seat, change, why) if change else None


def worst_move(record: Record, seat: int, marked: bool = True, why: str = "") -> Note:
    _require_finished(record)
    _require_seats(record, [seat])
    if not record.has_worst_move:
        raise Worded("pages.problems.no_worst_move")
    return additions.stored(additions.WorstMove(seat, marked, _remark(why)))


def is_large(record: Record, points: float) -> bool:
    """More than a win is worth, so a decimal point may have been missed."""
    return abs(points) > max(record.rules.points.town_win, record.rules.points.mafia_win)


def roles(record: Record, by_seat: Mapping[int, str], why: str = "") -> Note:
    """Seats not named are citizens. A set that the game's rules forbid is `Refused`, as it is before a game."""
    _require_finished(record)
    _require_seats(record, by_seat)
    dealt = tuple(by_seat.get(seat, record.rules.cast.filler) for seat in record.seats)
    cast.check(record.rules, record.header.players, dealt)
    return additions.stored(additions.Roles(dealt, _remark(why)))


def best_move(record: Record, named: Sequence[int], why: str = "") -> Note:
    """With no seats, the best move is struck out."""
    _require_finished(record)
    _require_seats(record, named)
    if not (mover := record.best_mover or record.best_move_offered):
        raise Worded("tournament.appeals.no_best_move")
    if len(named) > BEST_MOVE_SEATS or len({*named, mover}) <= len(named):
        raise Worded("tournament.appeals.best_move_seats", seat=mover)
    return additions.stored(additions.BestMove(mover, tuple(named), _remark(why)))


def removal(record: Record, seat: int, removed: bool, why: str = "") -> Note:
    _require_finished(record)
    _require_seats(record, [seat])
    if not (removed or record.is_penalised(seat)):
        raise Worded("tournament.appeals.not_removed", seat=seat)
    return additions.stored(additions.Removal(seat, removed, _remark(why)))


def result(record: Record, winner: str, why: str = "") -> Note:
    _require_finished(record)
    if winner not in (allowed := [*record.rules.sides, DRAW]):
        raise Worded("pages.problems.winner", allowed=allowed, given=f"{winner!r:.60}")
    return additions.stored(additions.Result(winner, _remark(why)))


def ended() -> Note:
    """For a game that has just ended."""
    return additions.stored(additions.Ended(datetime.now().astimezone().replace(microsecond=0)))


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
            raise Worded("pages.problems.unwritten", path=str(path), cause=journal.trouble)


def _remark(text: str) -> str:
    if len(remark := tidy(text)) > MAX_REMARK:
        raise Worded("pages.problems.long_note", most=MAX_REMARK, given=len(remark))
    return remark


def _require_finished(record: Record) -> None:
    if not record.finished:
        raise Worded("pages.problems.not_over")


def _require_seats(record: Record, numbers: Iterable[int]) -> None:
    for seat in numbers:
        if seat not in record.seats:
            raise Worded("pages.problems.no_seat", most=record.header.players, given=str(seat))
