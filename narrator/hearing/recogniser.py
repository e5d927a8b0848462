"""What the hearing asks of a recogniser, and which one it gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from narrator.errors import Problem
from narrator.game.commands import Command
from narrator.hearing.gate import Utterance
from narrator.hearing.models import is_english, model_folder, moonshine_folder
from narrator.hearing.settings import HearingSettings
from narrator.language import Language

ALONE = "pocketsphinx alone"
"""For `load`: without Moonshine, even where that is installed."""


@dataclass(frozen=True, eq=False)
class Grammar:
    """Compared by identity, so that a recogniser can cheaply keep what it compiles from one."""

    phrases: Mapping[str, Command]
    """In the model's own spelling."""
    other_words: Sequence[str] = ()
    """The words of the commands that this step does not take."""


@dataclass(frozen=True)
class Reading:
    phrase: str
    confidence: float
    """Above 0 the phrase was said. Down to -1 it is a near miss. 1 and above is beyond doubt."""
    clear: bool = True
    """False when another seat or count fits nearly as well."""


class Recogniser(Protocol):
    name: str

    def spelling(self, word: str) -> str | None:
        """How the model writes this word; None if it does not know it."""

    def read(self, utterance: Utterance, grammar: Grammar) -> Reading | None:
        """The phrase that best fits the whole utterance."""


class Unusable(Problem):
    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause
        """As in `Status`."""


def damaged(folder: Path | None) -> str:
    return f"{folder} is not a whole Vosk model. Delete it and run `narrator install` again."


def installed(language: Language, settings: HearingSettings) -> list[str]:
    """The recognisers that have a model for this language, the preferred one first."""
    folder = model_folder(language, settings)
    return ["vosk"] * bool(folder and folder.is_dir()) + ["pocketsphinx"] * is_english(language)


def load(name: str, language: Language, settings: HearingSettings) -> Recogniser:
    if name in ("pocketsphinx", ALONE) and is_english(language):
        from narrator.hearing.moonshine import Moonshine
        from narrator.hearing.sphinx import Sphinx

        seconded = name != ALONE and moonshine_folder().is_dir()
        return Sphinx(language.decoys, Moonshine(moonshine_folder()) if seconded else None)
    folder = model_folder(language, settings)
    if folder and folder.is_dir():
        from narrator.hearing.kaldi import Vosk

        return Vosk(folder, language.decoys)
    if settings.model:
        raise Unusable("no_model", f"There is no model folder at {folder}.")
    cure = f"Run `narrator install {language.code}`, or name" if folder else "Name"
    raise Unusable("no_model", f"No speech model for {language.about.name} is installed. {cure} one with --model.")


def choose(language: Language, settings: HearingSettings) -> tuple[Recogniser, Unusable | None]:
    """The recogniser that the settings ask for; or pocketsphinx in its place, with the reason."""
    name: str = settings.recogniser
    if name == "auto":
        name = "vosk" if settings.model else next(iter(installed(language, settings)), "vosk")
    faults: list[Unusable] = []
    for attempt in (name, "pocketsphinx", ALONE) if is_english(language) else (name,):
        try:
            return load(attempt, language, settings), next(iter(faults), None)
        except Unusable as problem:
            faults.append(problem)
    raise faults[0]
