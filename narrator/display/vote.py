"""The day's latest ballot, as far as the table has heard it."""

from dataclasses import dataclass, field

from narrator.game import public
from narrator.table.view import Phase, View


@dataclass(slots=True)
class ShownBallot:
    day: int
    votes: dict[int, int | None] = field(default_factory=dict)
    """By seat, in the order of the vote; None while the count is still to come."""
    against: dict[int, int] = field(default_factory=dict)
    """Where the rules count both sides."""
    voters: dict[int, list[int]] = field(default_factory=dict)
    """By seat, where the host has named the raised hands."""
    tied_at: int | None = None
    """The votes that each of these seats had in the ballot before."""
    lift: int | None = None
    """The votes for all the tied seats to leave."""
    lift_voters: list[int] = field(default_factory=list)
    nobody_leaves: bool = False
    cancelled: bool = False
    """The ballot is void, which is not the table's decision."""


def tally(view: View) -> ShownBallot | None:
    """None until the nominees have been read out."""
    latest: ShownBallot | None = None
    for event in view.vote_news:
        match event:
            case public.Ballot(again=again):
                # A ballot that starts again has read out no count, and keeps the tie that it was to settle.
                before = max(filter(None, latest.votes.values()), default=latest.tied_at) if latest else None
                latest = ShownBallot(event.day, tied_at=before if again else None)
            case public.CountRead(seat=seat, votes=votes, against=against) if latest:
                latest.votes[seat] = votes
                if against is not None:
                    latest.against[seat] = against
            case public.VotersNamed(seat=None, voters=voters) if latest:
                latest.lift_voters = list(voters)
            case public.VotersNamed(seat=int(seat), voters=voters) if latest:
                latest.voters[seat] = list(voters)
            case public.LiftCounted(votes=votes) if latest:
                latest.lift = votes
            case public.NobodyLeaves(reason=reason) if latest:
                latest.nobody_leaves, latest.cancelled = True, reason == "cancelled"
    if latest and view.phase is Phase.VOTE:
        latest.votes = {seat: view.counts.get(seat) for seat in view.nominees or sorted(view.counts)}
    return latest
