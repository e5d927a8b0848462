"""Installed outside the checkout, the narrator has all its words, rules, fonts and pages."""

import sys

import pytest
import soundfile

from tests.appliance.programs import CHECKOUT, UV, copy_checkout, output, until_ready
from tests.downloads import english_voice
from tests.records import club
from tests.sound.pulse import Pulse

pytestmark = pytest.mark.devices


def installed(folder, way):
    source = copy_checkout(folder / "source")
    if way == "wheel":
        output(*UV, "build", "--no-build-isolation", "--python", sys.executable, "--out-dir", folder, source)
        (package,) = folder.glob("*.whl")
    else:
        git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org")
        for step in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "--message", "All")):
            output(*git, *step)
        package = f"git+{source.as_uri()}"
    # The wheel's own metadata must bring in every library; the lock only holds their versions.
    output(*UV, "venv", "--python", sys.executable, folder / "venv")
    output(*UV, "pip", "install", "--python", folder / "venv", "--constraint", source / "requirements.lock", package)
    source.rename(folder / "gone")
    return folder / "venv"


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    return installed(tmp_path_factory.mktemp("wheel"), "wheel")


@pytest.fixture
def narrator(venv, home, monkeypatch, tmp_path):
    # Piper renders each line once for all the tests.
    (phrases := venv.parent / "phrases").mkdir(exist_ok=True)
    home.mkdir()
    (home / "cache").symlink_to(phrases)
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(english_voice().parents[1]))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    return venv / "bin/narrator"


def files(package):
    found = (path for path in package.rglob("*.*") if "__pycache__" not in path.parts)
    return {path.relative_to(package): path.read_bytes() for path in found}


def libraries(venv):
    return next(venv.glob("lib/*/site-packages"))


def test_every_file_of_the_package_is_installed(venv):
    assert files(libraries(venv) / "narrator") == files(venv.parent / "gone/narrator")
    assert str(CHECKOUT) not in output(venv / "bin/python", "-I", "-c", "import narrator; print(narrator.__file__)")


def test_an_install_from_git_is_the_same_as_one_from_the_wheel(venv, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    other = installed(tmp_path, "git")
    assert files(libraries(other) / "narrator") == files(libraries(venv) / "narrator")
    assert len({frozenset(path.name for path in libraries(it).glob("*.dist-info")) for it in (venv, other)}) == 1
    assert "sport" in output(other / "bin/narrator", "rules", cwd=tmp_path)


def test_the_demo_plays_a_game(narrator):
    assert "The game is over" in output(narrator, "demo", "--rules", "party", "--players", 4, "--out", "game.wav")
    sound, rate = soundfile.read("game.wav")
    assert len(sound) > 30 * rate and abs(sound).max() > 0.1


def test_play_gets_ready(narrator):
    with Pulse() as pulse:
        said = until_ready(narrator, "play", "--no-screen", env=pulse.env)
    assert "Ready: speaking with en_US-ljspeech-medium; listening with" in said


def test_the_records_and_the_fonts_work(narrator):
    club.ruled()
    sheet = output(narrator, "sheet", "--html")
    assert "<html" in sheet and "Лиса" in sheet
    assert "<html" in output(narrator, "card", "--lang", "ar", "--html")
    assert "Heron" in output(narrator, "ratings")
    assert "Heron" in output(narrator, "ratings", "--html")
    assert "Failures: 0" in output(narrator, "doctor", "libraries", "fonts")
