"""The real English voice and speech models, for tests of any package. They are kept in the checkout."""

import os
import time
from functools import cache
from pathlib import Path
from unittest import mock

from narrator import language
from narrator.errors import Problem
from narrator.install.moonshine import MoonshineModel
from narrator.install.parts import parts
from narrator.install.piper_voice import PiperVoice
from narrator.install.whisper import WhisperEncoder

CHECKOUT = Path(__file__).resolve().parents[1]


def english_voice():
    return _fetched(PiperVoice)


def moonshine():
    return _fetched(MoonshineModel)


def encoder():
    return _fetched(WhisperEncoder)


@cache
def _fetched(kind):
    with mock.patch.dict(os.environ, NARRATOR_DOWNLOADS=str(CHECKOUT), NARRATOR_MIRROR=""):
        [part] = (part for part in parts(language.load("en")) if isinstance(part, kind))
        for _ in range(120):
            try:
                if not part.installed:
                    part.fetch()
                break
            except Problem as problem:
                if "another narrator" not in str(problem):
                    raise
                time.sleep(1)
        return part.path
