"""What came of a command: for the table's ears, and for the host's eyes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from narrator.game import public, secret
from narrator.game.commands import Command, Verb
from narrator.game.events import Event, Public, Refused, RefusedInSecret, Secret
from narrator.game.state import FLOOR, MASKED, Phase, State
from narrator.table.door import Question
from narrator.table.history import Undoing

_UNSPOKEN = frozenset({Verb.ROLE, Verb.SET, Verb.DEAL, Verb.SWAP, Verb.UNFOUL, Verb.SHOT})


@dataclass
class Outcome:
    """The table's answer: a `refusal`, a `question`, or else done."""

    public: list[Public] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)
    refusal: Refused | None = None
    question: Question | None = None
    command: Command | None = None
    """What was carried out. After `confirm`, it is the command that was asked about."""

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
        return Outcome([public.RefusedSoftly().on(state.day)], refusal=refusal)
    return Outcome([public.RefusedAloud(refusal.key, refusal.facts).on(state.day)], refusal=refusal)


def _sayable(before: State, command: Command) -> public.Undone:
    """What the table may hear of a command taken back. A night's secret stays one by day."""
    verb = command.verb
    if before.phase is Phase.DAWN and verb in (Verb.KILLED, Verb.MISS):
        return public.Undone(Verb.KILLED)
    hidden = verb in (Verb.TARGET, Verb.MISS) or (verb is Verb.FOUL and before.rules.fouls.hidden_at_night)
    if verb in _UNSPOKEN or (hidden and before.phase in MASKED):
        return public.Undone("entry")
    return public.Undone(verb, *command.seats[:1])


def undone(was: State, undoing: Undoing) -> Outcome:
    now, command = undoing.state, undoing.cancelled.command
    events: list[Event] = [secret.CommandUndone(str(command))]
    if was.call and now.phase not in MASKED:
        events += [public.CallEnded(was.call.role, was.call.purpose), public.DayReturns()]
    if was.phase not in MASKED or undoing.reopens:
        events.append(_sayable(undoing.cancelled.before, command))
        events += map(public.SeatReturns, sorted(now.alive - was.alive))
        events += map(public.SeatGone, sorted(was.alive - now.alive))
        events += map(public.Silenced, sorted(now.silenced - was.silenced))
        if now.phase in MASKED:
            # The table is awake, and must be masked again before any role is called.
            events.append(public.NightReturns())
        if undoing.reopens:
            # Not the verdict: during a last word the table may not know that there is one.
            events += now.prompt if now.phase is Phase.OVER else [public.Paused()]
    return Outcome.of(event.on(now.day) for event in events)
