"""All that is true of a game at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from narrator.game.events import Event, Public, Refused
from narrator.game.public import Cause as Cause
from narrator.game.public import Ending, FoulAnnounced, Purpose
from narrator.game.ruleset import Role, Ruleset

VERSION = 3
"""Of the rules of play. A game keeps the version of its journal, so that it replays as it was played."""


class Phase(StrEnum):
    SETUP = "setup"
    NIGHT = "night"
    DAWN = "dawn"
    BEST_MOVE = "best_move"
    LAST_WORD = "last_word"
    SPEECH = "speech"
    DISCUSSION = "discussion"
    VOTE = "vote"
    TIE_SPEECH = "tie_speech"
    LIFT = "lift"
    DRAG = "drag"
    OVER = "over"


MASKED = frozenset({Phase.NIGHT, Phase.DAWN})
"""The table is asleep."""
FLOOR = frozenset({Phase.BEST_MOVE, Phase.LAST_WORD, Phase.SPEECH, Phase.DISCUSSION, Phase.TIE_SPEECH})
"""A player is talking."""


@dataclass(frozen=True, slots=True)
class Exit:
    seat: int
    day: int
    cause: Cause


@dataclass(frozen=True, slots=True)
class Call:
    """One timed step of a night."""

    role: str
    purpose: Purpose
    seconds: int


@dataclass(frozen=True, slots=True)
class PastNight:
    day: int
    alive: frozenset[int]
    choices: Mapping[str, int | None]
    """By the role called; None for a miss."""


class Order(NamedTuple):
    """A penalty, a pardon, a removal or a departure."""

    verb: str
    seat: int


@dataclass(frozen=True, slots=True)
class Verdict:
    winner: str
    """A side, or `draw`."""
    reason: Ending


@dataclass
class State:
    """A command works on a shallow copy, so a field's value is replaced and never changed in place."""

    rules: Ruleset
    players: int
    alive: frozenset[int]

    phase: Phase = Phase.SETUP
    """Set by the machine in `phases` alone."""
    day: int = 0
    turn: int = 0
    """How many steps have opened."""
    seat: int | None = None
    call: Call | None = None
    seconds: float | None = None
    """What the step's timer was given; None while the narrator waits for the host."""
    left: float | None = None
    """What remained of it when the latest command came."""

    events: tuple[Event, ...] = ()
    """What the latest command brought about."""
    announcement: tuple[Public, ...] = ()
    """All that was told as this step opened."""
    prompt: tuple[Public, ...] = ()
    """The end of the announcement: whose turn it is, without the news."""

    cast: tuple[str, ...] = ()
    """The host's own set to deal, if not the suggested one."""
    roles: Mapping[int, str] = field(default_factory=dict)
    """Empty in a cards-only game."""
    exits: tuple[Exit, ...] = ()
    verdict: Verdict | None = None

    calls: tuple[Call, ...] = ()
    choices: Mapping[str, int | None] = field(default_factory=dict)
    nights: tuple[PastNight, ...] = ()
    held_for_dawn: tuple[Order, ...] = ()
    misses: int = 0

    fouls: Mapping[int, int] = field(default_factory=dict)
    hidden_fouls: Mapping[int, int] = field(default_factory=dict)
    untold_fouls: tuple[FoulAnnounced, ...] = ()
    """Given while a player was talking, and announced when they stop."""
    cut_speeches: frozenset[int] = frozenset()
    silenced: frozenset[int] = frozenset()
    days_without_vote: frozenset[int] = frozenset()

    best_move_owed: bool = False
    best_mover: int | None = None
    last_words: tuple[int, ...] = ()
    drags: tuple[int, ...] = ()
    speakers: tuple[int, ...] = ()
    opener: tuple[int, int] = (0, 0)
    """The latest day whose speeches have begun, and the seat that opened it."""
    discussion_owed: float | None = None
    mayors: frozenset[int] = frozenset()

    nominees: tuple[int, ...] = ()
    nomination: int | None = None
    """The present speaker's."""
    vote_owed: bool = False
    """From nightfall until the day's vote has its result."""
    lift_owed: bool = False
    uncalled: tuple[int, ...] = ()
    counts: Mapping[int, int] = field(default_factory=dict)
    voters: int = 0
    """Seats alive as this ballot opened."""
    ties: int = 0
    tie_speakers: tuple[int, ...] = ()

    version: int = VERSION
    no_host: bool = False
    keyed: Mapping[int, str] = field(default_factory=dict)
    """The roles entered so far in a game begun with cards only."""
    settle_owed: bool = False
    news: tuple[Event, ...] = ()
    """The morning's, held back while the victim makes a masked best move."""
    spoken: tuple[int, ...] = ()
    """The seats whose speech has opened today."""
    nominators: Mapping[int, int] = field(default_factory=dict)
    """By nominee."""
    foul_log: Mapping[int, tuple[bool, ...]] = field(default_factory=dict)
    """For each of a seat's fouls in turn, whether it is hidden."""
    penalties: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    """The counts by seat, for each of `marks.PENALTIES`."""
    forfeited: int | None = None
    vote_news: tuple[Public, ...] = ()
    """What has been read out about the vote since the last morning."""
    revealed_roles: Mapping[int, str] = field(default_factory=dict)
    revealed_sides: Mapping[int, str] = field(default_factory=dict)
    """Both are as the table was told them."""

    deals: int = 0
    hands: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """Who voted for each nominee of this ballot, where they were named."""
    unnamed_best_move: int | None = None
    """The seat that has had its time for a best move, while none is on record."""
    at_dawn: "State | None" = None
    """The game just before this morning's news, from which a mended shot starts again."""
    since_dawn: tuple[Order, ...] = ()

    def copy(self) -> "State":
        """Several times faster than `copy.copy`, which a replay would spend most of its time in."""
        other = object.__new__(State)
        other.__dict__ = self.__dict__.copy()
        return other

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def leaving(self) -> tuple[int, ...]:
        """Out of the game, with a last word not yet ended."""
        speaking = (self.seat,) if self.phase is Phase.LAST_WORD and self.seat else ()
        return (*speaking, *self.last_words)

    @property
    def takes_roles(self) -> bool:
        """A game begun with cards only can still be given its roles."""
        return self.day == 1 and not self.roles and self.phase is not Phase.OVER

    def role_of(self, seat: int) -> Role:
        """In a cards-only game every seat passes for the filler, which has no powers."""
        return self.rules.roles[self.roles.get(seat, self.rules.cast.filler)]

    def require_alive(self, *seats: int) -> None:
        for seat in seats:
            if seat not in self.alive:
                raise Refused("seat_is_out", seat=seat)

    def emit(self, *events: Event) -> None:
        self.events += tuple(event.on(self.day) for event in events)

    def open_step(
        self, prompt: Public, seconds: float | None, seat: int | None = None, call: Call | None = None
    ) -> None:
        """`prompt` says whose turn it is."""
        self.turn += 1
        self.seconds, self.seat, self.call = seconds, seat, call
        self.prompt = (prompt.on(self.day),)
        self.events += self.prompt


def without(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(other for other in seats if other != seat)
