#!/usr/bin/env python3
"""Fits narrator/hearing/weights.npz, and prints what it gives on hosts who were left out. See docs/learning.md.

hearing_bench/people.py describes the two folders.
"""

import argparse
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from hearing_bench import hosts, people, training, trials, voice_space
from hearing_bench.trials import Trial, Trials
from hearing_bench.voices import Sound, Studio, at_level

from narrator import folders
from narrator.hearing import scorer
from narrator.hearing.learned.encoder import load_encoder
from narrator.hearing.learned.matching import CLEAR_MARGIN

TUNING_PEOPLE = 12
"""The other people of that folder are kept for reporting."""
SPACE_READERS = 68
"""The other readers must be strangers to the voice space, since the scorers are fitted on them."""
PIPER = ("piper:en_US-ljspeech-medium", "piper:en_US-john-medium")
VOICES = {
    **dict.fromkeys(("flite:awb", "flite:kal16", *PIPER), hosts.WAYS[:2]),
    **dict.fromkeys(("flite:awb", PIPER[0]), hosts.WAYS),
    **dict.fromkeys(("espeak:en-us+m2", "espeak:en+f4"), hosts.WAYS[:1]),
}
FOLDS = 3
THRESHOLDS = {"words": 0.25, "speaker": -1.0, "any_words": -1.5, "change": 2.4}
"""In log odds. They were chosen on the tuning people, with wrong commands counting for more than missed ones."""

Gathered = dict[str, list[Trials]]


class Row(NamedTuple):
    who: str
    signs: Sequence[float]
    right: bool


def kept(file: Path, make: Callable[[], Any]) -> Any:
    if not file.exists():
        file.write_bytes(pickle.dumps(make()))
    return pickle.loads(file.read_bytes())


def tuning_hosts(args: argparse.Namespace, talk: Sound) -> Iterator[tuple[str, hosts.Host]]:
    speakers, readers = people.in_folder(args.people)[:TUNING_PEOPLE], people.in_folder(args.readers)[SPACE_READERS:]
    for path in speakers:
        for way in hosts.WAYS:
            yield f"{path.stem} {way}", hosts.spliced(path, speakers, talk, way, args.work, sizes=0.07)
    for path in readers:
        yield f"{path.stem} reader", hosts.reader(path, readers, talk)
    studio = Studio(args.voices, args.cache)
    for voice, ways in VOICES.items():
        for way in ways:
            yield (
                f"{voice} {way}",
                hosts.synthetic(studio, "tuning", voice, [it for it in VOICES if it != voice], talk, way),
            )


def evidence(name: str, host: hosts.Host, work: Path) -> list[Trials]:
    encoder = load_encoder()
    taught = kept(work / f"{name}.t", partial(host.taught, encoder))
    return [trials.gathered(evening, encoder, host.language, taught) for evening in host.evenings()]


def rows_for(name: str, gathered: Gathered) -> Iterator[Row]:
    for host, evenings in gathered.items():
        who = host.split()[0]
        if name == "change":
            yield from (Row(who, signs, right) for it in evenings for signs, right, _ in it.breaks)
        for it in (it for evening in evenings for it in evening.utterances if name in it.signs):
            if it.right or (it.kind == "player") != (name == "words"):
                yield Row(who, it.signs[name], it.right)


def trained(name: str, rows: Iterable[Row]) -> training.Weights:
    _, signs, right = map(np.array, zip(*rows, strict=True))
    weights = training.train(signs, right)
    weights["odds.bias"] -= THRESHOLDS[name]
    return {f"{name}.{part}": it for part, it in weights.items()}


def held_out(gathered: Gathered) -> Iterator[Trials]:
    """Each evening, while the scorers in force are ones that were fitted on other people."""
    everybody = sorted({host.split()[0] for host in gathered})
    for fold in (everybody[first::FOLDS] for first in range(FOLDS)):
        for name in THRESHOLDS:
            scorer.fitted().update(trained(name, (row for row in rows_for(name, gathered) if row.who not in fold)))
        yield from (evening for host in gathered if host.split()[0] in fold for evening in gathered[host])


def is_obeyed(trial: Trial) -> bool:
    needed = ("words", "speaker") if "words" in trial.signs else ("any_words",)
    return (
        bool(trial.signs) and trial.margin > CLEAR_MARGIN and all(scorer.odds(it, trial.signs[it]) > 0 for it in needed)
    )


def report(evenings: Iterable[Trials]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for evening in evenings:
        tally = tallies[evening.name]
        for it in evening.utterances:
            tally[f"{it.kind} said"] += 1
            tally["wrong" if it.kind == "command" and not it.right else it.kind] += is_obeyed(it)
        inside = [signs for signs, right, is_inside in evening.breaks if is_inside and not right]
        tally.update({"cut said": len(inside), "cut": int((scorer.odds("change", inside) > 0).sum()) if inside else 0})
    for name, tally in sorted(tallies.items()):
        counts = (f"{kind} {tally[kind]} of {tally[f'{kind} said']}" for kind in ("command", "near", "player", "cut"))
        print(f"{name}: {', '.join(counts)}, wrong {tally['wrong']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, help="the folder of people who say single words")
    parser.add_argument("readers", type=Path, help="the folder of people who read sentences")
    parser.add_argument("work", type=Path, help="a folder for what has been computed; empty it to start afresh")
    parser.add_argument("--voices", type=Path, default=folders.voices(), help="the folder of Piper voices")
    parser.add_argument("--cache", type=Path, default=folders.cache() / "bench", help="where rendered speech is kept")
    args = parser.parse_args()
    speakers, readers = people.in_folder(args.people), people.in_folder(args.readers)
    if len(speakers) < TUNING_PEOPLE or len(readers) < SPACE_READERS + 10:
        parser.error(f"{TUNING_PEOPLE} people and {SPACE_READERS + 10} readers are needed")
    args.work.mkdir(parents=True, exist_ok=True)
    talk = np.concatenate([at_level(it, -26) for path in readers[:64] for it in people.all_said(path)[3:5]])

    weights = kept(
        args.work / "space", partial(voice_space.fit, readers[:SPACE_READERS], speakers[:TUNING_PEOPLE], talk)
    )
    scorer.fitted().update({name: it.astype(np.float32) for name, it in weights.items()})
    gathered = {
        name: kept(args.work / f"{name}.r", partial(evidence, name, host, args.work))
        for name, host in tuning_hosts(args, talk)
    }
    for name in THRESHOLDS:
        weights |= trained(name, rows_for(name, gathered))
    np.savez(scorer.FILE, **weights)
    print("With each host left out of the fit, and each turn cut where it truly ends: what was obeyed, and how many")
    print("of the breaks inside the host's own speech would have been taken for a change of speaker.")
    report(held_out(gathered))


if __name__ == "__main__":
    main()
