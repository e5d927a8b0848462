"""The host's keys and phrases in one game: which step each belongs to, and which must be confirmed."""

import math
from collections import deque
from dataclasses import dataclass, replace

from narrator.game import public
from narrator.game.commands import Command, Verb
from narrator.game.events import Secret
from narrator.game.ruleset import DRAW
from narrator.game.state import Phase
from narrator.hearing import Heard, NearMiss, Unsure
from narrator.host import listening, private_notes
from narrator.host.announcer import Announcer
from narrator.host.speech_end import LATE_SECONDS, PHRASE_SECONDS, SpeechEnd
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language, script
from narrator.language.cues import Tone
from narrator.screen.scene import Late
from narrator.table.confirming import needs_confirming
from narrator.table.entries import standing
from narrator.table.outcome import Outcome
from narrator.table.table import Table
from narrator.table.timer import Clock
from narrator.table.view import View

CHECKPOINT_SECONDS = 2
REFUSAL_SECONDS = 4
OBJECTION_SECONDS = 1.5
ASKING_SECONDS = 10
"""A question that a stalled speaker never finishes must not stay open."""
STOOD_SECONDS = 20
"""A spoken command that is not taken back within this time was heard rightly."""
_COUNTS = (Verb.VOTES, Verb.VOTES_AGAINST, Verb.VOTES_FOR)
_NOMINATING = frozenset({Verb.NOMINATE, Verb.HINT, Verb.ACCEPTED})
_PLAIN_ENTRIES = (Verb.TARGET, Verb.MISS, Verb.KILLED, Verb.NOMINATE, Verb.HINT, Verb.WITHDRAW, Verb.BEST_MOVE)
"""What a number and Enter can mean, besides a count."""
_QUESTIONS = {
    **dict.fromkeys((Verb.FOUL, Verb.TECHNICAL, Verb.REMOVE, Verb.LEAVE, Verb.OUT), "seat"),
    **{verb: str(verb) for verb in (Verb.RULING, Verb.FORFEIT, Verb.BOMB, Verb.MAYOR)},
}
_NO_NEWS = (Verb.PAUSE, Verb.REPEAT, Verb.SHEET)


@dataclass(frozen=True)
class Question:
    command: Command
    phrase: str
    asked: float


