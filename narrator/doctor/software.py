"""The libraries, the fonts, and a language with its voice and model. Imports are late: any of them may fail."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from narrator.doctor.findings import REINSTALL, Findings, IfItStops, failure, note, ok
from narrator.errors import Problem

if TYPE_CHECKING:
    from narrator.language import Language
    from narrator.settings import Settings

LIBRARIES = (
    *("aiohttp", "anyascii", "av", "hassil", "ifaddr", "jinja2", "markupsafe", "msgspec", "numpy", "onnx"),
    *("onnxruntime", "openpyxl", "piper", "platformdirs", "pocketsphinx", "portalocker", "pygame", "requests"),
    *("segno", "sounddevice", "soundfile", "soxr", "tomli_w", "tqdm", "transitions", "vosk"),
)
_FONT_SAMPLES = (("Number 5", False), ("Номер №5", False), ("رقم", True))
_ESPEAK = "Install the espeak-ng program (on Debian: sudo apt install espeak-ng)."


def libraries(lang: str) -> Findings:
    broken = []
    for name in LIBRARIES:
        yield IfItStops(failure(f"{name} crashes as it loads", REINSTALL))
        try:
            # Importing sounddevice starts PortAudio, whose faults the device checks tell better.
            if name == "sounddevice" and find_spec(name):
                continue
            module = import_module(name)
        except Exception as error:  # A half-installed package raises anything.
            broken.append(name)
            cure = "sudo apt install libatomic1" if "libatomic" in str(error) else REINSTALL
            yield failure(f"{name} does not load: {error}", cure)
        else:
            if name == "pygame" and not getattr(module, "IS_CE", False):
                broken.append(name)
                yield failure("pygame has replaced pygame-ce", "Uninstall both with pip, then install pygame-ce alone.")
    if not broken:
        yield ok(f"all {len(LIBRARIES)} are installed")


def fonts(lang: str) -> Findings:
    from narrator.keypad import lettering

    yield IfItStops(failure(f"the fonts in {lettering.FONTS} do not draw", REINSTALL))
    import_module("pygame.font").init()
    for bold in (False, True):
        for text, rtl in _FONT_SAMPLES:
            lettering.line(text, 20, bold, rtl, (255, 255, 255))
    yield ok("Latin, Cyrillic and Arabic are drawn")


def _in_force(lang: str) -> tuple["Language", "Settings"]:
    """As `narrator play` would have them, English standing in for a language that the settings name in vain."""
    from narrator.language import load
    from narrator.settings import Store

    settings = Store().now
    try:
        return load(lang or settings.language), settings
    except Problem:
        if lang:
            raise
        return load("en"), settings


def language(lang: str) -> Findings:
    from narrator.language import load
    from narrator.settings import Store, path

    name = lang or Store().now.language
    cure = "Mend the language's file, or name another" + (" with --lang." if lang else f" in {path()}.")
    yield IfItStops(failure(f"{name} cannot be used", cure))
    words = load(name)
    yield ok(f"{words.code} ({words.about.name})")


def voice(lang: str) -> Findings:
    from narrator.sound.engines import Espeak, Piper, voice_file
    from narrator.sound.voice import espeak_voice_of

    words, settings = _in_force(lang)
    own, name = settings.sound.voice, words.about.piper_voice
    file = Path(own).expanduser() if own else voice_file(name)
    cure = "Correct or remove `voice` in the settings." if own else f"Run: narrator install {words.code}"
    speaks = False
    if own and not file.is_file():
        yield failure(f"there is no voice at {file}", cure)
    elif not file.is_file():
        missing = f"the voice {name} is not installed" if name else "this language names no Piper voice"
        yield note(f"{missing}, so espeak-ng speaks", cure if name else "Set piper_voice under [about] in its file.")
    else:
        piper = Piper(file)
        try:
            piper.render("1")
            speaks = True
            yield ok(f"{piper.name} speaks")
        except Problem as problem:
            yield failure(str(problem), cure)
        finally:
            piper.rest()
    try:
        Espeak(espeak_voice_of(words)).render("1")
    except Problem as problem:
        if isinstance(problem.__cause__, OSError):
            problem = Problem("espeak-ng, the stand-in voice, is missing")
        yield (note if speaks else failure)(str(problem), _ESPEAK)


def hearing(lang: str) -> Findings:
    from narrator.hearing import registry

    words, settings = _in_force(lang)
    cure = registry.cure(words, settings.hearing)
    yield IfItStops(failure("the recogniser does not start", cure))
    chosen, unusable = registry.choose(words, settings.hearing)
    if unusable:
        yield failure(f"{unusable} Meanwhile {chosen.name} listens.", cure)
    elif lack := registry.lack(chosen):
        yield note(lack, f"Run: narrator install {words.code}")
    else:
        yield ok(f"{chosen.name} loads its model")
