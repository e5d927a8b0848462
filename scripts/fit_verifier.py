#!/usr/bin/env python3
"""Fit the weights in narrator/hearing/sphinx.py, by logistic regression on the benchmark's tuning voices."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from hearing_bench import regression, scenes
from hearing_bench.voices import Studio

from narrator import folders, language
from narrator.hearing.audio import FRAME, FRAME_S
from narrator.hearing.gate import Gate, Utterance
from narrator.hearing.models import moonshine_folder
from narrator.hearing.moonshine import Moonshine
from narrator.hearing.recogniser import Grammar
from narrator.hearing.recording import daytime_commands
from narrator.hearing.sphinx import Sphinx, seconded
from narrator.hearing.verifier.evidence import BestPhrase
from narrator.hearing.vocabulary import Vocabulary

SHRINKAGE = 0.3
OBEYED_REMARKS = {"ALONE": 0.06, "SECONDED": 0.02}
"""The share that may pass as commands. Most of the remarks are written to be one sound away from a command."""
LONGEST_REMARK_S = 1.5
"""Longer remarks are never in doubt."""


def utterances(scene: scenes.Scene) -> Iterator[tuple[Utterance, str | None]]:
    """Each whole phrase or remark that the gate finds, with its command. A part of either is left out."""
    gate = Gate(scenes.HOST_DBFS)
    frames = scene.sound[: len(scene.sound) // FRAME * FRAME].reshape(-1, FRAME)
    found = []
    for number, frame in enumerate(frames, 1):
        gate.step(frame, number * FRAME_S)
        found += filter(None, [gate.whole()])
    for label in (*scene.labels, *scene.remarks):
        start, end, command = label
        whole = [one for one in found if abs(one.began - start) < 0.4 and abs(one.ended - end) < 0.4]
        if whole and label in scene.labels:
            yield whole[-1], command
        elif whole and end - start < LONGEST_REMARK_S:
            yield whole[-1], None


def row(finding: BestPhrase, grammar: Grammar, command: str | None, kind: str) -> tuple:
    heard = grammar.phrases[finding.phrase]
    rival = max((score for one, score in finding.scores.items() if grammar.phrases[one] != heard), default=-np.inf)
    return finding.evidence, command is not None, str(heard) == command, finding.scores[finding.phrase] - rival, kind


def report(name: str, rows: list[tuple], remarks: int) -> None:
    evidence, said, right, leads, kinds = map(np.array, zip(*rows, strict=True))
    # A wrong seat is for the lead over its rival to catch, not for these weights.
    weights = regression.fit(evidence[right | ~said], said[right | ~said], SHRINKAGE)
    bias = -np.sort(evidence[~said] @ weights)[-int(OBEYED_REMARKS[name] * remarks) - 1]
    print(f"\nWEIGHTS_{name} = Evidence{tuple(float(f'{weight:.3g}') for weight in weights)}\nBIAS_{name} = {bias:.2f}")
    odds = evidence @ weights + bias
    for least in np.arange(-1, 1.6, 0.5):
        passed = ", ".join(f"{kind} {np.mean((right & (odds > least))[kinds == kind]):.0%}" for kind in scenes.ROOMS)
        print(f"odds over {least:5}: {passed}; {(odds[~said] > least).sum()} of {remarks} remarks")
    print("Leads of wrong commands over their rivals:", np.sort(leads[said & ~right & (odds > 0)]).round())
    for kind in scenes.ROOMS:
        low = np.percentile(leads[right & (odds > 0) & (kinds == kind)], [1, 5, 10, 20], method="lower").round()
        print(f"Leads of right commands in {kind}, at 1, 5, 10 and 20%: {low}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=3)
    parser.add_argument("--voices", type=Path, default=folders.voices(), help="the folder of Piper voices")
    parser.add_argument("--cache", type=Path, default=folders.cache() / "bench", help="where rendered speech is kept")
    args = parser.parse_args()

    english = language.load("en")
    sphinx, moonshine = Sphinx(english.decoys), Moonshine(moonshine_folder())
    grammar = Vocabulary(english, sphinx.spelling, wake_word=False).grammar(daytime_commands(english))
    alone, both, remarks = [], [], 0
    for scene in scenes.host_scenes(Studio(args.voices, args.cache), "tuning", args.takes):
        remarks += len(scene.remarks) * (scene.kind == "chatter")
        for utterance, command in utterances(scene):
            if finding := sphinx.examine(utterance, grammar):
                alone.append(row(finding, grammar, command, scene.kind))
                both.append(row(seconded(finding, moonshine, utterance), grammar, command, scene.kind))
    report("ALONE", alone, remarks)
    report("SECONDED", both, remarks)


if __name__ == "__main__":
    main()
