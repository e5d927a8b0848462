"""Who sits where: an edge colouring of players against games, with the ten seats as its colours."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from narrator.tournament.folder_format import SEATS
from narrator.tournament.lottery import shuffled

_Node = tuple[int, ...]
"""A game is its number alone. A player is a new node for every ten games, so that all ten seats come round again."""


def seated(games: Sequence[Sequence[int]], dice: Random) -> list[list[int]]:
    """Each game's players in seat order. Nobody takes a seat twice before taking them all."""
    links: dict[_Node, dict[int, _Node]] = defaultdict(dict)
    played = Counter[int]()
    for number, players in enumerate(games):
        for one in shuffled(dice, players):
            game, player = (number,), (one, played[one] // SEATS)
            played[one] += 1
            seats = shuffled(dice, range(SEATS))
            empty = next(seat for seat in seats if seat not in links[game])
            untried = next(seat for seat in seats if seat not in links[player])
            _exchange(links, player, empty, untried)
            links[game][empty], links[player][empty] = player, game
    return [[links[(number,)][seat][0] for seat in range(SEATS)] for number in range(len(games))]


def _exchange(links: dict[_Node, dict[int, _Node]], start: _Node, wanted: int, spare: int) -> None:
    """Free `wanted` at `start` by exchanging two seats along their chain. It never reaches the game being filled."""
    chain, node = [], start
    while wanted in links[node]:
        chain.append((node, links[node][wanted], wanted, spare))
        node, wanted, spare = links[node][wanted], spare, wanted
    for one, other, old, _ in chain:
        del links[one][old], links[other][old]
    for one, other, _, new in chain:
        links[one][new], links[other][new] = other, one
