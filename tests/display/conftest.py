import pytest

from tests.display.watching import Watched


@pytest.fixture
def watch():
    """Turns on a display for a game."""
    watched = []
    yield lambda game: (watched.append(Watched(game)), watched[-1])[1]
    for it in watched:
        it.display.close()
        it.game.close()
