"""What each language needs installed."""

from narrator.hearing.models import MOONSHINE, is_english
from narrator.install.moonshine import MoonshineModel
from narrator.install.part import Part
from narrator.install.piper_voice import PiperVoice
from narrator.install.vosk_model import VoskModel
from narrator.install.whisper import ENCODER
from narrator.language import Language


def parts(language: Language) -> list[Part]:
    """Those that the language names, the voice first, and the learned recogniser's, which every language has."""
    about = language.about
    named = (
        (PiperVoice, about.piper_voice, about.piper_licence),
        (VoskModel, about.vosk_model, about.vosk_licence),
        (MoonshineModel, MOONSHINE if is_english(language) else "", "MIT"),
    )
    return [kind(name, licence) for kind, name, licence in named if name] + [ENCODER]
