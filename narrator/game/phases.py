"""The machine that owns the phases. When a step ends, the first row that fits says what comes next."""

from collections.abc import Callable
from typing import NamedTuple

from transitions import Machine

from narrator.game import dawn, day, discipline, exits, night, victory, voting
from narrator.game.state import MASKED, Phase, State

P = Phase


class Row(NamedTuple):
    sources: tuple[Phase, ...]
    dest: Phase
    label: str
    when: Callable[[State], object]
    first: Callable[[State], None] | None = None


MORNING = (P.NIGHT, P.DAWN, P.BEST_MOVE, P.LAST_WORD, P.DRAG)
TALK = (P.SPEECH, P.DISCUSSION)
VOTING = (P.VOTE, P.TIE_SPEECH, P.LIFT)
IN_PLAY = (*MORNING, *TALK, *VOTING)

# fmt: off
TABLE = (
    Row((P.SETUP,),                     P.NIGHT,      "start",            lambda s: True, night.fall),
    Row((P.NIGHT,),                     P.NIGHT,      "next role",        lambda s: s.calls),
    Row((P.NIGHT,),                     P.DAWN,       "shot not keyed",   dawn.shot_missing),
    Row((P.NIGHT, P.DAWN),              P.BEST_MOVE,  "first victim",     lambda s: s.best_move_owed),
    Row((*MORNING, P.VOTE, P.LIFT),     P.LAST_WORD,  "last word owed",   lambda s: s.last_words),
    Row((*MORNING, P.DISCUSSION, P.VOTE, P.LIFT),
                                        P.DRAG,       "drag owed",        lambda s: s.drags),
    Row(IN_PLAY,                        P.OVER,       "won or drawn",     lambda s: s.verdict),
    Row((*MORNING, P.SPEECH),           P.SPEECH,     "next speaker",     lambda s: s.speakers),
    Row(MORNING,                        P.DISCUSSION, "discussion owed",  lambda s: s.discussion_owed is not None),
    Row((P.VOTE, P.TIE_SPEECH),         P.TIE_SPEECH, "tie",              lambda s: s.tie_speakers),
    Row((*MORNING, *TALK, P.VOTE, P.TIE_SPEECH),
                                        P.VOTE,       "vote open",        lambda s: s.vote == "open"),
    Row((P.VOTE,),                      P.LIFT,       "same tie twice",   lambda s: s.vote == "lift"),
    Row(IN_PLAY,                        P.NIGHT,      "day is done",      lambda s: True, night.fall),
)
# fmt: on

_OPEN = {
    P.NIGHT: night.open_call,
    P.DAWN: dawn.open_dawn,
    P.BEST_MOVE: day.open_best_move,
    P.LAST_WORD: day.open_last_word,
    P.SPEECH: day.open_speech,
    P.DISCUSSION: day.open_discussion,
    P.VOTE: voting.open_vote,
    P.TIE_SPEECH: voting.open_tie_speech,
    P.LIFT: voting.open_lift,
    P.DRAG: exits.open_drag,
    P.OVER: victory.open_over,
}


def _close_call(state: State) -> None:
    assert state.call
    state.tell("call_ended", role=state.call.role, purpose=state.call.purpose)
    if not state.calls and not dawn.shot_missing(state):
        dawn.wake(state)


_CLOSE = {
    P.NIGHT: _close_call,
    P.DAWN: dawn.wake,
    P.VOTE: voting.close_vote,
    P.TIE_SPEECH: voting.close_tie_speech,
    P.LIFT: voting.close_lift,
    P.DRAG: victory.judge,
}


def _holds(row: Row) -> Callable[[State], bool]:
    # transitions compares a condition's result with True, so a queue that is not empty would fail it.
    return lambda state: bool(row.when(state))


# The machine keeps no model: each trigger is handed the state whose `phase` it sets.
MACHINE = Machine(
    model=None,
    states=[{"name": phase, "on_enter": _OPEN.get(phase)} for phase in Phase],
    initial=P.SETUP,
    model_attribute="phase",
    auto_transitions=False,
)
for _row in TABLE:
    MACHINE.add_transition("step_ends", list(_row.sources), _row.dest, conditions=_holds(_row), before=_row.first)
MACHINE.add_transition("ruling", list(IN_PLAY), P.OVER)


def _fire(trigger: str, state: State) -> None:
    moved = MACHINE.events[trigger].trigger(state, state)
    assert moved, f"no way on from {state.phase}"


def _still_talking(state: State) -> bool:
    owed = (state.best_move_owed, state.last_words, state.drags, state.speakers, state.tie_speakers)
    return any(owed) or state.discussion_owed is not None


def end_step(state: State) -> None:
    discipline.tell_fouls(state)
    if state.phase in _CLOSE:
        _CLOSE[state.phase](state)
    asleep = state.phase is P.SETUP or (state.phase in MASKED and len(state.nights) < state.day)
    if not (asleep or state.verdict or _still_talking(state)):
        if state.vote == "ahead":
            voting.open_ballot(state)
        if state.vote == "done":
            victory.judge_quiet(state)
    _fire("step_ends", state)


def end_game(state: State) -> None:
    _fire("ruling", state)
