"""Who played a game and how it came out, from its stored events and notes. The engine is never asked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import msgspec

from narrator.errors import Worded
from narrator.game import public, secret
from narrator.game.events import Event
from narrator.game.ruleset import DRAW, MAFIA, TOWN, Ruleset
from narrator.records import additions, amendments, last_night, names
from narrator.records.additions import Addition, Extra, Placing
from narrator.table.entries import Entry, Header, standing, typed

FIRST_SHOT_NIGHT = 2
_WANTED = frozenset(
    event.kind
    for event in (
        *(public.GameBegins, public.SeatLeft, public.LastWordLost, public.Forfeited, public.BestMoveNamed),
        *(public.BestMove, public.GameOver, secret.Seated, secret.Swapped, secret.Chosen),
    )
)
"""Only these are decoded, since the ratings read thousands of games."""
_AFTER_THE_END = (
    *(Extra, additions.Roles, additions.BestMove, additions.Removal),
    *(additions.Result, additions.WorstMove, additions.Ended),
)


def exact(points: float) -> float:
    """Sums of tenths differ in their last bits, and must still tie. Adding 0.0 turns -0.0 into 0.0."""
    return round(points, 6) + 0.0


def rounded(points: float) -> float:
    """As every page, screen and voice gives them. A half rounds up, as people expect: 1.125 is 1.13."""
    return round(exact(points) + 1e-9, 2) + 0.0


class Senseless(Worded):
    """A journal's entries can be read, but they do not describe a game."""

    def __init__(self, detail: str) -> None:
        super().__init__("pages.problems.senseless", detail=f"{names.tidy(detail):.120}")


class PointParts(NamedTuple):
    """A seat's points in one game. A tournament's compensation comes on top."""

    win: float
    best_move: float
    played: float
    """For taking part; 0 after a worst move."""
    awarded: float
    """The referee's own awards and deductions."""
    penalty: float
    """Below zero, or 0."""

    @property
    def extra(self) -> float:
        return exact(self.played + self.awarded)

    @property
    def total(self) -> float:
        return exact(sum(self))


