import contextlib

import pytest

from narrator.sound.voice import Voice


@pytest.fixture
def opened():
    """Closes whatever it is given when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture
def espeak(opened):
    return opened(Voice(None, "en-us"))
