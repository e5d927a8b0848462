"""The referee's points, keyed on the end-of-game screen: a seat, then its points."""

from dataclasses import dataclass, replace

from narrator.screen.inputs import Key
from narrator.screen.scene import Awarded, SeatResult

TOUCH_STEP = 0.1
_MOST_WHOLE_DIGITS = _MOST_DECIMALS = 2


@dataclass(frozen=True, slots=True)
class Award:
    """One seat's points, not yet stored."""

    was: SeatResult
    worst_move: bool | None
    typed: str = ""
    """Such as `-.3`. While it is empty the points stay as they were."""
    is_doubted: bool = False
    """The host is being asked whether so many points are meant."""

    @property
    def extra(self) -> float:
        has_digit = any(map(str.isdecimal, self.typed))
        return float(self.typed) + 0.0 if has_digit else 0.0 if self.typed else self.was.extra

    def pressed(self, key: Key) -> "Award":
        _, point, decimals = self.typed.partition(".")
        has_room = len(decimals) < _MOST_DECIMALS if point else len(self.typed.lstrip("-")) < _MOST_WHOLE_DIGITS
        match key:
            case Key.PAUSE if self.worst_move is not None:
                return replace(self, worst_move=not self.worst_move)
            case Key.FOUL:
                return replace(self, typed=self.typed[1:] if self.typed.startswith("-") else f"-{self.typed}")
            case Key.UP | Key.DOWN:
                return replace(self, typed=f"{round(self.extra + (TOUCH_STEP if key is Key.UP else -TOUCH_STEP), 2):g}")
            case Key.BACK:
                return replace(self, typed=self.typed[:-1])
            case _ if (key is Key.DOT and not point) or (key.isdecimal() and has_room):
                return replace(self, typed=self.typed + key)
        return self


@dataclass(frozen=True, slots=True)
class Scoring:
    digits: str = ""
    """The seat, while it is being keyed."""
    award: Award | None = None

    @classmethod
    def of(cls, seat: int, results: tuple[SeatResult, ...]) -> "Scoring | None":
        return next((cls(award=Award(it, it.worst_move)) for it in results if it.seat == seat), None)

    def pressed(self, key: Key, results: tuple[SeatResult, ...]) -> "Scoring | Awarded | None":
        """None cancels."""
        award = self.award
        if key is Key.ESCAPE or (key is Key.BACK and not (award and award.typed)):
            return None
        if award and key is not Key.ENTER:
            return Scoring(award=replace(award, is_doubted=False).pressed(key))
        if award and award.typed and award.was.is_large(award.extra) and not award.is_doubted:
            return Scoring(award=replace(award, is_doubted=True))
        if award:
            return Awarded(award.was.seat, award.extra, award.worst_move)
        if key is Key.ENTER:
            return Scoring.of(int(self.digits), results)
        return Scoring((self.digits + key)[:3]) if key.isdecimal() else None
