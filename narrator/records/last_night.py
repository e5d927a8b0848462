"""A game that ended at night, in a journal of version 1 or 2. What waited for dawn was never carried out."""

from collections import Counter
from collections.abc import Sequence

from narrator.game import public, secret
from narrator.game.ruleset import Ruleset
from narrator.table.entries import StoredEvent, typed

LAST_VERSION = 2
_TECHNICALS_TO_REMOVE = 2


def dismissed(events: Sequence[StoredEvent], rules: Ruleset) -> tuple[set[int], set[int]]:
    """The seats that the dawn would have removed, and those that would have walked out."""
    removed, walked_out = set[int](), set[int]()
    turns = (it.kind for it in reversed(events) if it.kind in (public.Morning.kind, public.Nightfall.kind))
    if next(turns, None) != public.Nightfall.kind:
        return removed, walked_out
    dusk = max(index for index, it in enumerate(events) if it.kind == public.Nightfall.kind)
    fouls, hidden, technicals = Counter[int](), Counter[int](), Counter[int]()
    for index, stored in enumerate(events):
        match event := typed(stored):
            case public.FoulGiven() | public.FoulTakenOff():
                fouls[event.seat] = event.fouls
            case public.TechnicalFoul() | public.TechnicalTakenOff():
                technicals[event.seat] = event.fouls
            case secret.HiddenFoul() | secret.HiddenFoulTakenOff():
                hidden[event.seat] += 1 if isinstance(event, secret.HiddenFoul) else -1
            case _ if index < dusk:
                pass
            case secret.FoulAtDawn():
                fouls[event.seat] += 1
            case secret.TechnicalAtDawn():
                technicals[event.seat] += 1
            case secret.UnfoulAtNight():
                (fouls if fouls[event.seat] else technicals)[event.seat] -= 1
            case secret.RemovalAtDawn():
                removed.add(event.seat)
            case secret.LeavesAtDawn():
                walked_out.add(event.seat)
    removed |= {seat for seat in {*fouls, *hidden} if 0 < rules.fouls.removes <= fouls[seat] + hidden[seat]}
    removed |= {seat for seat, count in technicals.items() if count >= _TECHNICALS_TO_REMOVE}
    return removed, walked_out
