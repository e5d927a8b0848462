"""Who sends a command, and the questions that the table asks before it carries out a grave one."""

import math
from dataclasses import dataclass
from typing import Literal

from narrator.game import discipline, public, voting
from narrator.game.commands import VERBS, Command, Verb
from narrator.game.events import Public
from narrator.game.ruleset import DRAW
from narrator.game.state import MASKED, Phase, State
from narrator.table.timer import Clock

OBJECTION_SECONDS = 1.5
ASKING_SECONDS = 10
"""A question that a stalled speaker never finishes must not stay open."""
HEARING_SECONDS = 2
"""A "confirm" that began in time may still be on its way through the recogniser."""
SECONDS_TO_ANSWER = {"voice": 5, "keys": 10}


@dataclass(frozen=True, slots=True)
class Sender:
    """The host; or with no host, whoever is at the screen, which at night is the role being called."""

    way: Literal["typed", "keys", "voice"]
    device: str = ""
    """Tells remotes apart, so that each confirms only its own commands."""


TYPED = Sender("typed")
"""The console, a program, or the narrator itself. It is never asked to confirm."""
KEYS = Sender("keys")
VOICE = Sender("voice")


@dataclass(eq=False, slots=True)
class Question:
    command: Command
    sender: Sender
    words: public.Asked
    aloud: tuple[Public, ...]
    """Its words, unless the table must not hear them."""
    open_to_objection: bool
    """With no host, the table hears it and has time to object before it can be confirmed."""
    asked: float
    heard: float
    """When its line ended."""

    @property
    def key(self) -> str:
        return self.words.key

    @property
    def must_be_heard(self) -> bool:
        return self.open_to_objection or self.sender == VOICE

    @property
    def last_moment(self) -> float:
        """A host lets the narrator finish, so the time to answer runs from the end of its line."""
        since = min(self.heard, self.asked + ASKING_SECONDS) + OBJECTION_SECONDS * self.open_to_objection
        return since + SECONDS_TO_ANSWER[self.sender.way]


def is_grave(state: State, command: Command, after: State, *, spoken: bool, wakes_table: bool) -> bool:
    """`after` is the state that the command would leave. `wakes_table` says that an undo would reopen the day."""
    if command.verb is Verb.UNDO and wakes_table:
        return True
    # With no host nothing can bring a seat back, whichever verb takes it out.
    takes_a_seat = state.no_host and state.phase not in MASKED and after.alive != state.alive
    return takes_a_seat or bool(VERBS[command.verb].asks(state, command.numbers, spoken))


def _words(state: State, command: Command, after: State, *, wakes_table: bool) -> public.Asked:
    verb, (seat, other, *_) = command.verb, (*command.seats, None, None)
    if verb is Verb.UNDO:
        return public.Asked("reopen" if state.phase is Phase.OVER else "wake_table" if wakes_table else verb)
    if verb is Verb.RULING:
        return public.Asked(DRAW if command.words == (DRAW,) else verb, side=command.words[0])
    if verb in (Verb.PLUS, Verb.MINUS):
        return public.Asked(verb, seat, points=command.numbers[0] / 10)
    if verb is Verb.NEXT_GAME:
        return public.Asked("rematch")
    if verb is Verb.FOUL and seat and not discipline.is_known_to_remove(state, seat):
        return public.Asked("any_foul", seat)
    if state.phase is Phase.VOTE and verb in (Verb.NEXT, Verb.TIE):
        voted = next((gone.seat for gone in after.exits[len(state.exits) :] if gone.cause == "voted"), None)
        if voted is None:
            return public.Asked("nobody_leaves")
        return public.Asked("vote_out", voted, count=state.counts[voted], total=voting.possible_votes(state))
    return public.Asked(verb, seat, other)


class Questions:
    """Each sender has at most one open."""

    def __init__(self, clock: Clock, *, speech_takes_time: bool) -> None:
        self._clock, self._speech_takes_time = clock, speech_takes_time
        self._open: dict[Sender, Question] = {}

    def ask(self, state: State, command: Command, after: State, sender: Sender, *, wakes_table: bool) -> Question:
        words, now = _words(state, command, after, wakes_table=wakes_table), self._clock()
        # At dawn the masks are still on, and a seat's count may be a secret.
        is_counted = command.verb is Verb.FOUL or command.verb in discipline.PENALTIES
        is_silent = state.phase is Phase.NIGHT or (state.phase is Phase.DAWN and is_counted)
        objection = state.no_host and state.phase not in (Phase.SETUP, Phase.OVER) and command.verb is not Verb.UNDO
        question = Question(command, sender, words, () if is_silent else (words.on(state.day),), objection, now, now)
        if question.must_be_heard and question.aloud and self._speech_takes_time:
            question.heard = math.inf
        self._open[sender] = question
        return question

    def of(self, sender: Sender, step: int) -> Question | None:
        """The keypad may also answer what the voice was asked."""
        for asker in (sender, VOICE) if sender == KEYS else (sender,):
            question = self._open.get(asker)
            fits = question and (question.command.step == step or VERBS[question.command.verb].any_step)
            if question and fits and self._clock() <= question.last_moment + HEARING_SECONDS * (asker == VOICE):
                return question
        return None

    def is_ripe(self, question: Question, moment: float) -> bool:
        """Whether a "confirm" that began at this moment answers it."""
        earliest = question.heard + OBJECTION_SECONDS if question.open_to_objection else question.asked
        return earliest <= moment <= question.last_moment

    def drop(self, sender: Sender | None = None) -> None:
        """With no sender, all of them."""
        self._open = {asker: it for asker, it in self._open.items() if sender not in (None, asker)}
