import pytest

from narrator import language
from narrator.cli import main
from narrator.errors import Problem
from narrator.install import fetch_encoder
from narrator.install.parts import parts
from narrator.install.whisper import ENCODER, SPAN
from tests.downloads import encoder
from tests.install.mirror import ENCODER_PATH

pytestmark = pytest.mark.devices


def test_only_the_needed_bytes_are_fetched_and_a_cut_download_carries_on(mirror, published):
    mirror.cuts = [1 << 20]
    for _ in range(2):
        fetch_encoder(print)
    asked = [f"bytes={start}-{SPAN.stop - 1}" for start in (SPAN.start, SPAN.start + (1 << 20))]
    assert mirror.asked == [(ENCODER_PATH, span) for span in asked]
    assert ENCODER.works()
    assert sorted(path.name for path in ENCODER.path.parent.iterdir()) == [".lock", ENCODER.name]


def test_a_server_that_sends_the_whole_file_will_do(mirror, published):
    mirror.ranges = False
    fetch_encoder(print)
    assert "19 MB" in ENCODER.describe()


def test_changed_weights_are_refused_and_nothing_is_left(mirror, published):
    mirror.files[ENCODER_PATH] = published[: SPAN.stop - 1] + b"?"
    with pytest.raises(Problem, match=r"another revision.*--from"):
        fetch_encoder(print)
    assert [path.name for path in ENCODER.path.parent.iterdir()] == [".lock"]


def test_a_stick_with_either_form_needs_no_network_and_mends_a_damaged_copy(mirror, published, tmp_path):
    (tmp_path / "stick").mkdir()
    (tmp_path / "stick/model.safetensors").write_bytes(published)
    for source in (encoder(), tmp_path / "stick"):
        assert not ENCODER.works()
        assert main(["install", "ar", "--from", str(source)]) == 0
        assert ENCODER.works()
        (ENCODER.path / "encoder.bin").write_bytes(b"cut")
    assert not mirror.asked


def test_a_clubs_own_language_has_it_too(tmp_path):
    (tmp_path / "xx.toml").write_text('[phrases]\nnext = ["da"]')
    assert parts(language.load(tmp_path / "xx.toml")) == [ENCODER]
