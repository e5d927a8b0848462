"""The organiser's changes to a running tournament: a substitute, and the final."""

from collections.abc import Sequence
from itertools import chain

from narrator.errors import Problem
from narrator.records import names
from narrator.tournament.folder import substituted
from narrator.tournament.folder_format import SEATS, Final, Substitution
from narrator.tournament.results import Results
from narrator.tournament.schedule import Request, rounds_for
from narrator.tournament.standings import standings

_MOST_NAMED = 6


def substitution(results: Results, leaves: str, enters: str, first_round: int | None = None) -> Substitution:
    """By default from the round after the player's last finished game."""
    tournament = results.tournament
    leaves, enters = tournament.player_named(leaves), names.checked(enters)
    enters = next((player for player in tournament.players if names.key(player) == names.key(enters)), enters)
    own = [(number, table) for number, table, seated in tournament.games() if leaves in seated]
    if first_round is None:
        first_round = 1 + max((slot[0] for slot in own if slot in results.copies), default=0)
    remaining = [number for number, _ in own if number >= first_round]
    if not remaining:
        raise Problem(f"{leaves} has no game from round {first_round} on, so there is nothing to take over.")
    change = Substitution(
        tournament=tournament.plan.id,
        number=tournament.next_change,
        leaves=leaves,
        enters=enters,
        first_round=remaining[0],
    )
    rounds = substituted(tournament.rounds, change)
    if rounds is None:
        raise Problem(f"{enters} already plays in one of the remaining rounds of {leaves}, and cannot take two seats.")
    taken_over = [set(map(names.key, rounds[number - 1][table - 1])) for number, table in own if number >= first_round]
    for pair in tournament.plan.apart:
        keys = set(map(names.key, pair))
        if names.key(enters) in keys and any(keys <= game for game in taken_over):
            raise Problem(f"{pair[0]} and {pair[1]} are to be kept apart, and would meet. Choose another substitute.")
    return change


def final(results: Results, games: int, without: Sequence[str] = (), *, early: bool = False) -> Final:
    """The best ten, of whom nobody takes a seat twice. `early` allows for main games that do not count yet."""
    tournament = results.tournament
    if any(tournament.stage(number) == "final" for number, _ in results.copies):
        raise Problem("A game of the final has been played, so its players stand. One can be given a substitute.")
    scheduled = [(number, table) for number, table, _ in tournament.games() if tournament.stage(number) == "main"]
    if not early and (missing := [slot for slot in scheduled if slot not in results.counted]):
        listed = "; ".join(f"round {number}, table {table}" for number, table in missing[:_MOST_NAMED])
        raise Problem(
            f"{len(missing)} of the {len(scheduled)} games do not count yet: {listed}"
            f"{'; and more' * (len(missing) > _MOST_NAMED)}. Merge every table's copy first, or give --now."
        )
    ranked = standings(results)
    known = {names.key(name) for name in chain(tournament.players, (it.name for it in ranked))}
    if unknown := [name for name in without if names.key(name) not in known]:
        raise Problem(f"--without: {unknown[0]!r:.60} is not in this tournament.")
    ranked = [it for it in ranked if names.key(it.name) not in set(map(names.key, without))]
    if len(ranked) < SEATS:
        raise Problem(f"A final needs {SEATS} players, and only {len(ranked)} are left.")
    if len(ranked) > SEATS and ranked[SEATS].place == ranked[SEATS - 1].place:
        tied = [it.name for it in ranked if it.place == ranked[SEATS].place]
        spare = sum(it.place == ranked[SEATS].place for it in ranked[SEATS:])
        raise Problem(
            f"These players share place {ranked[SEATS].place}: {', '.join(tied)}. "
            f"Draw lots, and leave {spare} of them out with --without NAME."
        )
    rounds = rounds_for(Request([it.name for it in ranked[:SEATS]], games, seed=tournament.plan.seed))
    return Final(tournament=tournament.plan.id, number=tournament.next_change, games=tuple(game for (game,) in rounds))
