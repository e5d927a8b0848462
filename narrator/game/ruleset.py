"""The mechanisms that a ruleset picks among. Each field is a key of its TOML file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

TOWN, MAFIA, DRAW = "town", "mafia", "draw"
MAX_SEATS = 15

KEY_PATTERN = r"^[a-z][a-z_]{0,39}\Z"
Key = Annotated[str, Meta(pattern=KEY_PATTERN)]
Seconds = Annotated[int, Meta(ge=1, le=900)]
SecondsOrNone = Annotated[int, Meta(ge=0, le=900)]
"""0 turns the step off."""
Count = Annotated[int, Meta(ge=0, le=99)]
Players = Annotated[int, Meta(ge=4, le=MAX_SEATS)]
Score = Annotated[float, Meta(ge=0, le=100)]
Ability = Literal["kill", "protect", "check", "watch", "silence"]
Shown = Literal["role", "side", "nothing"]
Value = bool | int | float | str


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Role(_Table, frozen=True, kw_only=True):
    side: Key
    """`town`, `mafia`, or a neutral side of the role's own."""
    many: bool = False
    """May be dealt more than once."""
    min_players: Players = 4

    abilities: tuple[Ability, ...] = ()
    """All of them fall on the one seat chosen at night."""
    team: bool = False
    """Its whole side wakes, and chooses together."""
    seconds: Seconds | None = None
    """The length of its call, if not the night's usual one."""
    counts_seats: bool = False
    """The narrator counts the seats aloud during its call."""
    targets: Literal["living", "other_sides", "any_seat"] = "living"
    """With `any_seat`, a shot at an empty seat is a miss and a check on one is answered."""
    self_target: Literal["never", "once", "always"] = "never"
    repeats: bool = True
    """May choose the same seat two nights running."""
    uses: Count = 0
    """Choices in a game; 0 for no limit."""
    seeks: Key = MAFIA
    """The side, or else the role, for which its check answers yes."""
    gesture: Literal["nod", "thumb"] = "nod"
    pierces: bool = False
    """Kills through protection."""
    backfires: Literal["never", "always", "unless_saved"] = "never"
    """Dies for shooting at its own side."""

    disguised: bool = False
    """A check for its side answers no."""
    immune: bool = False
    """Cannot die at night."""
    drags: bool = False
    bombs: Literal["never", "any_time", "voted_out"] = "never"
    extra_votes: Annotated[int, Meta(ge=0, le=1)] = 0
    """Gained by revealing in the discussion."""
    wins: Literal["with_side", "voted_out", "last_standing"] = "with_side"


class Cast(_Table, frozen=True, kw_only=True):
    min_players: Players
    max_players: Players
    full_table: Count = 0
    """The tradition's own head count, if it has one. A set for fewer players is our ruling."""
    filler: Key = "citizen"
    suggested: dict[str, tuple[Key, ...]]
    """By the least head count that each set serves; the filler takes the other seats."""
    fixed: bool = False
    """Only the suggested set may be played."""
    mafia_share: Literal["advised", "required"] = "advised"
    """A quarter to a third of the table."""
    hidden: bool = False
    cards_only: bool = False
    """May be hosted with no role entered."""


class Meeting(_Table, frozen=True, kw_only=True):
    role: Key
    seconds: Seconds | None = None


class Night(_Table, frozen=True, kw_only=True):
    order: tuple[Key, ...]
    seconds: Seconds
    meetings: tuple[Meeting, ...] = ()
    """If there are any, they are all that happens on night 1."""
    meeting_seconds: Seconds = 10
    first_kill: Literal["on", "off", "by_size"] = "on"
    """When it is off, only checks work on night 1."""
    first_kill_players: Players = 11
    shows_hand: Key | None = None
    """The role that raises a hand on night 1."""
    awaits_shot: bool = False
    """A shot that was not keyed in is asked for at dawn, and never taken for a miss."""
    miss_greeting: Literal["miss", "good_morning", "nobody_died"] = "nobody_died"
    settle_seconds: SecondsOrNone = 0
    """Night 1 ends with a step in which the masked players sit at ease."""
    no_host_seconds: Seconds = 25
    """In place of `seconds`, in a game with no host."""


class Day(_Table, frozen=True, kw_only=True):
    talk: Literal["speeches", "discussion"]
    seconds: Seconds
    """Of each speech, or of the discussion."""
    withdrawals: bool = True
    last_word: SecondsOrNone = 0
    victims_speak: bool = False
    best_move: SecondsOrNone = 0
    best_move_masked: bool = False
    """The victim is woken alone for the best move, before the table."""
    opener: Literal["after_first", "after_last"] = "after_first"
    """Whether the first speech moves on by one living seat each day, or the last."""
    repeats_nominee: bool = False
    """The narrator names the seat of each nomination."""
    final_word: bool = True
    """A last word that is owed is still given once a side has won."""


class Vote(_Table, frozen=True, kw_only=True):
    method: Literal["in_turn", "for_or_against", "at_once"]
    window: Seconds = 2
    unused: Literal["to_last", "dropped"] = "dropped"
    lone_nominee_on_day_one: bool = True
    tie: Literal["nobody", "revote", "lift"] = "nobody"
    """`revote` votes once more among the tied; `lift` goes on until the same seats tie twice."""
    tie_speech: SecondsOrNone = 0
    quorum: bool = False
    silenced_vote: bool = True
    first_day: Literal["usual", "speech", "no_exit"] = "usual"
    """Unless it is `usual`, a single winner of day 1's vote stays. With `speech` that seat speaks, as after a tie."""
    revote_order: Literal["same", "reverse"] = "same"
    lift_all: Literal["off", "draw"] = "off"
    """With `draw`, a tie of every living seat has a lift too, and the game is drawn if it passes."""
    lift_two_of_four: bool = True
    lift_three_of_nine: bool = True


