"""Who plays with whom: a tabu search that swaps players between games until pairs meet evenly.

It lowers the sum, over all pairs, of the square of their meetings. It uses whole numbers and a fixed number of steps,
so every machine finds the same games.
"""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from narrator.tournament.folder_format import SEATS
from narrator.tournament.lottery import below, shuffled

Pair = tuple[int, int]
Progress = Callable[[float], object]
"""Takes the share of the work that is done, from 0 to 1."""
Games = Sequence[Sequence[int]]
_Numbers = NDArray[np.int64]

_SWAPS_IN_A_STEP = 4000
_SWAPS_IN_ALL = 4_000_000
_MOST_STEPS = 4000
_PATIENCE, _SHAKES = 500, 60
"""After so many steps with no gain the search may be trapped, and makes so many swaps at random."""
_STEPS_TO_PART = 400
_TRIES_TO_PART = 4
_APART = 1 << 12
"""The cost of one meeting of a pair that must stay apart. No gain in evenness is as large."""
_LONGEST_BAR = 10
_TIES = 64
_BARRED = 1 << 40


class CannotPart(Exception):
    def __init__(self, pairs: list[Pair]) -> None:
        self.pairs = pairs
        """Without these, the other pairs can be kept apart."""


def games_for(
    games: Sequence[int], tables: int, apart: Sequence[Pair], seed: int, progress: Progress, played: Games = ()
) -> list[list[int]]:
    """The players of each game, in the order of the rounds.

    `games` is by player, and differs by one at most. `played` are earlier games, whose meetings count too.
    """

    def parted(pairs: Sequence[Pair]) -> tuple[_SwapSearch, set[Pair]]:
        dice, tries = Random(seed), []
        for _ in range(_TRIES_TO_PART):
            search = _SwapSearch(games, tables, pairs, played, dice)
            tries.append(search.part())
            if not tries[-1]:
                break
        return search, min(tries, key=len)

    search, failed = parted(apart)
    if not failed:
        return search.even_out(progress)
    # From the start again, so that the request without the failed pairs is known to succeed.
    while more := parted([pair for pair in apart if pair not in failed])[1]:
        failed |= more
    raise CannotPart([pair for pair in apart if pair in failed])


def _met_in(games: Games, players: int) -> _Numbers:
    met = np.zeros((players, players), np.int64)
    for game in filter(None, games):
        met[np.ix_(game, game)] += 1
    np.fill_diagonal(met, 0)
    return met


def _first_order(met: _Numbers, apart: _Numbers, games: _Numbers, dice: Random) -> _Numbers:
    """Who stands at each position of the queue that first fills the games. `met` is by position.

    Swaps between games can hardly change who rests when, so this already parts as many pairs as it can.
    """
    order = np.array(sorted(shuffled(dice, range(len(met))), key=lambda player: games[player]), np.int64)
    best, fewest = order.copy(), _BARRED
    barred_until = np.zeros_like(met)
    for step in range(1, _STEPS_TO_PART):
        foes = apart[np.ix_(order, order)]
        clashes = (foes * met).sum(axis=1)
        if clashes.sum() < fewest:
            best, fewest = order.copy(), clashes.sum()
        if not fewest:
            break
        (clashing,) = np.nonzero(clashes)
        one = clashing[below(dice, len(clashing))]
        change = met @ foes[one] - clashes[one] + foes @ met[one] - clashes + 2 * foes[one] * met[one]
        change[barred_until[order[one]] >= step] = change[one] = _BARRED
        change[games[order] != games[order[one]]] = _BARRED + 1
        (equal,) = np.nonzero(change == change.min())
        other = equal[below(dice, len(equal))]
        barred_until[order[one], one] = step + 1 + below(dice, _LONGEST_BAR)
        order[[one, other]] = order[[other, one]]
    return best


