"""A stack of menus, and the cursor in the top one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from narrator.errors import Problem
from narrator.host import faults
from narrator.host.evening import Evening
from narrator.language import Language
from narrator.language.cues import Cue, Label, Spoken, Tone
from narrator.language.words import PublicTable
from narrator.records.names import speakable
from narrator.screen.inputs import MenuKey, Touched, Typed
from narrator.screen.scene import Item, Page


@dataclass(frozen=True)
class Words:
    """The same thing for the screen and for the speaker."""

    text: str = ""
    lines: Sequence[Spoken] = ()

    @classmethod
    def of(cls, language: Language, key: str, /, **facts: Any) -> "Words":
        """A line from a table that may hold a secret is shown, and never spoken."""
        tables: list[PublicTable] = [table for table in get_args(PublicTable) if key.startswith(f"{table}.")]
        lines = [line for table in tables for line in language.aloud(table, key[len(table) + 1 :], **facts)]
        return cls(language.text(key, **facts), lines)

    @classmethod
    def plain(cls, text: Label) -> "Words":
        return cls(text, Language.verbatim(text))


@dataclass(frozen=True)
class Row:
    label: Words
    choose: Callable[[], object] | None = None
    value: Words = Words()
    adjust: Callable[[int], object] | None = None
    """Takes -1 or 1. Choosing such a row moves it on by one."""
    note: Words = Words()
    ticked: bool | None = None


@dataclass(frozen=True)
class Menu:
    title: Words
    rows: Sequence[Row] = ()
    note: Words = Words()
    typed: Callable[[str], object] | None = None
    secret: bool = False
    """Never spoken."""
    meter: bool = False
    code: tuple[tuple[bool, ...], ...] = ()
    """A QR code, by rows."""
    dark: bool = False
    pairs: bool = False
    """Digits are a remote's code here, and do not steer."""


Source = Callable[[], Menu]
"""Called again after every key, so a menu always shows how things stand."""


@dataclass
class _Level:
    source: Source
    on_leave: Callable[[], None] | None = None
    on_tick: Callable[[float], None] | None = None
    cursor: int = 0
    menu: Menu = field(init=False)


def stepped(choices: Sequence[Any], present: object, by: int) -> Any:
    """The choice before or after the present one, going round."""
    return choices[(choices.index(present) + by) % len(choices)] if present in choices else choices[0]


