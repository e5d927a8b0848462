"""What the narrator tells when it is asked. None of it changes the game."""

from narrator.game import night, public
from narrator.game.events import Public, Refused
from narrator.game.state import MASKED, Phase, State


def explanation(state: State) -> list[Public]:
    if state.phase in MASKED:
        raise Refused("not_in.night")
    return [public.Explained(state.rules.day.talk, state.no_host)]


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
                story.append(public.RecapYes() if found["answer"] else public.RecapNo())
        dead = [gone.seat for gone in state.exits if gone.day == past.day and gone.cause == "killed"]
        story += map(public.RecapDeath, dead) if dead else [public.RecapCalm()]
        told += [event.on(past.day) for event in story]
    return told
