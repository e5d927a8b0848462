"""One game in progress. Every command, from whatever device, comes through `submit`."""

import random
from dataclasses import replace

from narrator.game import cast, engine, night, public, voting
from narrator.game.commands import VERBS, Command, Verb, parse
from narrator.game.events import Public, Refused, RefusedInSecret
from narrator.game.recap import recap
from narrator.game.state import FLOOR, MASKED, Phase
from narrator.table import history, outcome
from narrator.table.entries import Entry, stored
from narrator.table.history import Move
from narrator.table.journal import Journal
from narrator.table.outcome import Outcome
from narrator.table.timer import Clock, Timer
from narrator.table.view import HostView, RoleView, View, host_view, role_view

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
        self._clock = clock
        self._speech_takes_time = speech_takes_time
        self._dice = dice or random.SystemRandom()
        self._timer = Timer(clock)
        self._moves: list[Move] = []
        self._hint: tuple[int, float] | None = None
        self._owes_prompt = False
        self._restarted = False
        """The step was cut off by a restart, so `resume` gives again what it still needs."""
        self._added = 0.0
        self._marks: list[tuple[float, Public]] = []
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

    def submit(self, command: Command) -> Outcome:
        try:
            if command.step not in (None, self.step) and not VERBS[command.verb].any_step:
                raise RefusedInSecret("stale")
            if self._anyone_may_look and command.verb in (Verb.TARGET, Verb.MISS):
                raise RefusedInSecret("is_paused")
            if command.verb is Verb.HINT:
                return self._take_hint(command)
            entry, result = self._perform(self._resolved(command), len(self.journal.entries) + 1)
        except Refused as refusal:
            return outcome.refused(self.state, refusal)
        self.journal.append(entry)
        if self.state.phase is Phase.OVER:
            self.journal.checkpoint(None)
        self._run_timer()
        if self.state.no_host and self.state.phase not in _IDLE:
            result.secrets = [secret for secret in result.secrets if secret.for_role]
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
        if command.verb is Verb.CONFIRM:
            raise Refused("nothing_to_confirm")
        return command

    def _perform(self, command: Command, number: int) -> tuple[Entry, Outcome]:
        left = self._timer.left
        entry = Entry(number, str(command), left)
        if command.verb is Verb.UNDO:
            undoing = history.undoing(self._moves, self.state, left)
            entry = Entry(number, str(command), left, stored(undoing.events), undoing.cancelled.entry)
            return entry, self._undo(undoing)
        if (told := self._steer(command.verb)) is not None:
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
        if command.verb in (Verb.NOMINATE, Verb.WITHDRAW):
            self._hint = None
        return Entry(number, str(command), left, stored(self.state.events)), Outcome.of(self.state.events)

    def _steer(self, verb: Verb) -> list[Public] | None:
        """Carry out a command that is no move in the game, and return what is said. None for any other."""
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
                if state.no_host and state.phase in MASKED:
                    raise Refused("not_in.night")  # A longer call would tell that the role is alive.
                self._timer.add(MORE_TIME)
                self._added += MORE_TIME
                self._plan_marks()
                return by_day(public.Taken())
            case Verb.EXPLAIN:
                if state.phase in MASKED:
                    raise Refused("not_in.night")
                return [public.Explained(state.rules.day.talk, state.no_host)]
            case Verb.SHEET:
                return recap(state)
        return None

    def _undo(self, undoing: history.Undoing) -> Outcome:
        was, self.state = self.state, undoing.state
        self._moves[undoing.kept :] = undoing.expiries
        if undoing.reopens:
            self._open_step(undoing.left)
            self._added = undoing.added
            self.interrupt()
        elif was.seconds != self.state.seconds:
            self._timer.set(undoing.left)
            self._plan_marks()
        return outcome.undone(was, undoing)

    def _open_step(self, left: float | None) -> None:
        self.step += 1
        self._restarted = False
        self._timer.set(left)
        self._hint, self._added, self._owes_prompt, self.announcing = None, 0.0, False, False
        self.paused &= self.state.phase not in _IDLE
        self._plan_marks()

    def _plan_marks(self) -> None:
        """What is sounded while the timer runs, each with the time left at that moment."""
        state, left = self.state, self._timer.left
        self._marks = []
        if left is None or state.seconds is None:
            return
        if state.phase in FLOOR and left > WARNING_SECONDS:
            self._marks = [(WARNING_SECONDS, public.TimeRunsLow().on(state.day))]
        elif state.call and state.call.purpose == "act" and state.rules.roles[state.call.role].counts_seats:
            pace, full = state.seconds / state.players, state.seconds + self._added
            counts = ((full - (seat - 1) * pace, public.SeatCounted(seat).on(state.day)) for seat in state.seats)
            self._marks = [(at, event) for at, event in counts if at <= left + 0.001]

    def _run_timer(self, since: float | None = None) -> None:
        if not (self.paused or self.announcing):
            self._timer.run(since)

    def interrupt(self) -> None:
        """Pause for a fault. On resume the narrator says again whose turn it is, but not the news."""
        self._timer.stop()
        self.paused = self._owes_prompt = self.state.phase not in _IDLE
        self._plan_marks()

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
        return None if deadline is None else deadline - (self._marks[0][0] if self._marks else 0)

    def tick(self) -> Outcome:
        result = Outcome()
        while (due := self.next_due()) is not None and due <= self._clock():
            if self._marks:
                result.public.append(self._marks.pop(0)[1])
            else:
                result.extend(self.submit(Command(Verb.EXPIRE, step=self.step)))
        return result

    def checkpoint(self) -> None:
        if self.journal.trouble:
            self.journal.flush()
        if self._timer.deadline is not None:
            self.journal.checkpoint(self._timer.left)

    def view(self) -> View:
        state = self.state
        playing = state.phase not in _IDLE
        steering = {
            Verb.PAUSE: playing and not self.paused,
            Verb.RESUME: self.paused,
            Verb.REPEAT: True,
            Verb.UNDO: not (state.no_host and state.phase in (*MASKED, Phase.OVER)),
            Verb.EXPLAIN: state.phase is Phase.SETUP or (state.phase is Phase.DISCUSSION and state.no_host),
            Verb.MORE_TIME: state.seconds is not None and not (state.no_host and state.phase in MASKED),
            Verb.SHEET: state.phase is Phase.OVER,
            **dict.fromkeys((Verb.HINT, Verb.ACCEPTED), state.phase is Phase.SPEECH),
        }
        return View(
            rules=state.rules,
            players=state.players,
            step=self.step,
            phase=state.phase,
            day=state.day,
            seat=state.seat,
            call=state.call,
            seconds=self._timer.left,
            full_seconds=None if state.seconds is None else state.seconds + self._added,
            paused=self.paused,
            has_roles=bool(state.roles),
            alive=state.alive,
            leaving=state.leaving,
            exits=state.exits,
            nominees=state.nominees,
            counts=state.counts if state.phase is Phase.VOTE else {},
            unused_votes=voting.unused_votes(state),
            fouls=state.fouls,
            silenced=state.silenced,
            mayors=state.mayors,
            winner=state.verdict.winner if state.verdict and state.phase is Phase.OVER else None,
            hint=self.hint,
            verbs=engine.verbs(state) | {verb for verb, useful in steering.items() if useful},
            no_host=state.no_host,
            takes_roles=state.takes_roles,
            technical_fouls=state.technical_fouls,
            forfeited=state.forfeited,
            vote_news=state.vote_news,
            revealed_roles=state.revealed_roles,
            revealed_sides=state.revealed_sides,
        )

    def host_view(self) -> HostView:
        return host_view(self.state, undo_wakes_table=history.wakes_table(self._moves))

    def role_view(self) -> RoleView | None:
        return None if self._anyone_may_look else role_view(self.state)

    @property
    def _anyone_may_look(self) -> bool:
        """With no host, a night that is paused or just restarted may have another player at the screen."""
        return self.state.no_host and self.paused and self.state.phase in MASKED
