"""What each viewer is given to see."""

import time
from dataclasses import replace
from functools import partial

from narrator.game.secret import Checked, Chosen, Watched
from narrator.game.state import Phase
from narrator.host.evening import Evening
from narrator.records import Record
from narrator.records.notes import is_large
from narrator.screen.controls import Controls
from narrator.screen.scene import Asked, Page, Scene, SeatResult
from narrator.table.door import Sender
from narrator.table.view import HostView, RoleView

_NO_SECRETS = HostView({}, (), None, {}, (), {})


def _warnings(evening: Evening) -> tuple[str, ...]:
    language, said = evening.language, evening.hosting.last_said
    faults = evening.faults.shown(language, time.monotonic())
    is_unheard = said and evening.working.get("speaker") is False
    return (*faults, language.text("host.read_aloud", text=said)) if is_unheard else faults


def _level(evening: Evening, page: Page | None, controls: Controls) -> float | None:
    """A remote has no meter but in a menu, so that its screen changes only once a second."""
    is_wanted = page or (evening.takes_voice and not controls.handheld)
    return evening.audio.level if is_wanted and evening.working.get("microphone") else None


def scene_of(evening: Evening, page: Page | None, controls: Controls, sender: Sender, *, pairs: bool = False) -> Scene:
    """It holds only what the person at the screen may know."""
    hosting, view = evening.hosting, evening.hosting.view()
    question, refusal = Asked.at(evening.table, sender, evening.language), hosting.refusal(sender)
    if passing := evening.round:
        own = {seat: role for seat, role in evening.state.roles.items() if seat == passing.seat and passing.seen}
        host = replace(_NO_SECRETS, roles=own)
        return Scene(evening.language, view, host, names=evening.names(), question=question, round=passing)
    placing = None if evening.in_play else evening.record().placing
    public = Scene(
        evening.language,
        view,
        replace(_NO_SECRETS, cast=evening.table.host_view().cast if view.phase is Phase.SETUP else ()),
        page=page,
        names=evening.names(),
        refusal="" if hosting.asleep else refusal,
        heard=hosting.last_heard,
        question=question,
        warnings=_warnings(evening),
        level=_level(evening, page, controls),
        push_to_talk=evening.store.now.hearing.push_to_talk,
        late=hosting.late(),
        early=hosting.too_soon(time.monotonic()) and not hosting.reads_rules,
        results=results_of(evening.record()) if view.phase is Phase.OVER else (),
        placing=evening.language.text("screen.placing", round=placing.round, table=placing.table) if placing else "",
        pairs=pairs and not hosting.asleep,
    )
    if not view.no_host:
        # By day a remote is carried among the players, so its notes wait until the roles are held.
        secrets = hosting.secrets if hosting.asleep or controls.peeking or not controls.handheld else ()
        return replace(public, host=evening.table.host_view(), secrets=secrets, refusal=refusal)
    # Until its call, the role before may still have its eyes open. In a pause, anyone may.
    awake = None if public.late or view.paused else evening.table.role_view()
    return _for_role(public, awake, refusal) if awake else public


def _for_role(public: Scene, awake: RoleView, refusal: str) -> Scene:
    if awake.idle == "dead":
        return public  # Whoever looks is not that role, and sees an ordinary call.
    choices = {it.role: it.seat for it in awake.answers if isinstance(it, Chosen | Checked | Watched)}
    host = replace(_NO_SECRETS, idle=awake.idle, choices=choices)
    return replace(public, host=host, secrets=awake.answers, refusal=refusal)


def results_of(record: Record) -> tuple[SeatResult, ...]:
    def result(seat: int) -> SeatResult:
        parts, worst = record.parts(seat), seat in record.worst_moves if record.has_worst_move else None
        return SeatResult(seat, record.roles.get(seat), parts.awarded, parts.total, worst, partial(is_large, record))

    return tuple(map(result, record.seats))
