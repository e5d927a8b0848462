"""What the hearing tells the table. Times are on the clock that came with the samples."""

from dataclasses import dataclass

from narrator.game.commands import Command


@dataclass(frozen=True)
class Heard:
    command: Command
    phrase: str
    began: float
    ended: float


@dataclass(frozen=True)
class Unsure:
    """The host gave a command, but two seats or counts fit it equally well."""

    began: float


@dataclass(frozen=True)
class NearMiss:
    """The host said something close to a command, or the speaker is in doubt. The host should say it again."""

    began: float


@dataclass(frozen=True)
class Untaught:
    """The host said something that was not understood, where a command is allowed that no lesson has taught yet."""

    began: float


@dataclass(frozen=True)
class Status:
    ready: bool
    recogniser: str
    """Begins with one of `registry.NAMES`; empty while there is none."""
    problem: str | None = None
    """The cause and the cure, in English. With `ready`, it says why another recogniser stands in."""
    missing: tuple[Command, ...] = ()
    """Commands that cannot be spoken, because the model knows none of their spellings."""
    missing_seats: tuple[int, ...] = ()
    """Seats that no command can name. Their commands are not repeated in `missing`."""
    cause: str = ""
    """The problem as a key: `no_model`, `damaged_model`, `no_grammar`, `no_wake_word`, `no_lesson`,
    `damaged_lesson`, `no_voice` or `restarting`."""
    knows_voice: bool = False
    """Whether a lesson or a sound check tells the host from the players. Without one, only the level does."""


Report = Heard | Unsure | NearMiss | Untaught | Status
CAUGHT_UP = ("caught_up", ())
"""A call that the recogniser's process only sends back, to show that it has dealt with those before."""
