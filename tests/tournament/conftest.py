import pytest

from narrator.tournament import meetings
from tests.tournament.cup import Cup


@pytest.fixture
def cup(tmp_path, capsys, monkeypatch):
    """A machine with no tournament yet. Its search is cut short, since `test_schedule` tests the evenness."""
    monkeypatch.setattr(meetings, "_MOST_STEPS", 50)
    monkeypatch.setattr("os.fsync", lambda _: None)  # No test can cut the power, and each file takes several.
    return Cup(tmp_path / "first", capsys)
