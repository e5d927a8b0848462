"""The table of actions: one row for each verb. Whatever lists verbs, or decides when one is allowed, reads these."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum, auto
from functools import cached_property, partial
from typing import Literal

from narrator.game import cast, dawn, day, discipline, exits, mending, moves, night, phases, telling, victory, voting
from narrator.game.events import Public
from narrator.game.moves import FREE_VOTE, IN_PLAY, Move, Step, ending
from narrator.game.ruleset import Ruleset
from narrator.game.state import FLOOR, MASKED, Phase, State

_NUMBER = re.compile(r"\b(?:SEAT|COUNT)\b(?!\.)")
_OPTIONAL_FIELDS = ("tied", "voter", "against", "suspect")


class Verb(StrEnum):
    ROLE = auto()
    SET = auto()  # With no role, the suggested set.
    DEAL = auto()  # The table shuffles, and the journal stores the roles by seat.
    START = auto()
    NEXT = auto()
    NOMINATE = auto()
    NOMINATE_BY = auto()
    WITHDRAW = auto()
    WITHDRAW_BY = auto()
    SAYS_RED = auto()
    SAYS_BLACK = auto()
    VOTES = auto()
    VOTES_FOR = auto()
    VOTES_AGAINST = auto()
    VOTERS = auto()
    OUT = auto()
    TIE = auto()
    TARGET = auto()
    MISS = auto()
    KILLED = auto()
    SHOT = auto()
    SHOT_MISSED = auto()
    BEST_MOVE = auto()
    FOUL = auto()
    UNFOUL = auto()
    TECHNICAL = auto()
    FORFEIT = auto()
    REMOVE = auto()
    LEAVE = auto()
    SWAP = auto()
    BOMB = auto()
    MAYOR = auto()
    RULING = auto()  # Its word is the winning side, or "draw".
    EXPIRE = auto()  # The timer's own command.

    # These steer the table or ask it something, and are not moves in the game.
    PAUSE = auto()
    RESUME = auto()
    REPEAT = auto()
    MORE_TIME = auto()
    UNDO = auto()
    SHEET = auto()
    EXPLAIN = auto()
    ASK_NOMINEES = auto()
    ASK_ALIVE = auto()
    ASK_TIME = auto()
    ASK_FOULS = auto()
    HINT = auto()  # A player's "I nominate number five".
    ACCEPTED = auto()
    CONFIRM = auto()

    # The evening's.
    WAS = auto()
    PLUS = auto()  # Its count is in tenths of a point.
    MINUS = auto()
    LEADERS = auto()
    NEXT_GAME = auto()
    DRAW_SEATS = auto()
    CARD_DRAW = auto()
    RULES = auto()
    PLAYERS = auto()
    LOUDER = auto()
    QUIETER = auto()
    SWITCH_OFF = auto()


def always(*_: object) -> bool:
    return True


def never(*_: object) -> bool:
    return False


def awake(state: State) -> bool:
    return state.phase not in MASKED


@dataclass(frozen=True)
class Action:
    form: str
    """The short form. Its numbers are SEAT and COUNT, and those in brackets may be left out."""
    does: Mapping[Step, Move] = field(default_factory=dict)
    """The function for each step that takes it. It gets the state, the numbers, and then the words."""
    _: KW_ONLY
    tells: Callable[[State], list[Public]] | None = None
    """In place of `does`, for a verb that only has the narrator say something."""
    any_step: bool = False
    """It means the same in any step, so it is never stale. Any other verb belongs to the step in which it began."""

    needs: Callable[[Ruleset], object] = always
    """The option that enables it."""
    lacking: str = ""
    """The refusal without that option, if it has one of its own."""
    offered: Callable[[State], object] = always
    """Whether it is worth offering, in a step that takes it. This must depend on no secret."""
    players_may: Callable[[State], object] = awake
    """When it is allowed with no host. At night only the called role is awake, and nobody sees who gives an order."""
    asks: Callable[[State, tuple[int, ...], bool], object] = never
    """Whether it is confirmed first, given its numbers and whether it was spoken."""

    code: int | None = None
    """Its number in the keypad's list. It is the same in every step and ruleset, so that it can be keyed blind."""
    keys: tuple[str, ...] = ()
    """The names of its numbers, in the order keyed. One seat or one count needs none."""
    plain: Callable[[State], object] = never
    """When a bare number on the keypad means this verb."""
    nobody: Verb | None = None
    """What seat 0 means."""

    heard: Callable[[State], object] = always
    """When it is taken by voice."""
    said: Callable[[Ruleset], object] = always
    """Whether a host ever says it, under rules that enable it."""
    lesson: Literal[1, 2] | None = 1
    """Which voice lesson teaches it."""
    evening: bool = False
    """The table only permits and confirms it. Whoever runs the evening carries it out."""

    @cached_property
    def shape(self) -> str:
        """Its numbers: `s` for a seat, `c` for a count. Empty too for a list of seats of any length."""
        return "".join(word[0].lower() for word in _NUMBER.findall(self.form))

    @cached_property
    def least(self) -> int:
        """How many of its numbers must be given."""
        return len(_NUMBER.findall(self.form.partition("[")[0]))

    @property
    def takes_list(self) -> bool:
        return "SEAT..." in self.form

    @property
    def fields(self) -> tuple[str, ...]:
        return self.keys or tuple("seat" if kind == "s" else "count" for kind in self.shape)

    def pattern(self, numbers: int) -> str:
        """The form with so many of its numbers, and `#` for each."""
        return _NUMBER.sub("#", self.form.replace(" [SEAT]", " SEAT", numbers - self.least).replace(" [SEAT]", ""))

    def in_use(self, rules: Ruleset) -> bool:
        """Whether a host ever says it under these rules."""
        return bool(self.needs(rules) and self.said(rules))

    def field(self, given: int) -> str | None:
        """The name of the next number to key. None once the entry is whole."""
        return self.fields[0] if self.takes_list else next(iter(self.fields[given:]), None)

    def may_end(self, given: int) -> bool:
        """Whether a bare Enter ends the entry here."""
        return self.field(given) in _OPTIONAL_FIELDS