class Navigator:
    def __init__(self, evening: Evening, *, spoken: bool) -> None:
        self._evening, self._spoken = evening, spoken
        self._levels: list[_Level] = []
        self._message = Words()
        self._situation: object = None

    @property
    def is_open(self) -> bool:
        return bool(self._levels)

    def words(self, key: str, /, **facts: Any) -> Words:
        return self.words_in("host.menu", key, **facts)

    def words_in(self, section: str, key: str, /, **facts: Any) -> Words:
        return Words.of(self._evening.language, f"{section}.{key}", **facts)

    def name(self, name: str) -> Words:
        """A user's own text."""
        return Words(name, Language.verbatim(Label(speakable(name, self._evening.language))))

    def open(self, source: Source) -> None:
        evening = self._evening
        if evening.state.no_host and evening.hosting.asleep and not evening.table.paused:
            return  # The one player who is awake would hide the screen from the roles after them.
        if self._spoken and evening.in_play and not evening.table.paused:
            # A spoken menu would talk over a player, or break the night's silence.
            if evening.hosting.asleep:
                return
            evening.pause()
        self.close()
        self.push(source)
        self._speak(title=True)

    def push(
        self, source: Source, on_leave: Callable[[], None] | None = None, on_tick: Callable[[float], None] | None = None
    ) -> None:
        level = _Level(source, on_leave, on_tick)
        level.menu = source()
        self._levels.append(level)
        self._situation = self._present_situation()

    def back(self) -> None:
        if self._levels and (leave := self._levels.pop().on_leave):
            leave()

    def close(self) -> None:
        while self._levels:
            self.back()
        self._message = Words()

    def tell(self, message: Words, *, aloud: bool = False) -> None:
        """Shown until the next key. It is spoken where the menu is, and with `aloud` anywhere."""
        self._message = message
        if aloud and not self._spoken:
            self._evening.speech.say_now(message.lines)

    def confirm(self, question: Words, action: Callable[[], object]) -> None:
        def agreed() -> None:
            self.back()
            action()

        self.push(lambda: Menu(question, [Row(self.words("no"), self.back), Row(self.words("yes"), agreed)]))

    def ask(self, title: Words, action: Callable[[str], object]) -> None:
        def answered(text: str) -> None:
            self.back()
            if text.strip():
                action(text.strip())

        self.push(lambda: Menu(title, typed=answered))

    def refresh(self) -> None:
        self._situation = self._present_situation()
        if self._levels:
            level = self._levels[-1]
            level.menu = level.source()
            level.cursor = max(0, min(level.cursor, len(level.menu.rows) - 1))

    def _present_situation(self) -> object:
        evening = self._evening
        return evening.table, evening.in_play, evening.table.paused, evening.hosting.asleep, evening.round

    def tick(self, now: float) -> None:
        if self._levels and self._situation != self._present_situation():
            # The game has moved under a menu that was made for before. A spoken one would take the night's keys.
            self.close()
        if self._levels and (on_tick := self._levels[-1].on_tick):
            on_tick(now)

    def take(self, action: MenuKey | Touched | Typed) -> None:
        if not self._levels:
            return
        level, self._message = self._levels[-1], Words()
        if isinstance(action, Touched):
            level.cursor, action = min(action.item, max(0, len(level.menu.rows) - 1)), action.key
        if self._spoken and not level.on_tick:
            self._evening.speech.cut()
        try:
            self._apply(level, action)
        except (Problem, OSError) as problem:
            faults.report(str(problem))
            self._message = Words(faults.worded(problem, self._evening.language), self.words("failed").lines)
        self.refresh()
        moved = not self._levels or self._levels[-1] is not level
        self._speak(title=moved, label=moved or action not in (MenuKey.LESS, MenuKey.MORE))

    def _apply(self, level: _Level, action: MenuKey | Typed) -> None:
        rows = level.menu.rows
        row = rows[level.cursor] if rows else Row(Words())
        match action:
            case Typed(text) if level.menu.typed:
                level.menu.typed(text)
            case MenuKey.BACK:
                self.back()
            case MenuKey.UP | MenuKey.DOWN if rows:
                level.cursor = (level.cursor + (1 if action is MenuKey.DOWN else -1)) % len(rows)
            case MenuKey.CHOOSE if row.choose:
                row.choose()
            case MenuKey.LESS | MenuKey.MORE | MenuKey.CHOOSE if row.adjust:
                row.adjust(-1 if action is MenuKey.LESS else 1)

    def _speak(self, *, title: bool, label: bool = True) -> None:
        if not self._spoken or (self._levels and self._levels[-1].on_tick):
            return
        cues: list[Cue] = list(self._message.lines)
        if self._levels and not cues:
            level = self._levels[-1]
            menu = level.menu
            cues += [*menu.title.lines, *menu.note.lines] if title else []
            if menu.secret:
                cues = [*self.words("needs_screen").lines] if title else []
            elif menu.rows:
                row = menu.rows[level.cursor]
                tick = () if row.ticked is None else self.words("yes" if row.ticked else "no").lines
                cues += [*(row.label.lines if label else ()), *(row.value.lines or row.note.lines), *tick]
        self._evening.speech.say(cues or [Tone.DONE])

    def page(self) -> Page | None:
        if not self._levels:
            return None
        level = self._levels[-1]
        menu = level.menu
        items = tuple(Item(row.label.text, row.value.text, row.adjust is not None, row.ticked) for row in menu.rows)
        note = self._message.text or (menu.rows and menu.rows[level.cursor].note.text) or menu.note.text
        asks_text = menu.typed is not None
        return Page(menu.title.text, items, level.cursor, note, asks_text, menu.meter, menu.code, menu.dark, menu.pairs)
