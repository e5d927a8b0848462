import pytest

from narrator import settings
from narrator.errors import Problem
from narrator.settings import Settings, Store, setting

VERSION_1 = """version = 1
language = "de"
rules = "party"
players = 7
fullscreen = true

[options]
tie = "revote"

[sound]
speaker = "USB Audio"
microphone = "Headset"
voice_volume = 90
music_volume = 40
music = "~/Music"
voice = ""

[hearing]
host_level = -21.5
recogniser = "vosk"
model = ""
wake_word = true
push_to_talk = false
"""


def write(content):
    settings.path().parent.mkdir(parents=True, exist_ok=True)
    settings.path().write_bytes(content.encode())


@pytest.mark.parametrize("content", [VERSION_1, "\ufeff# Клуб\r\n" + VERSION_1.replace("\n", "\r\n")])
def test_version_1_opens_whole(content):
    write(content)
    now = settings.load()
    assert (now.language, now.rules, now.players, now.options) == ("de", "party", 7, {"tie": "revote"})
    assert (now.sound.speaker, now.sound.music_volume, now.hearing.host_level) == ("USB Audio", 40, -21.5)


def test_a_flag_is_never_stored():
    store = Store()
    store.override(setting(language="ru"))
    store.change(setting("sound", music_volume=20))
    assert (store.now.language, store.now.sound.music_volume) == ("ru", 20)
    assert (settings.load().language, settings.load().sound.music_volume) == ("en", 20)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("language = ", "not valid TOML"),
        ("langage = 'de'", "unknown key `langage`.*language"),
        ("[sound]\nmusic_volume = 300", "sound.music_volume.*up to 100"),
        ("version = 2", "newer narrator"),
    ],
)
def test_a_damaged_file_is_named_and_never_overwritten(content, words):
    write(content)
    with pytest.raises(Problem, match=f"settings.toml.*{words}"):
        settings.load()
    store = Store()
    assert store.now == Settings()
    store.change(setting(language="ar"))
    assert (store.now.language, settings.path().read_text()) == ("ar", content)
    assert store.unsaved