@dataclass(slots=True)
class Record:
    """Until the game is over it holds no secret: no role, no choice, and no points."""

    header: Header
    begun: bool = False
    names: dict[int, str] = field(default_factory=dict)
    sat_out: tuple[str, ...] = ()
    winner: str | None = None
    """A side or `draw`, as corrected; None while the game is unfinished."""
    played_winner: str | None = None
    """As it was announced at the table."""
    reason: str | None = None
    """How the game ended at the table, or `corrected`."""
    cards_only: bool = False
    roles: dict[int, str] = field(default_factory=dict)
    unrated: bool = False
    exits: dict[int, tuple[int, str]] = field(default_factory=dict)
    """The day and the cause by seat, in the order of leaving."""
    best_mover: int | None = None
    best_move: tuple[int, ...] = ()
    choices: dict[tuple[int, str], int | None] = field(default_factory=dict)
    """By night and role; None for a miss."""
    extras: list[Extra] = field(default_factory=list)
    amendments: list[Addition] = field(default_factory=list)
    """The host's additions that are in force, apart from names and points, in order."""
    removed: set[int] = field(default_factory=set)
    """It includes a seat that was removed during its last word, or in a night that the game did not outlast."""
    forfeits: dict[int, int] = field(default_factory=dict)
    """The day by seat."""
    worst_moves: dict[int, str] = field(default_factory=dict)
    """The referee's note by seat."""
    placing: Placing | None = None
    ended: datetime | None = None
    walked_out: set[int] = field(default_factory=set)
    """An appeal may take a seat out of this, `removed` and `forfeits`. It never changes `exits`."""
    played_roles: dict[int, str] = field(default_factory=dict)
    played_best_move: tuple[int, ...] = ()
    """These two are as they were keyed at the table."""
    best_move_offered: int | None = None
    """The seat that had the best move, whether or not one was keyed."""
    set_aside: bool = False
    """Its tournament counts another game in its place, or none. It is then `unrated` too."""
    kept_instead_of: tuple[str, ...] = ()
    """The digests of the journals that the organiser has set aside for this one."""

    @property
    def rules(self) -> Ruleset:
        return self.header.rules

    @property
    def seats(self) -> range:
        return range(1, self.header.players + 1)

    @property
    def finished(self) -> bool:
        return self.winner is not None

    @property
    def present(self) -> list[str]:
        """The people to draw from for a rematch."""
        return [*self.names.values(), *self.sat_out]

    @property
    def obstacle(self) -> str | None:
        """Why the game is in no rating: `unfinished`, `unrated`, `no_roles` or `no_names`."""
        if not self.finished:
            return "unfinished"
        return "unrated" if self.unrated else "no_roles" if not self.roles else None if self.names else "no_names"

    def side(self, seat: int) -> str | None:
        return self.rules.roles[self.roles[seat]].side if self.roles else None

    @property
    def blacks_named(self) -> int | None:
        """The grade of the best move, once the roles are known."""
        return sum(self.side(seat) == MAFIA for seat in self.best_move) if self.roles and self.best_move else None

    @property
    def has_worst_move(self) -> bool:
        """A worst move costs the points for playing, so it exists only where there are such points."""
        return self.rules.points.played > 0

    def is_first_victim(self, seat: int) -> bool:
        return self.exits.get(seat) == (FIRST_SHOT_NIGHT, "killed") and self.side(seat) == TOWN

    def is_penalised(self, seat: int) -> bool:
        return seat in self.removed or seat in self.walked_out or seat in self.forfeits

    def parts(self, seat: int) -> PointParts:
        if not self.finished:
            return PointParts(0, 0, 0, 0, 0)
        table, side = self.rules.points, self.side(seat)
        win = best_move = 0.0
        if side and side == self.winner:
            win = table.town_win if side == TOWN else table.mafia_win if side == MAFIA else table.neutral_win
        if seat == self.best_mover and side == TOWN:
            best_move = {2: table.best_move_two, 3: table.best_move_three}.get(self.blacks_named or 0, 0)
        played = 0 if seat in self.worst_moves else table.played
        awarded = exact(sum([it.points for it in self.extras if it.seat == seat])) if self.extras else 0
        penalty = table.forfeit if seat in self.forfeits else table.removal if self.is_penalised(seat) else 0
        return PointParts(win, best_move, played, awarded, 0 - penalty)

    @property
    def points(self) -> dict[int, float]:
        return {seat: self.parts(seat).total for seat in self.seats}

    def checks(self, seat: int) -> Iterator[bool]:
        """Whether each of a seat's checks is a hit, as the roles finally stand."""
        holders = {role: holder for holder, role in self.roles.items()}
        for (night, role), target in self.choices.items():
            # With cards only, a choice can be keyed for a role that is already out.
            if target and holders.get(role) == seat and self.in_play(seat, night):
                yield self.rules.finds(role, self.roles[target])

    def in_play(self, seat: int, night: int) -> bool:
        return seat not in self.exits or self.exits[seat][0] >= night


@contextmanager
def trusting_facts() -> Iterator[None]:
    """An event's facts are free-form JSON, so damage inside them shows only when they are decoded."""
    try:
        yield
    except msgspec.ValidationError as error:
        raise Senseless(str(error)) from error


def record_of(header: Header, entries: Sequence[Entry]) -> Record:
    record, events = Record(header), [event for entry in standing(entries) for event in entry.events]
    with trusting_facts():
        for event in events:
            if event.kind in _WANTED:
                _take_event(record, typed(event))
        if record.finished and header.version <= last_night.LAST_VERSION:
            removed, walked_out = last_night.dismissed(events, header.rules)
            record.removed |= removed
            record.walked_out |= walked_out
    record.played_roles, record.played_best_move = record.roles, record.best_move
    try:
        added = amendments.in_order(entries)
    except (ValueError, msgspec.ValidationError) as error:
        raise Senseless(str(error)) from error
    for addition in added:
        if record.finished or not isinstance(addition, _AFTER_THE_END):
            _take_addition(record, addition)
    if not record.finished:
        record.roles, record.played_roles, record.choices = {}, {}, {}
    record.unrated |= record.set_aside
    _require_sense(record)
    return record