class Hosting(Announcer):
    def __init__(self, table: Table, language: Language, speech: SpeechQueue, clock: Clock) -> None:
        super().__init__(table, language, speech, clock)
        self.secrets: tuple[Secret, ...] = ()
        self.question: Question | None = None
        self.last_heard = ""
        self._seated = clock()
        self._speaker = self._present_speaker()
        self._hint: int | None = None
        self._speech_end: SpeechEnd | None = None
        self._spoken: deque[tuple[float, int]] = deque(maxlen=32)
        """When each spoken command began, and its entry's number."""
        self._asked: tuple[Command | None, float] = (None, 0.0)
        """The command that was last asked about aloud, and when the question's line ended."""
        self._refusal = ("", 0.0)
        self._checkpointed = clock()

    @property
    def refusal(self) -> str:
        text, until = self._refusal
        return text if self._clock() < until else ""

    def press(self, command: Command) -> None:
        if command.verb is Verb.CONFIRM:
            self._confirm(self._clock())
        elif command.verb is Verb.NEXT and self._reads_rules:
            self._skip_rules()
        elif self._is_for_last_speaker(command):
            self._nominate_late(command)
        elif self._is_early(command, self._clock()):
            self._refuse_softly()
        else:
            self._submit(command)

    def spoken_verbs(self, view: View) -> frozenset[Verb]:
        late = self._speech_end and self._speech_end.may_be_heard(self._clock())
        return listening.verbs(view, asking=self.question is not None) | (_NOMINATING if late else frozenset())

    def hear(self, report: Heard | Unsure | NearMiss) -> None:
        if report.began < self._seated:
            return  # It was said to the game before.
        if not isinstance(report, Heard):
            if not self.asleep:
                self._speech.say(self.language.aloud("host", "unsure") if isinstance(report, Unsure) else [Tone.AGAIN])
            return
        view, ended = self.view(), self._speech_end
        is_late = ended and ended.covers(report.began) and report.command.verb in _NOMINATING
        command = replace(report.command, step=ended.step if ended and is_late else self._step_at(report.began))
        # The recogniser may still have been listening for the step before.
        if not listening.fits(command, view, self.spoken_verbs(view)):
            return
        self.last_heard, entries = report.phrase, len(self.table.journal.entries)
        if command.verb is Verb.CONFIRM:
            self._confirm(report.began)
        elif command.verb is Verb.NEXT and self._reads_rules:
            self._skip_rules()
        elif self._is_for_last_speaker(command):
            self._nominate_late(command)
        elif self._is_early(command, report.began):
            self._refuse_softly()
        elif needs_confirming(command, view, self.table.host_view(), spoken=True):
            self._ask(command, report.phrase)
        else:
            self._submit(command)
        if len(self.table.journal.entries) > entries:
            self._spoken.append((report.began, entries + 1))

    def stood(self) -> list[float]:
        """When each spoken command began that has by now stood for long enough. Each is given once."""
        found = []
        while self._spoken and self._spoken[0][0] + STOOD_SECONDS <= self._clock():
            began, number = self._spoken.popleft()
            since = standing(self.table.journal.entries[number - 1 :])
            is_mended = any(entry.command.startswith((Verb.WITHDRAW, Verb.UNFOUL)) for entry in since[1:])
            found += [began] if since[0].n == number and not is_mended else []
        return found

    def _is_early(self, command: Command, began: float) -> bool:
        """A number that comes before its step is called was meant for the step before."""
        if command.verb in (Verb.NEXT, *_COUNTS):
            return self.too_soon(began)
        return command.verb in _PLAIN_ENTRIES and self.too_soon(began) and not self.is_called

    def late(self) -> Late | None:
        """For the keypad, which judges a number by the moment of its first key."""
        now, ended, phase = self._clock(), self._speech_end, self.table.state.phase
        if ended and ended.covers(now) and not ended.held and ended.step + 1 == self.table.step:
            return Late(ended.step, ended.speaker)
        waits_for_end = phase in (Phase.VOTE, Phase.LIFT, Phase.OVER)
        return Late(self.table.step - 1) if self.too_soon(now) and (waits_for_end or not self.is_called) else None

    def _present_speaker(self) -> int | None:
        return self.table.state.seat if self.table.state.phase is Phase.SPEECH else None

    def _is_for_last_speaker(self, command: Command) -> bool:
        ended = self._speech_end
        return bool(ended and command.verb in _NOMINATING and command.step == ended.step == self.table.step - 1)

    def _nominate_late(self, command: Command) -> None:
        ended = self._speech_end
        assert ended
        seat = command.numbers[0] if command.numbers else ended.hint
        if command.verb is Verb.HINT:
            ended.hint = seat
        elif seat:
            self._submit(Command(Verb.NOMINATE_BY, (seat, ended.speaker)))
        else:
            self._refuse_softly()

    def _holds_last_speech(self, command: Command) -> bool:
        """The day's last speech ends for the table at once, and for the game only after a late nomination's time."""
        table, now, speaker = self.table, self._clock(), self._present_speaker()
        if not speaker or table.state.speakers or command.step not in (None, table.step):
            return False
        if not self._held:
            # With no vote ahead night falls, and a phrase that is still being said would come too late.
            wait = LATE_SECONDS + (PHRASE_SECONDS if len(table.state.nominees) < 2 else 0)
            entries = len(table.journal.entries)
            self._speech_end = SpeechEnd(table.step, speaker, now, None, command, now + wait, entries)
            event = public.TimeCalled() if command.verb is Verb.EXPIRE else public.Taken()
            self._speech.say(script.cues(self.language, [event]))
        return True

    @property
    def _held(self) -> SpeechEnd | None:
        ended = self._speech_end
        return ended if ended and ended.held and ended.step == self.table.step else None

    @property
    def holds_speech(self) -> bool:
        return self._held is not None

    def _end_held_speech(self, ended: SpeechEnd) -> None:
        assert ended.held
        outcome = self.table.submit(ended.held)
        outcome.public = [event for event in outcome.public if not isinstance(event, public.TimeCalled)]
        self._present(outcome)
        self._speech_end = replace(ended, held=None, hint=self._hint)

    def view(self) -> View:
        view = self.table.view()
        if self._reads_rules:
            return replace(view, verbs=view.verbs | {Verb.NEXT})
        return replace(view, seconds=0) if self._held else view

    def _refuse_softly(self) -> None:
        self._refusal = (self.language.text("host.too_soon"), self._clock() + REFUSAL_SECONDS)

    def _ask(self, command: Command, phrase: str) -> None:
        shown = self.language.text("screen.questions.wake_table") if command.verb is Verb.UNDO else phrase
        self.question = Question(command, shown, self._clock())
        self.ask_aloud(command)

    def ask_aloud(self, command: Command) -> None:
        # At dawn the masks are still on, and whether a foul would remove may be a secret.
        if self.table.state.phase is Phase.NIGHT or (self.asleep and command.verb is Verb.FOUL):
            return
        key = "draw" if command.words == (DRAW,) else _QUESTIONS.get(command.verb)
        if command.verb is Verb.START and self.table.state.phase is Phase.OVER:
            key = "rematch"
        if key:
            lines = self.language.aloud("host", f"sure.{key}", side=command.words, seat=command.seats[:1])
            self._asked = (command, math.inf)
            self._speech.say(lines, lambda at: self._has_asked(command, at))
        elif not self.asleep:
            self._speech.say([Tone.AGAIN])

    def _has_asked(self, command: Command, at: float) -> None:
        if self._asked[0] is command:
            self._asked = (command, at)

    @property
    def announced(self) -> Command | None:
        """The command that was last asked about aloud, once the table has had time to object."""
        command, ended = self._asked
        return command if ended + OBJECTION_SECONDS <= self._clock() else None

    def _last_moment(self, question: Question) -> float:
        """A host lets the narrator finish, so the time to answer runs from the end of its line."""
        command, ended = self._asked
        since = min(ended, question.asked + ASKING_SECONDS) if command is question.command else question.asked
        return since + listening.CONFIRM_SECONDS

    def _confirm(self, began: float) -> None:
        question, self.question = self.question, None
        if question and question.asked <= began <= self._last_moment(question):
            self._submit(question.command)

    def _submit(self, command: Command) -> None:
        held = self._held
        if command.verb is Verb.NEXT and self._holds_last_speech(command):
            return
        is_by_hand = held and held.held != Command(Verb.EXPIRE) and held.entries == len(self.table.journal.entries)
        if command.verb is Verb.UNDO and is_by_hand:
            self._speech_end = None
            self._speech.say([Tone.DONE])
            return
        self._hint = self.table.hint
        outcome = self.table.submit(command)
        if held and not outcome.refusal:
            if command.verb in (Verb.HINT, Verb.RESUME):
                held.wait_for_the_rest(self._clock())
            elif command.verb is Verb.MORE_TIME:
                self._speech_end = None
        if outcome.refusal:
            self._refusal = (script.reason(self.language, outcome.refusal), self._clock() + REFUSAL_SECONDS)
        elif command.verb is not Verb.HINT:
            self.question, self._refusal = None, ("", 0.0)
            self.secrets = private_notes.after(self.secrets, command, self.table.state)
            if command.verb is Verb.PAUSE:
                self._cut_off()
                if self.asleep and self.table.state.no_host:
                    self.table.interrupt()
            elif command.verb is Verb.UNDO and self.table.step != self._steps[-1][1]:
                # What was still to be said is no longer true.
                self._speech.cut()
                self._take_unsaid()
                self._speaker = self._speech_end = None
        is_news = not outcome.refusal and command.verb not in _NO_NEWS
        self._present(outcome, is_news=is_news, resumed=is_news and command.verb is Verb.RESUME)

    def _present(self, outcome: Outcome, *, is_news: bool = False, resumed: bool = False) -> None:
        if (last_step := self._steps[-1][1]) != self.table.step:
            if self._speaker:
                self._speech_end = SpeechEnd(last_step, self._speaker, self._clock(), self._hint)
            self.secrets, self._refusal, self._speaker = (), ("", 0.0), self._present_speaker()
        self.secrets = (*self.secrets, *outcome.secrets)
        self._tell(outcome, is_news=is_news, resumed=resumed)

    def next_due(self) -> float | None:
        held = self._held
        return self.table.next_due() if not held else None if self.table.paused else held.held_until

    def tick(self) -> None:
        now, due = self._clock(), self.next_due()
        if due is not None and due <= now:
            self._hint = self.table.hint
            if held := self._held:
                self._end_held_speech(held)
            elif self.table.view().seconds or not self._holds_last_speech(Command(Verb.EXPIRE)):
                self._present(self.table.tick())
        # A slow card must not hold up a timer that is about to end.
        elif now - self._checkpointed >= CHECKPOINT_SECONDS and (due is None or due - now > 0.5):
            self._checkpointed = now
            self.table.checkpoint()
        # A "confirm" that began in time is still on its way through the recogniser.
        if self.question and now > self._last_moment(self.question) + 2:
            self.question = None
