"""Seeded recordings of a host's microphone in simulated rooms."""

import random
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import signal

from hearing_bench.voices import RATE, Sound, Studio, at_level
from narrator.hearing.learned.rooms import repitched

HOST_DBFS = -26
_TUNING = ("piper:en_US-ljspeech-medium", "piper:en_US-john-medium", "flite:awb", "flite:kal16")
_ACCENTED = ("piper:en_US-ljspeech-medium/en-gb-x-rp", "piper:en_US-john-medium/en-gb-x-rp")
_REPORTING = ("piper:en_GB-cori-high", "flite:slt", "flite:rms")
HOSTS = {"tuning": (*_TUNING, *_ACCENTED), "reporting": _REPORTING}
PLAYERS = {"tuning": (*_TUNING, "espeak:en-us"), "reporting": (*_REPORTING, "espeak:en-gb")}
ROOMS = {"quiet": (0, 0), "speech": (1, 20), "uproar": (4, 12)}
"""How many players talk at once, and how many dB below the host they are together."""
TALK = tomllib.loads(Path(__file__).with_name("talk.toml").read_text(encoding="utf-8"))
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
PLAIN = {
    "thank you": "next",
    "pass": "next",
    "next player": "next",
    "accepted": "accepted",
    "withdrawn": "withdraw",
    "no votes": "votes 0",
    "one vote": "votes 1",
    "pause the game": "pause",
    "resume the game": "resume",
    "more time": "more time",
    "repeat that": "repeat",
    "undo that": "undo",
}
NUMBERED = {
    "number {} accepted": "nominate {}",
    "foul number {}": "foul {}",
    "remove number {}": "remove {}",
    "number {} is killed": "killed {}",
    "{} votes": "votes {}",
}

Label = tuple[float, float, str]
"""The start and end of a phrase in seconds, and its command in the console's short form, or its text."""


@dataclass(frozen=True)
class Scene:
    kind: str
    sound: Sound
    labels: list[Label]
    voice: str = ""
    remarks: Sequence[Label] = ()
    """What the host says that is no command."""
    lines: Sequence[Label] = ()
    """What the narrator says."""
    played: Sound | None = None
    """What the speaker is given."""


