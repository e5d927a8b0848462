"""Keys become commands: the entry being typed, and the question that guards a grave one."""

from dataclasses import dataclass, replace

from narrator.game.commands import MAX_SEATS, VERBS, Command, Verb
from narrator.game.state import MASKED, Phase
from narrator.screen import tasks
from narrator.screen.inputs import Key, MenuKey
from narrator.screen.scene import Action, Late, Scene
from narrator.screen.tasks import Field, Task
from narrator.table.view import View

DRAFT_SECONDS = 20
"""A forgotten key must not colour an entry made minutes later."""
QUESTION_SECONDS = 10
SECOND_DIGIT_SECONDS = 0.6
LAST_MOMENT = 1.0
"""Seconds before a call ends."""
MAX_DIGITS = 3
"""One more than any seat or count, so that a stutter is refused and not cut down to a real seat."""
_NO_OK = ("more", "waking", Verb.ROLE, Verb.FOUL, *(verb for verb, it in VERBS.items() if it.confirm == "always"))
"""These reveal nothing, or ask a question of their own."""


@dataclass(frozen=True, slots=True)
class Draft:
    task: Task
    step: int
    """In force at its first key."""
    numbers: tuple[int, ...] = ()
    digits: str = ""
    chosen: bool = False
    """The host picked the task; otherwise it is the step's own."""
    unlisted: bool = False
    """The last number was not in the list."""
    speaker: int | None = None
    """Whose nomination it is. It may be finished in the step after their speech."""

    @property
    def field(self) -> Field:
        field = tasks.next_field(self.task, len(self.numbers))
        assert field
        return field

    @property
    def seat(self) -> int | None:
        """The one seat that has been touched, while no task has been chosen for it."""
        given = [*self.numbers, *([int(self.digits)] if self.digits else [])]
        return given[0] if len(given) == 1 and not self.chosen and tasks.next_field(self.task, 0) == "seat" else None

    def is_late(self, view: View) -> bool:
        return view.step - self.step > bool(self.speaker) and self.task not in (*tasks.ANY_STEP, "more")


