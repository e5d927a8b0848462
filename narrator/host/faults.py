"""What is wrong at the moment, in the table's language; and the log, which holds no secret."""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from typing import Any

from narrator import folders
from narrator.errors import Worded
from narrator.language import Language
from narrator.language.cues import Spoken

PASSING_SECONDS = 20
_log = logging.getLogger("narrator")
_log.addHandler(logging.NullHandler())


def start_log() -> None:
    # On a full disk the log fails quietly; the journal's warning tells the host.
    logging.raiseExceptions = False
    with suppress(OSError):
        folders.data().mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(folders.data() / "narrator.log", "a", 500_000, 1, "utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        _log.addHandler(handler)
        _log.setLevel(logging.INFO)


def report(text: str) -> None:
    _log.warning(text)
    with suppress(OSError):
        print(f"narrator: {text}", file=sys.stderr, flush=True)


def report_bug(error: Exception) -> None:
    """The exception's own text may quote a role or a target, so only its type and place are kept."""
    _log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    report(f"a bug ({type(error).__name__}) is logged in {folders.data() / 'narrator.log'}; the game is rebuilt.")


def worded(problem: Exception | str, language: Language) -> str:
    """For the screen. The system's own reasons, and the faults of a hand-edited file, are quoted in English."""
    if isinstance(problem, Worded):
        return problem.text(language)
    return language.text("host.faults.disk" if isinstance(problem, OSError) else "host.faults.other", text=str(problem))


class Faults:
    def __init__(self) -> None:
        self._standing: dict[str, tuple[str, dict[str, Any], float]] = {}
        self._untold: list[str] = []

    def __contains__(self, topic: str) -> bool:
        return topic in self._standing

    def raise_(self, topic: str, key: str, detail: str = "", until: float = float("inf"), /, **facts: Any) -> None:
        """`key` is a line of `host.faults`. `detail`, in English, goes to the terminal and the log."""
        if self._standing.get(topic, ())[:2] != (key, facts):
            if detail:
                report(detail)
            if topic not in self._untold:
                self._untold.append(topic)
        self._standing[topic] = (key, facts, until)

    def clear(self, topic: str) -> None:
        self._standing.pop(topic, None)

    def shown(self, language: Language, now: float) -> tuple[str, ...]:
        self._standing = {topic: fault for topic, fault in self._standing.items() if now < fault[2]}
        return tuple(language.text(f"host.faults.{key}", **facts) for key, facts, _ in self._standing.values())

    def to_tell(self, language: Language) -> list[Spoken]:
        """Each fault once, for a table with no screen."""
        faults, self._untold = [self._standing[topic] for topic in self._untold if topic in self], []
        keys = dict.fromkeys(f"faults_aloud.{key}" for key, _, _ in faults)
        return [line for key in keys if language.has(f"host.{key}") for line in language.aloud("host", key)]
