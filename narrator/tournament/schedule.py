"""From a list of names to the rounds of a tournament. A request that cannot be met is refused with the nearest one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from statistics import pstdev

from narrator.errors import Problem
from narrator.records import names
from narrator.tournament import seats
from narrator.tournament.folder_format import MAX_GAMES, MAX_PAIRS, MAX_PLAYERS, SEATS, Seated, Tables
from narrator.tournament.lottery import shuffled
from narrator.tournament.meetings import CannotPart, Pair, Progress, games_for


@dataclass(frozen=True)
class Request:
    players: Sequence[str]
    games: int
    """For each player."""
    tables: int | None = None
    """None for as many as can be filled."""
    apart: Sequence[tuple[str, str]] = ()
    seed: int = 0


def rounds_for(request: Request, progress: Progress = lambda _: None) -> tuple[Tables, ...]:
    """Rounds, then tables, then the names in seat order."""
    players, tables, apart = check(request)
    dice = Random(request.seed)
    try:
        games = games_for([request.games] * len(players), tables, apart, request.seed, progress)
    except CannotPart as failure:
        raise Problem(_cannot_part(players, failure.pairs)) from failure
    return in_rounds(seats.seated(games, dice), players, tables, dice)


def in_rounds(games: Sequence[Sequence[int]], players: Sequence[str], tables: int, dice: Random) -> tuple[Tables, ...]:
    named = [tuple(players[one] for one in game) for game in games]
    return tuple(tuple(shuffled(dice, named[first : first + tables])) for first in range(0, len(named), tables))


def spread(rounds: Sequence[Sequence[Seated]]) -> float:
    """The standard deviation of the number of meetings, over all pairs of players."""
    games = [sorted(game) for tables in rounds for game in tables]
    met = Counter(pair for game in games for pair in combinations(game, 2))
    return pstdev(met[pair] for pair in combinations(sorted({name for game in games for name in game}), 2))


def check(request: Request) -> tuple[list[str], int, list[Pair]]:
    """The names as they are stored, the number of tables, and the pairs by the players' numbers."""
    require_different(request.players)
    count = len(request.players)
    if not SEATS <= count <= MAX_PLAYERS:
        cure = f"Add {SEATS - count}" if count < SEATS else f"Leave out {count - MAX_PLAYERS}"
        raise Problem(f"A tournament has {SEATS} to {MAX_PLAYERS} players, and the list has {count}. {cure}.")
    tables = count // SEATS if request.tables is None else request.tables
    _check_sizes(count, request.games, tables)
    players = [names.checked(name) for name in request.players]
    return players, tables, _pairs(players, request.apart)


def require_different(players: Sequence[str]) -> None:
    counts = Counter(map(names.key, players))
    if twice := [name for name in players if counts[names.key(name)] > 1]:
        raise Problem(f"{twice[0]!r:.60} is on the list twice. Give each player a different name.")


def nearest(wanted: int, possible: Sequence[int]) -> str:
    lower, higher = [it for it in possible if it < wanted], [it for it in possible if it > wanted]
    return " or ".join(map(str, lower[-1:] + higher[:1]))


def _check_sizes(players: int, games: int, tables: int) -> None:
    other_games = nearest(games, [it for it in range(1, MAX_GAMES + 1) if players * it % SEATS == 0])
    if not 1 <= games <= MAX_GAMES:
        raise Problem(f"Each player plays 1 to {MAX_GAMES} games, not {games}. The nearest is --games {other_games}.")
    if players * games % SEATS:
        other_players = nearest(players, [it for it in range(SEATS, MAX_PLAYERS + 1) if it * games % SEATS == 0])
        raise Problem(
            f"{players} players with {games} games each take {players * games} seats, which do not fill tables of "
            f"{SEATS}. The nearest is --games {other_games}, or {other_players} players."
        )
    check_tables(players, tables)


def check_tables(players: int, tables: int) -> None:
    if not 1 <= tables <= players // SEATS:
        possible = min(max(tables, 1), players // SEATS)
        raise Problem(
            f"{players} players cannot play at {tables} tables of {SEATS}. The nearest is --tables {possible}."
        )


def _pairs(players: Sequence[str], apart: Sequence[tuple[str, str]]) -> list[Pair]:
    if len(apart) > MAX_PAIRS:
        raise Problem(f"At most {MAX_PAIRS:,} pairs can be kept apart, and there are {len(apart):,}.")
    numbers = {names.key(name): number for number, name in enumerate(players)}
    pairs: dict[Pair, None] = {}
    for pair in apart:
        if unknown := [name for name in pair if names.key(name) not in numbers]:
            raise Problem(f"--apart: {unknown[0]!r:.60} is not on the list of players.")
        one, other = sorted(numbers[names.key(name)] for name in pair)
        if one == other:
            raise Problem(f"--apart: {pair[0]!r} is named twice. It takes different players.")
        pairs[one, other] = None
    return list(pairs)


def _cannot_part(players: Sequence[str], failed: Sequence[Pair]) -> str:
    pairs = "; ".join(f"{players[one]} and {players[other]}" for one, other in failed)
    why = "No schedule was found that keeps all of the pairs apart"
    if len(players) < 2 * SEATS:
        why = f"With fewer than {2 * SEATS} players every pair must meet, so none can be kept apart"
    return f"{why}. The nearest request that can be met lets these meet: {pairs}."
