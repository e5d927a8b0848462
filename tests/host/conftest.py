import pytest


@pytest.fixture(scope="session")
def rendered(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def shared_cache(home, rendered):
    """So that Piper renders each line once, and not once for each test."""
    home.mkdir()
    (home / "cache").symlink_to(rendered)
