"""The pad goes round the table, and each player sees one role. No step here depends on which."""

from dataclasses import dataclass, replace
from typing import Literal

from narrator.keypad.keys import Key


@dataclass(frozen=True, slots=True)
class Round:
    players: int
    seat: int = 1
    """One past the last seat while the pad goes back to the host."""
    seen: bool = False
    held: Key | None = None
    """The role shows while this key is down."""
    asking: Literal["stop", "deal"] | None = None

    @property
    def is_done(self) -> bool:
        return self.seat > self.players

    def pressed(self, key: Key) -> "Round | None":
        """None ends the round. That takes `+`, which no player needs: the host's screen shows every role."""
        if self.held:
            return self
        if key is Key.NEXT and (self.is_done or self.asking == "stop"):
            return None
        if self.asking:
            return replace(self, asking=None)
        if key in (Key.BACK, Key.MORE):
            return replace(self, asking="stop" if key is Key.BACK else "deal")
        if self.is_done:
            return self
        if key is Key.ENTER and self.seen:
            return Round(self.players, self.seat + 1)
        if key.isdecimal() or key in (Key.DOT, Key.PEDAL):
            return replace(self, held=key, seen=True)
        return self

    def released(self, key: Key | None) -> "Round":
        return replace(self, held=None) if key in (None, self.held) else self
