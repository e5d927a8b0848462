import pytest

from tests.remote.phones import RemoteRoom


@pytest.fixture
def switch_on(monkeypatch):
    rooms = []
    yield lambda *flags, **how: (rooms.append(RemoteRoom(monkeypatch, *flags, **how)), rooms[-1])[1]
    for room in rooms:
        room.close()
