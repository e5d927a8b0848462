"""What the loop needs of a screen with keys, and what each viewer is given to see."""

from dataclasses import replace
from typing import Protocol

from narrator.game.cast import to_deal
from narrator.game.commands import Command
from narrator.game.secret import Checked, Chosen, Watched
from narrator.game.state import Phase
from narrator.host.evening import Evening
from narrator.keypad.scene import Action, Page, Scene, SeatResult
from narrator.records import Record
from narrator.table.view import HostView, RoleView

_NO_SECRETS = HostView({}, (), None, {}, (), {})


class FrontEnd(Protocol):
    has_screen: bool

    @property
    def problem(self) -> str | None:
        """A language key."""

    @property
    def asking(self) -> Command | None:
        """The keyed command that awaits its second press."""

    def update(self, scene: Scene) -> list[Action]: ...


def scene_of(evening: Evening, page: Page | None, warnings: tuple[str, ...], level: float | None) -> Scene:
    """It holds only what the person at the screen may know."""
    hosting, view = evening.hosting, evening.view()
    if passing := evening.round:
        own = {seat: role for seat, role in evening.state.roles.items() if seat == passing.seat and passing.seen}
        return Scene(evening.language, view, replace(_NO_SECRETS, roles=own), names=evening.names(), round=passing)
    placing = None if evening.in_play else evening.record().placing
    public = Scene(
        evening.language,
        view,
        replace(_NO_SECRETS, cast=to_deal(evening.state) if view.phase is Phase.SETUP else ()),
        page=page,
        names=evening.names(),
        refusal="" if hosting.asleep else hosting.refusal,
        heard=hosting.last_heard,
        question=hosting.question.phrase if hosting.question else "",
        warnings=warnings,
        level=level,
        push_to_talk=evening.store.now.hearing.push_to_talk,
        late=hosting.late(),
        results=results_of(evening.record()) if view.phase is Phase.OVER else (),
        placing=evening.language.text("screen.placing", round=placing.round, table=placing.table) if placing else "",
        announced=hosting.announced,
    )
    if not view.no_host:
        return replace(public, host=evening.table.host_view(), secrets=hosting.secrets, refusal=hosting.refusal)
    # Until its call, the role before may still have its eyes open. In a pause, anyone may.
    awake = None if public.late or view.paused else evening.table.role_view()
    return _for_role(public, awake, hosting.refusal) if awake else public


def _for_role(public: Scene, awake: RoleView, refusal: str) -> Scene:
    if awake.idle == "dead":
        return public  # Whoever looks is not that role, and sees an ordinary call.
    choices = {it.role: it.seat for it in awake.answers if isinstance(it, Chosen | Checked | Watched)}
    host = replace(_NO_SECRETS, idle=awake.idle, choices=choices)
    return replace(public, host=host, secrets=awake.answers, refusal=refusal)


def results_of(record: Record) -> tuple[SeatResult, ...]:
    def result(seat: int) -> SeatResult:
        parts, worst = record.parts(seat), seat in record.worst_moves if record.has_worst_move else None
        return SeatResult(seat, record.roles.get(seat), parts.awarded, parts.total, worst)

    return tuple(map(result, record.seats))