class Stage:
    """One host at one microphone in one room, all drawn from the seed."""

    def __init__(self, studio: Studio, split: str, voice: str, seed: int) -> None:
        self.studio, self.split, self.voice = studio, split, voice
        self.random = random.Random(f"{split} {voice} {seed}")
        self._noise = np.random.default_rng(self.random.getrandbits(32))
        self._reverb_s = self.random.uniform(0.3, 0.7)
        self._level = HOST_DBFS + self.random.uniform(-2, 2)
        self._pitch = self.random.uniform(0.94, 1.06)
        self._tilt = self.random.uniform(-0.3, 0.5)
        self._low_cut = self.random.uniform(60, 200)
        # Half of the hosts have a dull voice, or a microphone beside the cheek.
        self._dullness = self._noise.choice((0, self._noise.uniform(0.4, 0.85)))
        self._close = self.response(direct_db=self.random.uniform(12, 22))

    def response(self, direct_db: float) -> Sound:
        """A room's impulse response, with the direct sound this far above the reverberation."""
        time = np.arange(int(self._reverb_s * RATE)) / RATE
        tail = self._noise.standard_normal(len(time)) * 10 ** (-3 * time / self._reverb_s) * (time > 0.004)
        tail *= 10 ** (-direct_db / 20) / np.linalg.norm(tail)
        tail[0] = 1
        return tail.astype(np.float32)

    def commands(self, count: int) -> list[tuple[str, str]]:
        forms = [*PLAIN.items(), *NUMBERED.items(), *NUMBERED.items(), *NUMBERED.items()]
        chosen = []
        for phrase, command in (self.random.sample(forms, len(forms)) * count)[:count]:
            number = self.random.randint(2 if phrase == "{} votes" else 1, 10)
            chosen.append((phrase.format(NUMBERS[number - 1]), command.format(number)))
        return chosen

    def host(
        self, lines: list[tuple[str, str]], gap_s: tuple[float, float], paces: Sequence[float] = (0.85, 1.0, 1.15)
    ) -> tuple[Sound, list[Label]]:
        """The host saying each text in turn."""
        parts, labels, position = [], [], 0
        for text, command in lines:
            if command:
                dry = self.studio.say(self.voice, f"{text.capitalize()}.", self.random.choice(paces))
            else:
                dry = self.studio.say(self.voice, text)
            dry = self._voiced(dry)
            gap = int(self.random.uniform(*gap_s) * RATE)
            parts += [np.zeros(gap, np.float32), at_level(dry, self._level + self.random.uniform(-2.5, 2.5))]
            labels.append(((position + gap) / RATE, (position + gap + len(dry)) / RATE, command or text))
            position += gap + len(dry)
        track = np.concatenate([*parts, np.zeros(RATE, np.float32)])
        return signal.oaconvolve(track, self._close)[: len(track)], labels

    def _voiced(self, dry: Sound) -> Sound:
        return signal.lfilter([1], [1, -self._dullness], self._colour(repitched(dry, self._pitch)))

    def table(self, samples: int, players: int, below_db: float) -> Sound:
        """Players who talk without end, over the hum of the room and the hiss of the microphone."""
        hiss = at_level(signal.lfilter([1], [1, -0.9], self._noise.standard_normal(samples)), -62)
        hiss += at_level(self._noise.standard_normal(samples), -68)
        if not players:
            return hiss
        talk = sum(self._player(samples) for _ in range(players))
        return hiss + at_level(self._colour(talk), self._level - below_db)

    def _player(self, samples: int) -> Sound:
        parts, length = [], 0
        while length < samples:
            voice = self.random.choice(PLAYERS[self.split])
            for text in self.random.sample(TALK["players"], 4):
                said = self.studio.say(voice, text) * 10 ** (self.random.uniform(-2, 2) / 20)
                parts += [said, np.zeros(int(self.random.uniform(0.15, 0.8) * RATE), np.float32)]
                length += len(said) + len(parts[-1])
        return signal.oaconvolve(np.concatenate(parts), self.response(self.random.uniform(-3, 5)))[:samples]

    def _colour(self, sound: Sound) -> Sound:
        high_pass = signal.butter(2, self._low_cut, "highpass", fs=RATE)
        return signal.lfilter([1, -self._tilt], [1], signal.lfilter(*high_pass, sound))

    def noises(self, count: int) -> Scene:
        """Coughs, knocks, hums and laughs, as loud as the host."""
        parts, remarks = [], []
        for _ in range(count):
            time = np.arange(int(self.random.uniform(0.15, 0.9) * RATE)) / RATE
            breath = self._noise.standard_normal(len(time))
            voice = signal.sawtooth(2 * np.pi * self.random.uniform(90, 280) * time * (1 - time / 8))
            sound = self.random.choice((breath, voice, voice + breath / 2))
            for low, high in ((250, 900), (900, 2200), (2200, 5000))[: self.random.randint(1, 3)]:
                sound = sound / 8 + signal.lfilter(*signal.iirpeak(self.random.uniform(low, high), 4, fs=RATE), sound)
            beats = time % self.random.choice((0.18, 0.3, 1.0))
            sound *= np.exp(-beats / self.random.uniform(0.03, 0.4)) * np.minimum(beats / 0.01, 1)
            start = sum(map(len, parts)) / RATE + 1
            parts += [np.zeros(RATE), at_level(sound, self._level)]
            remarks.append((start, start + time[-1], "a noise"))
        track = signal.oaconvolve(np.concatenate(parts), self._close)
        return Scene("noises", (track + self.table(len(track), 0, 0)).astype(np.float32), [], remarks=remarks)

    def scene(
        self, kind: str, lines: list[tuple[str, str]], room: str, gap_s: tuple[float, float] = (1.2, 2.0)
    ) -> Scene:
        track, labels = self.host(lines, gap_s)
        sound = (track + self.table(len(track), *ROOMS[room])).astype(np.float32)
        commands = [label for label, (_, command) in zip(labels, lines, strict=True) if command]
        return Scene(kind, sound, commands, self.voice, [label for label in labels if label not in commands])


def host_scenes(studio: Studio, split: str, takes: int) -> Iterator[Scene]:
    """For each voice and take: 27 commands in each room, the host's chatter, and noises."""
    chatter = [(text, "") for text in TALK["chatter"][split == "reporting" :: 2]]
    for take in range(takes):
        yield Stage(studio, split, "", take).noises(60)
        for voice in HOSTS[split]:
            for number, room in enumerate(ROOMS):
                stage = Stage(studio, split, voice, 10 * take + number)
                yield stage.scene(room, stage.commands(27), room)
            yield Stage(studio, split, voice, 10 * take + 9).scene("chatter", chatter, list(ROOMS)[take % len(ROOMS)])


def table_scenes(studio: Studio, split: str, minutes: int) -> Iterator[Scene]:
    """One to four players, 20 dB below a host who says nothing."""
    for seed in range(0, minutes, 2):
        stage = Stage(studio, split, "", seed)
        yield Scene("table talk", stage.table(120 * RATE, 1 + seed // 2 % 4, 20).astype(np.float32), [])
