"""The organiser's changes to a running tournament. Each is checked against the games played, and not yet stored."""

from collections.abc import Iterable, Sequence
from itertools import chain, combinations

from narrator.errors import Problem
from narrator.records import names
from narrator.records.additions import MAX_POINTS
from narrator.records.record import exact
from narrator.tournament import standings
from narrator.tournament.folder import Tournament
from narrator.tournament.folder_format import (
    MAX_WEIGHT,
    SEATS,
    Exchange,
    Final,
    Penalty,
    Return,
    Substitution,
    Tables,
    Withdrawal,
)
from narrator.tournament.lineup import exchanged, substituted
from narrator.tournament.results import Results, Slot
from narrator.tournament.schedule import Request, rounds_for

_MOST_NAMED = 6


def pairs_apart(tournament: Tournament) -> list[tuple[str, str]]:
    in_teams = (combinations(members, 2) for members in tournament.lineup.teams.values())
    return list(chain(tournament.plan.apart, *in_teams))


def _slots(tournament: Tournament, name: str) -> list[Slot]:
    drawn = enumerate(tournament.lineup.drawn, 1)
    return [(number, table) for number, tables in drawn for table, game in enumerate(tables, 1) if name in game]


def _first_round_without(results: Results, name: str, wanted: int | None) -> int:
    """By default the round after the player's last game. A game that the player has played stays theirs."""
    tournament = results.tournament
    played = [slot for slot in _slots(tournament, name) if slot in results.played]
    if wanted is None:
        return 1 + max((slot[0] for slot in _slots(tournament, name) if slot in results.begun), default=0)
    tournament.require_round(wanted)
    for slot in (slot for slot in played if slot[0] >= wanted):
        on_sheet = results.games[slot].record.names.values() if slot in results.games else [name]
        if tournament.person(name) in map(tournament.person, on_sheet):
            raise Problem(
                f"{name} has played round {slot[0]}, and it stands. Give --from-round {played[-1][0] + 1} or later. "
                "If someone else sat there, correct that game first, with `narrator amend --name`."
            )
    return wanted


def _require_apart(tournament: Tournament, rounds: Sequence[Tables], moved: Iterable[str]) -> None:
    changed = zip(rounds[: tournament.main_rounds], tournament.lineup.drawn, strict=False)
    games = [set(map(names.key, game)) for new, old in changed for game in new if set(game) not in map(set, old)]
    newcomers = set(map(names.key, moved))
    for pair in pairs_apart(tournament):
        keys = set(map(names.key, pair))
        if keys & newcomers and any(keys <= game for game in games):
            raise Problem(f"{pair[0]} and {pair[1]} are to be kept apart, and would meet. Choose another player.")


def newcomer(tournament: Tournament, name: str) -> str:
    """As the schedule spells the name, if it has that person."""
    name = next(iter(tournament.nicknames(name)), names.checked(name))
    if tournament.statuses.get(tournament.person(name)) == "disqualified":
        raise Problem(f"{name} is disqualified. `narrator tournament withdraw --undo` takes that back.")
    return name


def substitution(results: Results, leaves: str, enters: str, first_round: int | None = None) -> Substitution:
    tournament = results.tournament
    leaves = tournament.player_named(leaves)
    is_renamed = tournament.person(enters) == tournament.person(leaves) and names.key(enters) != names.key(leaves)
    enters = names.checked(enters) if is_renamed else newcomer(tournament, enters)
    first_round = _first_round_without(results, leaves, first_round)
    remaining = [number for number, _ in _slots(tournament, leaves) if number >= first_round]
    if not remaining:
        raise Problem(f"{leaves} has no game from round {first_round} on, so there is nothing to take over.")
    change = tournament.change(Substitution, leaves=leaves, enters=enters, first_round=remaining[0])
    rounds = substituted(tournament.lineup.drawn, change)
    if rounds is None:
        raise Problem(f"{enters} already plays in one of the remaining rounds of {leaves}, and cannot take two seats.")
    _require_apart(tournament, rounds, [enters])
    return change


def withdrawal(results: Results, name: str, first_round: int | None = None, *, disqualified: bool) -> Withdrawal:
    name = results.tournament.player_named(name)
    first_round = _first_round_without(results, name, first_round)
    return results.tournament.change(Withdrawal, name=name, first_round=first_round, disqualified=disqualified)


def comeback(tournament: Tournament, name: str) -> Return:
    name = tournament.player_named(name)
    if tournament.person(name) not in tournament.statuses:
        raise Problem(f"{name} has not left the tournament, so there is nothing to take back.")
    return tournament.change(Return, name=name)


