from functools import partial

import pytest

from tests.host.room import Room
from tests.playing import TEN


@pytest.fixture(scope="session")
def rendered(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def shared_cache(home, rendered):
    """So that Piper renders each line once, and not once for each test."""
    home.mkdir()
    (home / "cache").symlink_to(rendered)


@pytest.fixture
def new_room(monkeypatch):
    return partial(Room, monkeypatch)


@pytest.fixture
def room(new_room):
    return new_room()


@pytest.fixture
def started(new_room):
    def start(rules="sport", roles=TEN, players=10, flags="", **more):
        return new_room(flags=f"--new --rules {rules} --players {players} {flags}", **more).start(roles)

    return start