class _SwapSearch:
    """The places of all games stand in one row: ten to a game, and the games in the order of the rounds.

    A player's first game is in lap 0, the second in lap 1, and so on. Each round keeps its number of places in each
    lap, so after any round nobody is two games ahead of anybody else.
    """

    def __init__(self, games: Sequence[int], tables: int, apart: Sequence[Pair], played: Games, dice: Random) -> None:
        players, places = len(games), np.arange(sum(games), dtype=np.int64)
        # Those with a game less stand first in the queue, and lap 0 begins behind them.
        turns = places + players - games.count(max(games))
        self._dice, self._steps, self._pairs = dice, 0, apart
        self._game, self._round, self._lap = places // SEATS, places // (SEATS * tables), turns // players
        self._batches = self._possible_swaps()
        self._noise = np.array([below(dice, _TIES) for _ in range(2 * _SWAPS_IN_A_STEP)], np.int64)

        foes = np.zeros((players, players), np.int64)
        for one, other in apart:
            foes[one, other] = foes[other, one] = 1
        in_game = np.zeros((self._game[-1] + 1, players), np.int64)
        in_game[self._game, turns % players] = 1
        met = in_game.T @ in_game
        np.fill_diagonal(met, 0)
        order = _first_order(met, foes, np.array(games), dice)
        position = order.argsort()

        self._player = order[turns % players]
        self._in_round = np.zeros((self._round[-1] + 1, players), bool)
        self._in_round[self._round, self._player] = True
        self._in_game = in_game.take(position, axis=1)
        self._shared = in_game @ in_game.T
        """How many players two games have in common."""
        self._cost = met[np.ix_(position, position)] + _met_in(played, players) * (1 - foes) + _APART * foes
        """Of a pair: their meetings, plus `_APART` if they must have none."""
        self._burden = self._in_game @ self._cost
        """By game and player: the sum of that player's costs with the game's players."""
        self._barred_until = np.zeros_like(self._in_game)
        """By game and player. A player who has just left a game may not go straight back."""

    def _possible_swaps(self) -> list[_Numbers]:
        """Pairs of places in rounds that share a lap, dealt into batches. One step looks at one batch."""
        found = []
        for game in range(self._game[-1] + 1):
            last_lap = self._lap[self._round == self._round[game * SEATS]].max()
            last_round = self._round[self._lap == last_lap].max()
            (later,) = np.nonzero((self._game > game) & (self._round <= last_round))
            own = np.arange(game * SEATS, (game + 1) * SEATS)
            found.append(np.stack([np.repeat(own, len(later)), np.tile(later, SEATS)]))
        swaps = np.concatenate(found, axis=1)
        count = -(-swaps.shape[1] // _SWAPS_IN_A_STEP)
        return [swaps[:, first::count].copy() for first in range(count)]

    def part(self) -> set[Pair]:
        """Keep the pairs apart. Returns those to give up if that fails."""
        at_first = self._meeting()
        for _ in range(_STEPS_TO_PART + len(self._player) if self._batches else 0):
            if not (clashing := self._clashing()).any():
                break
            self._step(clashing)
        return (self._meeting() & at_first or at_first) if self._meeting() else set()

    def _meeting(self) -> set[Pair]:
        return {pair for pair in self._pairs if self._cost[pair] > _APART}

    def even_out(self, progress: Progress) -> list[list[int]]:
        steps = 0
        if self._batches:
            steps = max(min(_MOST_STEPS, _SWAPS_IN_ALL // self._batches[0].shape[1]), len(self._player))
        best, above_best, perfect = self._player.copy(), 0, self._is_perfect()
        last_gain = 0
        for step in range(steps):
            if perfect:
                break
            above_best += self._step(at_random=(step - last_gain) % (_PATIENCE + _SHAKES) >= _PATIENCE)
            if above_best < 0 and not self._clashing().any():
                best, above_best, perfect, last_gain = self._player.copy(), 0, self._is_perfect(), step
            progress(step / steps)
        progress(1)
        return [[int(player) for player in game] for game in best.reshape(-1, SEATS)]

    def _is_perfect(self) -> bool:
        """No two pairs that may meet differ by more than one meeting."""
        met = self._cost[(self._cost < _APART) & ~np.eye(len(self._cost), dtype=bool)]
        return bool(met.max() - met.min() <= 1)

    def _clashing(self) -> NDArray[np.bool_]:
        """By place: whether its player shares the game with someone to be kept apart from."""
        clashing: NDArray[np.bool_] = self._burden[self._game, self._player] >= _APART
        return clashing

    def _step(self, movable: NDArray[np.bool_] | None = None, *, at_random: bool = False) -> int:
        """Make the best swap that is allowed, even a bad one. Returns half of the change in the sum of squares."""
        self._steps += 1
        one, other = self._batches[self._steps % len(self._batches)]
        p, q, a, b = self._player[one], self._player[other], self._game[one], self._game[other]
        burden, round_a, round_b = self._burden, self._round[one], self._round[other]
        change = burden[b, p] - burden[a, p] + burden[a, q] - burden[b, q]
        change += 2 * (SEATS - 1 - self._cost[p, q] - self._shared[a, b])

        both_free = ~self._in_round[round_b, p] & ~self._in_round[round_a, q]
        allowed = (round_a == round_b) | (both_free & (self._lap[one] == self._lap[other]))
        allowed &= (self._barred_until[b, p] < self._steps) & (self._barred_until[a, q] < self._steps)
        if movable is not None:
            allowed &= movable[one] | movable[other]
        noise = self._noise[below(self._dice, _SWAPS_IN_A_STEP) :][: len(one)]
        best = np.where(allowed, change * _TIES + noise, _BARRED).argmin()
        if at_random and len(harmless := np.flatnonzero(allowed & (change < _APART // 2))):
            best = harmless[below(self._dice, len(harmless))]
        if not allowed[best]:
            return 0
        self._swap(one[best], other[best])
        return int(change[best])

    def _swap(self, one: int, other: int) -> None:
        places = [one, other]
        (p, q), (a, b), (round_a, round_b) = self._player[places], self._game[places], self._round[places]
        self._player[places], self._lap[places] = (q, p), self._lap[[other, one]]
        self._in_round[round_a, p] = self._in_round[round_b, q] = False
        self._in_round[round_b, p] = self._in_round[round_a, q] = True
        for game, player in ((a, p), (b, q)):
            self._barred_until[game, player] = self._steps + 1 + below(self._dice, _LONGEST_BAR)

        in_game, cost, burden = self._in_game, self._cost, self._burden
        in_game[a, p] = in_game[b, q] = 0
        gained = in_game[b] - in_game[a]
        (changed,) = np.nonzero(gained)
        gained_by_game = in_game[:, changed] @ gained[changed]
        for player, sign in ((p, 1), (q, -1)):
            cost[player] += sign * gained
            cost[:, player] += sign * gained
            burden[in_game[:, player] == 1] += sign * gained
            burden[:, player] += sign * gained_by_game
        in_game[b, p] = in_game[a, q] = 1
        for game in (a, b):
            members = self._player[game * SEATS : (game + 1) * SEATS]
            burden[game] = cost[members].sum(axis=0)
            self._shared[game] = self._shared[:, game] = in_game[:, members].sum(axis=1)
