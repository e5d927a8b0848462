"""Released names that have changed. Each still imports, and gives the same object as its new name."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import ModuleType

MODULES = {
    "host.club": "host.evening",
    "host.mouth": "host.speech_queue",
    "host.rig": "host.audio_devices",
    "language.repertoire": "language.prerender",
    "language.soundness": "language.validation",
    "rulesets.leaflet": "rulesets.rules_text",
    "rulesets.soundness": "rulesets.validation",
    "sound.child": "child",
}
NAMES = {
    "hearing.recogniser": {
        **{name: f"hearing.registry:{name}" for name in ("ALONE", "choose", "installed", "load")},
        "damaged": "hearing.models:damaged",
    },
    "hearing.soundcheck": {"Finding": "Advice", "Result": "SoundCheckResult", "Score": "PromptsHeard"},
    "hearing.verifier.evidence": {"Finding": "BestPhrase"},
    "host.audio_devices": {"Rig": "AudioDevices"},
    "host.evening": {"Club": "Evening", "Evening.mouth": "speech", "Evening.rig": "audio"},
    "host.hosting": {"BOUNCE_SECONDS": "host.announcer:BOUNCE_SECONDS"},
    "host.menus.people": {
        name: f"host.evening:Evening.{name}" for name in ("names", "record", "rematch", "seating_note")
    },
    "host.speech_queue": {"Mouth": "SpeechQueue"},
    "records.card": {"Call": "NightCall"},
    "records.sheet": {"Row": "RoundRow"},
    "records.story": {"Round": "NightAndDay"},
    "records.wording": {"Wording": "PageWording"},
    "language.prerender": {"repertoire": "game_lines"},
}
"""By a module's present name. A new name is in the same module or class, or is written `module:name`."""


def _short(name: str) -> str:
    return name.removeprefix("narrator.")


def _renamed(new: str) -> property:
    return property(attrgetter(new), lambda self, value: setattr(self, new, value))


def _taking_a_club(method: Callable[..., object]) -> Callable[..., object]:
    """A function that has become a method of the evening keeps its first argument's name."""
    if method.__name__ == "rematch":
        return lambda club, *, start=False: method(club, start=start)
    return lambda club: method(club)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        names = NAMES[_short(module.__name__)]

        def look_up(old: str) -> object:
            if old not in names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {old!r}")
            home, _, new = names[old].rpartition(":")
            found = attrgetter(new)(import_module(f"narrator.{home}") if home else module)
            return _taking_a_club(found) if new.startswith("Evening.") else found

        vars(module)["__getattr__"] = look_up
        for old, new in names.items():
            owner, _, attribute = old.rpartition(".")
            if owner:
                setattr(getattr(module, owner), attribute, _renamed(new))


class _Moved(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"narrator.{MODULES[_short(module.__name__)]}")


class Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not name.startswith("narrator."):
            return None
        if _short(name) in MODULES:
            return ModuleSpec(name, _Moved(name, __file__))
        spec = PathFinder.find_spec(name, path) if _short(name) in NAMES else None
        if spec and spec.origin:
            spec.loader = _WithOldNames(name, spec.origin)
        return spec
