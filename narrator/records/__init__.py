"""The club's records: players, game sheets and ratings, all derived from the journals' stored events."""

from narrator.records import notes
from narrator.records.archive import Archive, Game
from narrator.records.exporting import export
from narrator.records.lots import Seating, draw_seats
from narrator.records.ratings import leaders
from narrator.records.record import Record, record_of
from narrator.records.roster import Player, Roster
from narrator.records.sticks import usb_sticks

__all__ = [
    "Archive",
    "Game",
    "Player",
    "Record",
    "Roster",
    "Seating",
    "draw_seats",
    "export",
    "leaders",
    "notes",
    "record_of",
    "usb_sticks",
]
