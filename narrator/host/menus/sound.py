"""The devices, the volumes and the gate."""

from functools import partial

from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped
from narrator.host.soundcheck import SoundCheck, real_devices
from narrator.language.cues import Cue, Label, Music, Rest
from narrator.settings import setting

_VOLUME_STEP = 10
_QUIETEST = 10
"""A narrator turned down to nothing could not speak the menu that turns it up again."""


def volume_rows(evening: Evening, menu: Navigator) -> list[Row]:
    def adjust(field: str, by: int) -> None:
        volume = min(100, max(_QUIETEST, getattr(evening.store.now.sound, field) + by * _VOLUME_STEP))
        evening.change(setting("sound", **{field: volume}))
        if not evening.in_play:
            evening.speech.cut()
            music: list[Cue] = [Music(True), Rest(2.5), Music(False)]
            evening.speech.say(music if field == "music_volume" else menu.words("voice_volume").lines)

    def row(field: str) -> Row:
        value = menu.words("number", count=getattr(evening.store.now.sound, field))
        return Row(menu.words(field), value=value, adjust=partial(adjust, field))

    return [row("voice_volume"), row("music_volume")]


def page(evening: Evening, menu: Navigator) -> Source:
    found, words = real_devices(), menu.words

    def device_row(kind: str, names: list[str]) -> Row:
        chosen = getattr(evening.store.now.sound, kind)
        choices = list(dict.fromkeys(["", *names, chosen]))

        def adjust(by: int) -> None:
            evening.change(setting("sound", **{kind: stepped(choices, chosen, by)}))

        return Row(words(kind), value=Words.plain(Label(chosen)) if chosen else words("default_device"), adjust=adjust)

    def switch_row(field: str) -> Row:
        on = getattr(evening.store.now.hearing, field)
        note = words(f"{field}_note", word=evening.language.about.wake_word)
        return Row(words(field), lambda: evening.change(setting("hearing", **{field: not on})), ticked=on, note=note)

    def source() -> Menu:
        devices = [device_row("speaker", found.speakers), device_row("microphone", found.microphones)]
        return Menu(words("sound"), [*devices, switch_row("wake_word"), switch_row("push_to_talk")], meter=True)

    return source


def check_row(evening: Evening, menu: Navigator) -> Row:
    return Row(menu.words("soundcheck"), lambda: SoundCheck(evening, menu).begin())
