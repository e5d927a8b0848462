#!/usr/bin/env python3
"""Ten recorded people at one simulated microphone, who move, overlap and interrupt. See docs/hearing.md.

hearing_bench/people.py describes the folder.
"""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from hearing_bench import hosts, people
from hearing_bench.evenings import Evening
from hearing_bench.voices import RATE

from narrator.hearing import Heard, HearingSettings
from narrator.hearing.learned.encoder import load_encoder
from narrator.hearing.learned.recogniser import Learned
from narrator.hearing.listener import Listener
from narrator.hearing.recording import daytime_commands, hear

LATEST_S = 2
KINDS = ("command", "player", "near", "aside", "opening")


def listen(listener: Listener, evening: Evening, tally: Counter, delays: list[float], *, follows: bool) -> None:
    tally.update(f"{it.kind} said" for it in evening.said)
    waiting, began = list(evening.said), time.process_time()
    for at, report in hear(listener, [evening.sound]):
        if isinstance(report, Heard):
            said = min(evening.said, key=lambda it: abs(it.end - report.ended))
            is_right = said in waiting and said.command == str(report.command) and at < said.end + LATEST_S
            tally["command" if is_right else "wrong" if said.kind in ("command", "talk", "remark") else said.kind] += 1
            if is_right:
                waiting.remove(said)
                delays.append(at - said.end)
            if follows and is_right:  # The host undoes the others.
                listener.stood(report.began)
    tally.update({"cpu": time.process_time() - began, "seconds": len(evening.sound) / RATE})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hosts", type=int, nargs=2, default=(12, None), metavar=("FROM", "TO"))
    parser.add_argument("--compare", action="store_true", help="also without following the host's voice in play")
    args = parser.parse_args()
    files, encoder = people.in_folder(args.folder), load_encoder()
    tallies, delays = defaultdict(Counter), defaultdict(list)
    for path in files[slice(*args.hosts)]:
        with tempfile.TemporaryDirectory() as scratch:
            host = hosts.spliced(path, files, np.zeros(1), "table", Path(scratch))
        learned = Learned(host.taught(encoder), encoder)
        for evening in host.evenings():
            for follows in (True, False)[: 1 + args.compare]:
                listener = Listener(host.language, HearingSettings(player_hints=False), learned)
                listener.listen_for(daytime_commands(host.language))
                name = evening.name + ", not following" * (not follows)
                listen(listener, evening, tallies[name], delays[name], follows=follows)
    for name, tally in tallies.items():
        counts = (f"{kind} {tally[kind]} of {tally[f'{kind} said']}" for kind in KINDS)
        speed = f"p95 {np.percentile(delays[name], 95):.2f} s, CPU {tally['cpu'] / tally['seconds']:.1%}"
        print(f"{name}: {', '.join(counts)}, wrong {tally['wrong']}; {speed}")


if __name__ == "__main__":
    main()
