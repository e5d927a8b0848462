"""Adding a tournament's games up: points, places and awards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import floor, fsum
from typing import NamedTuple

from narrator.game.ruleset import DRAW, Points
from narrator.records import names
from narrator.records.record import PointParts
from narrator.tournament.results import Results

COLUMNS = (
    *("points", "games", "wins", "extra_points", "best_move_points", "penalty_points", "compensation"),
    *("don_or_sheriff_wins", "first_victim"),
)
_LEADING_ROLES = ("don", "sheriff")


class Appearance(NamedTuple):
    """One player in one game."""

    round: int
    table: int
    seat: int
    role: str
    result: str
    """`won`, `lost` or `draw`."""
    first_victim: bool
    """A red player who was shot on night 2."""
    parts: PointParts
    compensation: float = 0.0

    @property
    def points(self) -> float:
        return self.parts.total + self.compensation

    @property
    def columns(self) -> dict[str, float]:
        return {
            "points": rounded(self.points),
            "win_points": self.parts.win,
            "extra_points": self.parts.extra,
            "best_move_points": self.parts.best_move,
            "penalty_points": self.parts.penalty,
            "compensation": rounded(self.compensation),
        }


def rounded(points: float) -> float:
    """Sums of tenths differ in their last bits, and must still tie. Adding 0.0 turns -0.0 into 0.0."""
    return round(points, 6) + 0.0


@dataclass
class Entrant:
    name: str
    games: list[Appearance] = field(default_factory=list)
    place: int = 0

    @cached_property
    def columns(self) -> dict[str, float]:
        """The figures of `COLUMNS`, in that order."""

        def total(of: Callable[[Appearance], float]) -> float:
            return rounded(fsum(map(of, self.games)))

        return {
            "points": total(lambda game: game.points),
            "games": len(self.games),
            "wins": sum(game.result == "won" for game in self.games),
            "extra_points": total(lambda game: game.parts.extra),
            "best_move_points": total(lambda game: game.parts.best_move),
            "penalty_points": total(lambda game: game.parts.penalty),
            "compensation": total(lambda game: game.compensation),
            "don_or_sheriff_wins": sum(game.result == "won" and game.role in _LEADING_ROLES for game in self.games),
            "first_victim": sum(game.first_victim for game in self.games),
        }

    @property
    def merit(self) -> tuple[float, ...]:
        """What orders the standings, the greater first."""
        it = self.columns
        earned = rounded(it["extra_points"] + it["best_move_points"] + it["penalty_points"])
        return it["points"], earned, it["wins"], it["don_or_sheriff_wins"], it["first_victim"]


class Prize(NamedTuple):
    role: str | None
    """None for the best player by extra points."""
    names: list[str]
    points: float


def compensation(rules: Points, first_victim: int, games: int) -> float:
    """For each game lost as the first victim."""
    # 0.35 * 10 is 3.4999999999999996 in binary, and must round up.
    usual = max(1, floor(rounded(rules.compensation_share * games) + 0.5))
    return min(rules.compensation * first_victim / usual, rules.compensation)


def standings(results: Results) -> list[Entrant]:
    """Everyone in the schedule or in a game, the best first."""
    entrants = {names.key(name): Entrant(name) for name in results.tournament.players}
    for (number, table), copy in results.counted.items():
        record = copy.game.record
        for seat, name in record.names.items():
            result = "draw" if record.winner == DRAW else "won" if record.side(seat) == record.winner else "lost"
            game = Appearance(
                number, table, seat, record.roles[seat], result, record.is_first_victim(seat), record.parts(seat)
            )
            entrants.setdefault(names.key(name), Entrant(name)).games.append(game)
    for entrant in entrants.values():
        games = entrant.games
        due = compensation(results.tournament.rules.points, sum(it.first_victim for it in games), len(games))
        entrant.games = [
            it._replace(compensation=due) if it.first_victim and it.result == "lost" else it for it in games
        ]
    ranked = sorted(entrants.values(), key=lambda it: names.key(it.name))
    ranked.sort(key=lambda it: it.merit, reverse=True)
    places: dict[tuple[float, ...], int] = {}
    for place, entrant in enumerate(ranked, 1):
        entrant.place = places.setdefault(entrant.merit, place)
    return ranked


def awards(entrants: Sequence[Entrant], roles: Sequence[str]) -> list[Prize]:
    """The most extra points, and the most points in each role. Equal players share an award."""

    def best(role: str | None, points: Sequence[float]) -> Prize:
        most = max(points)
        return Prize(role, [it.name for it, own in zip(entrants, points, strict=True) if own == most], most)

    found = [best(None, [it.columns["extra_points"] for it in entrants])]
    for role in roles:
        found.append(best(role, [rounded(fsum(one.points for one in it.games if one.role == role)) for it in entrants]))
    return [award for award in found if award.points > 0]


def compensation_in(entrants: Sequence[Entrant], number: int, table: int) -> dict[int, float]:
    """By seat, in one game, as the tournament stands."""
    games = (game for entrant in entrants for game in entrant.games if (game.round, game.table) == (number, table))
    return {game.seat: game.compensation for game in games}
