"""The spoken lesson: a sound check in which the host repeats every line, and the narrator learns the voice."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Literal

from narrator.child import Child, Lost
from narrator.errors import Problem, Worded
from narrator.hearing import registry, soundcheck
from narrator.hearing.answer import NoAnswer, find_answer
from narrator.hearing.audio import Samples
from narrator.hearing.gate import CLOSE_S, LONGEST_S
from narrator.hearing.learned import judging
from narrator.hearing.learned.encoder import load_encoder
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.plan import LessonLine, Part, plan
from narrator.hearing.learned.verdict import LessonVerdict
from narrator.hearing.settings import LOUDEST_HOST_DBFS, QUIETEST_HOST_DBFS
from narrator.host import faults, host_choice
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Words
from narrator.host.soundcheck import SoundCheck, Steps, joined
from narrator.language.cues import Label

TRIES = 3
"""At one line, before it is left for later."""
_ANSWER_SECONDS = 3 + LONGEST_S + CLOSE_S
_FINISH_SECONDS = 900
"""A Pi that also scores Vosk and pocketsphinx needs a few minutes."""
_SAVE_EVERY = 10
_ENOUGH_FOR_A_LEVEL = 3
_BELOW_HOST_DB = 15
_MOST_CONFUSIONS = 4

_Key = Literal["skip", "previous", "finish"]


def lines_for(evening: Evening, lesson: Lesson, *parts: Part) -> list[LessonLine]:
    """The whole of these lessons, for the rules in force."""
    rules, players, wake_word = evening.state.rules, evening.state.players, evening.store.now.hearing.wake_word
    return [line for part in parts for line in plan(lesson.language, rules, players, wake_word, part)]


class SpokenLesson(SoundCheck):
    def __init__(
        self,
        evening: Evening,
        menu: Navigator,
        lesson: Lesson,
        lines: Sequence[LessonLine],
        done: Callable[[bool], None] | None = None,
    ) -> None:
        """Asks for `lines`, then gives the verdict and picks this host. Raises `Problem` without the encoder."""
        load_encoder()
        super().__init__(evening, menu, done)
        self._lesson, self._lines = lesson, lines
        self._earlier = self._saved = len(lesson.takes)
        self._asked: Menu | None = None
        self._pressed: _Key | None = None
        self._answers: list[Samples] = []

    def _text(self, key: str, /, **facts: Any) -> Words:
        return Words.of(self._evening.language, f"lesson.{key}", **facts)

    def _page(self) -> Menu:
        return self._asked or Menu(self._text("title"), [self._row], self._note, meter=True)

    def _leave(self) -> None:
        super()._leave()
        if len(self._lesson.takes) != self._saved:
            try:
                self._keep()
            except Problem as problem:
                self._evening.note_problem(problem)

    def _run(self) -> Steps[None]:
        evening, lesson = self._evening, self._lesson
        is_first = self._lines and not (lesson.templates or lesson.is_outdated)
        speaker = (yield from self._check_room()) if is_first else None
        if self._lines:
            yield from self._say(self._text("begin", count=len(self._lines)))
            if not (yield from self._teach()):
                yield from self._end([self._words("no_voice")], heard=False)
                return
        self._keep()
        yield from self._say(self._words("thinking"))
        verdict = yield from self._finish()
        evening.change(host_choice.pick(lesson.host, evening.usual_language))
        evening.reload_hearing()
        advice = (
            soundcheck.level_advice(evening.store.now.hearing.host_level, speaker, self._answers)
            if speaker is not None
            else []
        )
        told = [*self._verdict(verdict), *(self._words(it.key, **it.numbers) for it in advice)]
        yield from self._end(told, heard=True)

    def _teach(self) -> Steps[bool]:
        """False if the host has gone, or the microphone has."""
        takes, at = self._lesson.takes, 0
        before: dict[int, int] = {}
        while at < len(self._lines):
            before[at] = len(takes)
            outcome = yield from self._teach_line(at)
            if outcome in ("finish", "silent"):
                break
            if outcome == "previous":
                at = max(at - 1, 0)
                del takes[before[at] :]
                self._saved = min(self._saved, len(takes) - 1)
            else:
                at += 1
            if len(takes) >= self._saved + _SAVE_EVERY:
                self._save()
        self._asked = None
        return outcome != "silent"

    def _teach_line(self, at: int) -> Steps[str | None]:
        """The key that ended it, or `silent` if no try had an answer."""
        text, failed = self._lines[at].text, list[str]()
        while len(failed) < TRIES:
            yield from self._ask(at, self._text(f"again.{failed[-1]}") if failed else Words())
            answer = yield from self._answer(text)
            if self._pressed:
                self._evening.speech.cut()
                return self._pressed
            if isinstance(answer, str):
                failed.append(answer)
                continue
            fault = yield from self._in_background(partial(judging.fault, self._lesson, text, answer))
            # Twice unlike its twin, it is the twin that was odd.
            if fault is None or (fault == "unlike" and fault in failed):
                self._lesson.add(text, answer)
                self._answers.append(answer)
                return None
            failed.append(fault)
        if set(failed) == {"silent"}:
            return "silent"
        yield from self._say(self._text("later"))
        return None

    def _ask(self, at: int, reason: Words) -> Steps[None]:
        evening, text, self._pressed = self._evening, self._lines[at].text, None
        keys: tuple[_Key, ...] = ("skip", "previous", "finish")
        rows = [*(Row(self._text(key), partial(setattr, self, "_pressed", key)) for key in keys)]
        place = self._text("place", number=at + 1, total=len(self._lines))
        rows.append(Row(self._text("stop"), self._menu.back))
        self._asked = Menu(Words(text), rows, reason if reason.text else place, meter=True)
        self._menu.refresh()
        for shown in filter(None, (reason.text, f"{at + 1}/{len(self._lines)} {text}")):
            self.on_step(shown)
        evening.speech.say([*reason.lines, *evening.language.verbatim(Label(text))])
        while evening.speech.busy and not self._pressed:
            yield
        for line in self._lines[at + 1 : at + 2]:
            evening.audio.voice.request(line.text)  # It is rendered while the host answers.

    def _answer(self, text: str) -> Steps[Samples | NoAnswer]:
        audio, lesson, end = self._evening.audio, self._lesson, time.monotonic() + _ANSWER_SECONDS
        known = len(lesson.takes) >= _ENOUGH_FOR_A_LEVEL
        least = lesson.level - _BELOW_HOST_DB if known else QUIETEST_HOST_DBFS
        blocks: list[Samples] = []
        audio.tap = blocks.append
        while True:
            yield from self._wait(0.05)
            answer = find_answer(joined(blocks), least, text)
            if not isinstance(answer, str) or answer == "early" or self._pressed or time.monotonic() > end:
                audio.tap = lambda block: None
                return answer

    def _save(self) -> None:
        self._lesson.save()
        self._saved = len(self._lesson.takes)

    def _keep(self) -> None:
        """The takes, and the level at which the new ones were said."""
        if not self._lesson.takes:
            raise Worded("learning.empty")
        self._save()
        if len(levels := [take.level for take in self._lesson.takes[self._earlier :]]) >= _ENOUGH_FOR_A_LEVEL:
            level = round(min(max(statistics.median(levels), QUIETEST_HOST_DBFS), LOUDEST_HOST_DBFS), 1)
            self._evening.change(host_choice.measured(self._lesson.host, level))

    def _finish(self) -> Steps[LessonVerdict]:
        try:
            with closing(Child("narrator.hearing.finishing")) as child:
                child.send((self._lesson.host, self._evening.usual_language, self._evening.store.now.hearing))
                result = yield from self._in_background(partial(child.receive, _FINISH_SECONDS))
        except Lost as lost:
            faults.report(f"the lesson could not be finished: {lost}")
            raise Worded("lesson.not_finished") from lost
        if isinstance(result, Problem):
            raise result
        assert isinstance(result, tuple)
        verdict: LessonVerdict = result[0]
        self._lesson.templates = result[1]
        return verdict

    def _verdict(self, verdict: LessonVerdict) -> Iterator[Words]:
        for name, marks in verdict.scores.items():
            yield self._text("with_lesson") if name == registry.LEARNED else self._text("without_lesson", name=name)
            yield self._text("marks", **vars(marks))
        yield self._text("kept") if verdict.best == registry.LEARNED else self._text("other_kept", name=verdict.best)
        for first, second in verdict.confused[:_MOST_CONFUSIONS]:
            yield self._text("confused", first=first, second=second)
        if untaught := {line.text for line in self._lesson.untaught(lines_for(self._evening, self._lesson, 1))}:
            yield self._text("untaught", count=len(untaught))
