"""One game being hosted aloud. It has no device of its own: reports come in, and cues go to the speech queue."""

from collections import deque
from dataclasses import dataclass, replace
from functools import partial

from narrator.game.commands import Command, Verb
from narrator.game.events import Public, Secret
from narrator.game.state import MASKED, Phase
from narrator.hearing import Heard, NearMiss, Unsure
from narrator.host import listening
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language, script
from narrator.language.cues import Cue, Music, Tone
from narrator.table.outcome import Outcome
from narrator.table.table import Table
from narrator.table.timer import Clock

CHECKPOINT_SECONDS = 2
REFUSAL_SECONDS = 4
BOUNCE_SECONDS = 0.4
_COUNTS = (Verb.VOTES, Verb.VOTES_AGAINST)
_PLAIN_ENTRIES = (Verb.TARGET, Verb.MISS, Verb.KILLED, Verb.NOMINATE, Verb.HINT, Verb.WITHDRAW, Verb.BEST_MOVE)
"""What a number and Enter can mean in a step that follows a night call."""
_NO_NEWS = (Verb.PAUSE, Verb.REPEAT, Verb.SHEET)


@dataclass(frozen=True)
class Question:
    command: Command
    phrase: str
    asked: float


class Hosting:
    def __init__(self, table: Table, language: Language, mouth: SpeechQueue, clock: Clock) -> None:
        self.table = table
        self.language = language.within(table.state.rules.vocabulary)
        self.secrets: tuple[Secret, ...] = ()
        self.question: Question | None = None
        self.last_heard = ""
        self.last_said = ""
        self._speech, self._clock = mouth, clock
        self._steps = deque([(float("-inf"), table.step)], maxlen=32)
        """When each step came into force."""
        self._announcement = 0
        self._announced = float("-inf")
        self._unsaid: list[Cue] = []
        """News that a pause or a lost speaker has cut off."""
        self._unsaid_opens_step = False
        self._seated = clock()
        self._phase, self._follows_call = table.state.phase, False
        self._refusal = ("", 0.0)
        self._checkpointed = clock()

    @property
    def refusal(self) -> str:
        text, until = self._refusal
        return text if self._clock() < until else ""

    @property
    def asleep(self) -> bool:
        return self.table.state.phase in MASKED

    def greet(self) -> None:
        self._speech.say([Music(self.asleep), *script.cues(self.language, script.greeting(self.table.state.phase))])

    def press(self, command: Command) -> None:
        if command.verb is Verb.CONFIRM:
            self._confirm(self._clock())
        elif self.too_soon(self._clock()) and (command.verb is Verb.NEXT or self._is_late_choice(command)):
            self._refuse_softly()
        else:
            self._submit(command)

    def hear(self, report: Heard | Unsure | NearMiss) -> None:
        if report.began < self._seated:
            return  # It was said to the game before.
        if not isinstance(report, Heard):
            if not self.asleep:
                self._speech.say(self.language.aloud("host", "unsure") if isinstance(report, Unsure) else [Tone.AGAIN])
            return
        view = self.table.view()
        command = replace(report.command, step=self._step_at(report.began))
        # The recogniser may still have been listening for the step before.
        if not listening.fits(command, view, listening.verbs(view, asking=self.question is not None)):
            return
        self.last_heard = report.phrase
        if command.verb is Verb.CONFIRM:
            self._confirm(report.began)
        elif command.verb in (Verb.NEXT, *_COUNTS) and self.too_soon(report.began):
            self._refuse_softly()
        elif listening.is_grave(self.table.state, command):
            self._ask(command, report.phrase)
        else:
            self._submit(command)

    def _step_at(self, moment: float) -> int:
        return next((step for since, step in reversed(self._steps) if since <= moment), -1)

    def too_soon(self, began: float) -> bool:
        """A step cannot be ended before it is announced: such a command was meant for the step before."""
        return self.table.announcing or began < max(self._announced, self._steps[-1][0] + BOUNCE_SECONDS)

    def _is_late_choice(self, command: Command) -> bool:
        """Until the next step is called, a keyed seat is the last role's late choice, and no kill or nomination."""
        if not (self._follows_call and command.verb in _PLAIN_ENTRIES):
            return False
        prompt = script.cues(self.language, self.table.state.prompt)
        return len(script.spoken(self._speech.unfinished())) > len(script.spoken(prompt))

    def _refuse_softly(self) -> None:
        self._refusal = (self.language.text("host.too_soon"), self._clock() + REFUSAL_SECONDS)

    def _ask(self, command: Command, phrase: str) -> None:
        self.question = Question(command, phrase, self._clock())
        self.ask_aloud(command)

    def ask_aloud(self, command: Command) -> None:
        # At dawn the masks are still on, and whether a foul would remove may be a secret.
        if self.table.state.phase is Phase.NIGHT or (self.asleep and command.verb is Verb.FOUL):
            return
        if command.verb is Verb.RULING:
            key = "sure.draw" if command.words == ("draw",) else "sure.ruling"
            self._speech.say(self.language.aloud("host", key, side=command.words[0]))
        elif command.verb in (Verb.FOUL, Verb.REMOVE, Verb.LEAVE):
            self._speech.say(self.language.aloud("host", "sure.seat", seat=command.numbers[0]))
        elif not self.asleep:
            self._speech.say([Tone.AGAIN])

    def _confirm(self, began: float) -> None:
        question, self.question = self.question, None
        if question and question.asked <= began <= question.asked + listening.CONFIRM_SECONDS:
            self._submit(question.command)

    def _submit(self, command: Command) -> None:
        outcome = self.table.submit(command)
        if outcome.refusal:
            self._refusal = (script.reason(self.language, outcome.refusal), self._clock() + REFUSAL_SECONDS)
        elif command.verb is not Verb.HINT:
            self.question, self._refusal = None, ("", 0.0)
            if command.verb is Verb.PAUSE:
                self._cut_off()
            elif command.verb is Verb.UNDO and self.table.step != self._steps[-1][1]:
                # What was still to be said is no longer true.
                self._speech.cut()
                self._take_unsaid()
        is_news = not outcome.refusal and command.verb not in _NO_NEWS
        self._present(outcome, is_news=is_news, resumed=is_news and command.verb is Verb.RESUME)

    def _cut_off(self) -> None:
        if unfinished := self._speech.unfinished():
            self._unsaid += unfinished
            self._unsaid_opens_step |= self.table.announcing
        self._speech.cut()

    def _take_unsaid(self) -> list[Cue]:
        unsaid, self._unsaid, self._unsaid_opens_step = self._unsaid, [], False
        return unsaid

    def _present(self, outcome: Outcome, *, is_news: bool = False, resumed: bool = False) -> None:
        table = self.table
        new_step = table.step != self._steps[-1][1]
        if new_step:
            self._steps.append((self._clock(), table.step))
            self.secrets = ()
            self._phase, self._follows_call = table.state.phase, self._phase is Phase.NIGHT
        self.secrets = (*self.secrets, *outcome.secrets)[-8:]
        cues = script.cues(self.language, outcome.public)
        is_news = new_step or (is_news and bool(script.spoken(cues)))
        if table.state.phase is Phase.OVER:
            self._take_unsaid()
        elif resumed and self._unsaid_opens_step:
            cues = self._take_unsaid()
        elif resumed or is_news:
            # Later news must neither overtake what was cut off, nor wipe it out.
            cues = [*self._take_unsaid(), *cues]
        if lines := script.spoken(cues):
            self.last_said = " ".join(lines)
        if table.announcing and (new_step or resumed):
            self._announcement += 1
            self._speech.say(cues, partial(self._announcement_ended, table.step, self._announcement), is_news=True)
        else:
            self._speech.say(cues, is_news=is_news)
        if self._speech.music_on != self.asleep:
            self._speech.say([Music(self.asleep)])

    def _announcement_ended(self, step: int, announcement: int, at: float) -> None:
        if (step, announcement) == (self.table.step, self._announcement):
            self._announced = at
            self.table.line_ended(at)

    def tick(self) -> None:
        now, due = self._clock(), self.table.next_due()
        if due is not None and due <= now:
            self._present(self.table.tick())
        # A slow card must not hold up a timer that is about to end.
        elif now - self._checkpointed >= CHECKPOINT_SECONDS and (due is None or due - now > 0.5):
            self._checkpointed = now
            self.table.checkpoint()
        # A "confirm" that began in time is still on its way through the recogniser.
        if self.question and now > self.question.asked + listening.CONFIRM_SECONDS + 2:
            self.question = None

    def lose_speaker(self) -> None:
        self._cut_off()
        if not self.table.paused:
            self.table.submit(Command(Verb.PAUSE))
        self.table.interrupt()

    def regain_speaker(self) -> None:
        """Say again what was lost. The host resumes, having seen that the table is ready."""
        if self.table.paused and self.asleep:
            # Masks may have come off in the silence, so no role is called until the host resumes.
            self.greet()
        elif self.table.paused:
            again = self._take_unsaid() or script.cues(self.language, self.table.state.prompt)
            self._speech.say([*again, Music(False)], is_news=True)
            self._speech.say(script.cues(self.language, [Public("interrupted")]))
