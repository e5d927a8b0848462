"""The vote: nominees called in turn or all pointed at together, ties, and the lift."""

from collections.abc import Collection, Sequence

from narrator.game import exits, public, victory
from narrator.game.events import Refused
from narrator.game.ruleset import DRAW
from narrator.game.state import Phase, State, Verdict


def is_free(state: State) -> bool:
    return state.rules.vote.method == "at_once"


def _electorate(state: State) -> frozenset[int]:
    return state.alive if state.rules.vote.silenced_vote else state.alive - state.silenced


def _votes_of(state: State, voters: Collection[int]) -> int:
    return len(voters) + len(state.mayors.intersection(voters))


def possible_votes(state: State) -> int:
    return _votes_of(state, _electorate(state))


def unused_votes(state: State) -> int:
    vote, used = state.rules.vote, sum(state.counts.values())
    if vote.method == "for_or_against" or state.phase is Phase.LIFT:
        return possible_votes(state)
    # Counts already taken stand, and may hold the vote of a seat that has been removed since.
    pool = state.voters if vote.method == "in_turn" and vote.unused == "dropped" else possible_votes(state)
    return max(0, min(pool - used, possible_votes(state)))


def lose_voter(state: State) -> None:
    """A seat was taken out, perhaps in mid-vote. Its vote is gone, unless a count already taken may hold it."""
    if is_free(state):
        state.counts = {seat: votes for seat, votes in state.counts.items() if seat in state.alive}
    state.voters = min(state.voters, sum(state.counts.values()) + possible_votes(state))


def all_tied(state: State) -> bool:
    return state.alive <= set(state.nominees)


def bar_to_lift(state: State) -> public.NoExit | None:
    """Why the seats that have tied twice cannot all be voted out."""
    rules = state.rules.vote
    if all_tied(state):
        return "all_tied" if rules.lift_all == "off" else None
    allowed = {(2, 4): rules.lift_two_of_four, (3, 9): rules.lift_three_of_nine}
    return None if allowed.get((len(state.nominees), len(state.alive)), True) else "lift_barred"


def _no_vote(state: State, reason: public.NoExit) -> None:
    state.vote_owed, state.uncalled, state.tie_speakers = False, (), ()
    state.emit(public.NobodyLeaves(reason))


def order_revote(state: State) -> None:
    if state.ties and state.rules.vote.revote_order == "reverse":
        state.nominees = state.nominees[::-1]


def must_restart(state: State) -> bool:
    """A seat has left in mid-vote. Were the ballot to go on, unused votes could fall to a count that is closed."""
    vote = state.rules.vote
    to_last = state.phase is Phase.VOTE and (vote.method, vote.unused) == ("in_turn", "to_last")
    void = state.verdict or state.day in state.days_without_vote
    return state.version > 1 and to_last and bool(state.counts) and not void


def restart(state: State) -> None:
    state.emit(public.VoteRestarts())


def open_ballot(state: State) -> None:
    """Once the talking is over: list the nominees, or say why there is no vote."""
    if state.day in state.days_without_vote:
        _no_vote(state, "cancelled")
    elif not state.nominees and (state.ties or not is_free(state)):
        _no_vote(state, "no_nominee")
    elif len(state.nominees) == 1 and state.day == 1 and not (state.rules.vote.lone_nominee_on_day_one or state.ties):
        _no_vote(state, "lone_nominee")
    else:
        state.counts, state.hands, state.voters = {}, {}, possible_votes(state)
        state.uncalled = () if is_free(state) else state.nominees
        state.emit(public.Ballot(state.nominees, again=state.ties > 0))


def open_vote(state: State) -> None:
    if is_free(state):
        state.open_step(public.FreeVote(), None)
        return
    seat, state.uncalled = state.uncalled[0], state.uncalled[1:]
    state.open_step(public.NomineeCalled(seat), state.rules.vote.window, seat)


def takes_the_rest(state: State) -> bool:
    """The seat being called is the last, and all unused votes go to it."""
    vote = state.rules.vote
    return state.phase is not Phase.LIFT and (vote.method, vote.unused) == ("in_turn", "to_last") and not state.uncalled


def close_window(state: State) -> None:
    state.seconds = None
    state.emit(public.WindowClosed())


def _require_votes(votes: int, unused: int) -> None:
    if votes > unused:
        raise Refused("too_many_votes", unused=unused)


def count_named(state: State, votes: int, seat: int) -> None:
    if seat != state.seat:
        raise Refused("other_seat_called", seat=state.seat)
    count_called(state, votes)


def count_voters(state: State, *voters: int) -> None:
    """A count that names the raised hands."""
    state.require_alive(*voters)
    one_vote_each = state.phase is Phase.VOTE and state.rules.vote.method == "in_turn"
    for voter in voters:
        if voter not in _electorate(state):
            raise Refused("may_not_vote", seat=voter)
        if one_vote_each and any(voter in hands for hands in state.hands.values()):
            raise Refused("has_voted", seat=voter)
    named = public.VotersNamed(state.seat, sorted(voters))
    if state.seat:
        state.hands = {**state.hands, state.seat: tuple(named.voters)}
        count_called(state, _votes_of(state, voters), None, named)
    else:
        count_lift(state, _votes_of(state, voters), named)


