import socket

import pytest
from hypothesis import HealthCheck, settings

import narrator  # noqa: F401  (It limits the threads of numpy, so it must be imported first.)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def no_network():
    """The address of a port of ours that refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, no_network):
    """Keep every test away from the user's own settings and games, and off the network."""
    monkeypatch.setenv("NARRATOR_MIRROR", no_network)
    monkeypatch.setenv("NARRATOR_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
