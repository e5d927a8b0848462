"""Drawing the unplayed rounds again, for a latecomer or after a withdrawal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, combinations
from random import Random

from narrator.errors import Problem
from narrator.records import names
from narrator.tournament import changes, schedule, seats
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import MAX_GAMES, MAX_PLAYERS, SEATS, Redraw
from narrator.tournament.meetings import CannotPart, Pair, Progress, games_for
from narrator.tournament.results import Results


def redraw(
    results: Results,
    latecomers: Sequence[str] = (),
    *,
    teams: Mapping[str, Sequence[str]] | None = None,
    games: int | None = None,
    tables: int | None = None,
    first_round: int | None = None,
    keep_apart: bool = True,
    progress: Progress = lambda _: None,
) -> Redraw:
    """Everyone keeps the number of games that they had left, unless `games` gives another."""
    tournament = results.tournament
    first_round = _first_round(results, first_round)
    latecomers = [changes.newcomer(tournament, name) for name in latecomers]
    present = [name for name in tournament.players if names.key(name) not in tournament.lineup.absent]
    players = [*present, *latecomers]
    schedule.require_different(players)
    if not SEATS <= len(players) <= MAX_PLAYERS:
        raise Problem(f"A draw takes {SEATS} to {MAX_PLAYERS} players, and there are {len(players)}.")
    left = Counter(chain(*chain(*tournament.rounds[first_round - 1 : tournament.main_rounds])))
    due = _games_due([left[name] for name in present], len(latecomers), games)
    tables = min(tournament.tables, len(players) // SEATS) if tables is None else tables
    schedule.check_tables(len(players), tables)
    joining = _joining(tournament, teams or {}, latecomers)

    numbers = {names.key(tournament.person(name)): number for number, name in enumerate(players)}
    earlier = [
        {seat: numbers[key] for seat, name in enumerate(game) if (key := names.key(tournament.person(name))) in numbers}
        for game in chain(*tournament.rounds[: first_round - 1])
    ]
    apart, seed = _apart(tournament, joining, numbers) if keep_apart else [], tournament.plan.seed
    try:
        drawn = games_for(due, tables, apart, seed, progress, [list(game.values()) for game in earlier])
    except CannotPart as failure:
        pairs = "; ".join(f"{players[one]} and {players[other]}" for one, other in failure.pairs)
        raise Problem(
            f"No draw of {len(players)} players was found that keeps these apart: {pairs}. "
            "Find a substitute, or give --let-meet."
        ) from failure
    taken, dice = Counter((player, seat) for game in earlier for seat, player in game.items()), Random(seed)
    rounds = schedule.in_rounds(seats.reseated(drawn, taken, dice), players, tables, dice)
    return tournament.change(Redraw, first_round=first_round, rounds=rounds, latecomers=(*latecomers,), teams=joining)


def _first_round(results: Results, wanted: int | None) -> int:
    if results.final_has_begun:
        raise Problem("The final has begun, so the main stage cannot be drawn again.")
    main = results.tournament.main_rounds
    unplayed = 1 + max((number for number, _ in results.played if number <= main), default=0)
    if wanted is not None and not unplayed <= wanted <= main + 1:
        raise Problem(f"The new draw can begin with a round from {unplayed} to {main + 1}; not {wanted}.")
    return wanted or 1 + max((number for number, _ in results.begun if number <= main), default=0)


def _games_due(left: Sequence[int], latecomers: int, wanted: int | None) -> list[int]:
    """By player. Whoever is a game ahead stays so, and a latecomer goes with those or with the rest, as it fits."""
    most = max(left, default=0)
    ahead = [it < most for it in left]

    def shared_out(games: int, late: int = latecomers) -> list[int] | None:
        for short in range(late + 1 if any(ahead) and games > 1 else 1):
            due = [games - it for it in ahead] + [games] * (late - short) + [games - 1] * short
            if sum(due) % SEATS == 0:
                return due
        return None

    games = most if wanted is None else wanted
    if wanted is None and not most:
        raise Problem("No round is left to draw again. --games N adds that many games for each player.")
    if not 1 <= games <= MAX_GAMES:
        raise Problem(f"A new draw gives each player 1 to {MAX_GAMES} more games, not {games}.")
    if due := shared_out(games):
        return due
    players = len(left) + latecomers
    total = games * players - sum(ahead)
    other_games = schedule.nearest(games, [it for it in range(1, MAX_GAMES + 1) if shared_out(it)])
    sizes = range(SEATS, MAX_PLAYERS + 1)
    other_players = schedule.nearest(players, [it for it in sizes if (total + (it - players) * games) % SEATS == 0])
    cures = [f"--games {other_games}" * bool(other_games), f"{other_players} players" * bool(other_players)]
    raise Problem(
        f"{players} players with {games} more games each take {total} seats, which do not fill tables of {SEATS}. "
        f"The nearest is {', or '.join(filter(None, cures))}. A substitute needs no new draw."
    )


def _joining(
    tournament: Tournament, teams: Mapping[str, Sequence[str]], latecomers: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    known = {names.key(team): team for team in tournament.lineup.teams}
    late = {names.key(name): name for name in latecomers}
    if others := [name for name in chain(*teams.values()) if names.key(name) not in late]:
        raise Problem(f"--team: {others[0]!r:.60} is not among the latecomers given with --add.")
    return tuple((known.get(names.key(team), team), late[names.key(it)]) for team, own in teams.items() for it in own)


def _apart(tournament: Tournament, joining: Sequence[tuple[str, str]], numbers: Mapping[str, int]) -> list[Pair]:
    pairs = changes.pairs_apart(tournament)
    for team in dict(joining):
        pairs += combinations([*tournament.lineup.teams.get(team, ()), *(it for own, it in joining if own == team)], 2)
    keys = ([names.key(tournament.person(name)) for name in pair] for pair in pairs)
    both = (sorted(numbers[key] for key in pair) for pair in keys if numbers.keys() >= set(pair))
    return list(dict.fromkeys((one, other) for one, other in both if one != other))
