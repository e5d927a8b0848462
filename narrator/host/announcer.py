"""Telling the table what happens: no news is lost to a pause or a lost speaker, and timers wait for their lines."""

from collections import deque
from functools import partial

from narrator.game import public
from narrator.game.commands import Command, Verb
from narrator.game.state import MASKED, Phase
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language, script
from narrator.language.cues import Cue, Line, Music, Rest
from narrator.table.outcome import Outcome
from narrator.table.table import Table
from narrator.table.timer import Clock

BOUNCE_SECONDS = 0.4


def _is_rule(cue: Cue) -> bool:
    return isinstance(cue, Line) and cue.skippable


class Announcer:
    def __init__(self, table: Table, language: Language, speech: SpeechQueue, clock: Clock) -> None:
        self.table = table
        self.language = language.within(table.state.rules.vocabulary)
        self.last_said = ""
        self._speech, self._clock = speech, clock
        self._steps = deque([(float("-inf"), table.step)], maxlen=32)
        """When each step came into force."""
        self._announcement = 0
        self._announced = float("-inf")
        self._unsaid: list[Cue] = []
        """News that a pause or a lost speaker has cut off."""
        self._unsaid_opens_step = False

    @property
    def asleep(self) -> bool:
        return self.table.state.phase in MASKED

    def greet(self) -> None:
        self._speech.say([Music(self.asleep), *script.cues(self.language, script.greeting(self.table.state.phase))])
        if self.asleep and self.table.state.no_host:
            self._speech.say(self.language.aloud("host", "someone_resume"))

    def _step_at(self, moment: float) -> int:
        return next((step for since, step in reversed(self._steps) if since <= moment), -1)

    def too_soon(self, began: float) -> bool:
        """A step cannot be ended before it is announced: such a command was meant for the step before."""
        return self.table.announcing or began < max(self._announced, self._steps[-1][0] + BOUNCE_SECONDS)

    @property
    def is_called(self) -> bool:
        """Whether the narrator has got through the news, and reached the line that opens this step."""
        if not self.table.announcing:
            return True
        prompt = script.cues(self.language, self.table.state.prompt)
        return len(script.spoken([*self._unsaid, *self._speech.unfinished()])) <= len(script.spoken(prompt))

    @property
    def owes_news(self) -> bool:
        """Something public has happened that the table has not heard yet."""
        if self.table.announcing:
            return self.table.state.phase is Phase.OVER or not self.is_called
        return bool(script.spoken([*self._unsaid, *self._speech.unfinished()]))

    @property
    def reads_rules(self) -> bool:
        return any(map(_is_rule, self._speech.unfinished()))

    def _skip_rules(self) -> None:
        rest = [cue for cue in self._speech.unfinished() if not _is_rule(cue)]
        self._speech.cut()
        self._announce(rest)

    def _cut_off(self) -> None:
        if unfinished := self._speech.unfinished():
            self._unsaid += unfinished
            self._unsaid_opens_step |= self.table.announcing
        self._speech.cut()

    def _take_unsaid(self) -> list[Cue]:
        unsaid, self._unsaid, self._unsaid_opens_step = self._unsaid, [], False
        return unsaid

    def _tell(self, outcome: Outcome, *, is_news: bool = False, resumed: bool = False) -> None:
        table = self.table
        new_step = table.step != self._steps[-1][1]
        if new_step:
            self._steps.append((self._clock(), table.step))
        cues = script.cues(self.language, outcome.public)
        is_news = new_step or (is_news and bool(script.spoken(cues)))
        if table.state.phase is Phase.OVER:
            self._take_unsaid()
        elif resumed and self._unsaid_opens_step:
            cues = self._take_unsaid()
        elif resumed or is_news:
            # Later news must neither overtake what was cut off, nor wipe it out.
            cues = [*self._take_unsaid(), *cues]
        if resumed and self.asleep and table.state.no_host:
            # Whoever resumed must have closed their eyes before the called role's answer is back on the screen.
            cues = [*script.cues(self.language, [public.NightAgain()]), Rest(script.MASKING_SECONDS), *cues]
        if lines := script.spoken(cues):
            self.last_said = " ".join(lines)
        if table.announcing and (new_step or resumed):
            self._announce(cues)
        else:
            self._speech.say(cues, is_news=is_news)
        if self._speech.music_on != self.asleep:
            self._speech.say([Music(self.asleep)])

    def _announce(self, cues: list[Cue]) -> None:
        self._announcement += 1
        self._speech.say(cues, partial(self._announcement_ended, self.table.step, self._announcement), is_news=True)

    def _announcement_ended(self, step: int, announcement: int, at: float) -> None:
        if (step, announcement) == (self.table.step, self._announcement):
            self._announced = at
            self.table.line_ended(at)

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
            self._speech.say(script.cues(self.language, [public.Interrupted()]))
