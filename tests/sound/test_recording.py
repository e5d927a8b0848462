import numpy as np
import pytest
import soundfile

from narrator.errors import Problem
from narrator.language.cues import Line, Music, Rest, Tone
from narrator.sound.recording import RATE, Recording
from narrator.sound.reports import Speaking
from narrator.sound.settings import SoundSettings
from tests.sound.signals import band, decibels, sine, windows

NIGHT = [Music(True), Rest(2), Line("The mafia wakes."), Line("You have a minute.")]


def record(path, voice, seconds=3, **settings):
    reports = []
    recording = Recording(path, voice, SoundSettings(**settings), reports.append)
    recording.play([Tone.DONE])
    recording.play(NIGHT)
    recording.wait(seconds)
    recording.close()
    sound, rate = soundfile.read(path)
    assert len(sound) / rate == pytest.approx(recording.seconds, abs=0.1)
    return sound, [report for report in reports if isinstance(report, Speaking)]


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "MP3"])
def test_lines_stand_clear_of_the_music_in_every_format(tmp_path, espeak, suffix):
    sound, (line, _) = record(tmp_path / f"game.{suffix}", espeak)
    music, _ = record(tmp_path / "music.wav", espeak, voice_volume=0)
    span = slice(round(line.began * RATE), round(line.ended * RATE))
    assert decibels(sound[span]) > decibels(music[span]) + 8


def test_the_same_cues_give_the_same_file(tmp_path, espeak):
    assert np.array_equal(record(tmp_path / "a.wav", espeak)[0], record(tmp_path / "b.wav", espeak)[0])


@pytest.mark.parametrize("own", [False, True])
def test_no_octave_of_a_rustle_is_ever_left_uncovered(tmp_path, espeak, own):
    (tmp_path / "music").mkdir()
    for hertz in (100, 150):  # Music at its worst: all bass, and full of holes.
        soundfile.write(tmp_path / f"music/{hertz}.wav", np.tile(np.pad(sine(hertz, 1, RATE), RATE), 9), RATE)
    sound, _ = record(tmp_path / "night.wav", espeak, 120, voice_volume=0, music=str(tmp_path / "music") * own)
    moments = windows(sound[2 * RATE :], RATE, 0.05)
    for low in (500, 1000, 2000, 4000):
        assert band(moments, RATE, low, 2 * low).min() > -54


@pytest.mark.parametrize(("name", "why"), [("a.txt", "must end in"), ("gone/a.wav", "No such"), ("full.wav", "full")])
def test_a_file_that_cannot_be_written_is_a_problem(tmp_path, espeak, name, why):
    (tmp_path / "full.wav").symlink_to("/dev/full")
    with pytest.raises(Problem, match=why):
        record(tmp_path / name, espeak)
