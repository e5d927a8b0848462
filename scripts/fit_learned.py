#!/usr/bin/env python3
"""Fits the weights in narrator/hearing/learned/matching.py, and prints them with what they give.

It uses the benchmark's tuning voices, and the first twelve people of a folder that hearing_bench/people.py describes.
The other people are kept for reporting.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from hearing_bench import people, regression, scenes, trials
from hearing_bench.voices import RATE, Studio
from numpy.typing import NDArray

from narrator import folders, language
from narrator.hearing.learned.matching import Matcher
from narrator.hearing.learned.recogniser import Learned, load_encoder
from narrator.hearing.learned.signs import Signs
from narrator.hearing.recording import daytime_commands
from narrator.hearing.vocabulary import Vocabulary

TUNING_PEOPLE = 12
HEARD = 0.945
"""The share of all the commands that the phrase's threshold lets through."""
LOST_TO_VOICE = 0.002
"""The share of those that the voice's threshold may refuse."""
REMARK_COST = 2
"""In missed commands."""
SHRINKAGE = 2
FOLDS = 4


@dataclass(frozen=True)
class Row:
    group: str
    host: str
    kind: str
    room: str
    right: bool
    signs: Signs | None
    """None if no weights could make the narrator obey."""


def measure(make: Callable[[], trials.Host]) -> list[Row]:
    host, encoder = make(), load_encoder()
    words = language.load(host.language)
    vocabulary = Vocabulary(words, Learned(host.templates, encoder).spelling, wake_word=False)
    phrases = vocabulary.grammar(daytime_commands(words)).phrases
    matcher, rows = Matcher(phrases, host.templates.columns), []
    for trial in host.trials:
        heard = trial.utterance
        match = heard and matcher.match(heard, encoder.encode(heard.samples * heard.gain), host.templates)
        signs = match.signs if match and match.clear else None
        right = bool(signs) and trial.kind == "command" and str(phrases[match.phrase]) == trial.said
        # An accent is the same voice, and must not be on both sides of a fold.
        rows.append(Row(host.group, host.name.partition("/")[0], trial.kind, trial.room, right, signs))
    return rows


@dataclass(frozen=True)
class Weighing:
    weights: NDArray
    bias: float

    def odds(self, rows: list[Row]) -> NDArray:
        return np.array([np.dot(self.weights, row.signs) + self.bias if row.signs else -np.inf for row in rows])


def weighing(right: list[Row], others: list[Row], cost: float, refused: float) -> Weighing:
    """Tells `right` from `others`, and refuses this share of `right`."""
    signs = np.array([row.signs for row in right + others])
    said = np.arange(len(signs)) < len(right)
    weights = regression.fit(signs, said, SHRINKAGE, cost).round(2)
    return Weighing(weights, -round(float(np.quantile(signs[said] @ weights, refused)), 2))


def above(odds: float, by: Weighing, rows: list[Row]) -> list[Row]:
    return [row for row, its in zip(rows, by.odds(rows), strict=True) if its > odds]


def fit(rows: list[Row]) -> tuple[Weighing, Weighing]:
    """For the phrase, and for the voice."""
    right = [row for row in rows if row.right]
    players = [row for row in rows if row.signs and row.kind == "player"]
    others = [row for row in rows if row.signs and not row.right and row.kind != "player"]
    commands = sum(row.kind == "command" for row in rows)
    phrase = weighing(right, others, REMARK_COST, max(1 - HEARD * commands / len(right), 0))
    return phrase, weighing(above(0, phrase, right), above(0, phrase, players), 1, LOST_TO_VOICE)


def held_out(rows: list[Row]) -> list[Row]:
    """The rows that are obeyed, each by weights that were fitted on other hosts."""
    hosts, obeyed = sorted({row.host for row in rows}), []
    for fold in (hosts[first::FOLDS] for first in range(FOLDS)):
        phrase, voice = fit([row for row in rows if row.host not in fold])
        obeyed += above(0, voice, above(0, phrase, [row for row in rows if row.host in fold]))
    return obeyed


def report(rows: list[Row]) -> None:
    for name, fitted in zip(("PHRASE", "VOICE"), fit(rows), strict=True):
        print(f"_{name}_WEIGHTS = Signs{tuple(fitted.weights.tolist())}\n_{name}_BIAS = {fitted.bias}")
    print("\nWith each host left out of the fit:")
    obeyed = held_out(rows)

    def counted(**wanted: object) -> list[int]:
        return [sum(wanted.items() <= vars(row).items() for row in among) for among in (obeyed, rows)]

    for group in dict.fromkeys(row.group for row in rows):
        commands = partial(counted, group=group, kind="command")
        heard = [f"{commands(room=room, right=True)[0] / commands(room=room)[1]:.1%}" for room in scenes.ROOMS]
        others = ["{} {} of {}".format(kind, *counted(group=group, kind=kind)) for kind in ("near", "noise", "player")]
        print(f"{group}: heard {', '.join(heard)}; wrong {commands(right=False)[0]}; obeyed: {', '.join(others)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, help="the folder of recorded people")
    parser.add_argument("talk", type=Path, help="a few minutes of other people's speech, mono at 16 kHz")
    parser.add_argument("--voices", type=Path, default=folders.voices(), help="the folder of Piper voices")
    parser.add_argument("--cache", type=Path, default=folders.cache() / "bench", help="where rendered speech is kept")
    args = parser.parse_args()
    files = people.in_folder(args.people)[:TUNING_PEOPLE]
    if len(files) < TUNING_PEOPLE:
        parser.error(f"{args.people} has {len(files)} files named host-NN.json, and {TUNING_PEOPLE} are needed")
    talk, rate = soundfile.read(args.talk, dtype="float32")
    if rate != RATE or talk.ndim > 1:
        parser.error(f"{args.talk} is not mono at 16 kHz")

    studio = Studio(args.voices, args.cache)
    hosts = [
        partial(trials.synthetic, studio, it, narrow=narrow)
        for it in scenes.HOSTS["tuning"]
        for narrow in (False, True)
    ]
    for file in files:
        table = [other for other in files if other != file]
        hosts += [partial(trials.recorded, studio, file, table, talk, way) for way in trials.WAYS]
    report([row for host in hosts for row in measure(host)])


if __name__ == "__main__":
    main()
