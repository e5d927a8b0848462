"""Who sits where: an edge colouring of players against games, with the ten seats as its colours."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from narrator.tournament.folder_format import SEATS
from narrator.tournament.lottery import below, shuffled

_Node = tuple[int, ...]
"""A game is its number alone. A player is a new node for every ten games, so that all ten seats come round again."""
_TRIES_FOR_A_PLACE = 60
_ONE_AT_RANDOM_IN = 20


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


def reseated(games: Sequence[Sequence[int]], taken: Counter[tuple[int, int]], dice: Random) -> list[list[int]]:
    """The same after earlier games, whose seats stand: `taken` counts them by player and seat.

    A perfect answer may no longer exist, so this is a search. It moves a player who has a seat too often.
    """
    rows, taken = seated(games, dice), Counter(taken)
    taken.update((player, seat) for row in rows for seat, player in enumerate(row))

    def rise(row: list[int], one: int, other: int) -> int:
        """Half of what a swap adds to the sum of the squares of `taken`."""
        return taken[row[one], other] - taken[row[one], one] + taken[row[other], one] - taken[row[other], other] + 2

    best, above_best = [list(row) for row in rows], 0
    for _ in range(_TRIES_FOR_A_PLACE):
        for row, one in ((row, seat) for row in rows for seat in range(SEATS)):
            if taken[row[one], one] - min(taken[row[one], seat] for seat in range(SEATS)) < 2:
                continue
            others = shuffled(dice, (seat for seat in range(SEATS) if seat != one))
            other = min(others, key=lambda seat: rise(row, one, seat))
            if (change := rise(row, one, other)) <= 0 or not below(dice, _ONE_AT_RANDOM_IN):
                taken.subtract([(row[one], one), (row[other], other)])
                row[one], row[other] = row[other], row[one]
                taken.update([(row[one], one), (row[other], other)])
                above_best += change
        if above_best < 0:
            best, above_best = [list(row) for row in rows], 0
    return best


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
