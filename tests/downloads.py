"""The real English voice, for tests of any package."""

import os
import time
from functools import cache
from pathlib import Path
from unittest import mock

from narrator import language
from narrator.errors import Problem
from narrator.install.parts import parts

CHECKOUT = Path(__file__).resolve().parents[2]


@cache
def english_voice():
    """The path of the voice in the checkout's `voices/`, fetched if it is not there."""
    with mock.patch.dict(os.environ, NARRATOR_DOWNLOADS=str(CHECKOUT), NARRATOR_MIRROR=""):
        voice = parts(language.load("en"))[0]
        for _ in range(120):
            try:
                if not voice.installed:
                    voice.fetch()
                break
            except Problem as problem:
                if "another narrator" not in str(problem):
                    raise
                time.sleep(1)
        return voice.path
