"""Adding a tournament's games up: points, places, teams and awards."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from math import floor, fsum
from typing import NamedTuple

from narrator.errors import Worded
from narrator.game.ruleset import DRAW, Points
from narrator.records import names
from narrator.records.additions import Stage
from narrator.records.record import PointParts, exact
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import Penalty, TieBreak
from narrator.tournament.lineup import Status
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
    stage: Stage
    compensation: float = 0.0

    @property
    def points(self) -> float:
        return self.parts.total + self.compensation

    @property
    def columns(self) -> dict[str, float]:
        return {
            "points": exact(self.points),
            "win_points": self.parts.win,
            "extra_points": self.parts.extra,
            "best_move_points": self.parts.best_move,
            "penalty_points": self.parts.penalty,
            "compensation": exact(self.compensation),
        }


@dataclass
class Entrant:
    name: str
    games: list[Appearance] = field(default_factory=list)
    penalties: list[Penalty] = field(default_factory=list)
    """Those outside any game."""
    status: Status | None = None
    finalist: bool = False
    """The final has begun, and this player is in it."""
    carry: float = 1
    weight: float = 1
    place: int | None = None
    """None if disqualified."""

    def _factor(self, stage: Stage) -> float:
        return self.carry if stage == "main" else self.weight

    @cached_property
    def columns(self) -> dict[str, float]:
        """The figures of `COLUMNS`, in that order."""
        rows = [[self._factor(it.stage) * part for part in (*it.parts, it.compensation)] for it in self.games]
        win, best_move, played, awarded, penalty, due = map(fsum, zip(*rows or [[0.0] * 6], strict=True))
        penalty += fsum(it.points * (self.carry if it.stage == "main" else 1) for it in self.penalties)
        wins, leading_wins, first_victim = _counts(self.games)
        return {
            "points": exact(fsum((win, best_move, played, awarded, penalty, due))),
            "games": len(self.games),
            "wins": wins,
            "extra_points": exact(played + awarded),
            "best_move_points": exact(best_move),
            "penalty_points": exact(penalty),
            "compensation": exact(due),
            "don_or_sheriff_wins": leading_wins,
            "first_victim": first_victim,
        }

    @property
    def points(self) -> float:
        return self.columns["points"]

    def merit(self, tie_breaks: Iterable[TieBreak]) -> tuple[float, ...]:
        """What orders the standings, the greater first. A final that starts afresh forgets the games before it."""
        it = self.columns
        wins, leading_wins, first_victim = _counts([game for game in self.games if self._factor(game.stage)])
        tests = {
            "extra": exact(it["extra_points"] + it["best_move_points"] + it["penalty_points"]),
            "wins": wins,
            "don_or_sheriff_wins": leading_wins,
            "first_victim": first_victim,
        }
        return self.status != "disqualified", self.finalist, self.points, *(tests[key] for key in tie_breaks)


def _counts(games: Sequence[Appearance]) -> tuple[int, int, int]:
    won = [game.role for game in games if game.result == "won"]
    return len(won), sum(map(won.count, _LEADING_ROLES)), sum(game.first_victim for game in games)


class Team(NamedTuple):
    place: int
    name: str
    points: float
    players: list[str]


class Prize(NamedTuple):
    role: str | None
    """None for the best player."""
    names: list[str]
    points: float


def compensation(rules: Points, first_victim: int, games: int) -> float:
    """For each game lost as the first victim."""
    # 0.35 * 10 is 3.4999999999999996 in binary, and must round up.
    usual = max(1, floor(exact(rules.compensation_share * games) + 0.5))
    return min(rules.compensation * first_victim / usual, rules.compensation)


def _entrants(results: Results, stages: Sequence[Stage]) -> list[Entrant]:
    """Everyone in the schedule or in a game, with what they have earned in these stages."""
    tournament, entrants = results.tournament, dict[str, Entrant]()

    @cache
    def entrant(nickname: str) -> Entrant:
        name = tournament.person(nickname)
        return entrants.setdefault(names.key(name), Entrant(name, status=tournament.statuses.get(name)))

    for name in tournament.players:
        entrant(name)
    for (number, table), played in results.counted.items():
        record, stage = played.record, tournament.stage(number)
        for seat, name in record.names.items() if stage in stages else ():
            result = "draw" if record.winner == DRAW else "won" if record.side(seat) == record.winner else "lost"
            facts = record.roles[seat], result, record.is_first_victim(seat), record.parts(seat)
            entrant(name).games.append(Appearance(number, table, seat, *facts, stage))
    for penalty in penalties(tournament):
        if penalty.stage in stages or not results.final_has_begun:
            entrant(names.tidy(penalty.name)).penalties.append(penalty)
    for one in entrants.values():
        due = compensation(tournament.rules.points, sum(it.first_victim for it in one.games), len(one.games))
        one.games = [
            it._replace(compensation=due) if it.first_victim and it.result == "lost" else it for it in one.games
        ]
    return list(entrants.values())


def penalties(tournament: Tournament) -> list[Penalty]:
    """Those outside any game. One that was entered on two copies is one."""
    given = tournament.changes_of(Penalty)
    return list({(tournament.person(it.name), it.points, it.note, it.repeat): it for it in given}.values())


def _placed(entrants: Iterable[Entrant], tie_breaks: Sequence[TieBreak]) -> list[Entrant]:
    merits = [(it.merit(tie_breaks), it) for it in sorted(entrants, key=lambda it: names.key(it.name))]
    merits.sort(key=lambda pair: pair[0], reverse=True)
    places: dict[tuple[float, ...], int] = {}
    for place, (merit, entrant) in enumerate(merits, 1):
        entrant.place = None if entrant.status == "disqualified" else places.setdefault(merit, place)
    return [entrant for _, entrant in merits]


@lru_cache(maxsize=2)
def standings(results: Results) -> list[Entrant]:
    """The best first. Once the final has begun, its players come before all others."""
    tournament, entrants = results.tournament, _entrants(results, ("main", "final"))
    if (final := tournament.lineup.final) and results.final_has_begun:
        seated = _finalists(tournament)
        for entrant in entrants:
            if entrant.name in seated or any(game.stage == "final" for game in entrant.games):
                entrant.finalist, entrant.carry, entrant.weight = True, final.carry, final.weight
    return _placed(entrants, tournament.plan.tie_breaks)


def _finalists(tournament: Tournament) -> set[str]:
    return {tournament.person(name) for (game,) in tournament.rounds[tournament.main_rounds :] for name in game if name}


def qualifying(results: Results) -> list[Entrant]:
    """The standings of the main stage alone."""
    return _placed(_entrants(results, ("main",)), results.tournament.plan.tie_breaks)


def notices(results: Results) -> list[Worded]:
    """All that the organiser has to know, with a final that no longer holds the best ten."""
    tournament, final = results.tournament, results.tournament.lineup.final
    # Version 1 did not store who was left out on purpose.
    if not final or (final.version == 1 and results.final_has_begun):
        return results.notices
    seated, left_out = ({tournament.person(name) for name in group} for group in (final.games[0], final.without))
    ranked = qualifying(results)
    last = max((it.place or 0 for it in ranked if it.name in seated), default=0)
    eligible = (it for it in ranked if not it.status and it.name not in {*seated, *left_out, *_finalists(tournament)})
    if better := [it.name for it in eligible if it.place and it.place < last]:
        key = "stale_final_begun" if results.final_has_begun else "stale_final"
        return [*results.notices, Worded(f"tournament.notices.{key}", names=better)]
    return results.notices


def teams(results: Results) -> list[Team]:
    tournament, points = results.tournament, {it.name: it.points for it in standings(results)}
    players = {
        team: [name for name in dict.fromkeys(map(tournament.person, members)) if name in points]
        for team, members in tournament.lineup.teams.items()
    }
    sums = {team: exact(fsum(points[name] for name in own)) for team, own in players.items()}
    placed = [Team(1 + sum(it > own for it in sums.values()), team, own, players[team]) for team, own in sums.items()]
    return sorted(placed, key=lambda team: (team.place, names.key(team.name)))


def awards(results: Results) -> list[Prize]:
    """The best player, and the most points in each role. Equal players share an award."""
    rules = results.tournament.rules
    entrants = [it for it in standings(results) if it.place]

    def best(role: str | None, earned: Callable[[Entrant], Iterable[float]]) -> Prize:
        points = [exact(fsum(earned(it))) for it in entrants]
        most = max(points, default=0)
        return Prize(role, [it.name for it, own in zip(entrants, points, strict=True) if own == most], most)

    def by_the_referee(entrant: Entrant) -> Iterable[float]:
        # The points for playing do not count, and a worst move costs as much as they are worth.
        yield from (it.points for it in entrant.penalties)
        for parts in (game.parts for game in entrant.games):
            yield parts.awarded + parts.best_move + parts.penalty + parts.played - rules.points.played

    def in_role(role: str) -> Prize:
        return best(role, lambda entrant: (game.points for game in entrant.games if game.role == role))

    return [award for award in (best(None, by_the_referee), *map(in_role, rules.roles)) if award.points > 0]


def compensation_in(results: Results, game_id: str) -> dict[int, float]:
    """By seat, as the tournament stands. Empty if the game does not count."""
    slots = [slot for slot, played in results.counted.items() if played.id == game_id]
    games = (game for entrant in standings(results) for game in entrant.games if (game.round, game.table) in slots)
    return {game.seat: game.compensation for game in games}
