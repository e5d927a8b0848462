"""The sound check, step by step: spoken, and shown as a menu page. The measuring is the hearing's."""

import re
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from narrator.errors import Problem
from narrator.hearing import soundcheck
from narrator.hearing.answer import find_answer
from narrator.hearing.audio import RATE, Samples
from narrator.hearing.settings import QUIETEST_HOST_DBFS
from narrator.host import host_choice
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Words
from narrator.language.cues import Cue, Label, Music, Tone
from narrator.settings import setting
from narrator.sound.devices import Devices, list_devices
from narrator.sound.microphone import Microphone

T = TypeVar("T")
Steps = Generator[None, None, T]
"""Runs a little on each turn of the loop, so that the screen and the keys stay alive."""

ANSWER_SECONDS = 4
TAKE_SECONDS = 2.6
MOST_DEVICES = 4
_BETTER_DB = 6
_PLUGINS = re.compile(
    r"(sys)?default|pulse|pipewire|jack|oss|dmix|dsnoop|front|rear|side|center_lfe|surround\d+|iec958|spdif|hdmi|"
    r"lavrate|samplerate|speex(rate)?|upmix|vdownmix|a52|modem|phoneline"
)


def real_devices() -> Devices:
    """Without ALSA's plug-ins, which are only other names for the same cards."""
    found = list_devices()
    return Devices(
        *([name for name in names if not _PLUGINS.fullmatch(name)] for names in (found.speakers, found.microphones))
    )


def joined(blocks: list[Samples]) -> Samples:
    return np.concatenate([np.zeros(0, np.float32), *blocks])


