import pytest

from tests.display.watching import DisplayedGame


@pytest.fixture
def watch():
    """Turns on a display for a game."""
    watched = []
    yield lambda game, **how: (watched.append(DisplayedGame(game, **how)), watched[-1])[1]
    for it in watched:
        it.display.close()
        it.game.close()