def exchange(results: Results, one: str, other: str, number: int) -> Exchange:
    """If one of the two rests in that round, the game is given back in the next round that allows it."""
    tournament = results.tournament
    tournament.require_round(number)
    pair = one, other = tournament.player_named(one), tournament.player_named(other)
    if one == other:
        raise Problem(f"{one} is named twice. It takes two players to change places.")
    if gone := [name for name in pair if names.key(name) not in tournament.lineup.entered(number)]:
        raise Problem(f"{gone[0]} is not in the tournament in round {number}.")
    slots = [*_slots(tournament, one), *_slots(tournament, other)]
    closed = {slot[0] for slot in slots if slot in results.played}
    if number in closed:
        raise Problem(f"Round {number} has been played. Correct its names with `narrator amend --name`.")
    later = range(number + 1, tournament.main_rounds + 1)
    for numbers in ((number,), *((number, it) for it in later if it not in closed)):
        change = tournament.change(Exchange, one=one, other=other, rounds=numbers)
        if rounds := exchanged(tournament.lineup.drawn, change):
            _require_apart(tournament, rounds, pair)
            return change
    raise Problem(f"{one} and {other} do not both play in round {number}, and no later round evens out their games.")


def penalty(results: Results, name: str, points: float, note: str, *, undo: bool = False) -> Penalty:
    """`points` is above zero. `undo` gives them back."""
    tournament = results.tournament
    name, note = tournament.player_named(name), names.tidy(note)
    if not 0 < points <= MAX_POINTS or exact(points) != round(points, 2):
        raise Problem(f"A penalty is from 0.01 to {MAX_POINTS} points, with two decimals at most; not {points:g}.")
    if not 0 < len(note) <= names.MAX_REMARK:
        raise Problem(f"--note says why, in 1 to {names.MAX_REMARK} characters.")
    earlier = [it for it in standings.penalties(tournament) if tournament.person(it.name) == tournament.person(name)]
    if undo and points > (taken := exact(-sum(it.points for it in earlier))):
        raise Problem(f"{name} has lost {taken:g} points outside the games, so {points:g} cannot be given back.")
    points = points if undo else -points
    stage = earlier[-1].stage if undo else "final" if tournament.lineup.final else "main"
    repeat = sum((it.points, it.note) == (points, note) for it in earlier)
    return tournament.change(Penalty, name=name, points=points, note=note, stage=stage, repeat=repeat)


def _require_main_stage(results: Results) -> None:
    tournament = results.tournament
    scheduled = [(number, table) for number, table, _ in tournament.games() if tournament.stage(number) == "main"]
    if missing := [slot for slot in scheduled if slot not in results.counted]:
        listed = "; ".join(f"round {number}, table {table}" for number, table in missing[:_MOST_NAMED])
        raise Problem(
            f"{len(missing)} of the {len(scheduled)} games do not count yet: {listed}"
            f"{'; and more' * (len(missing) > _MOST_NAMED)}. Merge every table's copy first, or give --now."
        )


def _best_ten(results: Results, without: Sequence[str]) -> list[str]:
    tournament, ranked = results.tournament, standings.qualifying(results)
    left_out = {names.key(tournament.person(name)): name for name in without}
    if unknown := left_out.keys() - {names.key(it.name) for it in ranked}:
        raise Problem(f"--without: {left_out[unknown.pop()]!r:.60} is not in this tournament.")
    gone = [it.name for it in ranked if it.status]
    ranked = [it for it in ranked if not it.status and names.key(it.name) not in left_out]
    if len(ranked) < SEATS:
        why = f" These have gone: {', '.join(gone)}." if gone else ""
        raise Problem(f"A final needs {SEATS} players, and only {len(ranked)} are left.{why}")
    if len(ranked) > SEATS and ranked[SEATS].place == ranked[SEATS - 1].place:
        tied = [it.name for it in ranked if it.place == ranked[SEATS].place]
        spare = sum(it.place == ranked[SEATS].place for it in ranked[SEATS:])
        raise Problem(
            f"These players share place {ranked[SEATS].place}: {', '.join(tied)}. "
            f"Draw lots, and leave {spare} of them out with --without NAME."
        )
    return [next(iter(tournament.nicknames(it.name)), it.name) for it in ranked[:SEATS]]


def final(
    results: Results,
    games: int,
    without: Sequence[str] = (),
    *,
    early: bool = False,
    carry: float = 1,
    weight: float = 1,
) -> Final:
    """The best ten, of whom nobody takes a seat twice. `early` allows for main games that do not count yet."""
    tournament = results.tournament
    if not 0 <= carry <= 1:
        raise Problem(f"--carry is the share of the main stage's points that counts, from 0 to 1; not {carry:g}.")
    if not 0 < weight <= MAX_WEIGHT:
        raise Problem(f"--weight multiplies the final's points by more than 0, up to {MAX_WEIGHT}; not {weight:g}.")
    if results.final_has_begun:
        raise Problem("A game of the final has been played, so its players stand. One can be given a substitute.")
    if not early:
        _require_main_stage(results)
    rounds = rounds_for(Request(_best_ten(results, without), games, seed=tournament.plan.seed))
    seated = tuple(game for (game,) in rounds)
    return tournament.change(Final, games=seated, carry=carry, weight=weight, without=tuple(map(names.tidy, without)))
