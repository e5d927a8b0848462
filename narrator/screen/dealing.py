"""The keypad is passed to each player in turn, to show them their role. No step here depends on which role."""

from dataclasses import dataclass, replace
from typing import Any

from narrator.game.commands import Verb
from narrator.screen.inputs import Key
from narrator.table.table import Table
from narrator.table.view import Phase


@dataclass(frozen=True, slots=True)
class Round:
    players: int
    seat: int = 1
    """One past the last seat while the pad goes back to the host."""
    seen: bool = False
    held: Key | None = None
    """The role shows while this key is down."""
    stopping: bool = False
    """Backspace has asked to end the round."""

    @property
    def is_done(self) -> bool:
        return self.seat > self.players

    def pressed(self, key: Key) -> "Round | None":
        """None ends the round. That takes `+`, which no player needs."""
        if self.held:
            return self
        if key is Key.NEXT and (self.is_done or self.stopping):
            return None
        if self.stopping or key is Key.BACK:
            return replace(self, stopping=not self.stopping)
        if self.is_done:
            return self
        if key is Key.ENTER and self.seen:
            return Round(self.players, self.seat + 1)
        if key.isdecimal() or key in (Key.DOT, Key.PEDAL):
            return replace(self, held=key, seen=True)
        return self

    def released(self, key: Key | None) -> "Round":
        return replace(self, held=None) if key in (None, self.held) else self


@dataclass(frozen=True, slots=True)
class Passed:
    """The keypad has moved on, or a role is about to be shown."""

    seat: int | None
    """None when the host has taken it back."""
    seen: bool = False

    def note(self) -> dict[str, Any]:
        return {"version": 1, "kind": "pad", "seat": self.seat, "seen": self.seen}


def round_at(table: Table) -> Round | None:
    """After a deal the keypad is with a player, until a note says that it came back. So a restart does not end it."""
    entries, players = table.journal.entries, table.state.players
    if table.state.phase is not Phase.SETUP or not table.state.roles:
        return None
    deals = {entry.n for entry in entries if entry.command.startswith(Verb.DEAL)}
    for entry in reversed(entries):
        match entry.note:
            case {"kind": "pad", "seat": None}:
                return None
            case {"kind": "pad", "seat": int(seat), "seen": bool(seen)} if seat > 0:
                return Round(players, seat, seen)
            # Undoing a second deal brings back the first, which the players have to see again.
            case None if entry.n in deals or entry.undoes in deals:
                return Round(players)
    return None