def _clarity(sound: Samples) -> float:
    """How far, in dB, the loudest tenth stands above the quietest."""
    frame = RATE // 50
    if len(sound) < RATE:
        return 0.0
    powers = sound[: len(sound) // frame * frame].reshape(-1, frame).var(axis=1) + 1e-8
    return float(10 * np.log10(np.percentile(powers, 90) / np.percentile(powers, 10)))


class SoundCheck:
    def __init__(self, evening: Evening, menu: Navigator, done: Callable[[bool], None] | None = None) -> None:
        """`done` is told whether the host was heard at all."""
        self._evening, self._menu, self._done = evening, menu, done
        self._note, self._row = Words(), Row(menu.words("stop"), menu.back)
        self.on_step: Callable[[str], None] = lambda text: None
        self.on_stop: Callable[[], None] = lambda: None
        self._heard_speaker = False
        self._steps = self._run()

    def begin(self) -> None:
        self._evening.speech.cut()
        self._evening.audio.tap = lambda block: None
        self._menu.push(self._page, self._leave, self._tick)

    def _page(self) -> Menu:
        return Menu(self._menu.words("soundcheck"), [self._row], self._note, meter=True)

    def _leave(self) -> None:
        self._steps.close()
        # Once the check is over, a spoken command may be what closes its page: that game's lines and music stay.
        if self._evening.audio.tap:
            self._evening.audio.tap = None
            self._evening.speech.cut()
            self._evening.speech.say([Music(False)])
        self.on_stop()

    def _tick(self, _: float) -> None:
        try:
            next(self._steps, None)
        except Problem:
            self._menu.back()
            raise

    def _words(self, key: str, /, **facts: object) -> Words:
        return Words.of(self._evening.language, f"host.soundcheck.{key}", **facts)

    def _say(self, words: Words, *more: Cue) -> Steps[None]:
        self._note = words
        self.on_step(words.text)
        self._menu.refresh()
        self._evening.speech.say([*words.lines, *more])
        while self._evening.speech.busy:
            yield

    def _wait(self, seconds: float, or_until: Callable[[], bool] = lambda: False) -> Steps[None]:
        end = time.monotonic() + seconds
        while time.monotonic() < end and not or_until():
            yield

    def _record(self, steps: Steps[None]) -> Steps[Samples]:
        blocks: list[Samples] = []
        self._evening.audio.tap = blocks.append
        yield from steps
        self._evening.audio.tap = lambda block: None
        return joined(blocks)

    def _take(self, phrase: str) -> Steps[Samples]:
        """Until the host has answered, or the time is up."""
        blocks: list[Samples] = []
        self._evening.audio.tap = blocks.append
        yield from self._wait(
            TAKE_SECONDS, lambda: not isinstance(find_answer(joined(blocks), QUIETEST_HOST_DBFS, phrase), str)
        )
        self._evening.audio.tap = lambda block: None
        return joined(blocks)

    def _in_background(self, work: Callable[[], T]) -> Steps[T]:
        pool = ThreadPoolExecutor(1)
        future = pool.submit(work)
        pool.shutdown(wait=False)
        while not future.done():
            yield
        return future.result()

    def _check_room(self) -> Steps[Samples]:
        """Picks the devices. Returns the narrator's sound in the microphone."""
        found = yield from self._in_background(real_devices)
        yield from self._pick_speaker(found.speakers)
        yield from self._pick_microphone(found.microphones)
        self._evening.speech.say([Music(True)])
        yield from self._say(self._words("quiet"))
        return (yield from self._record(self._say(self._words("narrator"), Music(False))))

    def _run(self) -> Steps[None]:
        evening = self._evening
        speaker = yield from self._check_room()
        yield from self._say(self._words("commands"))
        takes = []
        for prompt in soundcheck.prompts(evening.language):
            yield from self._say(Words.plain(Label(prompt.phrase)), Tone.DONE)
            yield from self._wait(0.15)
            takes.append((yield from self._take(prompt.phrase)))

        yield from self._say(self._words("thinking"))
        words, hearing = evening.language, evening.store.now.hearing
        result = yield from self._in_background(lambda: soundcheck.analyse(words, hearing, speaker, takes))
        heard = all(advice.key != "no_voice" for advice in result.verdict)
        if heard:
            level = host_choice.measured(hearing.host, result.settings.host_level)
            evening.change(lambda old: setting("hearing", recogniser=result.settings.recogniser)(level(old)))
        yield from self._end([self._words(it.key, **it.numbers) for it in result.verdict], heard=heard)

    def _end(self, verdict: Sequence[Words], *, heard: bool) -> Steps[None]:
        self._row = Row(self._menu.words("close"), self._menu.back)
        yield from self._say(Words(" ".join(it.text for it in verdict), [line for it in verdict for line in it.lines]))
        self._evening.audio.tap = None
        if self._done:
            self._done(heard)

    def _pick_speaker(self, others: list[str]) -> Steps[None]:
        """Only a person can tell which socket has a speaker in it, so each is tried until the host answers."""
        evening, stop = self._evening, self._row
        present = evening.store.now.sound.speaker
        candidates = list(dict.fromkeys([present, *others]))[:MOST_DEVICES]
        if len(candidates) == 1:
            return
        self._row = Row(self._menu.words("yes"), lambda: setattr(self, "_heard_speaker", True))
        chosen = present
        try:
            for name in candidates:
                evening.store.override(setting("sound", speaker=name))
                evening.change(setting())
                yield from self._say(self._words("speaker"))
                yield from self._wait(ANSWER_SECONDS, lambda: self._heard_speaker)
                if self._heard_speaker:
                    chosen = name
                    break
        finally:
            self._row = stop
            evening.change(setting("sound", speaker=chosen))

    def _pick_microphone(self, others: list[str]) -> Steps[None]:
        evening = self._evening
        present = evening.store.now.sound.microphone
        tapes: dict[str, list[Samples]] = {name: [] for name in others[:MOST_DEVICES] if name != present}
        if not tapes:
            return

        def listen(name: str) -> Microphone:
            return Microphone(name, lambda block, at: tapes[name].append(block), lambda status: None)

        microphones = [listen(name) for name in tapes]
        try:
            yield from self._say(self._words("microphone"), Tone.DONE)
            for tape in tapes.values():
                tape.clear()
            sound = yield from self._record(self._wait(ANSWER_SECONDS))
        finally:
            for microphone in microphones:
                microphone.close()
        clarity = {present: _clarity(sound) + _BETTER_DB} | {name: _clarity(joined(it)) for name, it in tapes.items()}
        evening.change(setting("sound", microphone=max(clarity, key=clarity.__getitem__)))
