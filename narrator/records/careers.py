"""Each player's rated games, and what they add up to."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple

from narrator.game.ruleset import DRAW, MAFIA, TOWN
from narrator.records import names
from narrator.records.archive import Archive, Game
from narrator.records.ratings import Standing, Tally, obstacle
from narrator.records.record import Record, Senseless
from narrator.records.roster import Player, Roster
from narrator.records.story import Ballot, ballots_of

_LOOK = 120_000
"""A journal of more bytes is read as a game."""


class Played(NamedTuple):
    number: int
    evening: date
    rules: str
    seat: int
    role: str
    side: str
    result: Literal["won", "lost", "draw"]
    points: float
    shot_first: bool
    blacks_named: int | None
    """In the best move, if this player made it as red."""


@dataclass
class Career:
    totals: Standing
    vocabulary: str = "town"
    games: list[Played] = field(default_factory=list)
    shot_first: Tally = field(default_factory=Tally)
    """Of the games as red."""
    red_votes: Tally = field(default_factory=Tally)
    """Those cast as red in a ballot that names its voters. A hit went to a black seat."""
    partners: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """The wins in the games on one side, by the other player's name."""

    @property
    def player(self) -> Player:
        return self.totals.player

    @property
    def by_rules(self) -> dict[str, list[Played]]:
        """The points of different rulesets do not add up. The most played comes first."""
        found = defaultdict(list)
        for game in self.games:
            found[game.rules].append(game)
        return dict(sorted(found.items(), key=lambda it: -len(it[1])))

    @property
    def best_partners(self) -> list[tuple[str, Tally]]:
        return sorted(self.partners.items(), key=lambda it: (-it[1].hits, it[1].tries, names.key(it[0])))


class Careers:
    def __init__(self, roster: Roster, only: Player | None = None) -> None:
        self._roster, self._only = roster, only and names.key(only.name)
        self._found: dict[str, Career] = {}
        self._players: dict[str, Player] = {}

    def of(self, player: Player) -> Career:
        return self._found.get(names.key(player.name)) or Career(Standing(player))

    def collecting(self, games: Iterable[Game]) -> Iterator[Game]:
        """Passes the games on, so that a ranking can be made in the same reading."""
        for game in games:
            self.add(game)
            yield game

    def add(self, game: Game) -> None:
        record = game.record
        players = {seat: self._player(name) for seat, name in record.names.items()}
        if obstacle(record, players):
            return
        ballots = _ballots(game)
        for seat, player in players.items():
            if self._only in (None, key := names.key(player.name)):
                career = self._found.setdefault(key, Career(Standing(player), record.rules.vocabulary))
                _add(career, game, seat, players)
                if record.side(seat) == TOWN:
                    for nominee in (nominee for it in ballots for nominee in it.choices(seat)):
                        career.red_votes.add(record.side(nominee) == MAFIA)

    def _player(self, nickname: str) -> Player:
        """Someone who is not on the roster keeps the first spelling."""
        player = self._roster.player(nickname)
        return self._players.setdefault(names.key(player.name), player)


def career_of(nickname: str, archive: Archive, roster: Roster, first: date | None, last: date | None) -> Career:
    player = roster.player(nickname)
    careers = Careers(roster, only=player)
    nicknames = set(map(names.key, (player.name, *player.also)))
    for listed in archive.listed:
        wanted = (first or date.min) <= listed.evening <= (last or date.max)
        if wanted and any(_may_seat(path, nicknames) for path in listed.copies) and (game := archive.load(listed)):
            careers.add(game)
    return careers.of(player)


def _may_seat(path: Path, nicknames: set[str]) -> bool:
    """A look at a journal's notes alone, which takes a tenth of the time of reading the game."""
    try:
        with path.open("rb") as file:
            lines = file.read(_LOOK).split(b"\n")
        texts = {names.key(text) for line in lines if b'"note"' in line for text in _texts(json.loads(line)["note"])}
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return True  # The archive names the damage.
    # A tournament's folder may hold other names for its game.
    return sum(map(len, lines)) + len(lines) > _LOOK or "tournament" in texts or bool(texts & nicknames)


def _texts(note: dict[str, object]) -> Iterator[str]:
    for value in dict(note).values():
        yield from (it for it in (value if isinstance(value, list) else [value]) if isinstance(it, str))


def _add(career: Career, game: Game, seat: int, players: dict[int, Player]) -> None:
    record, side = game.record, str(game.record.side(seat))
    won, is_red = side == record.winner, side == TOWN
    shot_first = is_red and record.exits.get(seat) == (_first_shot(record), "killed")
    career.totals.add(record, seat, len(career.games))
    career.games.append(
        Played(
            game.number,
            game.evening,
            names.tidy(record.rules.name),
            seat,
            record.roles[seat],
            side,
            "won" if won else "draw" if record.winner == DRAW else "lost",
            career.totals.gains[len(career.games)],
            shot_first,
            record.blacks_named if is_red and seat == record.best_mover else None,
        )
    )
    if record.rules.vocabulary != career.vocabulary:
        career.vocabulary = "town"
    if is_red:
        career.shot_first.add(shot_first)
    for other, player in players.items():
        if other != seat and record.side(other) == side and side in (TOWN, MAFIA):
            career.partners[player.name].add(won)


def _ballots(game: Game) -> list[Ballot]:
    """Those that left a choice. Damage in them costs only the votes, since the game counts in the ratings too."""
    try:
        ballots = ballots_of(game.contents.entries)
    except Senseless:
        return []
    return [it for it in ballots if len(it.nominees) != 1 and it.voters.keys() <= set(game.record.seats)]


def _first_shot(record: Record) -> int | None:
    """The first night with a shot, even one that missed."""
    return min((night for night, role in record.choices if "kill" in record.rules.roles[role].abilities), default=None)
