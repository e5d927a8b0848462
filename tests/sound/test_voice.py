import shutil
import subprocess
import sys
import threading

import msgspec
import numpy as np
import pytest

from narrator import folders, language
from narrator.errors import Problem
from narrator.language.cues import Line
from narrator.sound import cache, engines
from narrator.sound import voice as voice_module
from narrator.sound.settings import SoundSettings
from narrator.sound.voice import Voice
from tests.downloads import english_voice
from tests.sound.processes import children, ended
from tests.sound.pulse import until
from tests.sound.signals import decibels, windows

RATE = 22050
devices = pytest.mark.devices


def say(voice, text):
    return voice.request(text).result(60).samples(RATE)


def cached():
    return [path for path in (folders.cache() / "phrases").glob("*") if not path.suffix]


@pytest.fixture
def piper(opened):
    return opened(Voice(english_voice(), "en-us"))


@pytest.fixture(params=["espeak", pytest.param("piper", marks=devices)])
def voice(request):
    return request.getfixturevalue(request.param)


def test_lines_are_trimmed_and_equally_loud(voice):
    levels = []
    for text in ("Six.", "Thank you.", "Night falls. The whole town goes to sleep, and the mafia wakes."):
        sound = say(voice, text)
        frames = decibels(windows(sound, RATE, 0.02))
        assert min(frames[:3].max(), frames[-4:].max()) > frames.max() - 50
        assert np.abs(sound).max() < 1
        levels.append(decibels(windows(sound, RATE, 0.02)[frames > frames.max() - 20].ravel()))
    assert levels == pytest.approx([-19] * 3, abs=1)


def test_text_stays_text(voice, tmp_path):
    assert np.array_equal(say(voice, "[[hello]] \x0150S"), say(voice, "hello 50S"))
    assert 1 < len(say(voice, '<break time="20s"/>')) / RATE < 6
    assert len(say(voice, f"-w {tmp_path}/out.wav")) > RATE
    assert not (tmp_path / "out.wav").exists()
    assert len(say(voice, "")) == len(say(voice, "[[]]\0\ud800")) == 0


def test_a_huge_line_is_cut_short(espeak):
    assert np.array_equal(say(espeak, "mafia " * 1_000_000), say(espeak, ("mafia " * 400)[: engines.LONGEST_LINE]))


@pytest.mark.parametrize(("code", "text"), [("ru", "Город засыпает."), ("de", "Fünf Stimmen."), ("ar", "شُكْرًا")])
def test_espeak_speaks_the_other_languages(opened, code, text):
    assert 0.3 < len(say(opened(Voice(None, code)), text)) / RATE < 2


def test_lines_are_prepared_in_order_and_one_needed_now_goes_first(espeak, monkeypatch):
    order, gate, render = [], threading.Event(), engines.Espeak.render
    monkeypatch.setattr(
        engines.Espeak, "render", lambda *call: order.append(call[1]) or (gate.wait() and render(*call))
    )
    espeak.prepare(map(Line, "abcd"))
    until(lambda: order)
    unwanted, wanted = espeak.request("x"), espeak.request("d")
    unwanted.cancel()
    gate.set()
    until(lambda: len(cached()) == 4)
    assert order == list("adbc")
    assert wanted.result().pcm


def test_a_damaged_cache_is_rebuilt_with_one_notice(espeak):
    notices, before = [], [say(espeak, text) for text in ("One.", "Two.")]
    espeak.deliver = notices.append
    for path in cached():
        path.write_bytes(b"junk")
    espeak.prepare([Line("One."), Line("Two.")])
    until(lambda: len(cached()) == 2 and all(path.read_bytes() != b"junk" for path in cached()))
    assert np.array_equal(say(espeak, "Two."), before[1])
    assert len(notices) == 1


def test_a_bug_in_rendering_is_logged_and_never_leaves_a_line_waiting(espeak, monkeypatch, caplog):
    monkeypatch.setattr(cache.PhraseCache, "put", None)
    assert say(espeak, "One.").any()
    assert "TypeError" in caplog.text


def test_with_no_disk_the_first_lines_are_the_ones_kept(opened, home, monkeypatch):
    monkeypatch.setattr(cache, "MEMORY_BYTES", 400_000)
    home.touch()
    voice = opened(Voice(None, "en-us"))
    voice.prepare(Line(f"Seat {seat}.") for seat in range(100))
    until(lambda: not voice._ahead)
    assert voice.request("Seat 0.").done()
    assert say(voice, "Seat 99.").any()


