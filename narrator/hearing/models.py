"""Where the recognisers' models are. This module loads neither numpy nor a recogniser."""

from pathlib import Path

from narrator import folders
from narrator.hearing.settings import HearingSettings
from narrator.language import Language

MOONSHINE = "moonshine-tiny"
ENCODER, SCORER, TOKENS = "encoder_model_quantized.onnx", "scorer.onnx", "tokenizer.json"


def moonshine_folder() -> Path:
    return folders.models() / MOONSHINE


def model_folder(language: Language, settings: HearingSettings) -> Path | None:
    """Vosk's."""
    if settings.model:
        return Path(settings.model).expanduser()
    return folders.models() / language.about.vosk_model if language.about.vosk_model else None


def damaged(folder: Path | None) -> str:
    return f"{folder} is not a whole Vosk model. Delete it and run `narrator install` again."


def is_english(language: Language) -> bool:
    """A club's file that extends English has a code of its own, but keeps the English model."""
    return language.code == "en" or "-en-" in language.about.vosk_model
