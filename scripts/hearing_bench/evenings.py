"""Simulated evenings in which it is known who said what, and when."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hearing_bench import acoustics
from hearing_bench.people import Lines, Person
from hearing_bench.scenes import HOST_DBFS, ROOMS
from hearing_bench.voices import RATE, Sound
from narrator.hearing.learned.rooms import repitched


@dataclass(frozen=True)
class Said:
    kind: str
    """The host's `command`, `near` miss and `remark`; a command that ends a sentence (`aside`) or is its `opening`; a
    `player`'s command, and their `talk`."""
    command: str
    start: float
    end: float

    @property
    def by_host(self) -> bool:
        return self.kind not in ("player", "talk")


@dataclass(frozen=True)
class Evening:
    name: str
    sound: Sound
    said: list[Said]


class Place:
    """One microphone in one room. `direct_db` is high for a headset, and about 3 for the middle of a table."""

    def __init__(self, seed: str, direct_db: tuple[float, float], *, another_day: bool = False) -> None:
        self.random = random.Random(seed)
        self.chance = np.random.default_rng(self.random.getrandbits(32))
        self._direct_db, self._rings_s = direct_db, self.random.uniform(0.3, 0.55)
        self._microphone = acoustics.colour(self.chance, 1.5 * another_day)
        self._pitch = 1 + another_day * self.random.uniform(-0.05, 0.09)
        self._another_day = another_day
        self._seats: dict[Person, Sound] = {}

    def hears(self, person: Person, sound: Sound) -> tuple[Sound, int]:
        """The sound with its echoes, and its length without them. On another day people also move."""
        if person not in self._seats or (self._another_day and self.random.random() < 0.2):
            self._seats[person] = acoustics.room(self.chance, self.random.uniform(*self._direct_db), self._rings_s)
        if self._another_day:
            sound = repitched(sound, self._pitch * self.random.uniform(0.97, 1.03))
        level = HOST_DBFS + self.random.uniform(-3, 3)
        return acoustics.through(sound, self._microphone, self._seats[person], level), len(sound)

    def alone(self, person: Person, sound: Sound) -> Sound:
        """A take of a lesson."""
        padded = np.pad(self.hears(person, sound)[0], (RATE // 2, RATE // 4))
        return padded + acoustics.hiss(self.chance, len(padded), -66)


Turn = tuple[str, str, Person, Sound, float]
"""The kind, the command, who says it, the sound, and the seconds before the next turn."""


def _trimmed(sound: Sound) -> Sound:
    loud = np.flatnonzero(abs(sound) > 0.6 * sound.std())
    return sound[loud[0] : loud[-1]]


def _mixed(name: str, place: Place, turns: Sequence[Turn], talk: Sound, room: str) -> Evening:
    heard = [place.hears(person, sound) for _, _, person, sound, _ in turns]
    starts = np.cumsum(
        [3 * RATE, *(length + int(turn[-1] * RATE) for turn, (_, length) in zip(turns, heard, strict=True))]
    )
    sound, said = acoustics.hiss(place.chance, starts[-1] + 3 * RATE, place.random.uniform(-68, -60)), []
    for (kind, command, *_), (wet, length), start in zip(turns, heard, starts, strict=False):
        sound[start : start + len(wet)] += wet
        said.append(Said(kind, command, start / RATE, (start + length) / RATE))
    talkers, below_db = ROOMS[room]
    if talkers:
        sound += acoustics.babble(place.chance, talk, len(sound), talkers, HOST_DBFS - below_db)
    return Evening(name, sound, said)


def with_a_headset(
    name: str, place: Place, host: Person, players: Sequence[Person], lines: Lines, talk: Sound, room: str
) -> Evening:
    """Everything is said alone. The players have not been heard before, and are as loud as the host."""
    chance = place.random
    said = [
        ("command", command, host, line)
        for line, command in chance.sample(lines.commands, min(len(lines.commands), 40))
    ]
    said += [("near", "", host, line) for line in chance.sample(lines.near, min(len(lines.near), len(said) + 10))]
    said += [("player", "", chance.choice(players), line) for line, _ in chance.choices(lines.commands, k=20)]
    chance.shuffle(said)
    turns = [(kind, command, who, who.say(line), chance.uniform(1.2, 1.6)) for kind, command, who, line in said]
    return _mixed(name, place, turns, talk, room)


def at_a_table(
    name: str,
    place: Place,
    host: Person,
    players: Sequence[Person],
    lines: Lines,
    talk: Sound,
    room: str = "quiet",
    *,
    hasty: bool,
) -> Evening:
    """Everybody is equally loud. `hasty` people leave less of a gap, and one time in five they overlap."""
    chance = place.random

    def gap() -> float:
        return chance.uniform(-0.12, 0.5) if hasty else chance.uniform(0.3, 0.8)

    def talks(person: Person, after: float) -> Turn:
        return "remark" if person is host else "talk", "", person, person.talk(), after

    def exchange(kind: str) -> Iterator[Turn]:
        (line, command), player = chance.choice(lines.commands), chance.choice(players)
        yield talks(chance.choice(players), gap() + (kind == "player") * chance.choice((0, 1, 1)))
        if kind == "player":
            yield kind, "", player, player.say(line), 1.0
        elif kind == "aside":
            # A pause of a quarter of a second after a whole command ends it, so the one there is shorter.
            aside, rest = (_trimmed(sound) for sound in (host.say(line), host.talk()))
            if chance.random() < 0.6:
                yield "remark", "", host, rest, chance.choice((chance.uniform(0.02, 0.2), chance.uniform(0.1, 0.6)))
                yield kind, "", host, aside, gap() + 0.2
            else:
                yield "opening", "", host, aside, chance.uniform(0.02, 0.15)
                yield "remark", "", host, rest, gap()
        else:
            said = host.say(line if kind == "command" else chance.choice(lines.near))
            yield kind, command * (kind == "command"), host, said, gap() + 0.2

    turns = [talks(it, chance.uniform(0.1, 0.8)) for player in players for it in (*[player] * 4, host)]
    kinds = ["command"] * 30 + ["player"] * 22 + ["near"] * 10 + ["aside"] * 14
    turns += [turn for kind in chance.sample(kinds, len(kinds)) for turn in exchange(kind)]
    return _mixed(name, place, turns, talk, room)
