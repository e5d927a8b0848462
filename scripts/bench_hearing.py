#!/usr/bin/env python3
"""Measure the hearing on a seeded synthetic corpus, or on a club's own recordings. See docs/hearing.md."""

import os

# As in the recogniser's own process. It must be set before numpy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import itertools
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from hearing_bench import lessons, own_voice, recorded, scenes
from hearing_bench.plain import PlainGrammar
from hearing_bench.tally import HEADING, Tally
from hearing_bench.voices import RATE, Studio
from msgspec.structs import replace

from narrator import folders, install, language
from narrator.errors import Problem
from narrator.hearing import HearingSettings, models, registry
from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Recogniser
from narrator.hearing.recording import daytime_commands
from narrator.sound import music

PARTS = ("host", "table", "narrator", "human")
_LESSON_SEED = 8
"""No scene has it, so the lesson has a room and a microphone of its own."""


def requirement(text: str) -> tuple[str, float]:
    kind, _, share = text.rpartition("=")
    return kind, float(share)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=list(scenes.HOSTS), default="reporting", help="which voices and remarks")
    parser.add_argument("--without", nargs="+", default=[], metavar="VOICE", help="leave out these, such as flite:slt")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--takes", type=int, default=2, help="rooms of each kind for each voice")
    parser.add_argument("--table-minutes", type=int, default=60)
    parser.add_argument("--voices", type=Path, default=folders.voices(), help="the folder of Piper voices")
    parser.add_argument("--cache", type=Path, default=folders.cache() / "bench", help="where rendered speech is kept")
    parser.add_argument("--recordings", type=Path, metavar="FOLDER", help="use these in place of the corpus")
    parser.add_argument("--lang", default="en", help="the language of --recordings")
    parser.add_argument("--host-level", type=float, default=scenes.HOST_DBFS, help="dBFS, in --recordings")
    parser.add_argument("--model", default="", metavar="FOLDER", help="a Vosk model")
    parser.add_argument("--host", default="", metavar="NAME", help="with --recordings: this host's lesson too")
    parser.add_argument("--no-lesson", action="store_true", help="do not teach the corpus's voices")
    parser.add_argument("--no-baseline", action="store_true", help="leave out the systems to compare with")
    parser.add_argument("--verbose", action="store_true", help="list each wrong and missed command")
    parser.add_argument(
        "--require",
        nargs="+",
        type=requirement,
        default=[],
        metavar="SCENE=SHARE",
        help="fail unless each of these scenes has this share heard, and no wrong command",
    )
    args = parser.parse_args()
    if args.lang != "en" and not args.recordings:
        parser.error("the corpus is English: --lang needs --recordings")
    return args


def corpus(args: argparse.Namespace, words: language.Language) -> Iterator[scenes.Scene]:
    studio = Studio(args.voices, args.cache)
    if "host" in args.parts:
        yield from scenes.host_scenes(studio, args.split, args.takes)
    if "table" in args.parts:
        yield from scenes.table_scenes(studio, args.split, args.table_minutes)
    if "narrator" in args.parts:
        yield own_voice.alone(studio, words, args.split)
        tune = np.concatenate(list(itertools.islice(music.stream("", RATE, 1, print), 20)))
        yield from own_voice.interrupted(studio, words, args.split, tune)
    if "human" in args.parts:
        yield from recorded.human_speech()


def main() -> None:
    args = arguments()
    for voices in (scenes.HOSTS, scenes.PLAYERS):
        voices[args.split] = [voice for voice in voices[args.split] if voice not in args.without]
    words, settings = language.load(args.lang), HearingSettings(args.host_level, model=args.model, host=args.host)
    systems = {}
    for name in registry.installed(words, settings) or ["vosk"]:
        system = registry.load(name, words, settings)
        systems[system.name] = system
        if system.name != name and not args.no_baseline:
            systems[registry.ALONE] = registry.load(registry.ALONE, words, settings)
        if not args.no_baseline:
            systems[f"{name}, plain grammar"] = PlainGrammar(system, models.model_folder(words, settings))

    @cache
    def taught(voice: str) -> Recogniser:
        install.fetch_encoder(print)
        return lessons.taught(scenes.Stage(Studio(args.voices, args.cache), args.split, voice, _LESSON_SEED), words)

    tallies = defaultdict(lambda: defaultdict(Tally))
    for scene in recorded.club(args.recordings) if args.recordings else corpus(args, words):
        # Where no host speaks, the first one's lesson listens.
        voice = scene.voice if scene.voice in scenes.HOSTS[args.split] else scenes.HOSTS[args.split][0]
        learned = {} if args.recordings or args.no_lesson else {registry.LEARNED: taught(voice)}
        for name, system in (learned | systems).items():
            listener = Listener(words, replace(settings, player_hints=False), system)
            listener.listen_for(daytime_commands(words))
            tallies[name][scene.kind].add(listener, scene)

    for name, kinds in tallies.items():
        print(f"\n{name}\n\n{HEADING}", *(tally.row(kind) for kind, tally in kinds.items()), sep="\n")
        for kind, tally in kinds.items() if args.verbose else ():
            for verdict, lines in (("wrong", tally.wrong), ("missed", tally.missed)):
                sys.stdout.writelines(f"{kind}, {verdict}: {line}\n" for line in lines)
    preferred = next(iter(tallies.values()))
    if failed := [kind for kind, share in args.require if not preferred[kind].meets(share)]:
        raise Problem(f"Below what is required: {', '.join(failed)}.")


if __name__ == "__main__":
    try:
        main()
    except (Problem, OSError) as problem:
        sys.exit(f"bench_hearing: {problem}")
