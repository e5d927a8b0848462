"""The flags that override the settings file, for the commands that use sound."""

import argparse
from pathlib import Path

from narrator import install, language, settings
from narrator.errors import Problem
from narrator.host import faults
from narrator.language import Language
from narrator.language.loading import load_built_in
from narrator.settings import Store, setting
from narrator.sound.devices import choose, list_devices
from narrator.sound.engines import Piper


def _percent(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 100):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 100")
    return int(text)


def add_speaker(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sound")
    group.add_argument("--speaker", metavar="NAME", help="the output device, or a part of its name")
    group.add_argument("--voice", metavar="FILE", help="a Piper voice of your own (.onnx)")
    group.add_argument("--music", metavar="FOLDER", help="the club's own night music: MP3, OGG, FLAC, WAV")
    group.add_argument("--voice-volume", type=_percent, metavar="0-100")
    group.add_argument("--music-volume", type=_percent, metavar="0-100")


def add_microphone(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("hearing")
    group.add_argument("--microphone", metavar="NAME", help="the input device, or a part of its name")
    group.add_argument("--model", metavar="FOLDER", help="a Vosk model of your own")
    switch = argparse.BooleanOptionalAction
    group.add_argument("--wake-word", action=switch, help='take only commands that begin with "narrator"')
    group.add_argument("--push-to-talk", action=switch, help="take commands only while the talk key is held")


def add_screen(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("screen")
    group.add_argument("--no-screen", action="store_true", help="open no window; menus are spoken")
    group.add_argument("--fullscreen", action=argparse.BooleanOptionalAction)


def settings_of(args: argparse.Namespace) -> Store:
    def given(*names: str) -> dict[str, object]:
        return {name: value for name in names if (value := getattr(args, name, None)) is not None}

    store = Store()
    if store.damage:
        faults.report(f"{store.damage} The file is left as it is, and the defaults are used.")
    for flag, folder in given("music", "model").items():
        if not Path(str(folder)).expanduser().is_dir():
            raise Problem(f"--{flag}: {folder} is not a folder.")
    if (voice := store.now.sound.voice) and not given("voice"):
        try:
            Piper(Path(voice).expanduser()).identify()
        except Problem as problem:
            # An appliance has no terminal at which to mend its settings.
            faults.report(f"{settings.path()}: {problem}. The language's own voice is used.")
            store.override(setting("sound", voice=""))
    if named := given("speaker", "microphone"):
        found = list_devices()
        if named.get("speaker"):
            choose("speaker", args.speaker, found.speakers)
        if named.get("microphone"):
            choose("microphone", args.microphone, found.microphones)
    store.override(setting("sound", **given("speaker", "microphone", "voice", "music", "voice_volume", "music_volume")))
    store.override(setting("hearing", **given("model", "wake_word", "push_to_talk")))
    store.override(setting(**given("fullscreen"), language=args.lang or store.now.language))
    if getattr(args, "model", None):
        store.override(setting("hearing", recogniser="auto"))
    return store


def language_of(args: argparse.Namespace, store: Store) -> Language:
    try:
        return language.load(store.now.language)
    except Problem as problem:
        if args.lang:
            raise
        faults.report(f"{settings.path()}: {problem} English is used.")
        return load_built_in("en")


def fetch_missing(words: Language, store: Store, *, listens: bool) -> None:
    own_model = bool(store.now.hearing.model) or not listens
    install.first_run(words, faults.report, own_voice=bool(store.now.sound.voice), own_model=own_model)
