"""One game in progress. Every command, from whatever device, comes through `submit`, with its sender."""

import random
from dataclasses import replace

from narrator.game import cast, engine, night, public, voting
from narrator.game.commands import VERBS, Command, Verb, parse
from narrator.game.events import Public, Refused, RefusedInSecret
from narrator.game.state import FLOOR, MASKED, Phase, State
from narrator.table import door, history, outcome
from narrator.table.door import TYPED, VOICE, Question, Questions, Sender
from narrator.table.entries import Entry, stored
from narrator.table.history import Move
from narrator.table.journal import Journal
from narrator.table.outcome import Outcome
from narrator.table.timer import Clock, Timer
from narrator.table.view import HostView, RoleView, View, host_view, is_heard, public_view, role_view

MORE_TIME = 15
WARNING_SECONDS = 10
HINT_SECONDS = 10

_IDLE = (Phase.SETUP, Phase.OVER)


class Diverged(Exception):
    """The journal does not replay to the events that it stores."""

    def __init__(self, entry: int) -> None:
        super().__init__(f"entry {entry} does not replay as it was stored")
        self.entry = entry


class Table:
    def __init__(
        self, journal: Journal, clock: Clock, *, speech_takes_time: bool = False, dice: random.Random | None = None
    ) -> None:
        """Resumes, paused, the game in the journal. With `speech_takes_time`, timers wait for `line_ended`."""
        self.journal = journal
        header = journal.header
        self.state = engine.new_game(header.rules, header.players, no_host=header.no_host, version=header.version)
        self.step = 0
        """Never goes back, not even on undo."""
        self.paused = False
        self.announcing = False
        """The step's opening line has not ended yet."""
        self.in_evening = False
        """Somebody carries out the verbs of the evening, so they are offered."""
        self.roles_told = False
        """The sheet has been read out since the game ended."""
        self._clock = clock
        self._questions = Questions(clock, speech_takes_time=speech_takes_time)
        self._speech_takes_time = speech_takes_time
        self._dice = dice or random.SystemRandom()
        self._timer = Timer(clock)
        self._moves: list[Move] = []
        self._hint: tuple[int, float] | None = None
        self._owes_prompt = False
        self._restarted = False
        """The step was cut off by a restart, so `resume` gives again what it still needs."""
        self._added = 0.0
        self._sounds: list[tuple[float, Public]] = []
        self._viewed: tuple[State, tuple[object, ...], View] | None = None
        self._replay()

    def _replay(self) -> None:
        for entry in self.journal.entries:
            if entry.note is None:
                self._timer.set(entry.left if self.state.seconds is not None else None)
                try:
                    command = parse(entry.command)
                    again = self._perform(command, entry.n)[0] if command else None
                except Exception as error:
                    # Not only a refusal: an entry that raises would otherwise stop every later start.
                    raise Diverged(entry.n) from error
                if again is None or (again.events, again.undoes) != (entry.events, entry.undoes):
                    raise Diverged(entry.n)
        left = self.journal.checkpointed()
        self._timer.set(self._timer.left if left is None or self._timer.left is None else max(0.0, left))
        self.announcing = False
        self.interrupt()
        self._restarted = self.paused

    def _unheard_news(self) -> list[Public]:
        """A timer starts when its step has been announced, so while it is full the news may not have been heard."""
        state = self.state
        untouched = self._moves and self._moves[-1].before.turn != state.turn and self._timer.left == state.seconds
        has_news = any(
            isinstance(event, public.Morning | public.SeatLeft | public.Nightfall) for event in state.announcement
        )
        return list(state.announcement) if untouched and has_news else []

    def submit(self, command: Command, sender: Sender = TYPED, *, began: float | None = None) -> Outcome:
        """Done, asked about or refused. `began` is the start of a spoken "confirm", on the table's clock."""
        if command.verb is Verb.START and self.in_evening and self.state.phase is Phase.OVER:
            command = Command(Verb.NEXT_GAME, words=(Verb.START,))
        try:
            if command.verb is Verb.CONFIRM:
                command = self._confirmed(sender, self._clock() if began is None else began)
            else:
                self._admit(command, sender)
                if command.verb is Verb.HINT:
                    return self._take_hint(command)
                if sender != TYPED and (after := self._if_grave(command, spoken=sender == VOICE)):
                    return self._ask(replace(command, step=self.step), after, sender)
            result = self._carry_out(self._resolved(command))
        except Refused as refusal:
            return outcome.refused(self.state, refusal)
        if command.verb is not Verb.EXPIRE:
            # What was asked may no longer be true. With no host, this is also how a player objects.
            self._questions.drop()
        if self.state.no_host and (self.state.phase not in _IDLE or sender != TYPED):
            result.secrets = [it for it in result.secrets if it.for_role]
        self.roles_told = self.state.phase is Phase.OVER and (self.roles_told or command.verb is Verb.SHEET)
        result.command = command
        return result

    def _admit(self, command: Command, sender: Sender) -> None:
        """Refuse what this sender may not give now."""
        verb, state = command.verb, self.state
        if command.step not in (None, self.step) and not VERBS[verb].any_step:
            raise RefusedInSecret("stale")
        if self._anyone_may_look and verb in (Verb.TARGET, Verb.MISS):
            raise RefusedInSecret("is_paused")
        if VERBS[verb].evening and not self.in_evening:
            raise RefusedInSecret("only_at_the_table")
        if refusal := engine.bar(state, verb, rehearsal=sender == TYPED):
            raise RefusedInSecret("no_nominating") if verb is Verb.HINT else refusal
        if sender == VOICE and not is_heard(state, verb, paused=self.paused):
            raise RefusedInSecret("not_by_voice")
        if VERBS[verb].evening:
            engine.require_seats(state, command)

    def _if_grave(self, command: Command, *, spoken: bool) -> State | None:
        """The state that the command would leave, if it must be confirmed. What would be refused is refused now."""
        state = after = self.state
        if command.verb is Verb.UNDO:
            after = history.undoing(self._moves, state, self._timer.left).state
        elif VERBS[command.verb].does:
            roles = cast.to_deal(state) if command.verb is Verb.DEAL else ()
            after = engine.apply(state, replace(command, words=command.words or roles), self._timer.left)
        wakes = history.wakes_table(self._moves)
        return after if door.is_grave(state, command, after, spoken=spoken, wakes_table=wakes) else None

    def _would_ask(self, command: Command, spoken: bool) -> bool:
        try:
            return self._if_grave(command, spoken=spoken) is not None
        except Refused:
            return False

    def _ask(self, command: Command, after: State, sender: Sender) -> Outcome:
        asked = self._questions.ask(self.state, command, after, sender, wakes_table=history.wakes_table(self._moves))
        return Outcome(list(asked.aloud) if asked.must_be_heard else [], question=asked)

    def _confirmed(self, sender: Sender, moment: float) -> Command:
        question = self.question(sender)
        if question and self._questions.is_ripe(question, moment):
            self._questions.drop(question.sender)
            return question.command
        if question and question.open_to_objection and moment <= question.last_moment:
            raise RefusedInSecret("may_object")
        raise (Refused if sender == TYPED else RefusedInSecret)("nothing_to_confirm")

    def question(self, sender: Sender) -> Question | None:
        """The open question that this sender can answer."""
        return self._questions.of(sender, self.step)

    def may_confirm(self, sender: Sender) -> bool:
        question = self.question(sender)
        return question is not None and self._questions.is_ripe(question, self._clock())

    def question_heard(self, question: Question, at: float) -> None:
        question.heard = at

    def drop_question(self, sender: Sender) -> None:
        if question := self.question(sender):
            self._questions.drop(question.sender)

    def _carry_out(self, command: Command) -> Outcome:
        if VERBS[command.verb].evening:
            return Outcome()
        if tells := VERBS[command.verb].tells:
            asked = self.state.copy()
            asked.left = self._timer.left
            return Outcome(tells(asked))
        entry, result = self._perform(command, len(self.journal.entries) + 1)
        self.journal.append(entry)
        if self.state.phase is Phase.OVER:
            self.journal.checkpoint(None)
        self._run_timer()
        return result

    def _take_hint(self, command: Command) -> Outcome:
        """Seat 0 takes the hint back."""
        (seat,) = command.numbers
        if self.state.phase is not Phase.SPEECH or seat > self.state.players:
            raise RefusedInSecret("no_nominating")
        self._hint = (seat, self._clock() + HINT_SECONDS) if seat else None
        return Outcome()

    @property
    def hint(self) -> int | None:
        return self._hint[0] if self._hint and self._clock() <= self._hint[1] else None

    def _resolved(self, command: Command) -> Command:
        """The command as the journal stores it: a deal is its result, and "accepted" names its seat."""
        if command.verb is Verb.DEAL and not command.words:
            roles = cast.to_deal(self.state)
            return replace(command, words=tuple(self._dice.sample(roles, len(roles))))
        if command.verb is Verb.ACCEPTED and self.state.phase is Phase.SPEECH:
            if self.hint is None:
                raise Refused("which_seat")
            return Command(Verb.NOMINATE, (self.hint,))
        return command

    def _perform(self, command: Command, number: int) -> tuple[Entry, Outcome]:
        left = self._timer.left
        if command.verb is Verb.UNDO:
            undoing = history.undoing(self._moves, self.state, left)
            entry = Entry(number, str(command), left, stored(undoing.events), undoing.cancelled.entry)
            return entry, self._undo(undoing)
        if not VERBS[command.verb].does:
            entry, told = Entry(number, str(command), left), self._steer(command.verb)
            if command.verb is Verb.RESUME and self._restarted:
                self._restarted = False
                return entry, Outcome(self._unheard_news() or told, night.answers(self.state))
            return entry, Outcome(told)
        before, self.state = self.state, engine.apply(self.state, command, left)
        self._moves.append(Move(number, command, left, before, self.state, self._added))
        if self.state.turn != before.turn:
            self._open_step(self.state.seconds)
            self.announcing = self._speech_takes_time
        elif self.state.seconds is None:
            self._timer.set(None)
        if command.verb in (Verb.NOMINATE, Verb.WITHDRAW, Verb.WITHDRAW_BY):
            self._hint = None
        return Entry(number, str(command), left, stored(self.state.events)), Outcome.of(self.state.events)

    def _steer(self, verb: Verb) -> list[Public]:
        """Carry out a command that is no move in the game, and return what is said."""
        state = self.state

        def by_day(event: Public) -> list[Public]:
            return [] if state.phase in MASKED else [event.on(state.day)]

        match verb:
            case Verb.PAUSE:
                self._timer.stop()
                self.paused = state.phase not in _IDLE
                self._owes_prompt |= self.announcing and self.paused
                return by_day(public.Paused() if self.paused else public.Taken())
            case Verb.RESUME:
                owed, self.paused, self._owes_prompt = self._owes_prompt, False, False
                window_closed = (
                    state.phase in (Phase.VOTE, Phase.LIFT) and state.seconds is None and not voting.is_free(state)
                )
                if owed and not window_closed:
                    self.announcing = self._speech_takes_time
                    return list(state.prompt)
                return by_day(public.Resumed())
            case Verb.REPEAT:
                # At night the call alone: the timer runs on, and the first call follows the whole day's news.
                again = state.prompt if state.phase in MASKED else state.announcement
                return [it for it in again if not isinstance(it, public.CallEnded)] or by_day(public.Ready())
            case Verb.MORE_TIME:
                if self._timer.left is None:
                    raise Refused("no_timer")
                self._timer.add(MORE_TIME)
                self._added += MORE_TIME
                self._plan_sounds()
                return by_day(public.Taken())
            case _ if VERBS[verb].tells:
                return []  # A journal of version 1 or 2 holds these too.
        raise Refused(f"not_in.{state.phase}")

    def _undo(self, undoing: history.Undoing) -> Outcome:
        was, self.state = self.state, undoing.state
        self._moves[undoing.kept :] = undoing.expiries
        if undoing.reopens:
            self._open_step(undoing.left)
            self._added = undoing.added
            self.interrupt()
        elif was.seconds != self.state.seconds:
            self._timer.set(undoing.left)
            self._plan_sounds()
        return outcome.undone(was, undoing)

    def _open_step(self, left: float | None) -> None:
        self.step += 1
        self._restarted = False
        self._timer.set(left)
        self._hint, self._added, self._owes_prompt, self.announcing = None, 0.0, False, False
        self.paused &= self.state.phase not in _IDLE
        self._plan_sounds()

    def _plan_sounds(self) -> None:
        """What is sounded while the timer runs, each with the time left at that moment."""
        state, left = self.state, self._timer.left
        self._sounds = []
        if left is None or state.seconds is None:
            return
        if state.phase in FLOOR and left > WARNING_SECONDS:
            self._sounds = [(WARNING_SECONDS, public.TimeRunsLow().on(state.day))]
        elif state.call and state.call.purpose == "act" and state.rules.roles[state.call.role].counts_seats:
            pace, full = state.seconds / state.players, state.seconds + self._added
            counts = ((full - (seat - 1) * pace, public.SeatCounted(seat).on(state.day)) for seat in state.seats)
            self._sounds = [(at, event) for at, event in counts if at <= left + 0.001]

    def _run_timer(self, since: float | None = None) -> None:
        if not (self.paused or self.announcing):
            self._timer.run(since)

    def interrupt(self) -> None:
        """Pause for a fault. On resume the narrator says again whose turn it is, but not the news."""
        self._timer.stop()
        self.paused = self._owes_prompt = self.state.phase not in _IDLE
        self._plan_sounds()

    def line_ended(self, at: float) -> None:
        self.announcing = False
        self._run_timer(at)

    @property
    def deadline(self) -> float | None:
        """When the timer runs out, on the table's clock. None while it stands still."""
        return self._timer.deadline

    def next_due(self) -> float | None:
        """When `tick` will next have something to do."""
        deadline = self._timer.deadline
        return None if deadline is None else deadline - (self._sounds[0][0] if self._sounds else 0)

    def tick(self) -> Outcome:
        result = Outcome()
        while (due := self.next_due()) is not None and due <= self._clock():
            if self._sounds:
                result.public.append(self._sounds.pop(0)[1])
            else:
                result.extend(self.submit(Command(Verb.EXPIRE, step=self.step)))
        return result

    def checkpoint(self) -> None:
        if self.journal.trouble:
            self.journal.flush()
        if self._timer.deadline is not None:
            self.journal.checkpoint(self._timer.left)

    def view(self) -> View:
        standing = (self.step, self.paused, self._added, self.in_evening, self.question(VOICE) is not None)
        # A screen asks many times a second, and mostly only the timer has moved.
        if not self._viewed or self._viewed[0] is not self.state or self._viewed[1] != standing:
            self._viewed = self.state, standing, public_view(self.state, *standing)
        view, seconds, hint = self._viewed[2], self._timer.left, self.hint
        return view if (view.seconds, view.hint) == (seconds, hint) else replace(view, seconds=seconds, hint=hint)

    def host_view(self) -> HostView:
        return replace(host_view(self.state), would_ask=self._would_ask)

    def role_view(self) -> RoleView | None:
        return None if self._anyone_may_look else role_view(self.state)

    @property
    def _anyone_may_look(self) -> bool:
        """With no host, a night that is paused or just restarted may have another player at the screen."""
        return self.state.no_host and self.paused and self.state.phase in MASKED
