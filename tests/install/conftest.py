from pathlib import Path

import pytest

from narrator.install import download, vosk_model, whisper
from tests.downloads import encoder, english_voice, moonshine
from tests.install.mirror import ENCODER_PATH, MODEL_PATH, MOONSHINE_PATH, VOICE_PATH, Mirror, model_zip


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


@pytest.fixture
def published(mirror):
    """A file as large as Whisper tiny's, with the real encoder in its place."""
    weights = (encoder() / "encoder.bin").read_bytes()
    mirror.files[ENCODER_PATH] = bytes(whisper.SPAN.start) + weights + bytes(151_061_672 - whisper.SPAN.stop)
    return mirror.files[ENCODER_PATH]
