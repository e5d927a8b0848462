"""Keys become commands. What a verb takes is in its row, and whether it may be given is for the table to say."""

from dataclasses import dataclass, replace
from typing import Literal

from narrator.game.commands import CODES, MAX_SEATS, VERBS, Command, Verb, keyed, listed
from narrator.screen.dealing import Passed
from narrator.screen.inputs import Key, MenuKey
from narrator.screen.scene import Action, Scene
from narrator.table.view import MASKED, Phase, View

DRAFT_SECONDS = 20
"""A forgotten key must not colour an entry made minutes later."""
SECOND_DIGIT_SECONDS = 0.6
LAST_MOMENT = 1.0
"""Seconds before a call ends."""
MAX_DIGITS = 3
"""One more than any seat or count, so that a stutter is refused and not cut down to a real seat."""

Task = Verb | Literal["more", "none", "waking"]
"""`more` is the list of codes, and `none` takes digits that the step has no use for.
`waking` is the seat of the role that has just woken, in a game with real cards."""
_MENU_CODE, _CARDS_CODE = 0, 12


def codes(view: View) -> dict[int, str]:
    """The list under More, as far as it is of use now."""
    offered: dict[int, str] = {code: verb for code, verb in CODES.items() if verb in view.verbs - {view.plain}}
    if view.phase is Phase.SETUP and view.has_roles and not view.no_host:
        offered[_CARDS_CODE] = "cards"
    return {**dict(sorted(offered.items())), _MENU_CODE: "menu"}


def task_of(view: View) -> Task:
    """What a plain number means now."""
    if view.takes_roles and view.call and view.call.purpose == "meet":
        return "waking"
    return view.plain or "none"


def for_nobody(task: Task, view: View) -> Verb | None:
    """What seat 0 means."""
    if task in (Verb.ROLE, "none"):
        return Verb.DEAL if view.phase is Phase.SETUP else None
    return VERBS[task].nobody if isinstance(task, Verb) else None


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
    role: str = ""
    """The role that had woken at its first key."""

    def field(self, later: int = 0) -> str | None:
        """The name of the number being keyed, or of a later one. None once the entry is whole."""
        given = len(self.numbers) + later
        if isinstance(self.task, Verb):
            return VERBS[self.task].field(given)
        return None if given else "code" if self.task == "more" else "seat"

    @property
    def may_end(self) -> bool:
        return isinstance(self.task, Verb) and VERBS[self.task].may_end(len(self.numbers))

    @property
    def any_step(self) -> bool:
        return isinstance(self.task, Verb) and VERBS[self.task].any_step

    @property
    def seat(self) -> int | None:
        """The one seat that has been touched, while no task has been chosen for it."""
        given = [*self.numbers, *([int(self.digits)] if self.digits else [])]
        is_seat = not self.chosen and Draft(self.task, self.step).field() == "seat"
        return given[0] if len(given) == 1 and is_seat else None

    def is_late(self, view: View) -> bool:
        return view.step - self.step > bool(self.speaker) and not (self.any_step or self.role or self.task == "more")


