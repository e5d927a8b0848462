"""The sheet that the narrator reads out after a game: the one place where secrets become public."""

from narrator.game import night
from narrator.game.events import Public, Refused
from narrator.game.state import Phase, State


def recap(state: State) -> list[Public]:
    if state.phase is not Phase.OVER:
        raise Refused("not_over")
    told = [Public("recap_role", 0, {"seat": seat, "role": role}) for seat, role in sorted(state.roles.items())]
    for past in state.nights:
        told.append(Public("recap_night", past.day, {"night": past.day}))
        for role, seat in past.choices.items():
            if seat:
                told.append(Public("recap_choice", past.day, {"role": role, "seat": seat}))
            if found := night.check(state, past, role):
                told.append(Public("recap_yes" if found["answer"] else "recap_no", past.day))
        dead = [gone.seat for gone in state.exits if gone.day == past.day and gone.cause == "killed"]
        told += [Public("recap_death", past.day, {"seat": seat}) for seat in dead] or [Public("recap_calm", past.day)]
    return told
