"""All that the display is told. None of these types can hold a secret of a game in play."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from narrator.language import Language
from narrator.table.view import MASKED, View


class LeaderRow(NamedTuple):
    place: int
    name: str
    points: float


@dataclass(frozen=True, slots=True)
class Leaders:
    rows: tuple[LeaderRow, ...] = ()
    tournament: str | None = None
    """Its name; None for tonight's leaders."""


@dataclass(frozen=True, slots=True)
class FinalScore:
    """Of a finished game, with the host's corrections."""

    winner: str
    roles: Mapping[int, str]
    """Empty for a game with cards only, until the host enters them."""
    points: Mapping[int, float]


@dataclass(frozen=True, slots=True)
class Content:
    language: Language
    """Within the ruleset's vocabulary."""
    view: View
    names: Mapping[int, str] = field(default_factory=dict)
    result: FinalScore | None = None
    leaders: Leaders = Leaders()
    round_and_table: tuple[int, int] | None = None
    """Of a tournament's game."""
    stands: bool = True
    """The host has let the end of the game stand."""

    def __post_init__(self) -> None:
        if self.result and not self.view.winner:
            raise ValueError("a game in play has no result to show")

    def for_the_room(self) -> "Content":
        """An end may be a slip, and the game go on. The points and the leaders would give the sides away too."""
        if self.stands or not self.result:
            return self
        return replace(self, result=FinalScore(self.result.winner, {}, {}), leaders=Leaders())

    def after(self, shown: "Content", *, owes_news: bool = False) -> "Content":
        """What may follow `shown` in the same game. Within a night only the call and timer move, whatever is keyed.
        While the narrator has news to tell, only the timer does."""
        old, new = shown.view, self.view
        timed = replace(old, seconds=new.seconds, full_seconds=new.full_seconds, paused=new.paused)
        if owes_news:
            return replace(shown, view=timed if old.step == new.step else replace(old, seconds=None, paused=new.paused))
        if old.phase in MASKED and new.phase in MASKED and old.day == new.day:
            return replace(shown, view=replace(timed, step=new.step, phase=new.phase, call=new.call))
        return self
