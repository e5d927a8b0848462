"""`narrator demo`."""

import argparse
from contextlib import closing
from pathlib import Path

from narrator.cli import devices, flags
from narrator.host import faults
from narrator.host.demo import Aloud, Demo, Stage
from narrator.language.prerender import game_lines
from narrator.sound.recording import Recording
from narrator.sound.reports import Notice, Report
from narrator.sound.voice import Voice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_game(parser)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="write a .wav, .flac, .ogg or .mp3 in place of playing"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="another number plays another game")
    devices.add_speaker(parser)


def _notice(report: Report) -> None:
    if isinstance(report, Notice):
        faults.report(report.text)


def run(args: argparse.Namespace) -> int:
    store, rules = devices.settings_of(args), flags.rules_of(args)
    words, players = devices.language_of(args, store), flags.players_of(args, rules)
    chosen_set = flags.set_of(args, rules, players)
    devices.fetch_missing(words, store, listens=False)
    with closing(Voice.load(words, store.now.sound.voice)) as voice:
        if voice.reason:
            faults.report(f"{voice.reason}, so espeak-ng speaks.")
        stage: Stage
        if args.out:
            stage = Recording(args.out, voice, store.now.sound, _notice, args.seed)
        else:
            voice.prepare(game_lines(words, rules))
            stage = Aloud(voice, store.now.sound)
        with closing(stage):
            demo = Demo(rules, players, words, stage, args.seed)
            if chosen_set:
                demo.table.submit(chosen_set)
            demo.run()
    return 0
