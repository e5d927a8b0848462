"""What each viewer is given to see."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from narrator.game.secret import Checked, Chosen, Watched
from narrator.records import Record, notes
from narrator.screen.controls import Controls
from narrator.screen.scene import Asked, Awarded, Page, Scene, SeatResult
from narrator.table.door import Sender
from narrator.table.table import Table
from narrator.table.view import MASKED, HostView, Phase, RoleView

if TYPE_CHECKING:
    from narrator.host.evening import Evening

_NO_SECRETS = HostView({}, (), None, {}, (), {})


def _warnings(evening: "Evening") -> tuple[str, ...]:
    language, said = evening.language, evening.hosting.last_said
    faults = evening.faults.shown(language, time.monotonic())
    is_unheard = said and evening.working.get("speaker") is False
    return (*faults, language.text("host.read_aloud", text=said)) if is_unheard else faults


def _level(evening: "Evening", page: Page | None, controls: Controls) -> float | None:
    """A remote has no meter but in a menu, so that its screen changes only once a second."""
    is_wanted = page or (evening.takes_voice and not controls.handheld)
    return evening.audio.level if is_wanted and evening.working.get("microphone") else None


def scene_of(evening: "Evening", page: Page | None, controls: Controls, sender: Sender, *, pairs: bool) -> Scene:
    hosting, language = evening.hosting, evening.language
    placing = None if evening.in_play else evening.record().placing
    known = Scene(
        language,
        view := hosting.view(),
        _NO_SECRETS,
        page=page,
        names=evening.names(),
        secrets=hosting.secrets,
        refusal=hosting.refusal(sender),
        heard=hosting.last_heard,
        warnings=_warnings(evening),
        level=_level(evening, page, controls),
        push_to_talk=evening.store.now.hearing.push_to_talk,
        round=evening.round,
        late=hosting.late(),
        early=hosting.too_soon(time.monotonic()) and not hosting.reads_rules,
        results=results_of(evening.record()) if view.phase is Phase.OVER else (),
        placing=language.text("screen.placing", round=placing.round, table=placing.table) if placing else "",
        pairs=pairs and (view.paused or not hosting.asleep),
    )
    return for_viewer(known, evening.table, controls, sender)


def for_viewer(known: Scene, table: Table, controls: Controls, sender: Sender) -> Scene:
    """Of all that is `known`, what the person at this device may know; with the table's view and question for them."""
    view, host, question = known.view, table.host_view(), Asked.at(table, sender, known.language)
    known = replace(known, handheld=controls.handheld)
    if passing := known.round:
        own = {seat: role for seat, role in host.roles.items() if seat == passing.seat and passing.seen}
        return Scene(
            known.language,
            view,
            replace(_NO_SECRETS, roles=own),
            names=known.names,
            question=question,
            round=passing,
            handheld=known.handheld,
        )
    is_night = view.phase in MASKED
    if not view.no_host:
        # By day a remote is carried among the players, so its notes wait until the roles are held.
        secrets = known.secrets if is_night or controls.peeking or not controls.handheld else ()
        return replace(known, host=host, secrets=secrets, question=question)
    host = replace(_NO_SECRETS, cast=host.cast if view.phase is Phase.SETUP else ())
    public = replace(known, host=host, secrets=(), refusal="" if is_night else known.refusal, question=question)
    # Until its call, the role before may still have its eyes open. In a pause, anyone may.
    awake = None if known.late or view.paused else table.role_view()
    return _for_role(public, awake, known.refusal) if awake else public


def _for_role(public: Scene, awake: RoleView, refusal: str) -> Scene:
    if awake.idle == "dead":
        return public  # Whoever looks is not that role, and sees an ordinary call.
    choices = {it.role: it.seat for it in awake.answers if isinstance(it, Chosen | Checked | Watched)}
    host = replace(_NO_SECRETS, idle=awake.idle, choices=choices)
    return replace(public, host=host, secrets=awake.answers, refusal=refusal)


def results_of(record: Record) -> tuple[SeatResult, ...]:
    is_large = partial(notes.is_large, record)

    def result(seat: int) -> SeatResult:
        parts, worst = record.parts(seat), seat in record.worst_moves if record.has_worst_move else None
        return SeatResult(seat, record.roles.get(seat), parts.awarded, parts.total, worst, is_large)

    return tuple(map(result, record.seats))


def notes_of(given: Awarded, record: Record) -> Iterator[notes.Note]:
    if note := notes.extra_total(record, given.seat, given.extra):
        yield note
    if given.worst_move is not None and given.worst_move != (given.seat in record.worst_moves):
        yield notes.worst_move(record, given.seat, given.worst_move)
