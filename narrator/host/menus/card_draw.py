"""The draw of real cards: the table is masked, music plays, and each seat in turn wakes to take a card."""

from narrator.game.commands import Command, Verb
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row
from narrator.language.cues import Cue, Music, Rest
from narrator.language.script import MASKING_SECONDS

SEAT_SECONDS = 6


class CardDraw:
    def __init__(self, evening: Evening, menu: Navigator) -> None:
        self._evening, self._menu = evening, menu
        self._seat = 0
        self._waits = False
        self._due: float | None = None

    def begin(self) -> None:
        self._menu.push(self._page, self._leave, self._tick)
        self._evening.speech.say_now([Music(True), *self._lines("masks"), Rest(MASKING_SECONDS)])
        self._next_seat()

    def _lines(self, key: str) -> list[Cue]:
        return [*self._evening.language.aloud("host", f"draw.{key}", seat=self._seat)]

    @property
    def _is_done(self) -> bool:
        return self._seat > self._evening.state.players

    def _next_seat(self) -> None:
        cues = self._lines("sleeps") if self._seat else []
        self._seat, self._due = self._seat + 1, None
        self._evening.speech.say([*cues, *self._lines("done" if self._is_done else "wakes")], self._called)
        self._menu.refresh()

    def _called(self, at: float) -> None:
        self._due = at + SEAT_SECONDS

    def _skip(self) -> None:
        # Not while a seat is being called: two seats would be awake together.
        if self._due is not None:
            self._next_seat()

    def _tick(self, now: float) -> None:
        if self._due is not None and now >= self._due and not (self._waits or self._is_done):
            self._next_seat()

    def _page(self) -> Menu:
        words = self._menu.words
        if self._is_done:
            return Menu(words("draw_cards"), [Row(words("start"), self._start)], words("cards_drawn"), dark=True)
        waits = Row(words("wait_for_me"), lambda: setattr(self, "_waits", not self._waits), ticked=self._waits)
        return Menu(words("seat", seat=self._seat), [Row(words("next_seat"), self._skip), waits], dark=True)

    def _start(self) -> None:
        self._evening.submit(Command(Verb.START))
        self._menu.close()

    def _leave(self) -> None:
        if not self._evening.in_play:
            self._evening.speech.say_now([Music(False), *self._lines("stopped")])
