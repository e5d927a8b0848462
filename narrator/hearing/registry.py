"""Every recogniser, and the choice among them. A new one needs a row in `_KINDS`, and no change elsewhere.

Each is imported only when it is loaded, since its library is large and may be broken.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from narrator.errors import Problem
from narrator.hearing.models import damaged, is_english, model_folder, moonshine_folder
from narrator.hearing.recogniser import Recogniser, Unusable
from narrator.hearing.settings import HearingSettings
from narrator.language import Language

if TYPE_CHECKING:
    from narrator.hearing.voices.speakers import Speakers

AUTO, LEARNED, SPHINX, VOSK = "auto", "learned", "pocketsphinx", "vosk"
ALONE = "pocketsphinx alone"
"""For `load`: without Moonshine, even where that is installed."""


def _has_lesson(language: Language, settings: HearingSettings) -> bool:
    if not settings.host:
        return False
    from narrator.hearing.learned.store import has_lesson

    return has_lesson(settings.host, language)


def _learned(language: Language, settings: HearingSettings) -> Recogniser:
    from narrator.hearing.learned.recogniser import Learned

    return Learned.load(settings.host, language)


def _sphinx(language: Language, *, seconded: bool) -> Recogniser:
    from narrator.hearing.moonshine import Moonshine
    from narrator.hearing.sphinx import Sphinx

    return Sphinx(language.decoys, Moonshine(moonshine_folder()) if seconded else None)


def _has_vosk_model(language: Language, settings: HearingSettings) -> bool:
    folder = model_folder(language, settings)
    return bool(folder and folder.is_dir())


def _vosk(language: Language, settings: HearingSettings) -> Recogniser:
    folder = model_folder(language, settings)
    if folder and folder.is_dir():
        from narrator.hearing.kaldi import Vosk

        return Vosk(folder, language.decoys)
    if settings.model:
        raise Unusable("no_model", f"There is no model folder at {folder}.")
    cure = f"Run `narrator install {language.code}`, or name" if folder else "Name"
    raise Unusable("no_model", f"No speech model for {language.about.name} is installed. {cure} one with --model.")


class _RecogniserKind(NamedTuple):
    installed: Callable[[Language, HearingSettings], bool]
    load: Callable[[Language, HearingSettings], Recogniser]


# In order of preference. pocketsphinx has been measured on English, and Vosk has not.
_KINDS = {
    LEARNED: _RecogniserKind(_has_lesson, _learned),
    SPHINX: _RecogniserKind(
        lambda language, _: is_english(language),
        lambda language, _: _sphinx(language, seconded=moonshine_folder().is_dir()),
    ),
    VOSK: _RecogniserKind(_has_vosk_model, _vosk),
}
NAMES = (AUTO, *_KINDS)


def installed(language: Language, settings: HearingSettings) -> list[str]:
    """The recognisers that have a model for this language, the preferred one first."""
    return [name for name, kind in _KINDS.items() if kind.installed(language, settings)]


def load(name: str, language: Language, settings: HearingSettings) -> Recogniser:
    if name in (SPHINX, ALONE) and not is_english(language):
        name = VOSK
    if name == ALONE:
        return _sphinx(language, seconded=False)
    if name not in _KINDS:
        raise Unusable("no_model", f"There is no recogniser named {name!r}. Choose from: {', '.join(NAMES)}.")
    return _KINDS[name].load(language, settings)


def _attempts(language: Language, settings: HearingSettings) -> list[str]:
    """What the settings ask for, even if it is missing, so that its fault is told; then those that can stand in."""
    asked = [LEARNED] * bool(settings.host) + [VOSK] * bool(settings.model)
    if settings.recogniser != AUTO:
        asked.insert(0, settings.recogniser)
    return list(dict.fromkeys([*asked, *installed(language, settings), ALONE if is_english(language) else VOSK]))


def choose(language: Language, settings: HearingSettings) -> tuple[Recogniser, Unusable | None]:
    """The recogniser that the settings ask for; or another in its place, with the reason."""
    faults: list[Unusable] = []
    for name in _attempts(language, settings):
        try:
            return load(name, language, settings), next(iter(faults), None)
        except Unusable as problem:
            faults.append(problem)
    raise faults[0]


def bring_up_to_date(language: Language, settings: HearingSettings) -> None:
    """Store a lesson that had to be fitted again. If that fails, loading it says why or fits it once more."""
    if _has_lesson(language, settings):
        from narrator.hearing.learned.lesson import Lesson

        with suppress(Problem):
            if (lesson := Lesson.open(settings.host, language)).is_outdated:
                lesson.fit()
                lesson.save()


def speakers(
    language: Language, settings: HearingSettings, chosen: Recogniser, *, sound_checked: bool
) -> "Speakers | None":
    """From the host's lesson, whichever recogniser listens; or else from the sound check. Raises `Unusable`."""
    from narrator.hearing.learned.encoder import load_encoder
    from narrator.hearing.learned.recogniser import Learned
    from narrator.hearing.learned.store import checked_voice
    from narrator.hearing.voices import checked
    from narrator.hearing.voices.speakers import Speakers

    if not isinstance(chosen, Learned) and _has_lesson(language, settings):
        chosen = Learned.load(settings.host, language)
    if isinstance(chosen, Learned):
        return Speakers(chosen.voice, chosen.encoder)
    try:
        return Speakers(checked.load(), load_encoder()) if sound_checked and checked_voice().exists() else None
    except Problem as problem:
        raise Unusable("no_voice", str(problem)) from problem


def for_players(language: Language, settings: HearingSettings, chosen: Recogniser) -> Recogniser | None:
    """What hears a player's hint. A lesson knows only the host's voice."""
    if chosen.name != LEARNED:
        return chosen
    # Moonshine would double the hearing's memory, and a hint does nothing until the host accepts it.
    name = ALONE if is_english(language) and not settings.model else AUTO
    try:
        return choose(language, replace(settings, host="", recogniser=name))[0] if settings.player_hints else None
    except Unusable:
        return None


def after_crashes(language: Language, settings: HearingSettings) -> tuple[str, HearingSettings | None] | None:
    """Some damage makes Vosk abort the process as it loads. If it may be to blame: why, and settings that avoid it."""
    attempts = _attempts(language, settings)
    if not _has_vosk_model(language, settings) or SPHINX in attempts[: attempts.index(VOSK)]:
        return None
    problem = damaged(model_folder(language, settings))
    if attempts[0] == LEARNED and settings.player_hints:
        return problem, replace(settings, player_hints=False)
    return problem, replace(settings, recogniser=SPHINX) if is_english(language) else None


def cure(language: Language, settings: HearingSettings) -> str:
    """What to do when `choose` meets a fault."""
    if settings.recogniser not in NAMES:
        return "Correct or remove `recogniser` in the settings."
    first, install = _attempts(language, settings)[0], f"narrator install {language.code}"
    if first == LEARNED:
        return f"Run `{install}`. If that does not help, take the lesson again with `narrator learn`."
    if first == VOSK and settings.model:
        return "Correct or remove `model` in the settings."
    if folder := model_folder(language, settings) if first == VOSK else moonshine_folder():
        return f"Delete {folder} if it is there, and run: {install}"
    return "Take a lesson with `narrator learn`, or set vosk_model under [about] in the language's file."


def lack(chosen: Recogniser) -> str | None:
    """What `narrator install` would add to a recogniser that works."""
    return "Moonshine is not installed, so pocketsphinx listens alone" if chosen.name == SPHINX else None
