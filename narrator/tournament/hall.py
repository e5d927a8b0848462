"""The live page for the hall: the standings, with each player's next table and seat."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from time import sleep
from typing import NamedTuple

from narrator.errors import Problem, Worded
from narrator.language import Language
from narrator.records import pages
from narrator.tournament import results
from narrator.tournament.listings import StandingsListing
from narrator.tournament.results import Results

LOOK_SECONDS = 0.4
_COLUMN_EMS, _ROW_EMS, _TALLEST_ROW_EMS = 25, 1.55, 2.5
_SCREEN = 96, 45
"""The room for the tables on a screen of 16 to 9, in hundredths of its width."""


class Next(NamedTuple):
    round: str
    table: int
    seat: int


class HallListing(StandingsListing):
    def __init__(self, known: Results, language: Language) -> None:
        super().__init__(known, language)
        self.next: dict[str, Next] = {}
        for number, table, seated in self.tournament.games():
            for seat, name in enumerate(seated, 1) if (number, table) not in known.played else ():
                self.next.setdefault(self.tournament.person(name), Next(self.round_label(number), table, seat))
        count = max(range(1, 7), key=self._type_size)
        self.size, rows = round(self._type_size(count), 2), ceil(len(self.entrants) / count)
        room = _SCREEN[1] / self.size / (max(rows, len(self.teams)) + 1.5)
        self.row_ems = round(min(room, _TALLEST_ROW_EMS), 2)
        self.columns = [self.entrants[first : first + rows] for first in range(0, len(self.entrants), rows)]

    def _type_size(self, columns: int) -> float:
        """A television cannot scroll, so everyone has to fit."""
        width = _COLUMN_EMS * (columns + 0.55 * bool(self.teams))
        rows = max(ceil(len(self.entrants) / columns), len(self.teams))
        return min(_SCREEN[0] / width, _SCREEN[1] / (_ROW_EMS * (rows + 2)))


def page(known: Results, language: Language) -> tuple[str, list[str]]:
    """The document; and the notices, which name files and are for the organiser's terminal."""
    listing = HallListing(known, language)
    return pages.render("hall", listing.words, page=listing), listing.notices


def changes(folder: Path, shown: Results) -> Iterator[Results | Problem | OSError]:
    """Waits for each new state of the folder. While it cannot be read, the cause comes once."""
    told = ""
    while True:
        sleep(LOOK_SECONDS)
        try:
            known = results.current(folder, patient=True)
            if known.tournament.ids.isdisjoint(shown.tournament.ids):
                raise Worded("tournament.problems.another", path=str(folder))
        except (Problem, OSError) as problem:
            if told != (told := str(problem)):
                yield problem
        else:
            if told or known is not shown:
                told = ""
                yield (shown := known)
