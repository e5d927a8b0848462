"""The events that the whole table may know. Each is worded by `script.<kind>` in a language, unless it is a tone."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from narrator.game.events import Public
from narrator.game.ruleset import Value

Cause = Literal["killed", "voted", "removed", "went_home", "blew_up", "dragged"]
Purpose = Literal["meet", "act", "report"]
Ending = Literal["count", "voted_out", "quiet", "misses", "ruling", "forfeit", "lift"]
NoExit = Literal[
    "no_nominee",
    "lone_nominee",
    "cancelled",
    "no_votes",
    "no_majority",
    "no_quorum",
    "tie",
    "all_tied",
    "no_lift",
    "lift_barred",
    "first_day",
]


class _OfSeat(Public):
    seat: int


class _TimedTurn(_OfSeat):
    seconds: int


# The table's greetings and the night.
class Ready(Public, kind="ready"): ...


class NightAgain(Public, kind="night_again"): ...


class NightReturns(Public, kind="night_returns"):
    """An undo by day has reopened the night."""


class DayReturns(Public, kind="day_returns"):
    """An undo in the night's first call has reopened the day."""


class Interrupted(Public, kind="interrupted"): ...


class Nightfall(Public, kind="nightfall"): ...


class RoleCalled(Public, kind="call"):
    role: str
    purpose: Purpose
    hand: str | None = None
    """The role that raises a hand."""
    resting: bool = False
    """The rules give it nothing to do on night 1."""
    no_host: bool = False


class CallEnded(Public, kind="call_ended"):
    role: str
    purpose: Purpose
    no_host: bool = False


class Settling(Public, kind="settle"):
    seconds: int


class SeatCounted(_OfSeat, kind="seat_count"): ...


class ShotAwaited(Public, kind="dawn"): ...


class Morning(Public, kind="morning"):
    news: Literal["no_shot", "deaths", "miss", "good_morning", "nobody_died"]


class ShotMended(Public, kind="shot_mended"):
    """The morning's events are void from `NightEnded` on, and follow again. `entries.standing` leaves them out."""

    returning: Sequence[int]
    """The seats that were wrongly announced as dead."""


# The opening.
class RolesDealt(Public, kind="roles_dealt"):
    """With no host, so that nobody can deal until they like their role."""

    again: bool


class GameBegins(Public, kind="game_begins"):
    players: int


class SetAnnounced(Public, kind="cast"):
    roles: Sequence[tuple[str, int]]
    """Each with its count."""


class DecisionRead(Public, kind="decision"):
    key: str
    value: Value


class Explained(Public, kind="explain"):
    talk: Literal["speeches", "discussion"]
    no_host: bool


class RoleExplained(Public, kind="explain_role"):
    role: str


class WinExplained(Public, kind="explain_win"):
    way: Literal["win", "equal", "outnumber", "misses", "draws"]


class LoneWinExplained(Public, kind="explain_lone_win"):
    role: str
    way: Literal["voted_out", "last_standing"]


# The talk.
class BestMove(_TimedTurn, kind="best_move"):
    alone: bool = False
    """The rest of the table is still masked."""


class BestMoveNamed(_OfSeat, kind="best_move_named"):
    seats: Sequence[int]
    at_night: bool = False
    """It was keyed in late, and makes no sound."""


class ColourSaid(_OfSeat, kind="colour"):
    """The speaker puts a seat's colour on record. It makes no sound."""

    by: int
    colour: str


class LastWord(_TimedTurn, kind="last_word"): ...


class SpeechOpened(_TimedTurn, kind="speech"):
    first: bool
    length: Literal["full", "short", "cut"]


class Nominated(_OfSeat, kind="nominated"):
    by: int
    repeated: bool = False
    """The seat is said aloud."""
    order: Sequence[int] | None = None
    """If it was put in after its speech: all the nominees, in their new order."""


class Withdrawn(_OfSeat, kind="withdrawn"):
    by: int
    late: bool = False
    """It was taken back after its speech, so the seat is said aloud."""


class Discussion(Public, kind="discussion"):
    seconds: int


class DiscussionResumes(Public, kind="discussion_resumes"): ...


class MayorRevealed(_OfSeat, kind="mayor"): ...


class FalseClaim(_OfSeat, kind="false_claim"):
    claim: Literal["bomb", "mayor"]


class TimeRunsLow(Public, kind="warning"): ...


class TimeCalled(Public, kind="time"): ...


# The vote.
class Ballot(Public, kind="ballot"):
    seats: Sequence[int]
    again: bool
    """It follows a tie."""


class VoteRestarts(Public, kind="vote_restarts"):
    """The ballot under way is void."""


class NomineeCalled(_OfSeat, kind="vote"): ...


class FreeVote(Public, kind="free_vote"): ...


class WindowClosed(Public, kind="window_closed"): ...


