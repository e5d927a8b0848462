"""When each thing happened, in the terms of Mafia Ratings. Its round 0 is our night 1 and day 1."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from narrator.game import public, secret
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


def _by_seat() -> dict[int, list[Time]]:
    return defaultdict(list)


@dataclass
class _Fouls:
    given: dict[int, list[Time]] = field(default_factory=_by_seat)
    waiting: dict[int, list[Time]] = field(default_factory=_by_seat)
    """Given at night. Dawn announces them, and they keep the night's time."""

    def announce(self, seat: int, now: Time) -> None:
        self.given[seat].append(self.waiting[seat].pop(0) if self.waiting[seat] else now)


class Discipline:
    """The time of each foul that stands, and of each order to leave the table."""

    def __init__(self, story: Story) -> None:
        fouls, technical = _Fouls(), _Fouls()
        self.fouls, self.technical_fouls = fouls.given, technical.given
        self.dismissed: dict[int, Time] = {}
        for moment, event in story.timeline:
            match event:
                case secret.FoulAtDawn():
                    fouls.waiting[event.seat].append(time_of(moment))
                case secret.TechnicalAtDawn():
                    technical.waiting[event.seat].append(time_of(moment))
                case secret.UnfoulAtNight():
                    kind = fouls if fouls.waiting[event.seat] or fouls.given[event.seat] else technical
                    del kind.waiting[event.seat][-1:]
                case public.FoulGiven() | secret.HiddenFoul():
                    fouls.announce(event.seat, time_of(moment))
                case public.TechnicalFoul():
                    technical.announce(event.seat, time_of(moment))
                case public.FoulTakenOff() | secret.HiddenFoulTakenOff():
                    del fouls.given[event.seat][-1:]
                case public.TechnicalTakenOff():
                    del technical.given[event.seat][-1:]
                case secret.RemovalAtDawn() | secret.LeavesAtDawn() | public.LastWordLost() | public.Forfeited():
                    self.dismissed.setdefault(event.seat, time_of(moment))
                case public.SeatLeft(cause="removed" | "went_home"):
                    self.dismissed.setdefault(event.seat, time_of(moment))
