import io
import subprocess
import sys

import av
import numpy as np
import pytest
import soundfile

from narrator.decoding import decode
from narrator.errors import Problem
from narrator.sound import music
from tests.sound.signals import pitch, sine

RATE = 16000


class Pipe(io.BytesIO):
    """A writer cannot go back to put the length or an index at the start."""

    def seekable(self):
        return False


def encoded(sound, container, codec, rate=48000, *, layout="mono", piped=False, **options):
    file = Pipe() if piped else io.BytesIO()
    with av.open(file, "w", container, container_options=options) as out:
        stream = out.add_stream(codec, rate, layout=layout)
        stream.bit_rate = 96000
        frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate = rate
        out.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def two_notes(rate=48000):
    return np.concatenate([sine(400, 2, rate), sine(900, 1, rate)])


def read(tmp_path, content, name="sound"):
    (tmp_path / name).write_bytes(content)
    return np.concatenate(list(decode(tmp_path / name, RATE)))


def assert_whole(sound):
    assert len(sound) / RATE == pytest.approx(3, abs=0.15)
    assert (pitch(sound[:RATE], RATE), pitch(sound[-RATE:], RATE)) == pytest.approx((400, 900), abs=2)


@pytest.mark.parametrize(
    ("container", "codec", "how"),
    [
        ("ipod", "aac", {}),
        ("ipod", "alac", {"layout": "stereo"}),
        ("adts", "aac", {"piped": True}),
        ("webm", "libopus", {"piped": True}),
        ("ogg", "libopus", {"layout": "7.1"}),
        ("asf", "wmav2", {}),
        ("caf", "pcm_s16le", {}),
        ("flac", "flac", {"piped": True}),
        ("wav", "pcm_s24le", {"piped": True}),
        ("wav", "pcm_u8", {"layout": "stereo"}),
        ("mp3", "libmp3lame", {"write_xing": "0"}),
    ],
)
def test_what_phones_and_programs_save_is_read_whole_whatever_its_name(tmp_path, container, codec, how):
    assert_whole(read(tmp_path, encoded(two_notes(), container, codec, **how), "http:a %d.wav"))


def test_a_variable_rate_mp3_with_no_index_is_read_whole(tmp_path):
    # Its first frames are the largest, so a length guessed from them is far too short.
    sound = np.concatenate([np.random.default_rng(0).uniform(-0.5, 0.5, 44100), sine(900, 7, 44100)])
    soundfile.write(file := io.BytesIO(), sound, 44100, format="MP3", bitrate_mode="VARIABLE", compression_level=0.1)
    assert b"Xing" in file.getvalue()
    assert len(read(tmp_path, file.getvalue().replace(b"Xing", b"\0\0\0\0"))) / RATE == pytest.approx(8, abs=0.15)


def test_an_mp3_read_in_blocks_has_no_clicks(tmp_path):
    soundfile.write(tmp_path / "a.mp3", np.column_stack([two_notes(44100)] * 2), 44100)
    in_blocks = np.concatenate(list(decode(tmp_path / "a.mp3", 44100, seconds=0.25)))
    assert np.abs(in_blocks - soundfile.read(tmp_path / "a.mp3")[0].mean(axis=1)).max() < 1e-3


def test_files_joined_end_to_end_may_differ_in_format(tmp_path):
    first = encoded(sine(400, 2, 44100), "mp3", "libmp3lame", 44100, layout="stereo")
    assert_whole(read(tmp_path, first + encoded(sine(900, 1, 32000), "mp3", "libmp3lame", 32000)))


def test_a_cover_picture_after_an_mp3_is_no_damage(tmp_path):
    cover = b"\xff\xfb\x90\x64" + b"\xff" * 413  # Bytes of a picture that look like the start of a frame.
    assert_whole(read(tmp_path, encoded(two_notes(44100), "mp3", "libmp3lame", 44100) + cover * 30))


def test_a_title_in_an_old_encoding_does_no_harm(tmp_path):
    with soundfile.SoundFile(file := io.BytesIO(), "w", 48000, 1, format="WAV") as out:
        out.title = "xxxx"
        out.write(two_notes())
    assert_whole(read(tmp_path, file.getvalue().replace(b"xxxx", "Ночь".encode("cp1251"), 1)))


def test_damage_midway_is_not_passed_over_in_silence(tmp_path):
    content = bytearray(encoded(two_notes(), "ipod", "aac"))
    content[2000:12000] = b"\xff" * 10000
    with pytest.raises(Problem, match="damaged"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "content", [b"", b"not sound" * 50, b"P5 1 1 255 x", b"ffconcat version 1.0\nfile other.wav\n"]
)
def test_text_a_picture_and_a_playlist_are_no_sound(tmp_path, content):
    soundfile.write(tmp_path / "other.wav", two_notes(), 48000)
    with pytest.raises(Problem, match="cannot be read as sound"):
        read(tmp_path, content, "a.mp3")


def test_a_phones_recording_plays_as_music(tmp_path):
    (tmp_path / "Night.M4A").write_bytes(encoded(sine(400, 8, 48000), "ipod", "aac"))
    notices = []
    blocks = music.play(str(tmp_path), RATE, 0, notices.append)
    assert pitch(np.concatenate([next(blocks) for _ in range(30)]), RATE) == pytest.approx(400, abs=2)
    assert not notices


def test_the_built_in_music_does_not_load_the_decoder():
    code = (
        "import sys, narrator.cli.play, narrator.hearing.worker; from narrator.sound import playback;"
        "next(playback.music.play('', 16000, 0, print)); sys.exit('av' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
