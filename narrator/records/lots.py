"""Drawing the seats by lot, and whose turn it is to sit out."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from narrator.errors import Worded
from narrator.language import Language
from narrator.language.cues import Spoken
from narrator.records import names
from narrator.records.archive import Archive
from narrator.records.record import Record
from narrator.records.roster import Roster


@dataclass(frozen=True)
class Seating:
    names: dict[int, str]
    """By seat. With fewer people than seats, some seats have no name."""
    sat_out: tuple[str, ...]

    def lines(self, language: Language) -> list[Spoken]:
        lines = [*language.aloud("pages.spoken", "drawn"), *seats_aloud(self.names, language)]
        if waiting := [names.speakable(it, language) for it in self.sat_out]:
            lines += language.aloud("pages.spoken", "sit_out", names=waiting)
        return lines


def seats_aloud(seated: dict[int, str], language: Language) -> Iterator[Spoken]:
    for seat, name in seated.items():
        yield from language.aloud("pages.spoken", "seat", seat=seat, name=names.speakable(name, language))


def draw_seats(
    present: Sequence[str],
    seats: int,
    *,
    tonight: Iterable[Record] | None = None,
    roster: Roster | None = None,
    dice: random.Random | None = None,
) -> Seating:
    """Whoever has played most games in a row sits out, then whoever has played most tonight, then the lot decides."""
    known, dice = roster or Roster.load(), dice or random.SystemRandom()
    if tonight is None:
        tonight = (game.record for game in Archive().tonight())
    people: dict[str, str] = {}
    for nickname in present:
        name = known.player(names.checked(nickname)).name
        if names.key(name) in people:
            raise Worded("pages.problems.named_twice", name=name)
        people[names.key(name)] = name

    in_a_row, played = dict.fromkeys(people, 0), dict.fromkeys(people, 0)
    for record in tonight:
        if record.finished and record.names:
            seated = {names.key(known.player(name).name) for name in record.names.values()}
            for person in people:
                in_a_row[person] = in_a_row[person] + 1 if person in seated else 0
                played[person] += person in seated
    queue = sorted(dice.sample(list(people), len(people)), key=lambda person: (in_a_row[person], played[person]))
    drawn = zip(dice.sample(range(1, seats + 1), seats), queue, strict=False)
    return Seating({seat: people[person] for seat, person in sorted(drawn)}, tuple(people[it] for it in queue[seats:]))
