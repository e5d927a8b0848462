import pytest


@pytest.fixture(autouse=True)
def no_downloads(home, monkeypatch):
    """A model that someone has installed in the checkout must not change which recogniser is tested."""
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(home))
