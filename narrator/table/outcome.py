"""What came of a command: for the table's ears, and for the host's eyes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from narrator.game.commands import Command, Verb
from narrator.game.events import Event, Public, Refused, RefusedInSecret, Secret
from narrator.game.state import FLOOR, MASKED, Phase, State
from narrator.table.history import Undoing

_UNSPOKEN = frozenset({Verb.ROLE, Verb.SET, Verb.DEAL, Verb.SWAP})


@dataclass
class Outcome:
    public: list[Public] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)
    refusal: Refused | None = None

    @classmethod
    def of(cls, events: Iterable[Event]) -> Self:
        outcome = cls()
        for event in events:
            if isinstance(event, Public):
                outcome.public.append(event)
            else:
                outcome.secrets.append(event)
        return outcome

    def extend(self, later: "Outcome") -> None:
        self.public += later.public
        self.secrets += later.secrets


def refused(state: State, refusal: Refused) -> Outcome:
    if state.phase in MASKED or isinstance(refusal, RefusedInSecret):
        return Outcome(refusal=refusal)
    if state.phase in FLOOR and refusal.key != "which_seat":
        return Outcome([Public("refused_softly", state.day)], refusal=refusal)
    return Outcome([Public("refused", state.day, {"key": refusal.key, "facts": refusal.facts})], refusal=refusal)


def _sayable(before: State, command: Command) -> dict[str, object]:
    """What the table may hear of a command taken back. A night's secret stays one by day."""
    verb = command.verb
    if before.phase is Phase.DAWN and verb in (Verb.KILLED, Verb.MISS):
        return {"verb": str(Verb.KILLED), "seat": None}
    hidden = verb in (Verb.TARGET, Verb.MISS) or (verb is Verb.FOUL and before.rules.fouls.hidden_at_night)
    if verb in _UNSPOKEN or (hidden and before.phase in MASKED):
        return {"verb": "entry"}
    return {"verb": str(verb), "seat": command.seats[0] if command.seats else None}


def undone(was: State, undoing: Undoing) -> Outcome:
    now, command = undoing.state, undoing.cancelled.command
    outcome = Outcome(secrets=[Secret("undone", now.day, {"command": str(command)})])
    if was.phase in MASKED:
        return outcome
    outcome.public.append(Public("undone", now.day, _sayable(undoing.cancelled.before, command)))
    outcome.public += [Public("returns", now.day, {"seat": seat}) for seat in sorted(now.alive - was.alive)]
    outcome.public += [Public("gone", now.day, {"seat": seat}) for seat in sorted(was.alive - now.alive)]
    outcome.public += [Public("silenced", now.day, {"seat": seat}) for seat in sorted(now.silenced - was.silenced)]
    if now.phase in MASKED:
        # The table is awake, and must be masked again before any role is called.
        outcome.public.append(Public("nightfall" if now.phase is Phase.NIGHT else "night_again", now.day))
    if undoing.reopens:
        # Not the verdict: during a last word the table may not know that there is one.
        outcome.public += now.prompt if now.phase is Phase.OVER else [Public("paused", now.day)]
    return outcome
