"""The keys and phrases of one game on their way to the table: which step each belongs to, and what came of it."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from narrator.game import public, secret
from narrator.game.commands import VERBS, Command, Verb
from narrator.game.events import Refused, Secret
from narrator.hearing import Heard, NearMiss, Unsure
from narrator.host.announcer import Announcer
from narrator.host.speech_end import LATE_SECONDS, PHRASE_SECONDS, SpeechEnd
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language, script
from narrator.language.cues import Cue, Tone
from narrator.screen.scene import Late
from narrator.table.door import TYPED, VOICE, Question, Sender
from narrator.table.entries import standing
from narrator.table.outcome import Outcome
from narrator.table.table import Table
from narrator.table.timer import Clock
from narrator.table.view import Phase, View

CHECKPOINT_SECONDS = 2
REFUSAL_SECONDS = 4
STOOD_SECONDS = 20
"""A spoken command that is not taken back within this time was heard rightly."""
_MOST_NOTES = 8
_NOMINATING = frozenset({Verb.NOMINATE, Verb.HINT, Verb.ACCEPTED})
_VOTING = (Phase.VOTE, Phase.LIFT)


class Hosting(Announcer):
    def __init__(self, table: Table, language: Language, speech: SpeechQueue, clock: Clock) -> None:
        super().__init__(table, language, speech, clock)
        table.in_evening = True
        self.secrets: tuple[Secret, ...] = ()
        self.last_heard = ""
        self.before_start: Callable[[], Sequence[Cue]] = list
        """What to say before the first lines of the game."""
        self._seated = clock()
        self._speaker = self._present_speaker()
        self._hint: int | None = None
        self._asked: Question | None = None
        self._last_done: Verb | None = None
        self._speech_end: SpeechEnd | None = None
        self._spoken: deque[tuple[float, int]] = deque(maxlen=32)
        """When each spoken command began, and its entry's number."""
        self._refusal = ("", TYPED, 0.0)
        self._checkpointed = clock()

    def refusal(self, viewer: Sender) -> str:
        """It may tell a secret, so one device is not shown another's."""
        text, sender, until = self._refusal
        return text if self._clock() < until and sender in (viewer, VOICE, TYPED) else ""

    def submit(self, command: Command, sender: Sender, *, began: float | None = None, blind: bool = False) -> Outcome:
        """`began` is the start of a phrase. A sender who is `blind` has no screen, and is asked aloud."""
        if command.verb is Verb.NEXT and self.reads_rules:
            self._skip_rules()
            return Outcome()
        if VERBS[command.verb].tells and command.verb is self._last_done and self._speech.busy:
            return Outcome()  # A button pressed five times must not explain the game five times.
        if self._is_for_last_speaker(command):
            return self._nominate_late(command, sender)
        if self._is_early(command, self._clock() if began is None else began):
            return self._refuse(Refused("too_soon"), sender)
        outcome = self._submit(command, sender, began)
        if (question := outcome.question) and question.aloud and (blind or question.must_be_heard):
            self._ask_aloud(question)
        return outcome

    def _ask_aloud(self, question: Question) -> None:
        """It waits for the game's news, but not for an explanation or an earlier question: it would lapse unheard."""
        earlier, self._asked = self._asked, question
        if not self._speech.unfinished():
            self._speech.cut()
            if earlier and earlier is self.table.question(earlier.sender):
                self.table.drop_question(earlier.sender)
        self._speech.say(script.cues(self.language, question.aloud), partial(self.table.question_heard, question))

    def hear(self, report: Heard | Unsure | NearMiss) -> Outcome:
        if report.began < self._seated:
            return Outcome()  # It was said to the game before.
        if not isinstance(report, Heard):
            if not self.asleep:
                self._speech.say(self.language.aloud("host", "unsure") if isinstance(report, Unsure) else [Tone.AGAIN])
            return Outcome()
        ended = self._speech_end
        is_late = ended and ended.covers(report.began) and report.command.verb in _NOMINATING
        command = replace(report.command, step=ended.step if ended and is_late else self._step_at(report.began))
        # The recogniser may still have been listening for the step before.
        if not self.view().hears(command):
            return Outcome()
        self.last_heard, entries = report.phrase, len(self.table.journal.entries)
        outcome = self.submit(command, VOICE, began=report.began)
        if len(self.table.journal.entries) > entries:
            self._spoken.append((report.began, entries + 1))
        return outcome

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
        verb, view = command.verb, self.table.view()
        if verb in (Verb.NEXT, Verb.NEXT_GAME) or (verb is Verb.START and view.winner):
            return self.too_soon(began)
        fills_step = verb is Verb.HINT or (verb in view.verbs and VERBS[verb].does and not VERBS[verb].any_step)
        return bool(fills_step) and self.too_soon(began) and (view.phase in _VOTING or not self.is_called)

    def late(self) -> Late | None:
        """For the keypad, which judges a number by the moment of its first key."""
        now, ended, phase = self._clock(), self._speech_end, self.table.state.phase
        if ended and ended.covers(now) and not ended.held and ended.step + 1 == self.table.step:
            return Late(ended.step, ended.speaker)
        if self.table.step == 1 and self.table.state.takes_roles:
            return None  # No number can have been meant for the set-up, and the black seats may be known already.
        waits_for_end = phase in (*_VOTING, Phase.OVER)
        return Late(self.table.step - 1) if self.too_soon(now) and (waits_for_end or not self.is_called) else None

    def _present_speaker(self) -> int | None:
        return self.table.state.seat if self.table.state.phase is Phase.SPEECH else None

    def _is_for_last_speaker(self, command: Command) -> bool:
        ended = self._speech_end
        return bool(ended and command.verb in _NOMINATING and command.step == ended.step == self.table.step - 1)

    def _nominate_late(self, command: Command, sender: Sender) -> Outcome:
        ended = self._speech_end
        assert ended
        seat = command.numbers[0] if command.numbers else ended.hint
        if command.verb is Verb.HINT:
            ended.hint = seat
            return Outcome()
        if not seat:
            return self._refuse(Refused("too_soon"), sender)
        return self._submit(Command(Verb.NOMINATE_BY, (seat, ended.speaker)), sender)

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
        """The table's, with what only time on the speaker brings: rules to skip, and a late nomination."""
        view, ended = self.table.view(), self._speech_end
        if self.reads_rules:
            return replace(view, verbs=view.verbs | {Verb.NEXT}, spoken=view.spoken | {Verb.NEXT})
        if ended and ended.may_be_heard(self._clock()):
            view = replace(view, spoken=view.spoken | _NOMINATING)
        return replace(view, seconds=0) if self._held else view

    def _refuse(self, refusal: Refused, sender: Sender) -> Outcome:
        self._refusal = (script.reason(self.language, refusal), sender, self._clock() + REFUSAL_SECONDS)
        return Outcome(refusal=refusal)

    def _submit(self, command: Command, sender: Sender, began: float | None = None) -> Outcome:
        held = self._held
        if command.verb is Verb.NEXT and self._holds_last_speech(command):
            return Outcome()
        is_by_hand = held and held.held != Command(Verb.EXPIRE) and held.entries == len(self.table.journal.entries)
        if command.verb is Verb.UNDO and is_by_hand:
            self._speech_end = None
            self._speech.say([Tone.DONE])
            return Outcome()
        self._hint = self.table.hint
        outcome = self.table.submit(command, sender, began=began)
        if outcome.refusal:
            self._refuse(outcome.refusal, sender)
        if held and not outcome.refusal and command.verb in (Verb.HINT, Verb.RESUME):
            held.wait_for_the_rest(self._clock())
        verb = outcome.command.verb if outcome.command else None
        if verb:
            self._follow(verb)
        if not outcome.question:
            is_news = verb not in (None, Verb.PAUSE, Verb.REPEAT) and not (verb and VERBS[verb].tells)
            self._present(outcome, is_news=is_news, resumed=verb is Verb.RESUME)
        return outcome

    def _follow(self, verb: Verb) -> None:
        """What a command that has been carried out does to the notes, and to what is being said."""
        self._last_done = verb
        host, changes_game = self.table.host_view(), VERBS[verb].does or verb is Verb.UNDO
        # Of a role's choices, the screen shows the one that stands.
        lasting = secret.Chosen | secret.Checked | secret.Watched | secret.HiddenFoul
        notes = [it for it in self.secrets if host.stands(it) and (isinstance(it, lasting) or not changes_game)]
        self.secrets, self._refusal = tuple(notes[-_MOST_NOTES:]), ("", TYPED, 0.0)
        if verb is Verb.START:
            self._speech.say(self.before_start(), is_news=True)
        elif verb is Verb.MORE_TIME and self._held:
            self._speech_end = None
        elif verb is Verb.PAUSE:
            self._cut_off()
            if self.asleep and self.table.state.no_host:
                self.table.interrupt()
        elif verb is Verb.UNDO and self.table.step != self._steps[-1][1]:
            # What was still to be said is no longer true.
            self._speech.cut()
            self._take_unsaid()
            self._speaker = self._speech_end = None

    def _present(self, outcome: Outcome, *, is_news: bool = False, resumed: bool = False) -> None:
        if (last_step := self._steps[-1][1]) != self.table.step:
            if self._speaker:
                self._speech_end = SpeechEnd(last_step, self._speaker, self._clock(), self._hint)
            self.secrets, self._refusal, self._speaker = (), ("", TYPED, 0.0), self._present_speaker()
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
