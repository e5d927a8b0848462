"""The course of a game, round by round. Of an unfinished game it reads the public events alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from narrator.game import public, secret
from narrator.game.commands import Command, Verb, parse
from narrator.game.events import Event
from narrator.records.record import Senseless, trusting_facts
from narrator.table.entries import Entry, Header, standing, typed

_RESULTS = (
    *(public.Silenced, public.MayorRevealed, public.Withdrawn, public.LiftCounted, public.NobodyLeaves),
    *(public.DragDeclined, public.Forfeited, public.VoteRestarts),
)
_STEPS = (
    *(public.Nightfall, public.RoleCalled, public.BestMove, public.LastWord, public.SpeechOpened, public.Discussion),
    *(public.NomineeCalled, public.FreeVote, public.TieSpeech, public.SparedSpeech, public.Lift),
)
_MENDING = (Verb.SWAP, Verb.UNFOUL, Verb.NOMINATE_BY, Verb.WITHDRAW_BY, Verb.SHOT, Verb.SHOT_MISSED)
_SECRET_VERBS = (Verb.SWAP, Verb.ROLE, Verb.SHOT, Verb.SHOT_MISSED)
_OF_VOTERS = frozenset(it.kind for it in (public.Ballot, public.VoteRestarts, public.VotersNamed))


@dataclass
class Action:
    seat: int | None
    answer: bool | None = None
    """As the host gave it at the table."""
    visitors: list[int] | None = None


class Moment(NamedTuple):
    step: Event
    """The event that opened the step."""
    ballots: int
    """How many the day has had, with one that is under way."""


@dataclass
class Ballot:
    nominees: Sequence[int]
    """Empty in a free vote."""
    gone: int = 0
    """How many seats were out of the game by its end."""
    counts: dict[int, str] = field(default_factory=dict)
    voters: dict[int, Sequence[int]] = field(default_factory=dict)
    """By nominee, as far as they were named."""
    closed: bool = False
    """Its result was read out. Else a removal or the end of the game broke it off."""

    def choices(self, voter: int) -> list[int]:
        return [nominee for nominee, voters in self.voters.items() if voter in voters]


@dataclass
class Lift:
    voters: Sequence[int] | None
    """None if they were only counted."""


class Colours(NamedTuple):
    """What one speaker put on record in one turn."""

    moment: Moment
    by: int
    said: dict[int, str]


@dataclass
class NightAndDay:
    """Night N and day N."""

    number: int
    actions: dict[str, Action] = field(default_factory=dict)
    dawned: bool = False
    died: list[int] = field(default_factory=list)
    nominated: dict[int, int] = field(default_factory=dict)
    """Who named each nominee, in the order of the vote."""
    ballots: list[Ballot] = field(default_factory=list)
    lift: Lift | None = None
    colours: list[Colours] = field(default_factory=list)
    results: list[Event] = field(default_factory=list)
    speakers: list[int] = field(default_factory=list)
    """In the order of their speeches."""


@dataclass(frozen=True)
class Correction:
    day: int
    at_night: bool
    command: Command
    undone: bool
    """Else it is a command that mends a slip, and it stands."""


@dataclass
class Story:
    rounds: list[NightAndDay] = field(default_factory=list)
    timeline: list[tuple[Moment, Event]] = field(default_factory=list)
    """The events that stand, from the first nightfall on."""
    gone: int = 0
    called: set[str] = field(default_factory=set)
    revealed_roles: dict[int, str] = field(default_factory=dict)
    revealed_sides: dict[int, str] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)


def story_of(entries: Sequence[Entry], *, finished: bool, header: Header) -> Story:
    """A seat or a role that the game does not have raises `Senseless`."""
    story, stands = Story(), standing(entries)
    # An entry that stands is taken as it stands, since a mended shot voids some of its events.
    latest = {entry.n: entry for entry in (*entries, *stands)}
    with trusting_facts():
        events = {n: [typed(it) for it in entry.events if finished or not it.secret] for n, entry in latest.items()}
    for entry in stands:
        for event in events[entry.n]:
            if isinstance(event, public.Nightfall):
                story.rounds.append(NightAndDay(event.day))
            if story.rounds:
                now = story.rounds[-1]
                moment = Moment(event, len(now.ballots)) if isinstance(event, _STEPS) else story.timeline[-1][0]
                story.timeline.append((moment, event))
                story.gone += isinstance(event, public.SeatLeft)
                _take(story, now, event)
    for correction, number in _corrections(entries, {entry.n for entry in stands}):
        # The table has heard nothing of a command that gave no public event.
        if finished or not (correction.at_night or correction.command.verb in _SECRET_VERBS or not events[number]):
            story.corrections.append(correction)
    _require_sense(story, header)
    return story


def ballots_of(entries: Sequence[Entry]) -> list[Ballot]:
    """Their nominees and voters alone, for a reader of thousands of games."""
    story, game = Story(), NightAndDay(0)
    events = [event for entry in standing(entries) for event in entry.events if event.kind in _OF_VOTERS]
    with trusting_facts():
        for event in events if any(it.kind == public.VotersNamed.kind for it in events) else ():
            _take_voting(story, game, typed(event))
    return game.ballots


def _take(story: Story, now: NightAndDay, event: Event) -> None:
    match event:
        case public.RoleCalled(purpose="act"):
            story.called.add(event.role)
        case secret.Chosen():
            now.actions[event.role] = Action(event.seat)
        case secret.Checked():
            now.actions.setdefault(event.role, Action(event.seat)).answer = event.answer
        case secret.Watched():
            now.actions.setdefault(event.role, Action(event.seat)).visitors = list(event.visitors)
        case public.Morning():
            now.dawned = True
        case public.SeatLeft(cause="killed"):
            now.died.append(event.seat)
        case public.SeatLeft() | public.LastWordLost(removed=True):
            now.results.append(event)
        case public.ColourSaid(colour="red" | "black"):
            moment = story.timeline[-1][0]
            if not (now.colours and now.colours[-1].moment is moment):
                now.colours.append(Colours(moment, event.by, {}))
            now.colours[-1].said[event.seat] = event.colour
        case public.RoleRevealed():
            story.revealed_roles[event.seat] = event.role
        case public.SideRevealed():
            story.revealed_sides[event.seat] = event.side
        case _:
            _take_voting(story, now, event)
    # A nomination that the host struck out is a correction, and not the player's withdrawal.
    if isinstance(event, _RESULTS) and not (isinstance(event, public.Withdrawn) and event.late):
        now.results.append(event)


def _take_voting(story: Story, now: NightAndDay, event: Event) -> None:
    match event:
        case public.SpeechOpened():
            now.speakers.append(event.seat)
        case public.Nominated():
            # A nomination that is put in late takes its speaker's place.
            turns = {seat: turn for turn, seat in enumerate(now.speakers)}
            named = {**now.nominated, event.seat: event.by}
            now.nominated = dict(sorted(named.items(), key=lambda it: turns.get(it[1], len(turns))))
        case public.Withdrawn():
            now.nominated.pop(event.seat, None)
        case public.VoteRestarts():
            del now.ballots[-1:]
        case public.Ballot():
            now.ballots.append(Ballot(event.seats))
        case public.CountRead() | public.CountTaken():
            against = event.against if isinstance(event, public.CountRead) else None
            ballot = _under_way(now)
            ballot.counts[event.seat] = str(event.votes) if against is None else f"{event.votes}:{against}"
            ballot.gone, ballot.closed = story.gone, isinstance(event, public.CountRead)
        case public.LiftCounted():
            now.lift = Lift(None if event.votes else ())
        case public.VotersNamed(seat=int(nominee)):
            _under_way(now).voters[nominee] = event.voters
        case public.VotersNamed():
            now.lift = Lift(event.voters)


def _under_way(now: NightAndDay) -> Ballot:
    if not now.ballots:
        raise Senseless("a count has no ballot")
    return now.ballots[-1]


def _corrections(entries: Sequence[Entry], stands: set[int]) -> Iterator[tuple[Correction, int]]:
    """Each with the number of its command's entry. Changes before the first night are no corrections."""
    day, at_night = 0, False
    moments: dict[int, tuple[int, bool, str]] = {}
    for entry in entries:
        moments[entry.n] = (day, at_night, entry.command)
        if entry.undoes:
            if entry.undoes not in moments:
                raise Senseless("an undo has no command to take back")
            day, at_night, undone = moments[entry.undoes]
            if day and (command := parse(undone)):
                yield Correction(day, at_night, command, undone=True), entry.undoes
        elif day and entry.n in stands and (command := parse(entry.command)) and command.verb in _MENDING:
            yield Correction(day, at_night, command, undone=False), entry.n
        for event in entry.events:
            if event.kind in (public.Nightfall.kind, public.Morning.kind):
                day, at_night = event.day, event.kind == public.Nightfall.kind


def _require_sense(story: Story, header: Header) -> None:
    actions = [pair for it in story.rounds for pair in it.actions.items()]
    if not {*story.revealed_roles.values(), *(role for role, _ in actions)} <= header.rules.roles.keys():
        raise Senseless("a role is not in the rules")
    if not {action.seat for _, action in actions} <= {None, *range(1, header.players + 1)}:
        raise Senseless("a seat is not at this table")