def count_called(state: State, votes: int, against: int | None = None, *named: public.VotersNamed) -> None:
    seat = state.seat
    assert seat
    _require_votes(votes + (against or 0), unused_votes(state))
    state.counts = {**state.counts, seat: votes}
    if state.rules.vote.method == "for_or_against":
        against = possible_votes(state) - votes if against is None else against
        state.emit(public.CountRead(seat, votes, against), *named)
        if votes > against:
            _single_winner(state, seat)
    elif state.version > 1 or named:
        state.emit(public.CountTaken(seat, votes, called=True), *named)


def _require_candidate(state: State, *seats: int) -> None:
    state.require_alive(*seats)
    for seat in seats:
        if state.ties and seat not in state.nominees:
            raise Refused("not_in_revote", seat=seat)


def count_free(state: State, votes: int, seat: int) -> None:
    _require_candidate(state, seat)
    state.counts = {other: count for other, count in state.counts.items() if other != seat}
    _require_votes(votes, unused_votes(state))
    state.counts = {**state.counts, seat: votes}
    state.emit(public.CountTaken(seat, votes))


def declare_out(state: State, seat: int) -> None:
    """The host has seen who lost a free vote."""
    _require_candidate(state, seat)
    _single_winner(state, seat)


def declare_tie(state: State, *seats: int) -> None:
    _require_candidate(state, *seats)
    if len(seats) == 1:
        raise Refused("tie_of_one")
    counted = _leaders(state)
    _tie(state, sorted(seats) or (counted if len(counted) > 1 else state.nominees or sorted(state.alive)))


def close_vote(state: State) -> None:
    if not state.vote_owed:
        return
    if state.day in state.days_without_vote:
        _no_vote(state, "cancelled")
    elif not state.uncalled and not state.verdict:
        _result(state)


def _standing(state: State) -> list[int]:
    return [seat for seat in (sorted(state.counts) if is_free(state) else state.nominees) if seat in state.alive]


def _leaders(state: State) -> list[int]:
    counts = {seat: state.counts.get(seat, 0) for seat in _standing(state)}
    return [seat for seat, votes in counts.items() if 0 < votes == max(counts.values())]


def _name_the_rest(state: State, last: int) -> None:
    earlier = [seat for seat, votes in state.counts.items() if votes and seat != last]
    if state.version > 2 and all(seat in state.hands for seat in earlier):
        rest = tuple(sorted(_electorate(state).difference(*(state.hands[seat] for seat in earlier))))
        state.hands = {**state.hands, last: rest}
        state.emit(public.VotersNamed(last, rest, rest=True))


def _result(state: State) -> None:
    if state.rules.vote.method == "for_or_against":
        _no_vote(state, "no_majority")
        return
    if takes_the_rest(state) and state.nominees:
        last = state.nominees[-1]
        state.counts = {**state.counts, last: state.counts.get(last, 0) + unused_votes(state)}
        _name_the_rest(state, last)
    for seat in _standing(state):
        state.emit(public.CountRead(seat, state.counts.get(seat, 0)))
    leaders = _leaders(state)
    if not leaders:
        _no_vote(state, "no_votes")
    elif len(leaders) > 1:
        _tie(state, leaders)
    elif state.rules.vote.quorum and 2 * state.counts[leaders[0]] < possible_votes(state):
        _no_vote(state, "no_quorum")
    else:
        _single_winner(state, leaders[0])


def _tie(state: State, tied: Sequence[int]) -> None:
    rules = state.rules.vote
    same_again = state.ties > 0 and tuple(tied) == state.nominees
    state.ties += 1
    if rules.tie == "nobody" or (rules.tie == "revote" and state.ties > 1):
        state.nominees = () if is_free(state) else tuple(tied)
        _no_vote(state, "tie")
        return
    state.nominees = tuple(tied)
    state.emit(public.Tied(tied))
    if not same_again:
        state.tie_speakers = state.nominees if rules.tie_speech else ()
    elif bar := bar_to_lift(state):
        _no_vote(state, bar)
    else:
        state.lift_owed = True


def open_tie_speech(state: State) -> None:
    seat, state.tie_speakers = state.tie_speakers[0], state.tie_speakers[1:]
    seconds, turn = state.rules.vote.tie_speech, public.TieSpeech if state.vote_owed else public.SparedSpeech
    state.open_step(turn(seat, seconds), seconds, seat)


def close_tie_speech(state: State) -> None:
    if state.day in state.days_without_vote:
        state.tie_speakers = ()


def open_lift(state: State) -> None:
    state.lift_owed = False
    state.open_step(public.Lift(state.nominees), state.rules.vote.window)


def count_lift(state: State, votes: int, *named: public.VotersNamed) -> None:
    _require_votes(votes, possible_votes(state))
    state.emit(public.LiftCounted(votes, state.nominees), *named)
    if 2 * votes <= possible_votes(state):
        _no_vote(state, "no_lift")
    elif all_tied(state):
        state.vote_owed, state.verdict = False, Verdict(DRAW, "lift")
    else:
        _vote_out(state, state.nominees)


def close_lift(state: State) -> None:
    # Still owed only if a removal cut it short.
    if state.vote_owed and not state.verdict:
        _no_vote(state, bar_to_lift(state) or "cancelled")


def _single_winner(state: State, seat: int) -> None:
    rules = state.rules.vote
    if state.day > 1 or rules.first_day == "usual":
        _vote_out(state, [seat])
        return
    _no_vote(state, "first_day")
    if rules.first_day == "speech" and rules.tie_speech:
        state.tie_speakers = (seat,)


def _vote_out(state: State, seats: Sequence[int]) -> None:
    state.vote_owed, state.uncalled = False, ()
    for seat in seats:
        exits.take_out(state, seat, "voted")
    victory.judge(state)
