"""The additions to one game, over all copies of its journal.

Each copy only grows, and the game's record is made from the additions of all of them. An addition that is copied to
another journal keeps its `order`, so the last word on a subject is the same whichever copy came first.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec

from narrator.game.public import GameOver
from narrator.records import additions
from narrator.records.additions import Addition, Ended, Extra, Kept, Name, Names, Rated, Result, SatOut, SetAside
from narrator.table.entries import Entry

Entries = Sequence[Entry]
_OF_THE_END = (Result, Ended)
"""An undo that reopens the game takes these with it."""


class Subject(NamedTuple):
    kind: str
    seat: int | None


class _Made(NamedTuple):
    order: int
    addition: Addition
    copied: bool
    """It was made in another copy."""

    @property
    def subject(self) -> Subject:
        return subject_of(self.addition)

    def rank(self) -> tuple[int, bytes]:
        return self.order, msgspec.json.encode(self.addition)


def subject_of(addition: Addition) -> Subject:
    return Subject(str(addition.__struct_config__.tag), getattr(addition, "seat", None))


def ends_game(entry: Entry) -> bool:
    return any(event.kind == GameOver.kind for event in entry.events)


def _stored(entries: Entries) -> Iterator[_Made]:
    ended_at, latest = next((it.n for it in reversed(entries) if ends_game(it)), len(entries)), 0
    for entry in entries:
        if entry.note is not None and (addition := additions.read(entry.note)):
            order = msgspec.convert(entry.note.get("order", max(entry.n, latest + 1)), int)
            latest = max(latest, order)
            if entry.n > ended_at or not isinstance(addition, _OF_THE_END):
                yield _Made(order, addition, "order" in entry.note)


def _by_seat(stored: Iterable[_Made]) -> list[_Made]:
    """A list of names stands for the seats that it changed, so that two copies can each correct one."""
    made: list[_Made] = []
    for one in stored:
        if not isinstance(one.addition, Names):
            made.append(one)
            continue
        before = {it.subject: it.addition for it in sorted(made, key=_Made.rank)}
        seats = max((it.seat for it in before.values() if isinstance(it, Name)), default=0)
        seated = enumerate(zip_longest(one.addition.names, range(seats)), 1)
        parts: list[Addition] = [Name(seat, name) for seat, (name, _) in seated]
        parts.append(SatOut(one.addition.sat_out))
        for part in parts:
            blank = Name(part.seat, None) if isinstance(part, Name) else SatOut(())
            if before.get(subject_of(part), blank) != part:
                made.append(one._replace(addition=part))
    return made


def in_order(entries: Entries) -> list[Addition]:
    """One journal's additions, the last word last. Raises `ValueError` for a note that cannot be read."""
    made = list(_stored(entries))
    if any(it.copied for it in made):
        made = sorted(_by_seat(made), key=_Made.rank)
    return [it.addition for it in made]


def _identified(entries: Entries) -> dict[Hashable, _Made]:
    """Points add up, so the same award on two copies must be known as one, wherever it stands in them."""
    found: dict[Hashable, _Made] = {}
    times = Counter[Addition]()
    for it in _by_seat(_stored(entries)):
        times[it.addition] += 1
        found[it.addition, times[it.addition] if isinstance(it.addition, Extra) else it.order] = it
    return found


def moves(entries: Entries) -> list[tuple[object, ...]]:
    return [(entry.command, entry.events) for entry in entries if entry.note is None]


def continues(whole: Entries, other: Entries) -> bool:
    """Whether a copy holds all the moves of another. It does not if the game went on at two machines."""
    theirs = moves(other)
    return moves(whole)[: len(theirs)] == theirs


def _of_all(journals: Sequence[Entries]) -> list[dict[Hashable, _Made]]:
    counts = [len(moves(it)) for it in journals]
    return [
        {
            identity: it
            for identity, it in _identified(entries).items()
            if count == max(counts) or not isinstance(it.addition, _OF_THE_END)
        }
        for entries, count in zip(journals, counts, strict=True)
    ]


def missing(own: Entries, others: Sequence[Entries]) -> list[dict[str, Any]]:
    """The notes that give a journal every amendment of the others."""
    have, *theirs = _of_all([own, *others])
    found = {identity: it for made in theirs for identity, it in made.items() if identity not in have}
    amendments = (it for it in found.values() if not isinstance(it.addition, Kept | SetAside))
    return [{**additions.stored(it.addition), "order": it.order} for it in sorted(amendments, key=_Made.rank)]


def adds_to(journal: Entries, others: Sequence[Entries]) -> bool:
    """Whether a journal holds a move or an amendment that none of the others has."""
    fullest = max(others, key=lambda it: len(moves(it)), default=())
    if not any(continues(it, journal) for it in others):
        return True
    return len(missing(fullest, [*others, journal])) > len(missing(fullest, others))


def disputes(journals: Sequence[Entries]) -> list[Subject]:
    """What two copies amended differently, each unaware of the other, with no later word from someone who saw both."""
    own: dict[Hashable, _Made] = {}
    answered: set[Hashable] = set()
    for made in _of_all(journals):
        seen: dict[Subject, set[Hashable]] = defaultdict(set)
        for identity, it in made.items():
            if not it.copied:
                own[identity] = it
                confirms_all = isinstance(it.addition, Kept) or (isinstance(it.addition, Rated) and it.addition.rated)
                answered.update(*(seen.values() if confirms_all else [seen[it.subject]]))
            seen[it.subject].add(identity)
    last_words: dict[Subject, set[Addition]] = defaultdict(set)
    for identity, it in own.items():
        if identity not in answered and isinstance(it.addition, additions.Amendment | Name):
            # Equal points for different reasons are two awards. Any other equal amendments agree.
            plain = isinstance(it.addition, Extra | Name)
            last_words[it.subject].add(it.addition if plain else msgspec.structs.replace(it.addition, why=""))
    return sorted((subject for subject, words in last_words.items() if len(words) > 1), key=str)


def restated(chosen: Entries, whole: Entries, subjects: Iterable[Subject]) -> Iterator[Addition]:
    """The additions that bring the united journal to what one copy says on these subjects."""

    def about(entries: Entries, subject: Subject) -> list[Addition]:
        return [it.addition for it in sorted(_by_seat(_stored(entries)), key=_Made.rank) if it.subject == subject]

    def awarded(entries: Entries, subject: Subject) -> float:
        return sum(it.points for it in about(entries, subject) if isinstance(it, Extra))

    for subject in subjects:
        if subject.kind != Extra.__struct_config__.tag:
            yield from about(chosen, subject)[-1:]
        elif subject.seat and (change := round(awarded(chosen, subject) - awarded(whole, subject), 2)):
            yield Extra(subject.seat, change)