class Reveal(_Table, frozen=True, kw_only=True):
    voted: Shown = "nothing"
    killed: Shown = "nothing"
    other: Shown = "nothing"


class Fouls(_Table, frozen=True, kw_only=True):
    """Each penalty names the foul that brings it; 0 for never."""

    cuts_speech: Count = 0
    silences: Count = 0
    removes: Count = 0
    cut_seconds: Seconds = 10
    endgame_seats: Count = 0
    """With this many seats alive or fewer, a cut speech gets `endgame_seconds`."""
    endgame_seconds: Seconds = 30
    hidden_at_night: bool = False
    removal_cancels_vote: bool = False
    cut: Literal["no_speech", "short_speech", "nothing"] = "no_speech"
    """What `cuts_speech` leaves: `cut_seconds`, `endgame_seconds`, or the whole speech."""
    technical: bool = False
    """Technical fouls are counted apart, and the second removes the seat."""
    forfeits: bool = False
    """The host may end the game against the side of a seat, for a grave offence."""


class Victory(_Table, frozen=True, kw_only=True):
    outnumber: bool = False
    """The mafia must be more than the rest, not just as many."""
    count_neutrals: bool = False
    draws: bool = False
    quiet_rounds: Annotated[int, Meta(ge=1, le=20)] = 3
    misses: Count = 0
    """The town wins at this many misses in a row; 0 for never."""


class Points(_Table, frozen=True, kw_only=True):
    town_win: Score = 1.0
    mafia_win: Score = 1.0
    neutral_win: Score = 1.0
    best_move_two: Score = 0.0
    best_move_three: Score = 0.0
    played: Score = 0.0
    """For every game, unless the referee marks a worst move."""
    removal: Score = 0.0
    """Taken off for a removal."""
    forfeit: Score = 0.0
    """Taken off for a forfeit, in place of `removal`."""
    compensation: Score = 0.0
    """The most that a town player gets for a game lost after being the first one shot."""
    compensation_share: Score = 0.4
    """The share of a player's games with such a shot at which the compensation is whole."""


class Decision(_Table, frozen=True, kw_only=True):
    """A table decision: a short name for one or more of the keys above."""

    sets: tuple[str, ...]
    choices: tuple[Value, ...] = ()
    least: float = 0
    most: float = 0
    step: float = 1
    """How far one press moves a number in the menu."""
    ours: bool = False
    """The tradition leaves this point open (†)."""
    read_out: bool = False
    """Read before every game, even at its default."""
    default: Value | None = None
    """Filled in on loading, from the built-in ruleset."""


class Ruleset(_Table, frozen=True, kw_only=True):
    version: Literal[1] = 1
    name: str
    family: str
    """The built-in ruleset that this one is, or extends."""
    vocabulary: Key = "town"
    """Which of a language's `vocabulary` tables names the sides."""
    cast: Cast
    roles: dict[Key, Role]
    night: Night
    day: Day
    vote: Vote
    reveal: Reveal = field(default_factory=Reveal)
    fouls: Fouls = field(default_factory=Fouls)
    victory: Victory = field(default_factory=Victory)
    points: Points = field(default_factory=Points)
    decisions: dict[Key, Decision] = field(default_factory=dict)

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(role.side for role in self.roles.values()))

    @property
    def needs_host(self) -> bool:
        """Speeches, a shot given at dawn and hidden fouls all take a referee."""
        return self.day.talk == "speeches" or self.night.awaits_shot or self.fouls.hidden_at_night

    def finds(self, checker: str, suspect: str) -> bool:
        """Whether one role's check on another is answered with yes."""
        seeks, role = self.roles[checker].seeks, self.roles[suspect]
        return role.side == seeks and not role.disguised if seeks in self.sides else suspect == seeks

    def first_kill(self, players: int) -> Literal["on", "off"]:
        if self.night.first_kill == "by_size":
            return "on" if players >= self.night.first_kill_players else "off"
        return self.night.first_kill

    def option(self, key: str) -> Value:
        """The value in force of a table decision."""
        value = self.value_at(self.decisions[key].sets[0])
        assert value is not None
        return value

    def value_at(self, path: str) -> Value | None:
        """The value of a key such as `vote.window`; None if there is no such value."""
        found: object = self
        for part in path.split("."):
            found = (asdict(found) if isinstance(found, Struct) else found if isinstance(found, dict) else {}).get(part)
        return found if isinstance(found, Value) else None

    def options(self) -> dict[str, Value]:
        """The decisions in force. One whose keys a club's file has set apart no longer says anything true."""
        whole = (key for key, it in self.decisions.items() if len(set(map(self.value_at, it.sets))) == 1)
        return {key: self.option(key) for key in whole}

    def options_to_read(self) -> dict[str, Value]:
        options = self.options().items()
        return {key: it for key, it in options if self.decisions[key].read_out or it != self.decisions[key].default}
