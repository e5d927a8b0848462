"""Adding games up into a ranking for each ruleset."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from narrator.game.ruleset import TOWN, Ruleset
from narrator.language import Language
from narrator.language.cues import Spoken
from narrator.records import names
from narrator.records.archive import Archive, Game
from narrator.records.record import Record, exact, rounded
from narrator.records.roster import Player, Roster

LEADERS = 3


@dataclass(slots=True)
class Tally:
    hits: int = 0
    tries: int = 0

    def add(self, hit: bool) -> None:
        self.hits += hit
        self.tries += 1

    @property
    def rate(self) -> float | None:
        return self.hits / self.tries if self.tries else None


def _tallies() -> dict[str, Tally]:
    return defaultdict(Tally)


@dataclass(slots=True)
class Standing:
    player: Player
    place: int = 0
    """Shared by players with the same points. 0 for one who has played too few games."""
    points: float = 0
    extra_points: float = 0
    best_move_points: float = 0
    wins: Tally = field(default_factory=Tally)
    sides: dict[str, Tally] = field(default_factory=_tallies)
    roles: dict[str, Tally] = field(default_factory=_tallies)
    checks: dict[str, Tally] = field(default_factory=_tallies)
    """By the role that made them."""
    best_moves: Tally = field(default_factory=Tally)
    """Those made as red. A hit names two blacks or three."""
    gains: dict[int, float] = field(default_factory=dict)
    """The points of each game, by its index in the ranking's `evenings`."""
    penalty_points: float = 0

    @property
    def average(self) -> float:
        return exact(self.points / self.wins.tries)

    def add(self, record: Record, seat: int, game: int) -> None:
        score, side, role = record.parts(seat), str(record.side(seat)), record.roles[seat]
        won, total = side == record.winner, score.total
        self.points += total
        self.extra_points += score.extra
        self.best_move_points += score.best_move
        self.penalty_points += score.penalty
        self.gains[game] = total
        self.wins.add(won)
        self.sides[side].add(won)
        self.roles[role].add(won)
        if seat == record.best_mover and side == TOWN:
            self.best_moves.add((record.blacks_named or 0) >= 2)
        if "check" in record.rules.roles[role].abilities:
            for hit in record.checks(seat):
                self.checks[role].add(hit)


class Order(NamedTuple):
    average: bool = False
    """By the points for a game, not by their sum."""
    min_games: int = 1


BY_POINTS = Order()


@dataclass
class Ranking:
    ruleset: str | None
    """None when all rulesets are added together."""
    vocabulary: str
    sides: dict[str, None] = field(default_factory=dict)
    roles: dict[str, None] = field(default_factory=dict)
    checkers: dict[str, None] = field(default_factory=dict)
    """These three are ordered sets of what the rules hold, for the columns."""
    winners: Counter[str] = field(default_factory=Counter)
    evenings: list[date] = field(default_factory=list)
    """One for each game."""
    standings: list[Standing] = field(default_factory=list)

    @property
    def games(self) -> int:
        return len(self.evenings)

    def take_rules(self, rules: Ruleset) -> None:
        if rules.vocabulary != self.vocabulary:
            self.vocabulary = "town"
        for name, role in rules.roles.items():
            self.sides[role.side] = self.roles[name] = None
            if "check" in role.abilities:
                self.checkers[name] = None


@dataclass
class Ratings:
    order: Order = BY_POINTS
    rankings: list[Ranking] = field(default_factory=list)
    """The most played ruleset first."""
    left_out: dict[str, list[int]] = field(default_factory=dict)
    """The numbers of the games that do not count, by the reason."""

    @property
    def evenings(self) -> list[date]:
        return sorted({evening for ranking in self.rankings for evening in ranking.evenings})


def obstacle(record: Record, players: Mapping[int, Player]) -> str | None:
    """Why a game is in no rating. A merge of nicknames can put one player on two seats."""
    people = {names.key(player.name) for player in players.values()}
    return record.obstacle or ("two_seats" if len(people) < len(players) else None)


def rate(
    games: Iterable[Game], roster: Roster, *, together: bool = False, guests: bool = True, order: Order = BY_POINTS
) -> Ratings:
    ratings, rankings = Ratings(order), dict[str | None, Ranking]()
    tables: dict[str | None, dict[str, Standing]] = defaultdict(dict)
    for game in games:
        record = game.record
        players = {seat: roster.player(name) for seat, name in record.names.items()}
        if reason := obstacle(record, players):
            ratings.left_out.setdefault(reason, []).append(game.number)
            continue
        ruleset = None if together else names.tidy(record.rules.name)
        ranking, table = rankings.setdefault(ruleset, Ranking(ruleset, record.rules.vocabulary)), tables[ruleset]
        ranking.take_rules(record.rules)
        ranking.winners[str(record.winner)] += 1
        ranking.evenings.append(game.evening)
        for seat, player in players.items():
            if (key := names.key(player.name)) not in table:
                table[key] = Standing(player)
            table[key].add(record, seat, ranking.games - 1)
    for ruleset, ranking in rankings.items():
        ranking.standings = _placed([it for it in tables[ruleset].values() if guests or not it.player.guest], order)
    ratings.rankings = sorted(rankings.values(), key=lambda ranking: -ranking.games)
    return ratings


def _placed(standings: list[Standing], order: Order) -> list[Standing]:
    for it in standings:
        # Sums of tenths differ in their last bits, and must still tie.
        it.points, it.extra_points, it.best_move_points, it.penalty_points = (
            exact(points) for points in (it.points, it.extra_points, it.best_move_points, it.penalty_points)
        )

    def score(it: Standing) -> float:
        return it.average if order.average else it.points

    standings.sort(
        key=lambda it: (
            it.wins.tries < order.min_games,
            -score(it),
            -it.points,
            it.wins.tries,
            names.key(it.player.name),
        )
    )
    places: dict[float, int] = {}
    for place, it in enumerate(standings, 1):
        if it.wins.tries >= order.min_games:
            it.place = places.setdefault(score(it), place)
    return standings


def ruleset_name(language: Language, name: str) -> str:
    """With its vowel marks. A club's own ruleset goes by the name that the club gave it."""
    return str(language.tables["pages"]["rulesets"].get(name) or names.tidy(name))


def leaders(language: Language, ratings: Ratings | None = None) -> list[Spoken]:
    """The first three places of each ruleset, for the speaker. By default, tonight's."""
    ratings = ratings or rate(Archive().tonight(), Roster.load())
    lines: list[Spoken] = []
    for ranking in ratings.rankings:
        places: dict[int, list[Standing]] = {}
        for standing in ranking.standings:
            if 0 < standing.place <= LEADERS and standing.points > 0:
                places.setdefault(standing.place, []).append(standing)
        if places and ranking.ruleset and len(ratings.rankings) > 1:
            spoken = names.speakable(ruleset_name(language, ranking.ruleset), language)
            lines += language.aloud("pages.spoken", "ruleset", name=spoken)
        for place, tied in places.items():
            who = [names.speakable(it.player.name, language) for it in tied]
            lines += language.aloud("pages.spoken", f"place_{place}", names=who, points=rounded(tied[0].points))
    return (
        [*language.aloud("pages.spoken", "leaders"), *lines] if lines else language.aloud("pages.spoken", "no_leaders")
    )
