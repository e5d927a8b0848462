"""The voices that have been heard at the table. They are in memory only, and end with the process."""

import numpy as np

from narrator.hearing.audio import Matrix, unit_length
from narrator.hearing.voices.host_voice import WIDTH

MOST = 24
"""Above the largest table, so that two people who sound alike need not share one."""
_SAME_SEAT, _OTHER_SEAT = 0.7, 1.5
"""What the cost of merging is multiplied by. It is only a hint, since anybody may speak in a seat's turn."""
_MOST_SECONDS = 120
"""A voice counts as heard for no longer than this, so that it can follow a player who moves."""


class Players:
    """Each piece of talk begins as a voice of its own, and the two voices that are nearest are merged (Ward's rule)."""

    def __init__(self) -> None:
        self._means = np.zeros((0, WIDTH), np.float32)
        self.voices = self._means
        """A row of unit length for each. The host's remarks may be among them."""
        self.seconds = np.zeros(0, np.float32)
        self.seats = np.zeros(0, int)
        """In whose turn each was heard; 0 for nobody's."""

    def hear(self, timbre: Matrix, seconds: float, seat: int) -> None:
        self._means = np.vstack([self._means, unit_length(timbre)])
        self.seconds, self.seats = np.append(self.seconds, np.float32(seconds)), np.append(self.seats, seat)
        if len(self._means) > MOST:
            self._merge(*self._nearest_two())
        self.voices = unit_length(self._means)

    def _nearest_two(self) -> tuple[int, int]:
        products = self._means @ self._means.T
        apart = products.diagonal()[:, None] + products.diagonal() - 2 * products
        costs = apart / (1 / self.seconds[:, None] + 1 / self.seconds)
        hint = np.where(self.seats[:, None] == self.seats, _SAME_SEAT, _OTHER_SEAT)
        costs *= np.where(self.seats[:, None] * self.seats > 0, hint, 1)
        np.fill_diagonal(costs, np.inf)
        first, second = sorted(divmod(int(costs.argmin()), len(costs)), key=lambda it: -self.seconds[it])
        return first, second

    def _merge(self, larger: int, smaller: int) -> None:
        both = [larger, smaller]
        self._means[larger] = np.average(self._means[both], axis=0, weights=self.seconds[both])
        self.seconds[larger] = min(self.seconds[both].sum(), _MOST_SECONDS)
        self.seats[larger] = self.seats[larger] or self.seats[smaller]
        self._means = np.delete(self._means, smaller, axis=0)
        self.seconds, self.seats = np.delete(self.seconds, smaller), np.delete(self.seats, smaller)
