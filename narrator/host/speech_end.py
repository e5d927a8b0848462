"""The seconds after a speech, in which a nomination still belongs to its speaker."""

from dataclasses import dataclass

from narrator.game.commands import Command

LATE_SECONDS = 3.0
PHRASE_SECONDS = 2.5
"""The longest that a phrase takes to be said and understood."""
_LONGEST_WAIT = 10.0


@dataclass
class SpeechEnd:
    step: int
    speaker: int
    at: float
    hint: int | None
    """The seat that a late "accepted" nominates."""
    held: Command | None = None
    """After the day's last speech: the command that ends it, which waits so that the vote has every nominee."""
    held_until: float = 0.0
    entries: int = 0
    """The journal's length as the speech ended."""

    def covers(self, began: float) -> bool:
        return self.at <= began <= self.at + LATE_SECONDS

    def may_be_heard(self, now: float) -> bool:
        return now <= self.at + LATE_SECONDS + PHRASE_SECONDS

    def wait_for_the_rest(self, now: float) -> None:
        """A seat has been keyed or named, so Enter or "accepted" is on its way."""
        self.held_until = min(max(self.held_until, now + LATE_SECONDS), self.at + _LONGEST_WAIT)
