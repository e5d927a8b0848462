import os

import pytest

from narrator.sound import cache
from narrator.sound.cache import PhraseCache
from narrator.sound.clip import Clip

CLIP = Clip(bytes(range(250)) * 4, 22050)


@pytest.fixture
def notices():
    return []


@pytest.fixture
def phrases(tmp_path, notices):
    return PhraseCache(tmp_path / "phrases", "voice", notices.append)


def test_a_line_is_kept_for_its_own_voice_alone(phrases, tmp_path):
    phrases.put("Night.", CLIP)
    assert PhraseCache(tmp_path / "phrases", "voice", print).get("Night.") == CLIP
    assert PhraseCache(tmp_path / "phrases", "retrained", print).get("Night.") is None
    assert phrases.get("Day.") is None


def test_a_file_of_format_1_is_read(phrases, tmp_path):
    (tmp_path / "phrases").mkdir()
    (tmp_path / "phrases/00e239cbd5f28f7ee20b67caabde7907").write_bytes(
        bytes.fromhex("4e50433175905675225600000100ff7f")
    )
    assert phrases.get("Night.") == Clip(b"\x01\x00\xff\x7f", 22050)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-2], lambda data: data[:99] + b"?" + data[100:], bytes.lower]
)
def test_a_damaged_file_is_named_and_dropped(phrases, tmp_path, notices, damage):
    phrases.put("Night.", CLIP)
    (file,) = (tmp_path / "phrases").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert phrases.get("Night.") is None
    assert str(tmp_path / "phrases") in notices[0]
    assert not file.exists()


def test_the_disk_is_bounded_and_lines_in_use_stay(phrases, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "DISK_BYTES", 10_000)
    phrases.put("Night.", CLIP)
    for number in range(40):
        for file in (tmp_path / "phrases").iterdir():
            os.utime(file, (0, file.stat().st_mtime - 1))
        assert phrases.get("Night.") == CLIP
        phrases.put(str(number), CLIP)
        assert sum(file.stat().st_size for file in (tmp_path / "phrases").iterdir()) <= 10_000


@pytest.mark.parametrize("fault", ["unwritable", "nearly full"])
def test_bounded_memory_stands_in_for_the_disk(phrases, tmp_path, notices, monkeypatch, fault):
    monkeypatch.setattr(cache, "MEMORY_BYTES", 5_000)
    if fault == "unwritable":
        (tmp_path / "phrases").touch()  # Unlike a folder's mode, this stops root too.
    else:
        monkeypatch.setattr(cache, "SPARE_BYTES", 1 << 60)
    for number in range(8):
        phrases.put(str(number), CLIP)
    assert [number for number in range(8) if phrases.get(str(number))] == [3, 4, 5, 6, 7]
    assert phrases.full
    assert "cannot write the phrase cache" in notices[0]