def _speeches(rules: Ruleset) -> bool:
    return rules.day.talk == "speeches"


def _free_vote(rules: Ruleset) -> bool:
    return rules.vote.method == "at_once"


def _in(*steps: Phase) -> Callable[[State], bool]:
    return lambda state: state.phase in steps


def _choosing(state: State) -> bool:
    return state.phase is not Phase.NIGHT or bool(state.call and state.call.purpose == "act")


def _not_at_night(state: State) -> bool:
    """Masked players still hear."""
    return state.phase is not Phase.NIGHT


def _no_hidden_foul(state: State) -> bool:
    return awake(state) or not state.rules.fouls.hidden_at_night


def _playing(state: State) -> bool:
    return state.phase in IN_PLAY


def _by_day(state: State) -> bool:
    return _playing(state) and awake(state)


def _has_roles(state: State, *_: object) -> bool:
    return bool(state.roles)


def _in_play(move: Move) -> dict[Step, Move]:
    return dict.fromkeys(IN_PLAY, move)


def _penalty(kind: str, code: int, lacking: str) -> Action:
    """A penalty of `marks.PENALTIES`."""
    return Action(
        f"{kind} SEAT",
        _in_play(moves.order(kind)),
        any_step=True,
        needs=discipline.PENALTIES[kind].in_force,
        lacking=lacking,
        asks=lambda state, seats, _: discipline.would_remove(state, kind, *seats),
        code=code,
        lesson=2,
    )


def _says(colour: str, code: int) -> Action:
    steps = (Phase.SPEECH, Phase.TIE_SPEECH, Phase.BEST_MOVE, Phase.LAST_WORD)
    does: dict[Step, Move] = dict.fromkeys(steps, partial(day.say_colour, colour=colour))
    return Action(f"says {colour} SEAT", does, needs=_speeches, code=code, heard=never, lesson=None)


def _question(
    form: str, tells: Callable[[State], list[Public]], code: int, needs: Callable[[Ruleset], object] = always
) -> Action:
    return Action(form, tells=telling.by_day(tells), any_step=True, needs=needs, offered=_by_day, code=code, lesson=2)


