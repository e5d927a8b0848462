import pytest

from narrator.errors import Problem
from narrator.install import download as downloading
from narrator.install.download import download
from tests.install.mirror import WEIGHTS


@pytest.fixture
def fetch(mirror, tmp_path):
    mirror.files["/file"] = WEIGHTS

    def run():
        download(f"{mirror.url}/file", tmp_path / "file")
        assert [path.name for path in tmp_path.iterdir()] == ["file"]
        return (tmp_path / "file").read_bytes()

    return run


def test_a_connection_that_is_cut_again_and_again_carries_on(mirror, fetch):
    mirror.cuts = [1 << 17] * 7
    assert fetch() == WEIGHTS
    assert [asked for _, asked in mirror.asked] == [None, *(f"bytes={part << 17}-" for part in range(1, 8))]


def test_a_server_that_cannot_resume_starts_again(mirror, fetch):
    mirror.ranges, mirror.cuts = False, [300_000]
    assert fetch() == WEIGHTS


@pytest.mark.parametrize("then", [WEIGHTS, WEIGHTS[::-1]], ids=["same", "changed"])
def test_a_later_run_carries_on_unless_the_file_has_changed(mirror, fetch, tmp_path, then):
    mirror.cuts = [1 << 18, 0, 0, 0, 0]
    with pytest.raises(Problem, match="keeps breaking"):
        fetch()
    assert not (tmp_path / "file").exists()
    mirror.files["/file"] = then
    assert fetch() == then
    assert mirror.asked[-1][1] == f"bytes={1 << 18}-"


def test_a_part_that_is_too_long_is_thrown_away(mirror, fetch, tmp_path):
    mirror.cuts = [1 << 18, 0, 0, 0, 0]
    with pytest.raises(Problem):
        fetch()
    (tmp_path / "file.part").write_bytes(bytes(2_000_000))
    assert fetch() == WEIGHTS


def test_a_refusal_is_final(mirror, fetch):
    mirror.files.clear()
    with pytest.raises(Problem, match="404"):
        fetch()
    assert len(mirror.asked) == 1


def test_an_outsize_file_is_refused(fetch, monkeypatch):
    monkeypatch.setattr(downloading, "MOST_BYTES", 1000)
    with pytest.raises(Problem, match="no voice or model"):
        fetch()
