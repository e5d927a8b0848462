"""The narrator's voice: lines come from the cache, and are rendered into it ahead of need."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from pathlib import Path

from narrator import folders
from narrator.child import background
from narrator.errors import Problem
from narrator.language import Language
from narrator.language.cues import Line
from narrator.sound.cache import PhraseCache
from narrator.sound.clip import SILENT, Clip, polish
from narrator.sound.engines import Espeak, Piper, plain, voice_file
from narrator.sound.reports import Notice

IDLE_SECONDS = 10.0
"""Piper leaves after this long with nothing to render."""


def espeak_voice_of(language: Language) -> str:
    """A club's language that names none, and whose code espeak-ng does not know, is read in English."""
    if language.about.espeak_voice:
        return language.about.espeak_voice
    try:
        Espeak(language.code).identify()
    except Problem:
        return "en"
    return language.code


class Voice:
    def __init__(self, file: Path | None, espeak_voice: str) -> None:
        """Speak with this Piper voice, or with espeak-ng if there is none. Raises `Problem` if it cannot."""
        self._espeak = Espeak(espeak_voice)
        self._engine = Piper(file) if file else self._espeak
        self.name = self._engine.name
        self.fallback = file is None
        self.reason = ""
        """Why `load` fell back to espeak-ng."""
        self.deliver: Callable[[Notice], None] = lambda notice: None
        """Takes each notice once. A speaker or a recording sets it to its own."""
        self._told: set[str] = set()
        self._cache = PhraseCache(folders.cache() / "phrases", self._engine.identify(), self._notify)
        self._work = threading.Condition()
        self._urgent: deque[tuple[str, Future[Clip]]] = deque()
        self._ahead: deque[str] = deque()
        self._closed = self._failing = False
        background(self._serve)

    @classmethod
    def load(cls, language: Language, own: str = "") -> "Voice":
        """The user's own voice file, else the language's Piper voice if it is installed and whole, else espeak-ng."""
        piper_voice, espeak_voice = language.about.piper_voice, espeak_voice_of(language)
        if own:
            return cls(Path(own).expanduser(), espeak_voice)
        reason = f"the voice {piper_voice} is not installed" if piper_voice else "this language names no Piper voice"
        if piper_voice and voice_file(piper_voice).exists():
            try:
                return cls(voice_file(piper_voice), espeak_voice)
            except Problem as problem:
                reason = str(problem)
        voice = cls(None, espeak_voice)
        voice.reason = reason
        return voice

    @property
    def caching(self) -> bool:
        """Whether the last line that had to be rendered is now on the disk."""
        return self._cache.writable and not self._failing

    def prepare(self, lines: Iterable[Line]) -> None:
        """Render these in the background, in order, in place of any still waiting from an earlier call."""
        texts = deque(dict.fromkeys(plain(line.text) for line in lines))
        with self._work:
            self._ahead = texts
            self._work.notify()

    def request(self, text: str) -> Future[Clip]:
        """Done at once if the line is cached; otherwise it is rendered next. It never fails, but may be silent."""
        text, future = plain(text), Future[Clip]()
        clip = self._cache.get(text)
        with self._work:
            if clip or self._closed:
                future.set_result(clip or SILENT)
            else:
                self._urgent.append((text, future))
                self._work.notify()
        return future

    def close(self) -> None:
        with self._work:
            self._closed = True
            self._ahead.clear()
            self._work.notify()
        self._engine.rest()

    def _notify(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self.deliver(Notice(text))

    def _serve(self) -> None:
        while self._urgent or not self._closed:
            with self._work:
                self._work.wait_for(lambda: self._urgent or self._ahead or self._closed, IDLE_SECONDS)
                if self._cache.full:
                    self._ahead.clear()  # Later lines would only push out the earlier, which matter more.
                urgent = self._urgent.popleft() if self._urgent else None
                ahead = self._ahead.popleft() if self._ahead and not urgent else None
            if urgent:
                text, future = urgent
                if future.set_running_or_notify_cancel():
                    future.set_result(self._render(text) or self._stand_in(text))
            elif ahead is None:
                self._engine.rest()
            elif not self._render(ahead):
                self.prepare([])
        self._engine.rest()

    def _render(self, text: str) -> Clip | None:
        if clip := self._cache.get(text):
            return clip
        for last_try in (False, True):
            if self._closed:
                break
            try:
                clip = polish(self._engine.render(text))
                self._cache.put(text, clip)
            except Exception as problem:  # Even a bug: if this thread ended, the game would wait for a line for ever.
                if not isinstance(problem, Problem):
                    logging.getLogger(__name__).exception("A line could not be rendered")
                if last_try and not self._closed:
                    self._failing = True
                    self._notify(str(problem))
            else:
                self._failing = False
                return clip
        return None

    def _stand_in(self, text: str) -> Clip:
        """The game must go on when Piper fails in the middle of it."""
        try:
            return SILENT if self._closed else polish(self._espeak.render(text))
        except Problem:
            return SILENT
