#!/usr/bin/env python3
"""Fit the weights in narrator/hearing/sphinx.py, by logistic regression on the benchmark's tuning voices."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from hearing_bench import scenes
from hearing_bench.voices import Studio
from scipy.optimize import minimize

from narrator import folders, language
from narrator.hearing.audio import FRAME, FRAME_S
from narrator.hearing.gate import Gate, Utterance
from narrator.hearing.recording import daytime_commands
from narrator.hearing.sphinx import Sphinx
from narrator.hearing.verifier.evidence import Evidence
from narrator.hearing.vocabulary import Vocabulary

SHRINKAGE = 0.3
LONGEST_REMARK_S = 1.5
"""Longer remarks are never in doubt."""


def utterances(scene: scenes.Scene) -> Iterator[tuple[Utterance, str | None]]:
    """Each whole phrase or remark that the gate finds, with its command. A part of either is left out."""
    gate = Gate(scenes.HOST_DBFS)
    frames = scene.sound[: len(scene.sound) // FRAME * FRAME].reshape(-1, FRAME)
    found = [one for number, frame in enumerate(frames, 1) if (one := gate.step(frame, number * FRAME_S))]
    for label in (*scene.labels, *scene.remarks):
        start, end, command = label
        whole = [one for one in found if abs(one.began - start) < 0.4 and abs(one.ended - end) < 0.4]
        if whole and label in scene.labels:
            yield whole[-1], command
        elif whole and end - start < LONGEST_REMARK_S:
            yield whole[-1], None


def fit(evidence: np.ndarray, said: np.ndarray) -> tuple[np.ndarray, float]:
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0)
    signed = np.c_[(evidence - mean) / spread, np.ones(len(said))] * np.where(said, 1, -1)[:, None]
    best = minimize(lambda w: np.logaddexp(0, -signed @ w).sum() + SHRINKAGE / 2 * w @ w, np.zeros(signed.shape[1])).x
    return best[:-1] / spread, best[-1] - best[:-1] @ (mean / spread)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=3)
    parser.add_argument("--voices", type=Path, default=folders.voices(), help="the folder of Piper voices")
    parser.add_argument("--cache", type=Path, default=folders.cache() / "bench", help="where rendered speech is kept")
    args = parser.parse_args()

    english = language.load("en")
    sphinx = Sphinx(english.decoys)
    grammar = Vocabulary(english, sphinx.spelling, wake_word=False).grammar(daytime_commands(english))
    rows = []
    for scene in scenes.host_scenes(Studio(args.voices, args.cache), "tuning", args.takes):
        for utterance, command in utterances(scene):
            finding = sphinx.examine(utterance, grammar)
            if finding:
                heard = grammar.phrases[finding.phrase]
                rival = max(score for phrase, score in finding.scores.items() if grammar.phrases[phrase] != heard)
                lead = finding.scores[finding.phrase] - rival
                rows.append((finding.evidence, command is not None, str(heard) == command, lead, scene.kind))

    evidence, said, right, leads, kinds = map(np.array, zip(*rows, strict=True))
    # A wrong seat is for the lead over its rival to catch, not for these weights.
    weights, bias = fit(evidence[right | ~said], said[right | ~said])
    print(f"WEIGHTS = {Evidence(*(float(f'{weight:.3g}') for weight in weights))}\nBIAS = {bias:.2f}")
    odds = evidence @ weights + bias
    for least in np.arange(-1, 3.1, 0.5):
        passed = ", ".join(f"{kind} {np.mean((right & (odds > least))[kinds == kind]):.0%}" for kind in scenes.ROOMS)
        print(f"odds over {least:4}: {passed}; {(odds[~said] > least).sum()} of {(~said).sum()} remarks")
    print("Leads of wrong commands over their rivals:", np.sort(leads[said & ~right]).round())
    for kind in scenes.ROOMS:
        low = np.percentile(leads[right & (kinds == kind)], [1, 5, 10, 20]).round()
        print(f"Leads of right commands in {kind}, at 1, 5, 10 and 20%: {low}")


if __name__ == "__main__":
    main()