def _take_event(record: Record, event: Event) -> None:
    match event:
        case secret.Chosen():
            record.choices[event.day, event.role] = event.seat
        case public.SeatLeft():
            record.exits[event.seat] = (event.day, event.cause)
            if event.cause == "removed":
                record.removed.add(event.seat)
            elif event.cause == "went_home":
                record.walked_out.add(event.seat)
        case public.LastWordLost():
            (record.removed if event.removed else record.walked_out).add(event.seat)
        case public.Forfeited():
            record.forfeits[event.seat] = event.day
        case public.GameBegins():
            record.begun, record.cards_only = True, not record.roles
        case secret.Seated():
            # A game that began with cards only has its roles once the referee has keyed all of them in.
            record.roles, record.cards_only = dict(event.roles), False
        case secret.Swapped() if record.roles:
            record.roles = dict(event.roles)
        case public.BestMove():
            record.best_move_offered = event.seat
        case public.BestMoveNamed():
            record.best_mover, record.best_move = event.seat, tuple(event.seats)
        case public.GameOver():
            record.winner = record.played_winner = event.winner
            record.reason = event.reason


def _take_addition(record: Record, addition: Addition) -> None:
    match addition:
        case additions.Names():
            record.names = {seat: names.tidy(name) for seat, name in enumerate(addition.names, 1) if name}
            record.sat_out = tuple(map(names.tidy, addition.sat_out))
        case additions.Name():
            seated = {**record.names, addition.seat: names.tidy(addition.name or "")}
            record.names = {seat: name for seat, name in sorted(seated.items()) if name}
        case additions.SatOut():
            record.sat_out = tuple(map(names.tidy, addition.names))
        case Extra():
            record.extras.append(addition)
        case additions.WorstMove():
            record.worst_moves.pop(addition.seat, None)
            if addition.marked:
                record.worst_moves[addition.seat] = names.tidy(addition.why)
        case additions.Ended():
            record.ended = addition.at
        case Placing():
            record.placing = msgspec.structs.replace(
                addition, title=names.tidy(addition.title), referee=names.tidy(addition.referee)
            )
        case additions.SetAside():
            record.set_aside = True
        case additions.Kept():
            record.kept_instead_of += addition.instead_of
        case _:
            _amend(record, addition)


def _amend(record: Record, amendment: additions.Amendment) -> None:
    match amendment:
        case additions.Result():
            record.winner, record.reason = amendment.winner, "corrected"
        case additions.Roles():
            record.roles = dict(enumerate(amendment.roles, 1))
        case additions.Rated():
            record.unrated = not amendment.rated
        case additions.BestMove():
            record.best_mover, record.best_move = amendment.seat if amendment.seats else None, amendment.seats
        case additions.Removal():
            record.forfeits.pop(amendment.seat, None)
            record.walked_out.discard(amendment.seat)
            (record.removed.add if amendment.removed else record.removed.discard)(amendment.seat)
    subject = amendments.subject_of(amendment)
    # Two copies may have been given the same amendment.
    if [it for it in record.amendments if amendments.subject_of(it) == subject][-1:] != [amendment]:
        record.amendments.append(amendment)


def _require_sense(record: Record) -> None:
    rules, seats = record.rules, set(record.seats)
    named = {*record.names, *record.exits, *record.best_move, record.best_mover, *record.choices.values()}
    named |= {*record.removed, *record.walked_out, *record.forfeits, *record.worst_moves, record.best_move_offered}
    if not {*named, *(extra.seat for extra in record.extras)} <= {*seats, None}:
        raise Senseless("a seat is not at this table")
    if any(roles and roles.keys() != seats for roles in (record.roles, record.played_roles)):
        raise Senseless("the roles do not match the seats")
    if (
        not {*record.roles.values(), *record.played_roles.values(), *(role for _, role in record.choices)}
        <= rules.roles.keys()
    ):
        raise Senseless("a role is not in the rules")
    if not {record.winner, record.played_winner} <= {None, DRAW, *rules.sides}:
        raise Senseless("the winner is not in the rules")