class Entry:
    def __init__(self) -> None:
        self.draft: Draft | None = None
        self.asking: Command | None = None
        """Awaits the second press."""
        self.wants_cards = False
        """The host has asked to pass the roles round."""
        self._touched = 0.0
        self._late: Late | None = None
        self._hinted: int | None = None
        self._nominees: tuple[int, ...] = ()

    def clear(self) -> None:
        self.draft = self.asking = None

    def open_draft(self, view: View) -> Draft:
        """The entry that a digit would go to."""
        task, late = tasks.of_step(view), self._late
        if self.draft:
            return self.draft
        if late and late.speaker:
            return Draft(Verb.NOMINATE, late.step, speaker=late.speaker)
        if late:
            return Draft(task, late.step)
        return Draft(task, view.step, speaker=view.seat if task is Verb.NOMINATE else None)

    @staticmethod
    def must_wait(asking: Command, scene: Scene) -> bool:
        # By identity, so that the same question asked a second time is heard a second time.
        return tasks.needs_announcing(asking, scene.view) and scene.announced is not asking

    def follow(self, scene: Scene, now: float) -> list[Action]:
        """Keep up with the clock, and with what other devices have done."""
        view, draft, asking, waited = scene.view, self.draft, self.asking, now - self._touched
        earlier, self._nominees, self._late = self._nominees, view.nominees, scene.late
        if asking and self.must_wait(asking, scene):
            self._touched, waited = now, 0
        if asking and (waited > QUESTION_SECONDS or (asking.step != view.step and asking.verb not in tasks.ANY_STEP)):
            self.clear()
        if self._hinted and not (draft and draft.task is Verb.NOMINATE and int(draft.digits or 0) == self._hinted):
            # A seat that was erased, or grew another digit, must not be what "accepted" nominates.
            erased, self._hinted = self._hinted, None
            if view.hint == erased:
                return [Command(Verb.HINT, (0,), step=view.step)]
        if draft is None:
            return []
        # With no host, the next to look at the screen must not find the seat that a role had touched.
        is_exposed = view.no_host and not draft.chosen and (draft.is_late(view) or (view.call and view.paused))
        if is_exposed or (waited > DRAFT_SECONDS and not (view.no_host and draft.task is Verb.TARGET)):
            self.clear()
        elif view.no_host and draft.task is Verb.TARGET and view.seconds is not None and view.seconds < LAST_MOMENT:
            return self._enter(draft, scene)  # The player touched a seat, and forgot OK.
        elif draft.task is Verb.NOMINATE and draft.digits and not draft.is_late(view):
            seat = int(draft.digits)
            may_grow = seat * 10 <= view.players and waited < SECOND_DIGIT_SECONDS
            if seat in view.nominees and seat not in earlier:
                # The host has said "accepted", so no Enter is coming.
                self.clear()
            elif seat != self._hinted and 1 <= seat <= view.players and not may_grow:
                self._hinted = seat
                return [Command(Verb.HINT, (seat,), step=draft.step)]
        return []

    def press(self, key: Key, scene: Scene, now: float) -> list[Action]:
        view, draft, asking = scene.view, self.draft, self.asking
        self._touched, self.asking = now, None
        if asking and key is Key.ENTER and self.must_wait(asking, scene):
            self.asking = asking
            return []
        # After a game `+` does not confirm: it ended the last word, and may be pressed once too often.
        if asking and (key is Key.ENTER or (key is Key.NEXT and asking.verb is Verb.START and not view.winner)):
            return [asking]
        match key:
            case Key.ENTER if draft:
                return self._enter(draft, scene)
            case Key.ENTER if scene.question:
                return [Command(Verb.CONFIRM, step=view.step)]
            case Key.BACK if draft:
                self.draft = _erased(draft, view)
            case Key.BACK if not asking:
                self.asking = Command(Verb.UNDO, step=view.step)
            case Key.ESCAPE:
                self.clear()
            case Key.NEXT:
                return self._next(scene)
            case Key.PAUSE:
                return [Command(Verb.RESUME if view.paused else Verb.PAUSE, step=view.step)]
            case Key.FOUL:
                twice = draft is not None and draft.task is Verb.FOUL and not draft.digits
                self.draft = Draft(Verb.REMOVE if twice else Verb.FOUL, view.step, chosen=True)
            case Key.MORE if not (draft and draft.task == "more"):
                self.draft = Draft("more", view.step, chosen=True)
            case Key.MORE | Key.MENU:
                self.clear()
                return [MenuKey.OPEN]
            case _ if key.isdecimal():
                # A late draft takes the digit too: the 2 of a late "12" must not start a new entry.
                draft = self.open_draft(view)
                self.draft = replace(draft, digits=(draft.digits + key)[:MAX_DIGITS], unlisted=False)
        return []

    def pick(self, number: int, scene: Scene, now: float, *, keeps: bool = False) -> list[Action]:
        """A touch on a number. The last number of most entries waits for OK, so that a double tap does no harm."""
        if self.draft and self.draft.is_late(scene.view):
            self.clear()
        self._touched, self.asking = now, None
        self.draft = draft = replace(self.open_draft(scene.view), digits=str(number))
        is_last = tasks.next_field(draft.task, len(draft.numbers) + 1) is None
        if draft.task == "none":
            self.draft = draft if keeps and scene.view.phase not in MASKED else None
        elif draft.task in _NO_OK or not is_last:
            return self._enter(draft, scene)
        return []

    def offer(self, verb: Verb, scene: Scene, now: float) -> list[Action]:
        draft, self._touched = self.draft, now
        if not (draft and draft.seat):
            return []
        return self._enter(Draft(verb, draft.step, digits=str(draft.seat), chosen=True), scene)

    def pick_nobody(self, scene: Scene, now: float) -> list[Action]:
        """A touch on the button for seat 0."""
        self.clear()
        self._touched, view = now, scene.view
        if verb := tasks.for_nobody(tasks.of_step(view), view):
            order = Command(verb, step=scene.late.step if scene.late else view.step)
            if verb is Verb.DEAL:
                return self._give(order, scene)
            self.asking = order
        return []

    def _next(self, scene: Scene) -> list[Action]:
        view = scene.view
        if view.paused:
            return [Command(Verb.RESUME, step=view.step)]
        if self.draft and (self.draft.task not in tasks.ANY_STEP or view.phase is Phase.SETUP):
            self.clear()
        if view.no_host and view.phase is Phase.SETUP and not view.has_roles:
            return [Command(Verb.DEAL, step=view.step)]
        if view.phase in (Phase.SETUP, Phase.OVER):
            # Undo does not take a start back.
            self.asking = Command(Verb.START, step=view.step)
            return []
        return self._give(Command(Verb.NEXT, step=view.step), scene)

    def _enter(self, draft: Draft, scene: Scene) -> list[Action]:
        if not draft.digits:
            return self._finish(draft, scene) if draft.field in tasks.OPTIONAL_FIELDS else []
        number = int(draft.digits)
        if draft.field in tasks.LISTED_FIELDS and number not in tasks.listed(draft.field, scene.view.rules):
            self.draft = replace(draft, digits="", unlisted=True)
            return []
        if draft.task == "more":
            draft = Draft(tasks.CODES[number], draft.step, chosen=True)
        elif number == 0 and not draft.numbers and (nobody := tasks.for_nobody(draft.task, scene.view)):
            return self._finish(Draft(nobody, draft.step), scene)
        else:
            draft = replace(draft, numbers=(*draft.numbers, number), digits="")
        # A wrong seat is left for the table to refuse: breaking off here would make a new entry of the rest.
        if tasks.next_field(draft.task, len(draft.numbers)) is None or len(draft.numbers) > MAX_SEATS:
            return self._finish(draft, scene)
        self.draft = draft
        return []

    def _finish(self, draft: Draft, scene: Scene) -> list[Action]:
        self.clear()
        if isinstance(draft.task, Verb):
            return self._give(tasks.command(draft.task, draft.numbers, draft.step, scene.view.rules), scene)
        if draft.task == "waking" and (call := scene.view.call) and not draft.is_late(scene.view):
            return [Command(Verb.ROLE, draft.numbers, (call.role,), draft.step)]
        self.wants_cards = draft.task == "cards" and tasks.is_offered("cards", scene.view)
        return [MenuKey.OPEN] if draft.task == "menu" else []

    def _give(self, order: Command, scene: Scene) -> list[Action]:
        if tasks.is_grave(order, scene):
            self.asking = order
            return []
        return [order]


def _erased(draft: Draft, view: View) -> Draft | None:
    if draft.is_late(view) or not (draft.digits or draft.numbers):
        return None
    if draft.digits:
        draft = replace(draft, digits=draft.digits[:-1])
    else:
        draft = replace(draft, numbers=draft.numbers[:-1], unlisted=False)
    return draft if draft.chosen or draft.digits or draft.numbers else None
