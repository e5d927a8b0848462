"""The hosts whose voices the narrator has learned, and their lessons."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from narrator.hearing.learned import store
from narrator.hearing.learned.plan import LessonLine, Part
from narrator.host import host_choice
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Words
from narrator.language import fold
from narrator.language.cues import Label
from narrator.settings import setting

if TYPE_CHECKING:
    from narrator.hearing.learned.lesson import Lesson


def row(evening: Evening, menu: Navigator) -> Row:
    host = evening.store.now.hearing.host
    pages = _HostPages(evening, menu)
    return Row(pages.words("hosts"), lambda: menu.push(pages.everyone), menu.name(host) if host else Words())


def first_lesson(evening: Evening, menu: Navigator) -> Row:
    pages = _HostPages(evening, menu)
    return Row(pages.words("offer"), lambda: menu.push(pages.everyone), note=pages.words("unknown_voice"))


def second_lesson(evening: Evening, menu: Navigator) -> Row:
    pages, host = _HostPages(evening, menu), evening.store.now.hearing.host
    return Row(pages.words("offer"), partial(pages.go_on, host, 2), note=pages.words("second"))


def numbered_name(words: Callable[..., str]) -> str:
    """For a host who has typed none."""
    names = (words("lesson.numbered", number=number) for number in count(1))
    return next(name for name in names if not host_choice.stored_name(name))


class _HostPages:
    """The lesson's modules are imported on first use, so that an evening without one is spared their memory."""

    def __init__(self, evening: Evening, menu: Navigator) -> None:
        self._evening, self._menu = evening, menu
        self.words = partial(menu.words_in, "lesson")

    def everyone(self) -> Menu:
        evening, menu, words, hearing = self._evening, self._menu, self.words, self._evening.store.now.hearing
        hosts = [
            Row(menu.name(host), partial(menu.push, partial(self._one, host)), ticked=host == hearing.host)
            for host in store.hosts()
        ]
        rows = [
            Row(words("new"), lambda: menu.ask(words("name"), self.go_on)),
            Row(words("new_numbered"), lambda: self.go_on(numbered_name(evening.language.text))),
        ]
        if hosts:
            switch = partial(evening.change, setting("hearing", player_hints=not hearing.player_hints))
            rows += [
                Row(words("nobody"), partial(self._pick, ""), ticked=not hearing.host),
                Row(words("hints"), switch, note=words("hints_note"), ticked=hearing.player_hints),
            ]
        return Menu(words("hosts"), [*hosts, *rows], words("hosts_note"))

    def _one(self, host: str) -> Menu:
        menu, words = self._menu, self.words
        rows = [
            Row(words("pick"), partial(self._pick, host), ticked=host == self._evening.store.now.hearing.host),
            Row(words("go_on"), partial(self.go_on, host)),
            Row(words("second"), partial(self.go_on, host, 2)),
            Row(words("one_word"), partial(self._list_words, host)),
            Row(words("own_words"), partial(self._list_commands, host)),
            Row(words("delete"), lambda: menu.confirm(words("delete_sure"), partial(self._delete, host))),
        ]
        return Menu(menu.name(host), rows)

    def _pick(self, host: str) -> None:
        self._evening.change(host_choice.pick(host, self._evening.usual_language))

    def _delete(self, host: str) -> None:
        store.delete(host)
        self._evening.change(host_choice.without_deleted)
        self._menu.back()

    def _open(self, host: str, *parts: Part) -> tuple["Lesson", list[LessonLine]]:
        from narrator.hearing.learned.lesson import Lesson
        from narrator.host.lesson import lines_for

        lesson = Lesson.open(host_choice.stored_name(host) or " ".join(host.split()), self._evening.usual_language)
        return lesson, lines_for(self._evening, lesson, *parts)

    def _teach(self, lesson: "Lesson", lines: Sequence[LessonLine]) -> None:
        from narrator.host.lesson import SpokenLesson

        SpokenLesson(self._evening, self._menu, lesson, lesson.remaining(lines)).begin()

    def go_on(self, host: str, part: Part = 1) -> None:
        self._teach(*self._open(host, part))

    def _list_words(self, host: str) -> None:
        def teach_again(word: str) -> None:
            lesson, lines = self._open(host, 1, 2)
            lesson.forget(word)
            self._teach(lesson, [line for line in lines if f" {fold(word)} " in f" {fold(line.text)} "])

        # A phrase without a number is learned whole.
        each = (it.text.split() if it.command.numbers else [it.text] for it in self._open(host, 1, 2)[1] if it.command)
        found = sorted({word.lower() for words in each for word in words})
        rows = [Row(Words.plain(Label(word)), partial(teach_again, word)) for word in found]
        self._menu.push(lambda: Menu(self.words("one_word"), rows))

    def _list_commands(self, host: str) -> None:
        def kind(line: LessonLine) -> object:
            return line.command and (line.command.verb, line.command.words)

        def reword(example: LessonLine, text: str) -> None:
            from narrator.host.lesson import lines_for

            assert example.command
            lesson = self._open(host)[0]
            lesson.reword(example.command, text)
            self._menu.back()
            self._teach(
                lesson, [line for line in lines_for(self._evening, lesson, 1, 2) if kind(line) == kind(example)]
            )

        examples: dict[object, LessonLine] = {}
        for line in self._open(host, 1, 2)[1]:
            examples.setdefault(kind(line), line)
        rows = [
            Row(Words.plain(Label(it.text)), partial(self._menu.ask, Words.plain(Label(it.text)), partial(reword, it)))
            for it in examples.values()
            if it.command
        ]
        self._menu.push(lambda: Menu(self.words("own_words"), rows, self.words("own_words_note")))