def _of_evening(form: str, offered: Callable[[State], object], asks: Callable[..., object] = never) -> Action:
    return Action(form, any_step=True, offered=offered, asks=asks, lesson=2, evening=True)


P = Phase
_BETWEEN_GAMES = _in(P.SETUP, P.OVER)
_MORNING: tuple[Step, ...] = (P.BEST_MOVE, P.LAST_WORD, P.DRAG, P.SPEECH, P.DISCUSSION, P.OVER)
_CALLED = ending(voting.count_called)

# fmt: off
_SHOT_MISSED = Action(
    "shot missed", dict.fromkeys(_MORNING, moves.mend_shot), any_step=True, offered=dawn.may_mend_shot,
    players_may=never, asks=always, lesson=2,
    # Where a shot may have been stopped, its target is a secret.
    heard=lambda state: state.rules.night.awaits_shot, said=lambda rules: rules.night.awaits_shot,
)
VERBS: Mapping[Verb, Action] = {
    # Before the game.
    Verb.ROLE: Action(
        "role SEAT ROLE", {P.SETUP: cast.enter_role, **_in_play(moves.recasting(cast.enter_role_late))}, any_step=True,
        offered=lambda state: state.phase is P.SETUP or state.takes_roles, players_may=never,
        code=15, keys=("seat", "role"), plain=_in(P.SETUP), nobody=Verb.DEAL, heard=never, lesson=None,
    ),
    Verb.DEAL: Action("deal", {P.SETUP: cast.deal}, asks=_has_roles, lesson=2),
    Verb.SET: Action("set ROLE...", {P.SETUP: cast.choose_set}, heard=never, lesson=None),
    # Undo does not take a start back, and a key may be pressed once too often.
    Verb.START: Action("start", {P.SETUP: ending(cast.start)}, asks=lambda _, __, spoken: not spoken),

    # The day.
    Verb.NEXT: Action(
        "next", dict.fromkeys((*FLOOR, FREE_VOTE), ending()),
        asks=lambda state, *_: state.no_host and state.phase is P.VOTE,
        # A polite "thank you" must not close a free vote before its first count.
        heard=lambda state: state.phase is not P.VOTE or state.counts,
    ),
    Verb.NOMINATE: Action(
        "nominate SEAT", {P.SPEECH: day.nominate}, needs=_speeches, plain=always, nobody=Verb.WITHDRAW,
    ),
    Verb.NOMINATE_BY: Action(
        "nominate SEAT by SEAT", dict.fromkeys((P.SPEECH, P.VOTE), moves.renominating(day.nominate)), any_step=True,
        needs=_speeches, offered=day.may_mend_nominees, code=14, keys=("seat", "speaker"), lesson=2,
    ),
    Verb.WITHDRAW: Action(
        "withdraw", {P.SPEECH: day.withdraw}, offered=lambda state: state.nomination,
        needs=lambda rules: _speeches(rules) and rules.day.withdrawals, lacking="no_withdrawals",
    ),
    Verb.WITHDRAW_BY: Action(
        "withdraw by SEAT", dict.fromkeys((P.SPEECH, P.VOTE), moves.renominating(day.withdraw_by)), any_step=True,
        needs=_speeches, offered=lambda state: state.nominees and day.may_mend_nominees(state),
        code=19, keys=("speaker",), lesson=2,
    ),
    Verb.SAYS_RED: _says("red", code=21),
    Verb.SAYS_BLACK: _says("black", code=22),
    Verb.BEST_MOVE: Action(
        "best move SEAT [SEAT] [SEAT]", {**_in_play(day.name_best_move), P.BEST_MOVE: ending(day.name_best_move)},
        needs=lambda rules: rules.day.best_move, offered=day.best_mover, code=23, keys=("seat", "suspect", "suspect"),
        plain=day.has_the_floor_for_best_move, heard=day.has_the_floor_for_best_move,
        # A phrase that was cut short sounds like one with fewer seats.
        asks=lambda _, seats, spoken: spoken and len(seats) < 3,
    ),
    Verb.BOMB: Action(
        "bomb SEAT SEAT", {P.DISCUSSION: moves.claiming("bomb", moves.bomb)}, asks=always,
        needs=lambda rules: any(role.bombs == "any_time" for role in rules.roles.values()),
        code=7, keys=("bomber", "victim"), lesson=2,
    ),
    Verb.MAYOR: Action(
        "mayor SEAT", {P.DISCUSSION: moves.claiming("mayor", day.reveal_mayor)}, asks=lambda state, *_: state.no_host,
        needs=lambda rules: any(role.extra_votes for role in rules.roles.values()), code=8, lesson=2,
    ),

    # The vote.
    Verb.VOTES_FOR: Action(
        "votes COUNT for SEAT", {P.VOTE: ending(voting.count_named), FREE_VOTE: voting.count_free},
        needs=lambda rules: rules.vote.method != "for_or_against", offered=voting.is_free, said=_free_vote,
        keys=("seat", "count"), plain=always, nobody=Verb.TIE,
    ),
    Verb.VOTES_AGAINST: Action(
        "votes COUNT against COUNT", {P.VOTE: _CALLED}, needs=lambda rules: rules.vote.method == "for_or_against",
        keys=("in_favour", "against"), plain=always,
    ),
    Verb.VOTES: Action(
        "votes COUNT", {P.VOTE: _CALLED, P.LIFT: ending(voting.count_lift)},
        said=lambda rules: not _free_vote(rules), plain=always,
    ),
    Verb.VOTERS: Action(
        "voters [SEAT...]", dict.fromkeys((P.VOTE, P.LIFT), ending(voting.count_voters)),
        code=20, keys=("voter",), heard=never, lesson=None,
    ),
    Verb.OUT: Action(
        "out SEAT", {FREE_VOTE: ending(voting.declare_out, phases.DECLARED)}, needs=_free_vote,
        asks=lambda _, __, spoken: spoken, code=9,
    ),
    Verb.TIE: Action(
        "tie [SEAT...]", {FREE_VOTE: ending(voting.declare_tie, phases.DECLARED)}, needs=_free_vote,
        asks=lambda state, *_: state.no_host, code=10, keys=("tied",),
    ),

    # The night, and a seat that takes another along.
    Verb.TARGET: Action(
        "target SEAT", {P.NIGHT: night.choose, P.DRAG: ending(exits.drag)}, offered=_choosing, players_may=always,
        asks=lambda state, *_: state.phase is P.DRAG, plain=always, nobody=Verb.MISS, heard=_not_at_night,
        said=lambda rules: any(role.drags or role.bombs != "never" for role in rules.roles.values()),
    ),
    Verb.KILLED: Action(
        "killed SEAT", {P.DAWN: ending(dawn.enter_shot)}, needs=lambda rules: rules.night.awaits_shot,
        plain=always, nobody=Verb.MISS,
    ),
    Verb.MISS: Action(
        "miss", {P.NIGHT: night.choose, P.DAWN: ending(dawn.enter_shot), P.DRAG: ending(exits.drag)},
        offered=_choosing, players_may=always, asks=lambda state, *_: state.no_host and state.phase is P.DRAG,
        heard=_not_at_night, said=lambda rules: rules.night.awaits_shot,
    ),
    Verb.SHOT: replace(_SHOT_MISSED, form="shot SEAT", code=24, nobody=Verb.SHOT_MISSED),
    Verb.SHOT_MISSED: _SHOT_MISSED,
    # Discipline.
    Verb.FOUL: Action(
        "foul SEAT", _in_play(moves.order("foul")), any_step=True, heard=_no_hidden_foul,
        asks=lambda state, seats, _: discipline.foul_may_remove(state, *seats),
    ),
    Verb.UNFOUL: Action(
        "unfoul SEAT", _in_play(moves.unfoul), any_step=True, code=13, heard=_no_hidden_foul, lesson=2,
    ),
    Verb.TECHNICAL: _penalty("technical", code=16, lacking="no_technicals"),
    Verb.FORFEIT: Action(
        "forfeit SEAT", _in_play(moves.forfeit), any_step=True, asks=always,
        needs=lambda rules: rules.fouls.forfeits, lacking="no_forfeits", code=17, lesson=2,
    ),
    Verb.REMOVE: Action("remove SEAT", _in_play(moves.order("remove")), any_step=True, asks=always, code=3),
    Verb.LEAVE: Action("leave SEAT", _in_play(moves.order("leave")), any_step=True, asks=always, code=4, lesson=2),
    Verb.SWAP: Action(
        "swap SEAT SEAT", {P.SETUP: mending.swap, **_in_play(moves.recasting(mending.swap))}, any_step=True,
        offered=_has_roles, players_may=never, code=5, keys=("seat", "other"), heard=never, lesson=None,
    ),
    Verb.RULING: Action(
        "red wins | black wins | draw", _in_play(ending(victory.rule, phases.RULING)), any_step=True, asks=always,
        code=6, keys=("side",),
    ),
    Verb.EXPIRE: Action("expire", _in_play(moves.expire), offered=never, players_may=always, lesson=None),

    # What the narrator tells when asked.
    Verb.SHEET: Action("sheet", tells=telling.recap, any_step=True, offered=_in(P.OVER), code=11, lesson=2),
    Verb.EXPLAIN: Action(
        "explain", tells=telling.explanation, any_step=True, code=18, lesson=2,
        offered=lambda state: state.phase is P.SETUP or (state.phase is P.DISCUSSION and state.no_host),
    ),
    Verb.ASK_NOMINEES: _question("ask nominees", telling.nominees, code=25, needs=_speeches),
    Verb.ASK_ALIVE: _question("ask alive", telling.alive, code=26),
    Verb.ASK_TIME: _question("ask time", telling.time_left, code=27),
    Verb.ASK_FOULS: _question("ask fouls", telling.fouls, code=28),

    # The table carries these out, since they need its clock or its journal.
    # With no host, a longer call would tell that the role is alive.
    Verb.MORE_TIME: Action("more time", offered=lambda state: state.seconds is not None, code=1),
    Verb.PAUSE: Action("pause", any_step=True, offered=_playing, players_may=always),
    Verb.RESUME: Action("resume", any_step=True, offered=_playing, players_may=always),
    Verb.REPEAT: Action("repeat", any_step=True, players_may=always, code=2),
    Verb.UNDO: Action(
        "undo", any_step=True, offered=lambda state: not (state.no_host and state.phase is P.OVER),
        players_may=lambda state: awake(state) and state.phase is not P.SETUP, asks=lambda _, __, spoken: not spoken,
    ),
    Verb.HINT: Action("hint SEAT", needs=_speeches, offered=_in(P.SPEECH), lesson=None),
    Verb.ACCEPTED: Action("accepted", needs=_speeches, offered=_in(P.SPEECH)),
    Verb.CONFIRM: Action("confirm", any_step=True, offered=never, players_may=always),

    # After a game, and between two.
    Verb.WAS: replace(
        _of_evening("was SEAT ROLE", lambda state: state.phase is P.OVER and not state.roles),
        needs=lambda rules: rules.cast.cards_only,
    ),
    Verb.PLUS: _of_evening("plus COUNT for SEAT", _in(P.OVER), asks=always),
    Verb.MINUS: _of_evening("minus COUNT for SEAT", _in(P.OVER), asks=always),
    Verb.LEADERS: _of_evening("leaders", _BETWEEN_GAMES),
    Verb.NEXT_GAME: _of_evening("next game", _in(P.OVER), asks=lambda _, __, spoken: not spoken),
    Verb.DRAW_SEATS: _of_evening("draw seats", _in(P.SETUP)),
    Verb.CARD_DRAW: replace(
        _of_evening("card draw", lambda state: state.phase is P.SETUP and not state.roles),
        needs=lambda rules: rules.cast.cards_only,
    ),
    Verb.RULES: _of_evening("rules NAME", _in(P.SETUP), asks=_has_roles),
    Verb.PLAYERS: _of_evening("players COUNT", _in(P.SETUP), asks=_has_roles),
    Verb.LOUDER: _of_evening("louder", _BETWEEN_GAMES),
    Verb.QUIETER: _of_evening("quieter", _BETWEEN_GAMES),
    Verb.SWITCH_OFF: _of_evening("switch off", _BETWEEN_GAMES, asks=always),
}
# fmt: on
