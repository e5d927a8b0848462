"""When each thing happened, in the terms of Mafia Ratings. Its round 0 is our night 1 and day 1."""

from collections import defaultdict
from typing import Any

from narrator.game import marks, public, secret
from narrator.records.story import Moment, Story

Time = dict[str, Any]
_NIGHT_TIMES = {"mafia": "shooting", "don": "don", "sheriff": "sheriff"}


def time_of(moment: Moment) -> Time:
    return {"round": moment.step.day - 1, **_within_round(moment)}


def _within_round(moment: Moment) -> Time:
    match step := moment.step:
        case public.RoleCalled(role=role) if step.day > 1:
            return {"time": _NIGHT_TIMES.get(role, "shooting")}
        case public.SpeechOpened():
            return {"time": "speaking", "speaker": step.seat}
        case public.BestMove() | public.LastWord():
            return {"time": "day kill speaking" if moment.ballots else "night kill speaking", "speaker": step.seat}
        case public.NomineeCalled():
            return {"time": "voting", "votingRound": moment.ballots - 1, "nominee": step.seat}
        case public.TieSpeech() | public.SparedSpeech():
            # The site counts a tie's speeches to the ballot that follows them.
            return {"time": "voting", "votingRound": moment.ballots, "speaker": step.seat}
        case public.FreeVote():
            return {"time": "voting", "votingRound": moment.ballots - 1}
        case public.Lift():
            return {"time": "voting kill all", "votingRound": moment.ballots - 1}
        case public.Discussion():
            return {"time": "day start"}
    return {"time": "shooting" if step.day > 1 else "arrangement"}


class Discipline:
    """The time of each foul that stands, and of each order to leave the table."""

    def __init__(self, story: Story) -> None:
        self.given: dict[tuple[str, int], list[Time]] = defaultdict(list)
        """By the kind of mark and the seat."""
        self.dismissed: dict[int, Time] = {}
        self._waiting: dict[tuple[str, int], list[Time]] = defaultdict(list)
        """Given at night. Dawn announces them, and they keep the night's time."""
        for moment, event in story.timeline:
            if change := marks.change(event):
                self._count(change, time_of(moment))
            match event:
                case secret.UnfoulAtNight():
                    foul = ("foul", event.seat)
                    pardoned = foul if self._waiting[foul] or self.given[foul] else ("technical", event.seat)
                    del self._waiting[pardoned][-1:]
                case secret.RemovalAtDawn() | secret.LeavesAtDawn() | public.LastWordLost() | public.Forfeited():
                    self.dismissed.setdefault(event.seat, time_of(moment))
                case public.SeatLeft(cause="removed" | "went_home"):
                    self.dismissed.setdefault(event.seat, time_of(moment))

    def _count(self, change: marks.Change, now: Time) -> None:
        key = change.kind.removeprefix("hidden_"), change.seat
        if change.waits:
            self._waiting[key].append(now)
        elif change.by > 0:
            self.given[key].append(self._waiting[key].pop(0) if self._waiting[key] else now)
        else:
            del self.given[key][-1:]