def test_with_no_piper_voice_espeak_speaks_and_says_why(opened, tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(tmp_path))
    voice = opened(Voice.load(language.load("en")))
    assert (voice.name, voice.fallback) == ("espeak-ng", True)
    assert "not installed" in voice.reason


def test_with_no_engine_at_all_the_cure_is_given(monkeypatch):
    with pytest.raises(Problem, match="cannot speak as"):
        Voice(None, "--nonesuch")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Problem, match="narrator install"):
        Voice(None, "en-us")


@devices
@pytest.mark.parametrize("fault", ["missing", "no settings", "cut short", "bad settings"])
def test_a_damaged_voice_is_a_problem_if_own_and_falls_back_if_installed(opened, tmp_path, monkeypatch, fault):
    real, english = english_voice(), language.load("en")
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(tmp_path))
    file = engines.voice_file(real.stem)
    file.parent.mkdir()
    if fault != "missing":
        file.write_bytes(real.read_bytes()[:100_000])
    if fault == "cut short":
        shutil.copy(f"{real}.json", f"{file}.json")
    elif fault == "bad settings":
        file.with_suffix(".onnx.json").write_text("<html>")
    with pytest.raises(Problem, match=file.name):
        Voice.load(english, str(file))
    assert opened(Voice.load(english)).fallback
    assert not children("synthesis")


@devices
def test_piper_is_repeatable_leaves_when_idle_and_stays_away_from_a_warm_cache(opened, monkeypatch):
    monkeypatch.setattr(voice_module, "IDLE_SECONDS", 0.5)
    voice = opened(Voice(english_voice(), "en-us"))
    assert (voice.name, voice.fallback) == ("en_US-ljspeech-medium", False)
    first = say(voice, "Night falls.")
    assert children("synthesis")[0].nice() >= 10
    until(lambda: not children("synthesis"))

    warm = opened(Voice(english_voice(), "en-us"))
    assert warm.request("Night falls.").done()
    assert not children("synthesis")

    shutil.rmtree(folders.cache())
    assert np.array_equal(say(warm, "Night falls."), first)


@devices
def test_a_killed_piper_is_replaced_and_espeak_covers_for_a_lost_one(opened, espeak, tmp_path):
    for suffix in ("", ".json"):
        (tmp_path / f"own.onnx{suffix}").symlink_to(f"{english_voice()}{suffix}")
    voice, notices = opened(Voice(tmp_path / "own.onnx", "en-us")), []
    voice.deliver = notices.append
    say(voice, "Ready.")
    children("synthesis")[0].kill()
    assert say(voice, "One.").any()
    assert not notices
    (tmp_path / "own.onnx").unlink()
    children("synthesis")[0].kill()
    assert np.array_equal(say(voice, "Two."), say(espeak, "Two."))
    assert "own.onnx" in notices[0].text


@devices
def test_piper_ends_with_a_killed_parent_even_in_mid_line():
    program = (
        "import sys, pathlib; from narrator.sound.voice import Voice;"
        "line = Voice(pathlib.Path(sys.argv[1]), 'en').request('mafia ' * 300); print(flush=True); line.result()"
    )
    with subprocess.Popen([sys.executable, "-c", program, english_voice()], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (piper,) = until(lambda: children("synthesis", parent.pid))
        until(lambda: piper.memory_info().rss > 200e6, 120)
        parent.kill()
    until(lambda: ended(piper), 30)


def test_settings_are_checked_and_light_to_import():
    for bad in ({"music_volume": 101}, {"voice_volume": -1}, {"volume": 1}):
        with pytest.raises(msgspec.ValidationError):
            msgspec.convert(bad, SoundSettings)
    check = "import sys, narrator.sound.settings, narrator.sound.reports; assert 'numpy' not in sys.modules;"
    check += "import narrator.sound.speaker, narrator.sound.recording; assert 'sounddevice' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


@devices
def test_piper_starts_no_telemetry(tmp_path, monkeypatch):
    """With telemetry on, ONNX Runtime first stores a device id in the user's cache."""
    file = english_voice()
    (user := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(user))
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    engines.Piper(file).check()
    assert not list(user.iterdir())


def test_a_clubs_language_that_espeak_does_not_know_is_read_in_english(tmp_path, opened):
    (tmp_path / "ours.toml").write_text('about.name = "Ours"')
    assert opened(Voice.load(language.load(tmp_path / "ours.toml"))).request("Good evening.").result(30).pcm
