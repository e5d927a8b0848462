"""Which host the hearing is set for. Each function gives a change for the settings."""

from collections.abc import Callable

from msgspec.structs import replace

from narrator.hearing import registry
from narrator.hearing.learned import store
from narrator.language import Language
from narrator.settings import Settings, setting

Change = Callable[[Settings], Settings]


def stored_name(name: str) -> str | None:
    """As the lesson spells it. None if this host has none."""
    return next((host for host in store.hosts() if host.casefold() == " ".join(name.split()).casefold()), None)


def pick(host: str, language: Language) -> Change:
    """With the recogniser that their lesson chose, and the level last measured for them. Empty picks nobody."""
    best = store.best(host, language)
    recogniser = registry.AUTO if best == registry.LEARNED else best

    def change(old: Settings) -> Settings:
        level = old.hearing.host_levels.get(host, old.hearing.host_level)
        return setting("hearing", host=host, recogniser=recogniser, host_level=level)(old)

    return change


def measured(host: str, level: float) -> Change:
    """A level is kept for the host whose voice it was, whoever is picked now."""

    def change(old: Settings) -> Settings:
        hearing = replace(old.hearing, host_level=level) if host == old.hearing.host else old.hearing
        return replace(old, hearing=replace(hearing, host_levels=hearing.host_levels | ({host: level} if host else {})))

    return change


def without_deleted(old: Settings) -> Settings:
    """Forget the hosts whose lessons have been deleted."""
    levels = {host: level for host, level in old.hearing.host_levels.items() if stored_name(host)}
    nobody = {"host": "", "recogniser": registry.AUTO} if old.hearing.host and not stored_name(old.hearing.host) else {}
    return setting("hearing", host_levels=levels, **nobody)(old)
