import os

import numpy as np
import pytest
import soundfile

from narrator.errors import Problem
from narrator.sound import music
from tests.sound.signals import band, decibels, pitch, sine, windows

RATE = 16000
LEVEL = 20 * np.log10(music.LEVEL)


def listen(folder, seconds, seed=0):
    notices, blocks, frames = [], [], 0
    for block in music.stream(str(folder), RATE, seed, notices.append):
        blocks.append(block)
        if (frames := frames + len(block)) >= seconds * RATE:
            return np.concatenate(blocks)[: seconds * RATE], notices


def test_the_built_in_music_is_seeded_and_does_not_loop():
    sound, notices = listen("", 600)
    assert not notices
    assert np.array_equal(sound[: 20 * RATE], listen("", 20)[0])
    assert not np.array_equal(sound[: 20 * RATE], listen("", 20, seed=1)[0])
    bars = windows(sound, RATE, 3)
    bars = bars / np.linalg.norm(bars, axis=1, keepdims=True)
    assert np.triu(bars @ bars.T, 1).max() < 0.95


@pytest.mark.parametrize("seed", range(3))
def test_the_built_in_music_is_even_tuneful_and_reaches_a_rustle(seed):
    sound, _ = listen("", 240, seed)
    assert np.abs(sound).max() < 0.99
    assert np.abs(decibels(windows(sound, RATE, 3)) - LEVEL).max() < 2.5
    assert decibels(windows(sound, RATE, 0.1))[1:].min() > LEVEL - 16
    assert band(windows(sound, RATE, 0.75), RATE, 2000, 7000).min() > LEVEL - 24
    notes = np.array([69 + 12 * np.log2(pitch(bar, RATE) / 440) for bar in windows(sound, RATE, 1.5)])
    assert np.abs(notes - notes.round()).max() < 0.25
    assert len(set(notes.round())) > 8


def test_every_format_plays_at_its_own_pitch_and_one_level_with_no_gap(tmp_path):
    (tmp_path / "album").mkdir()
    files = {"a.MP3": (300, 44100, 0.8), "альбом.ogg": (500, 48000, 0.03), "album/c.flac": (700, 96000, 0.2)}
    for name, (hertz, rate, level) in (files | {"-d [[x]].wav": (900, 8000, 0.5)}).items():
        sound = np.pad(sine(hertz, 9, rate, level), 2 * rate)  # Silence at both ends, as ripped tracks have.
        soundfile.write(tmp_path / name, np.column_stack([sound, sound]), rate)
    sound, notices = listen(tmp_path, 60)
    assert not notices
    assert {round(pitch(second, RATE), -1) for second in windows(sound, RATE, 1)} == {300, 500, 700, 900}
    assert np.abs(decibels(windows(sound, RATE, 0.5)) - LEVEL).max() < 3
    levels = np.sort([band(windows(sound, RATE, 0.25), RATE, hz - 20, hz + 20) for hz in (300, 500, 700, 900)], axis=0)
    assert 0.2 < np.mean(levels[-2] > LEVEL - 15) < 0.5, "two tracks sound together only in a crossfade"


def test_a_quiet_passage_is_raised_and_a_silent_one_dropped(tmp_path):
    loud, quiet = sine(400, 8, RATE, 0.5), sine(800, 14, RATE, 0.02)
    soundfile.write(tmp_path / "a.wav", np.concatenate([loud, np.zeros(20 * RATE), loud, quiet, loud]), RATE)
    seconds = decibels(windows(listen(tmp_path, 34)[0], RATE, 1))
    assert seconds[:15] == pytest.approx(LEVEL, abs=1)
    assert seconds[23:28] == pytest.approx(LEVEL, abs=1)
    assert seconds.max() < LEVEL + 5


def test_broken_files_are_skipped_and_named_once(tmp_path):
    soundfile.write(tmp_path / "good.wav", sine(400, 4, RATE), RATE)
    soundfile.write(tmp_path / "silent.flac", np.zeros(RATE * 3), RATE)
    soundfile.write(tmp_path / "slow.wav", sine(1, 900, 7), 7)
    soundfile.write(tmp_path / "nan.wav", np.full(RATE * 3, np.nan), RATE, "FLOAT")
    for name in ("text.mp3", "apple.m4a", "._good.wav", "cover.jpg"):
        (tmp_path / name).write_text("not music" * 100)
    (tmp_path / "empty.ogg").touch()
    os.mkfifo(tmp_path / "pipe.wav")
    sound, notices = listen(tmp_path, 30)
    named = sorted(notice.rpartition("/")[2].split()[0] for notice in notices)
    assert named == ["apple.m4a", "empty.ogg", "nan.wav", "silent.flac", "slow.wav", "text.mp3"]
    assert pitch(sound, RATE) == pytest.approx(400, abs=1)


def test_a_name_from_an_old_memory_stick_plays(tmp_path):
    soundfile.write(tmp_path / "a.wav", sine(400, 8, RATE), RATE)
    (tmp_path / "a.wav").rename(tmp_path / os.fsdecode("ночь.wav".encode("cp1251")))
    sound, notices = listen(tmp_path, 4)
    assert (pitch(sound, RATE), notices) == (400, [])


@pytest.mark.parametrize(("folder", "why"), [("gone", "is missing"), ("empty", "holds no MP3"), ("bad", "nothing in")])
def test_with_nothing_to_play_the_built_in_music_stands_in(tmp_path, folder, why):
    for name in ("empty", "bad"):
        (tmp_path / name).mkdir()
    (tmp_path / "bad/a.mp3").write_text("no")
    sound, notices = listen(tmp_path / folder, 5)
    assert why in notices[-1]
    assert np.array_equal(sound, listen("", 5)[0])


def test_a_huge_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(music, "MOST_FILES", 3)
    for number in range(4):
        (tmp_path / f"{number}.mp3").touch()
    with pytest.raises(Problem, match="over 3 files"):
        music.tracks(str(tmp_path))
