"""The one settings file. Flags override it for a run, and never get into it."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec

from narrator import folders, schema
from narrator.errors import Problem
from narrator.files import read_toml, replace_file
from narrator.game.ruleset import Players, Value
from narrator.hearing.settings import HearingSettings
from narrator.sound.settings import SoundSettings

VERSION = 1


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: Literal[1] = 1
    language: str = "en"
    rules: str = "sport"
    players: Players = 10
    """Used where the ruleset allows it."""
    short_table: bool = False
    """`players` may be fewer than the ruleset's full table. Otherwise it may be left over from other rules."""
    no_host: bool = False
    """Used where the ruleset allows it."""
    fullscreen: bool = False
    display: str | int = ""
    """Where the public display listens, as `[ADDRESS:]PORT`; empty for none."""
    remote: str | int = ""
    """Where the host's remote listens, in the same form."""
    options: dict[str, Value] = {}
    """Table decisions for `rules`."""
    sound: SoundSettings = SoundSettings()
    hearing: HearingSettings = HearingSettings()


def path() -> Path:
    return folders.config() / "settings.toml"


def load() -> Settings:
    if not path().exists():
        return Settings()
    tables = read_toml(path())
    if isinstance(version := tables.get("version"), int) and version > VERSION:
        raise Problem(f"{path()} has version {version}, from a newer narrator. This one reads version {VERSION}.")
    return schema.convert(tables, Settings, path())


def save(settings: Settings) -> None:
    import tomli_w

    replace_file(path(), tomli_w.dumps(msgspec.to_builtins(settings)).encode())


class Store:
    """The settings in force. A damaged file is left as it is, and the defaults stand in for it."""

    def __init__(self) -> None:
        self.damage: str | None = None
        self.unsaved: str | None = None
        """Why the latest change is in memory only."""
        try:
            self._stored = load()
        except Problem as problem:
            self._stored, self.damage = Settings(), str(problem)
        self.now = self._stored

    def override(self, change: Callable[[Settings], Settings]) -> None:
        """For this run alone."""
        self.now = change(self.now)

    def change(self, change: Callable[[Settings], Settings]) -> None:
        self.now, self._stored = change(self.now), change(self._stored)
        self.unsaved = self.damage
        if not self.damage:
            try:
                save(self._stored)
            except OSError as error:
                self.unsaved = f"{path()}: {error.strerror}"


def setting(section: Literal["sound", "hearing"] | None = None, /, **values: object) -> Callable[[Settings], Settings]:
    """A change for `Store`: `setting(language="de")`, or `setting("sound", music_volume=50)`."""
    replace = msgspec.structs.replace
    if section is None:
        return lambda old: replace(old, **values)
    return lambda old: replace(old, **{section: replace(getattr(old, section), **values)})


def in_language(code: str) -> Callable[[Settings], Settings]:
    """A voice or a model of the user's own is for the language that it was chosen with."""
    voice, model = setting("sound", voice=""), setting("hearing", model="", recogniser="auto")
    return lambda old: setting(language=code)(voice(model(old)))
