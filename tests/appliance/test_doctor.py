"""Each thing that the doctor checks is broken for real."""

import os
import shutil
import sys
from collections import namedtuple
from pathlib import Path

import pytest

from narrator import doctor, folders, settings
from narrator.cli import main
from narrator.doctor import devices, storage
from tests.appliance.programs import copy_checkout, run
from tests.downloads import english_voice
from tests.install.mirror import MODEL, VOICE
from tests.keypad.xvfb import xvfb
from tests.records import club
from tests.sound.pulse import Pulse


@pytest.fixture(autouse=True)
def bare(tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def examine(capsys):
    def examine(*arguments):
        status = main(["doctor", *arguments])
        said = capsys.readouterr().out
        assert status == ("FAIL" in said)
        assert said.count("cure: ") == sum(line.startswith(("FAIL", "note")) for line in said.splitlines())
        return " ".join(said.split())

    return examine


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def shadow(tmp_path, monkeypatch):
    """Put a module of ours in front of an installed one."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "shadow"))
    return lambda name, source: write(tmp_path / "shadow" / f"{name}.py", source)


@pytest.mark.devices
def test_a_sound_machine_passes_with_no_network_and_nothing_written(examine, shadow, home, tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(english_voice().parents[1]))
    # ONNX Runtime's uploader is native code, which the hook cannot see. It shows by the files that it keeps.
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(home))
    hook = f"lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and os.mkdir('{tmp_path}/called')"
    shadow("sitecustomize", f"import os, sys\nopen('{tmp_path}/watched', 'w').close()\nsys.addaudithook({hook})")
    with Pulse() as pulse, xvfb() as display:
        pulse.adopt(monkeypatch)
        for name, value in display.env.items():
            monkeypatch.setenv(name, value)
        said = examine()
    assert "Failures: 0" in said and all(f"ok {check}:" in said for check in doctor.CHECKS if check != "hearing")
    assert (tmp_path / "watched").exists() and not (tmp_path / "called").exists() and not home.exists()


@pytest.mark.parametrize(
    ("name", "source", "told"),
    [
        ("vosk", "raise OSError('libatomic.so.1: cannot open')", "cure: sudo apt install libatomic1"),
        ("soxr", "import absent", "FAIL libraries: soxr does not load"),
        ("onnxruntime", "import os; os.kill(os.getpid(), 9)", "FAIL libraries: onnxruntime crashes as it loads"),
        ("pygame", "", "FAIL libraries: pygame has replaced pygame-ce"),
    ],
)
def test_a_broken_library_is_named(examine, shadow, name, source, told):
    shadow(name, source)
    assert told in examine("libraries")


def test_a_check_that_hangs_is_given_up(examine, shadow, monkeypatch):
    shadow("platformdirs", "import time; time.sleep(600)")
    monkeypatch.setattr(doctor, "PATIENCE_SECONDS", 0.5)
    assert "FAIL disk: it could not be checked: it stopped answering" in examine("disk")


def test_it_runs_with_no_library_at_all(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "empty")
    done = run(tmp_path / "empty/bin/python", "-m", "narrator", "doctor", cwd=copy_checkout(tmp_path / "copy"))
    assert done.returncode == 1 and "Traceback" not in done.stdout
    assert "numpy does not load" in done.stdout and all(f"{check}: " in done.stdout for check in doctor.CHECKS)


def test_a_damaged_font_fails(tmp_path):
    copy = copy_checkout(tmp_path / "copy")
    (copy / "narrator/keypad/fonts/DejaVuSans-Bold.ttf").write_text("no font")
    done = run(sys.executable, "-m", "narrator", "doctor", "fonts", cwd=copy)
    assert done.returncode == 1 and "do not draw" in done.stdout


@pytest.mark.parametrize(
    ("text", "check", "told"),
    [
        ("language = ", "settings", "is not valid TOML"),
        ("version = 2", "settings", "newer narrator"),
        ("rules = 'chess'", "settings", "chess"),
        ("sound.music = '/absent'", "settings", "music folder /absent is missing"),
        ("language = 'xx'", "language", "no language or language file 'xx'"),
        ("sound.voice = '/absent.onnx'", "voice", "remove `voice` in the settings"),
        ("hearing.model = '/absent'", "hearing", "remove `model` in the settings"),
    ],
)
def test_bad_settings_fail_and_are_left_as_they_are(examine, text, check, told):
    write(settings.path(), text)
    said = examine(check)
    assert said.startswith(f"FAIL {check}") and told in said and settings.path().read_text() == text


def test_a_clubs_language_file_is_found_from_here(examine, tmp_path, monkeypatch):
    write(tmp_path / "ours.toml", "extends = 'de'")
    monkeypatch.chdir(tmp_path)
    assert "ok language: de" in examine("language", "--lang", "ours.toml")


@pytest.mark.devices
def test_a_missing_voice_fails_only_without_its_stand_in(examine, monkeypatch):
    assert "note voice: the voice de_DE" in examine("voice", "--lang", "de")
    monkeypatch.setenv("PATH", "")
    assert "FAIL voice: espeak-ng, the stand-in voice, is missing" in examine("voice")


@pytest.mark.devices
def test_a_cut_voice_fails(examine):
    write(folders.voices() / f"{VOICE}.onnx", "cut")
    shutil.copy(f"{english_voice()}.json", folders.voices())
    said = examine("voice")
    assert said.startswith("FAIL") and "is damaged" in said and "narrator install en" in said


@pytest.mark.devices
def test_a_missing_model_fails_only_where_nothing_stands_in_and_a_damaged_one_always(examine):
    assert "note hearing: Moonshine is not installed, so pocketsphinx listens alone" in examine("hearing")
    said = examine("hearing", "--lang", "ru")
    assert said.startswith("FAIL") and "narrator install ru" in said
    for name in ("am/final.mdl", "conf/mfcc.conf"):
        write(folders.models() / MODEL / name, "cut")
    write(settings.path(), "hearing.recogniser = 'vosk'")
    said = examine("hearing")
    assert said.startswith("FAIL") and f"Delete {folders.models() / MODEL}" in said


@pytest.mark.devices
def test_sound_devices_that_are_absent_frozen_or_without_portaudio(examine, shadow, monkeypatch):
    with Pulse() as pulse:
        pulse.adopt(monkeypatch)
        write(settings.path(), "sound.microphone = 'lapel'")
        assert 'FAIL microphone: no microphone is named "lapel"' in examine("microphone")
        pulse.freeze()
        assert "FAIL speaker: the speaker is out of use" in examine("speaker")
    shadow("sounddevice", "raise OSError('PortAudio library not found')")
    assert "sudo apt install libportaudio2" in examine("speaker")


def test_a_display_fails_only_if_one_is_promised(examine, monkeypatch):
    assert "note screen: " in examine("screen")
    monkeypatch.setenv("WAYLAND_DISPLAY", "absent")
    assert "FAIL screen: the display absent does not open" in examine("screen")


def as_nobody(tmp_path, statement):
    """Root may open anything, so it drops its rights. A checkout may be private: code and words load first."""
    source = f"""
import os, encodings.utf_8_sig, pygame, narrator.keypad.window, narrator.keypad.devices, narrator.table.journal
from pathlib import Path
from narrator.doctor import devices, storage
from narrator.language.loading import load_built_in
load_built_in("en")
os.chdir({str(tmp_path)!r}); os.environ["NARRATOR_HOME"] = "home"
if os.getuid() == 0: os.setgid(65534); os.setuid(65534)
print(*{statement})"""
    tmp_path.chmod(0o755)
    return run(sys.executable, "-c", source).stdout


def test_forbidden_devices_name_their_groups(tmp_path):
    for name in ("input/event999", "dri/card0"):
        write(tmp_path / "dev" / name, "")
        (tmp_path / "dev" / name).chmod(0)
    said = as_nobody(tmp_path, "devices.screen('', Path('dev'))")
    assert "usermod -aG video,render" in said and "grade='FAIL', text='this user may not read the keys" in said


def test_forbidden_sound_cards_and_journals_are_told_from_absent_and_damaged_ones(tmp_path):
    write(settings.path(), "sound.speaker = 'absent'")
    write(tmp_path / "dev/snd/controlC0", "")
    for path in (tmp_path / "dev/snd/controlC0", club.ruled()):
        path.chmod(0)
    said = as_nobody(tmp_path, "[*devices.speaker('', Path('dev')), *storage.journals('')]")
    assert "usermod -aG audio" in said and "Permission denied" in said and said.count("FAIL") == 2


def test_missing_graphics_libraries_are_named(tmp_path, monkeypatch):
    (tmp_path / "dev/dri").mkdir(parents=True)
    monkeypatch.setattr(devices, "find_library", lambda name: name != "gbm")
    assert any(getattr(one, "cure", "") == "sudo apt install libgbm1" for one in devices.screen("", tmp_path / "dev"))


@pytest.mark.parametrize("mode", [0o555, 0])
def test_a_forbidden_data_folder_fails(tmp_path, mode):
    folders.games().mkdir(parents=True)
    folders.games().chmod(mode)
    said = as_nobody(tmp_path, "storage.disk('')")
    folders.games().chmod(0o700)
    assert "games cannot be written: Permission denied" in said and "chown" in said


def test_a_file_in_a_folders_place_fails(examine):
    write(folders.cache(), "")
    assert f"Move {folders.cache()} away" in examine("disk")


@pytest.mark.parametrize(("free", "grade"), [(0, "FAIL"), (100_000_000, "note"), (10**9, "ok")])
def test_the_free_space_is_graded(monkeypatch, free, grade):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(free))
    assert {finding.grade for finding in storage.disk("")} == {grade}


def test_journals_open_to_others_fail_until_the_cure_is_run(examine):
    path = club.ruled()
    path.chmod(0o644)
    said = examine("journals")
    assert said.startswith("FAIL") and path.name in said
    run("sh", "-c", said.partition("cure: ")[2].partition(" Failures")[0])
    assert "ok journals: 1 kept" in examine("journals")


def test_a_damaged_journal_is_named_and_no_role_is_shown(examine):
    path = club.ruled()
    path.write_bytes(path.read_bytes().replace(b'"n":3', b'"n":?'))
    path.chmod(0o600)
    os.mkfifo(Path(folders.games(), "pipe.jsonl"), 0o600)
    said = examine("journals")
    assert said.startswith("note") and f"{path.name}: entry 3" in said and "sheriff" not in said


def test_an_unknown_check_is_refused(capsys):
    assert main(["doctor", "speakers"]) == 2
    assert "no check 'speakers'" in capsys.readouterr().err
