"""What `narrator play`, `demo` and `listen` need as they start."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from narrator import folders
from narrator.errors import Problem
from narrator.hearing.models import is_english
from narrator.install.part import Part
from narrator.install.parts import parts
from narrator.install.piper_voice import PiperVoice
from narrator.install.vosk_model import VoskModel
from narrator.install.whisper import ENCODER
from narrator.language import Language


def _installed(language: Language, kind: type[Part]) -> Path | None:
    return next((part.path for part in parts(language) if isinstance(part, kind) and part.installed), None)


def installed_voice(language: Language) -> Path | None:
    return _installed(language, PiperVoice)


def installed_model(language: Language) -> Path | None:
    return _installed(language, VoskModel)


def fetch_encoder(say: Callable[[str], None]) -> None:
    """Fetch what a lesson needs, unless it is here. Raises `Problem`."""
    if not ENCODER.works():
        say(f"Fetching the {ENCODER.kind} {ENCODER.name}")
        try:
            ENCODER.fetch()
        except Problem as problem:
            cure = "With no network, use `narrator install LANG --from FILE_OR_FOLDER`."
            raise Problem(f"the {ENCODER.kind} {ENCODER.name} was not fetched: {problem}. {cure}") from problem


def is_needed(part: Part, language: Language) -> bool:
    """English is heard by pocketsphinx, and Vosk's model only stands by."""
    return not (isinstance(part, VoskModel) and is_english(language))


def first_run(language: Language, say: Callable[[str], None], own_voice: bool = False, own_model: bool = False) -> None:
    """Fetch what the language lacks, and `say` how it went. A failed download is never an error.

    A model is tried only once, so with a voice installed every later start stays off the network.
    """
    for part in parts(language):
        tried = folders.data() / f".{part.name}.tried"
        if part.installed or (own_voice if isinstance(part, PiperVoice) else own_model or tried.exists()):
            continue
        say(f"Fetching the {part.kind} {part.name}")
        try:
            part.fetch()
        except Problem as problem:
            again = f"To try again, run `narrator install {language.code}`."
            say(f"No {part.kind} was fetched ({problem}). {again if is_needed(part, language) else 'Nothing is lost.'}")
            if isinstance(part, PiperVoice):
                return
            with contextlib.suppress(OSError):
                tried.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                tried.touch()
        else:
            say(f"Installed {part.describe()}")
