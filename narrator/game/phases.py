"""The machine that owns the phases. When a step ends, the first row that fits is followed, until a phase is reached."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from transitions import Machine

from narrator.game import dawn, day, discipline, exits, night, victory, voting
from narrator.game.state import Phase, State


class Junction(StrEnum):
    """A point between two phases. The game passes through it within one command."""

    MORNING = "morning"
    DAY = "day"
    BALLOT = "ballot"
    TALLY = "tally"
    DUSK = "dusk"


P, J = Phase, Junction


class Row(NamedTuple):
    sources: tuple[Phase | Junction, ...]
    dest: Phase | Junction
    label: str
    """The name of its trigger."""
    when: Callable[[State], object] = lambda _: True
    first: Callable[[State], None] | None = None


MORNING = (P.NIGHT, P.DAWN, P.BEST_MOVE, P.LAST_WORD, P.DRAG)
TALK = (P.SPEECH, P.DISCUSSION)
VOTING = (P.VOTE, P.TIE_SPEECH, P.LIFT)
IN_PLAY = (*MORNING, *TALK, *VOTING)
_TURNS = (P.BEST_MOVE, P.LAST_WORD, P.DRAG, *TALK, P.TIE_SPEECH)

# fmt: off
TABLE = (
    Row((P.SETUP,),   P.NIGHT,      "start",              first=night.fall),
    Row((P.NIGHT,),   P.NIGHT,      "next call",          lambda s: s.calls or s.settle_owed),
    Row((P.NIGHT,),   P.DAWN,       "shot not keyed",     dawn.shot_missing),
    Row((P.NIGHT,),   J.MORNING,    "last call ends"),
    Row((P.DAWN,),    J.MORNING,    "shot given"),
    Row((J.MORNING,), P.BEST_MOVE,  "first victim",       lambda s: s.best_move_owed),
    Row((J.MORNING,), J.DAY,        "no best move"),
    Row(_TURNS,       J.DAY,        "turn ends"),
    Row((J.DAY,),     P.LAST_WORD,  "last word owed",     lambda s: s.last_words and not victory.ends_at_once(s)),
    Row((J.DAY,),     P.DRAG,       "drag owed",          lambda s: s.drags),
    Row((J.DAY,),     P.OVER,       "a side has won",     lambda s: s.verdict),
    Row((J.DAY,),     P.SPEECH,     "next speaker",       lambda s: s.speakers),
    Row((J.DAY,),     P.DISCUSSION, "discussion owed",    lambda s: s.discussion_owed is not None),
    Row((J.DAY,),     P.TIE_SPEECH, "next tied seat",     lambda s: s.tie_speakers),
    Row((J.DAY,),     J.BALLOT,     "vote owed",          lambda s: s.vote_owed, voting.order_revote),
    Row((J.DAY,),     J.DUSK,       "day is done"),
    Row((J.BALLOT,),  P.VOTE,       "vote opens",         lambda s: s.vote_owed),
    Row((J.BALLOT,),  J.DUSK,       "no vote"),
    Row((P.VOTE,),    J.TALLY,      "count taken"),
    Row((J.TALLY,),   P.VOTE,       "next nominee",       lambda s: s.uncalled and not s.verdict),
    Row((J.TALLY,),   P.LIFT,       "same tie twice",     lambda s: s.lift_owed),
    Row((J.TALLY,),   J.DAY,        "result read"),
    Row((P.LIFT,),    J.DAY,        "lift counted"),
    Row((J.DUSK,),    P.OVER,       "too long with no exit", lambda s: s.verdict),
    Row((J.DUSK,),    P.NIGHT,      "night falls",        first=night.fall),
)
# fmt: on
DECLARED = Row((P.VOTE,), J.DAY, "result declared")
RESTART = Row((P.VOTE,), J.BALLOT, "vote starts again", first=voting.restart)
RULING = Row(IN_PLAY, P.OVER, "ruling", first=discipline.before_ruling)
ORDERS = (DECLARED, RESTART, RULING)
"""The rows that only a command of the host takes."""

_ON_ENTER = {
    P.NIGHT: night.open_call,
    P.DAWN: dawn.open_dawn,
    J.MORNING: dawn.wake,
    P.BEST_MOVE: day.open_best_move,
    P.LAST_WORD: day.open_last_word,
    P.SPEECH: day.open_speech,
    P.DISCUSSION: day.open_discussion,
    J.BALLOT: voting.open_ballot,
    P.VOTE: voting.open_vote,
    J.TALLY: voting.close_vote,
    P.TIE_SPEECH: voting.open_tie_speech,
    P.LIFT: voting.open_lift,
    P.DRAG: exits.open_drag,
    J.DUSK: victory.judge_quiet,
    P.OVER: victory.open_over,
}
_ON_EXIT = {
    P.NIGHT: night.close_call,
    P.TIE_SPEECH: voting.close_tie_speech,
    P.LIFT: voting.close_lift,
    P.DRAG: victory.judge,
}


def _close_step(state: State) -> None:
    day.tell_news(state)
    if state.verdict and state.verdict.reason in ("ruling", "forfeit"):
        return  # A ruling cuts the step off.
    discipline.tell_fouls(state)
    if state.phase in _ON_EXIT:
        _ON_EXIT[state.phase](state)


# The machine keeps no model: each trigger is handed the state whose `phase` it sets.
MACHINE = Machine(
    model=None,
    states=[
        {"name": it, "on_enter": _ON_ENTER.get(it), "on_exit": _close_step if it in IN_PLAY else None}
        for it in (*P, *J)
    ],
    initial=P.SETUP,
    model_attribute="phase",
    auto_transitions=False,
)
for _row in (*TABLE, *ORDERS):
    MACHINE.add_transition(_row.label, list(_row.sources), _row.dest, before=_row.first)
_LEAVING = {place: [row for row in TABLE if place in row.sources] for place in (*P, *J)}


def end_step(state: State, by: Row | None = None) -> None:
    """Leave the present step, by the given row or else the first that fits, and open the next."""
    # The row is picked here, since the machine takes as long to decline a trigger as to follow one.
    taken = by or next(row for row in _LEAVING[state.phase] if row.when(state))
    MACHINE.events[taken.label].trigger(state, state)
    if isinstance(taken.dest, Junction):
        end_step(state)
