"""Tournaments: the schedule, the folder that the tables share, and the standings.

`Tournament` opens a folder, and `Results` reads its games. A `Fixture` is one scheduled game, ready to host.
`hand_in` gives a finished journal to its tournament, and `next_fixture` finds the same table's next game.
`leaders` gives the top of the standings as plain data, and `leader_lines` words it for the speaker.
"""

from narrator.tournament.fixtures import Fixture, hand_in, leader_lines, leaders, next_fixture
from narrator.tournament.folder import Tournament
from narrator.tournament.results import Results

__all__ = ["Fixture", "Results", "Tournament", "hand_in", "leader_lines", "leaders", "next_fixture"]