class CountTaken(_OfSeat, kind="count_taken"):
    votes: int
    called: bool = False
    """The seat has just been called, so it needs no naming."""


class VotersNamed(Public, kind="voters"):
    """It follows its count, and makes no sound."""

    seat: int | None
    """None in a lift."""
    voters: Sequence[int]
    rest: bool = False
    """They are all who voted for no earlier nominee. It replaces any list that was given for this seat."""


class CountRead(_OfSeat, kind="count"):
    votes: int
    against: int | None = None


class Tied(Public, kind="tie"):
    seats: Sequence[int]


class TieSpeech(_TimedTurn, kind="tie_speech"): ...


class SparedSpeech(_TimedTurn, kind="spared_speech"):
    """Of a seat that won day 1's vote, and stays."""


class Lift(Public, kind="lift"):
    seats: Sequence[int]


class LiftCounted(Public, kind="lift_count"):
    votes: int
    seats: Sequence[int]


class NobodyLeaves(Public, kind="nobody_leaves"):
    reason: NoExit


# Exits and discipline.
class SeatLeft(_OfSeat, kind="exit"):
    cause: Cause


class RoleRevealed(_OfSeat, kind="role_revealed"):
    role: str


class SideRevealed(_OfSeat, kind="side_revealed"):
    side: str


class HostReveals(_OfSeat, kind="host_reveals"): ...


class MustDrag(_OfSeat, kind="drag"): ...


class MayDrag(_OfSeat, kind="may_drag"): ...


class DragDeclined(_OfSeat, kind="drag_declined"): ...


class FoulGiven(_OfSeat, kind="foul"):
    fouls: int
    """The seat's public fouls, with this one."""


class FoulAnnounced(_OfSeat, kind="foul_announced"):
    fouls: int | None = None
    """None in a version 1 game."""


class FoulTakenOff(_OfSeat, kind="unfoul"):
    fouls: int
    """The seat's public fouls that are left."""


class TechnicalFoul(_OfSeat, kind="technical"):
    """Any penalty of `marks.PENALTIES`. It is worded by `script.<mark>`."""

    fouls: int
    mark: str = "technical"


class TechnicalTakenOff(_OfSeat, kind="untechnical"):
    fouls: int
    mark: str = "technical"


class Forfeited(_OfSeat, kind="forfeit"): ...


class WinnerAwaited(Public, kind="winner_awaited"):
    """After a forfeit with cards only, since the narrator does not know the seat's side."""


class Silenced(_OfSeat, kind="silenced"): ...


class LastWordLost(_OfSeat, kind="last_word_lost"):
    removed: bool
    """Else the player went home."""


class GameOver(Public, kind="over"):
    winner: str
    reason: Ending


# The table's answers to the host, and the sheet. The journal stores none of these.
class Paused(Public, kind="paused"): ...


class Resumed(Public, kind="resumed"): ...


class Taken(Public, kind="taken"): ...


class Asked(Public, kind="asked"):
    """Whether a command is meant. It is spoken by `host.sure.<key>`, and shown by `screen.questions.<key>`."""

    key: str
    seat: int | None = None
    other: int | None = None
    side: str | None = None
    count: int | None = None
    total: int | None = None
    points: float | None = None


class NomineesTold(Public, kind="told_nominees"):
    seats: Sequence[int]


class AliveTold(Public, kind="told_alive"):
    seats: Sequence[int]


class TimeTold(Public, kind="told_time"):
    seconds: int


class MarkTold(_OfSeat, kind="told_mark"):
    mark: str
    count: int


class NoFoulsTold(Public, kind="told_no_fouls"): ...


class RefusedSoftly(Public, kind="refused_softly"): ...


class RefusedAloud(Public, kind="refused"):
    key: str
    details: Mapping[str, Any]

    @property
    def facts(self) -> Mapping[str, Any]:
        return {"key": self.key, "facts": self.details}


class Undone(Public, kind="undone"):
    verb: str
    """Or `entry`, if the table may not know what it was."""
    seat: int | None = None


class SeatReturns(_OfSeat, kind="returns"): ...


class SeatGone(_OfSeat, kind="gone"): ...


class WasOver(Public, kind="was_over"): ...


class RecapRole(_OfSeat, kind="recap_role"):
    role: str


class RecapNight(Public, kind="recap_night"):
    night: int


class RecapChoice(_OfSeat, kind="recap_choice"):
    role: str


class _RecapAnswer(Public):
    """The check looked for a role, or else for a side."""

    role: str | None = None
    side: str | None = None


class RecapYes(_RecapAnswer, kind="recap_yes"): ...


class RecapNo(_RecapAnswer, kind="recap_no"): ...


class RecapDeath(_OfSeat, kind="recap_death"): ...


class RecapCalm(Public, kind="recap_calm"): ...