class Entry:
    def __init__(self) -> None:
        self.draft: Draft | None = None
        self.names_voters = False
        """In a vote the finger gives seats, and not a count. A keyed number is a count all the same."""
        self._touched = 0.0
        self._hinted: int | None = None
        self._nominees: tuple[int, ...] = ()

    def clear(self) -> None:
        self.draft = None

    def open_draft(self, scene: Scene, *, by_touch: bool = False) -> Draft:
        """The entry that a number would go to."""
        view, late, task = scene.view, scene.late, task_of(scene.view)
        if self.draft:
            return self.draft
        if by_touch and self.names_voters and Verb.VOTERS in view.verbs:
            task = Verb.VOTERS
        if late and late.speaker:
            return Draft(Verb.NOMINATE, late.step, speaker=late.speaker)
        if late:
            # The table refuses a choice for a step that has ended, and says why.
            return Draft(Verb.TARGET if task == "waking" else task, late.step)
        if task == "waking" and view.call:
            return Draft(task, view.step, role=view.call.role)
        return Draft(task, view.step, speaker=view.seat if task is Verb.NOMINATE else None)

    def follow(self, scene: Scene, now: float) -> list[Action]:
        """Keep up with the clock, and with what other devices have done."""
        view, draft, waited = scene.view, self.draft, now - self._touched
        earlier, self._nominees = self._nominees, view.nominees
        if self._hinted and not (draft and draft.task is Verb.NOMINATE and int(draft.digits or 0) == self._hinted):
            # A seat that was erased, or grew another digit, must not be what "accepted" nominates.
            erased, self._hinted = self._hinted, None
            if view.hint == erased:
                return [Command(Verb.HINT, (0,), step=view.step)]
        if draft is None:
            return []
        # With no host, the next to look at the screen must not find the seat that a role had touched.
        is_exposed = view.no_host and not draft.chosen and (draft.is_late(view) or (view.call and view.paused))
        if waited > DRAFT_SECONDS and (count := self._forgotten_count(view)):
            return count
        if is_exposed or (waited > DRAFT_SECONDS and not (view.no_host and draft.task is Verb.TARGET)):
            self.clear()
        elif view.no_host and draft.task is Verb.TARGET and view.seconds is not None and view.seconds < LAST_MOMENT:
            return self._enter(draft, view)  # The player touched a seat, and forgot OK.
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

    def _forgotten_count(self, view: View) -> list[Action]:
        """A free vote's count that lacks only its OK. Were it dropped, the wrong seat might leave."""
        draft = self.draft
        is_whole = draft and draft.task is Verb.VOTES_FOR and draft.numbers and draft.digits
        return self._enter(draft, view) if draft and is_whole and not draft.is_late(view) else []

    def press(self, key: Key, scene: Scene, now: float) -> list[Action]:
        self._touched = now
        count = self._forgotten_count(scene.view) if key in (Key.NEXT, Key.FOUL, Key.MORE, Key.MENU) else []
        return [*count, *self._pressed(key, scene)]

    def _pressed(self, key: Key, scene: Scene) -> list[Action]:
        view, draft = scene.view, self.draft
        match key:
            case Key.ENTER if draft:
                return self._enter(draft, view)
            case Key.BACK if draft:
                self.draft = _erased(draft, view)
            case Key.BACK:
                return [Command(Verb.UNDO, step=view.step)]
            case Key.ESCAPE:
                self.clear()
            case Key.NEXT:
                if draft and not view.paused and (not draft.any_step or view.phase is Phase.SETUP):
                    self.clear()
                return [Command(onward(view), step=view.step)]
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
                draft = self.open_draft(scene)
                self.draft = replace(draft, digits=(draft.digits + key)[:MAX_DIGITS], unlisted=False)
        return []

    def pick(self, number: int | None, scene: Scene, now: float, *, keeps: bool = False) -> list[Action]:
        """A touch on a number. The last number of most entries waits for OK, so that a double tap does no harm."""
        view, self._touched = scene.view, now
        if number is None or (self.draft and self.draft.is_late(view)):
            self.clear()
        draft = self.open_draft(scene, by_touch=True)
        if number in draft.numbers and isinstance(draft.task, Verb) and VERBS[draft.task].takes_list:
            self.draft = replace(draft, numbers=tuple(seat for seat in draft.numbers if seat != number), digits="")
            return []
        self.draft = draft = replace(draft, digits=str(number or 0))
        if draft.task == "none" and number is not None:
            self.draft = draft if keeps and view.phase not in MASKED else None
            return []
        # A first number that is the same in any step, such as a foul's seat, follows a button of its own.
        is_one_touch = draft.field() in ("code", "role") or (draft.any_step and not draft.numbers)
        goes_on = number is not None and draft.field(later=1)
        return self._enter(draft, view) if is_one_touch or goes_on or draft.task in ("waking", "none") else []

    def offer(self, verb: Verb, scene: Scene, now: float) -> list[Action]:
        draft, self._touched = self.draft, now
        if verb in (Verb.VOTERS, Verb.VOTES):
            self.names_voters = verb is Verb.VOTERS
            self.clear()
        if not (self.draft and draft and draft.seat):
            return []
        return self._enter(Draft(verb, draft.step, digits=str(draft.seat), chosen=True), scene.view)

    def _enter(self, draft: Draft, view: View) -> list[Action]:
        if not draft.digits:
            return self._finish(draft, view) if draft.may_end else []
        number = int(draft.digits)
        choices = {*CODES, _MENU_CODE, _CARDS_CODE} if draft.task == "more" else listed(draft.field() or "", view.rules)
        if choices and number not in choices:
            self.draft = replace(draft, digits="", unlisted=True)
            return []
        if draft.task == "more" and number not in CODES:
            self.clear()
            return [MenuKey.OPEN] if number == _MENU_CODE else [Passed(1)] * (number in codes(view))
        if draft.task == "more":
            draft = Draft(CODES[number], draft.step, chosen=True)
        elif number == 0 and not draft.numbers and (nobody := for_nobody(draft.task, view)):
            return self._finish(Draft(nobody, draft.step), view)
        else:
            draft = replace(draft, numbers=(*draft.numbers, number), digits="")
        # A wrong seat is left for the table to refuse: breaking off here would make a new entry of the rest.
        if draft.field() is None or len(draft.numbers) > MAX_SEATS:
            return self._finish(draft, view)
        self.draft = draft
        return []

    def _finish(self, draft: Draft, view: View) -> list[Action]:
        self.clear()
        if isinstance(draft.task, Verb):
            return [keyed(draft.task, draft.numbers, view.rules, draft.step)]
        return [Command(Verb.ROLE, draft.numbers, (draft.role,), draft.step)] if draft.role else []


def onward(view: View) -> Verb:
    """What `+` means."""
    if view.phase is Phase.SETUP:
        return Verb.DEAL if view.no_host and not view.has_roles else Verb.START
    return Verb.NEXT_GAME if view.phase is Phase.OVER else Verb.RESUME if view.paused else Verb.NEXT


def _erased(draft: Draft, view: View) -> Draft | None:
    if draft.is_late(view) or not (draft.digits or draft.numbers):
        return None
    if draft.digits:
        draft = replace(draft, digits=draft.digits[:-1])
    else:
        draft = replace(draft, numbers=draft.numbers[:-1], unlisted=False)
    return draft if draft.chosen or draft.digits or draft.numbers else None
