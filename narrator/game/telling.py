"""What the narrator tells when it is asked. None of it changes the game."""

import math
from collections.abc import Callable

from narrator.game import cast, marks, night, public
from narrator.game.events import Public, Refused
from narrator.game.state import MASKED, Phase, State

Telling = Callable[[State], list[Public]]


def by_day(tells: Telling) -> Telling:
    def tell_or_refuse(state: State) -> list[Public]:
        if state.phase in (Phase.SETUP, Phase.OVER, *MASKED):
            raise Refused(f"not_in.{state.phase}")
        return tells(state)

    return tell_or_refuse


def nominees(state: State) -> list[Public]:
    return [public.NomineesTold(state.nominees)]


def alive(state: State) -> list[Public]:
    return [public.AliveTold(sorted(state.alive))]


def rounded(seconds: float) -> int:
    """As a person would say it. This also keeps few the lines that are rendered ahead."""
    unit = 1 if seconds <= 10 else 5 if seconds <= 60 else 10
    return unit * round(math.ceil(seconds) / unit)


def time_left(state: State) -> list[Public]:
    if state.left is None:
        raise Refused("no_timer")
    return [public.TimeTold(rounded(state.left))]


def fouls(state: State) -> list[Public]:
    counted = {column.kind for column in marks.columns(state.rules)}
    known = ((seat, it) for seat, own in marks.of_state(state).items() if seat in state.alive for it in own)
    told: list[Public] = [public.MarkTold(seat, it.kind, it.count) for seat, it in known if it.kind in counted]
    return told or [public.NoFoulsTold()]


def explanation(state: State) -> list[Public]:
    if state.phase in MASKED:
        raise Refused("not_in.night")
    rules, victory = state.rules, state.rules.victory
    in_play = {name: role for name, role in rules.roles.items() if name in cast.announced(state)}
    return [
        public.Explained(rules.day.talk, state.no_host),
        *map(public.RoleExplained, in_play),
        public.WinExplained("win"),
        public.WinExplained("outnumber" if victory.outnumber else "equal"),
        *(public.LoneWinExplained(name, role.wins) for name, role in in_play.items() if role.wins != "with_side"),
        *[public.WinExplained("misses")] * bool(victory.misses),
        *[public.WinExplained("draws")] * victory.draws,
    ]


def recap(state: State) -> list[Public]:
    """The sheet, after a game: the one place where secrets become public."""
    if state.phase is not Phase.OVER:
        raise Refused("not_over")
    told: list[Public] = [public.RecapRole(seat, role) for seat, role in sorted(state.roles.items())]
    for past in state.nights:
        story: list[Public] = [public.RecapNight(past.day)]
        for role, seat in past.choices.items():
            if seat:
                story.append(public.RecapChoice(seat, role))
            if found := night.check(state, past, role):
                seeks, answer = state.rules.roles[role].seeks, public.RecapYes if found["answer"] else public.RecapNo
                story.append(answer(side=seeks) if seeks in state.rules.sides else answer(role=seeks))
        dead = [gone.seat for gone in state.exits if gone.day == past.day and gone.cause == "killed"]
        story += map(public.RecapDeath, dead) if dead else [public.RecapCalm()]
        told += [event.on(past.day) for event in story]
    return told
