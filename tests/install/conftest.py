from pathlib import Path

import pytest

from narrator.install import download, vosk_model
from tests.downloads import english_voice, moonshine
from tests.install.mirror import MODEL_PATH, MOONSHINE_PATH, VOICE_PATH, Mirror, model_zip


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """Every download of these tests goes to a server of their own."""
    server = Mirror()
    server.files[MODEL_PATH] = model_zip()
    monkeypatch.setenv("NARRATOR_MIRROR", server.url)
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(vosk_model, "_MAKERS", f"{server.url}/makers")
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    yield server
    server.stop()


@pytest.fixture
def voice(mirror):
    """The real English voice, which the mirror then serves."""
    for suffix in ("", ".json"):
        mirror.files[VOICE_PATH + suffix] = Path(f"{english_voice()}{suffix}").read_bytes()
    return english_voice()


@pytest.fixture
def second_opinion(mirror):
    """The real Moonshine, likewise."""
    for file in moonshine().iterdir():
        mirror.files[f"{MOONSHINE_PATH}/{'onnx/' * (file.suffix == '.onnx')}{file.name}"] = file.read_bytes()
