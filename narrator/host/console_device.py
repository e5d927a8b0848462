"""A phone at the console. It has the screens of the deal, the game and the points, but no menu."""

from collections.abc import Callable

from msgspec.structs import replace

from narrator import records
from narrator.game.commands import Command
from narrator.host.scenes import for_viewer, notes_of, results_of
from narrator.language import script
from narrator.screen import building
from narrator.screen.controls import Controls
from narrator.screen.dealing import Passed, round_at
from narrator.screen.inputs import Touch
from narrator.screen.model import Screen
from narrator.screen.scene import Action, Awarded, Declined, Scene
from narrator.table.console import Console
from narrator.table.door import Sender
from narrator.table.outcome import Outcome
from narrator.table.timer import Clock
from narrator.table.view import Phase


class ConsoleDevice:
    def __init__(self, console: Console, clock: Clock, on_change: Callable[[], None]) -> None:
        self._console, self._clock, self._on_change = console, clock, on_change
        self._table, self._controls = console.table, Controls(handheld=True)
        self.sender = Sender("keys", str(id(self)))
        self._latest = (Outcome(), self._table.step)

    def command(self, command: Command) -> Outcome:
        outcome = self._table.submit(command, self.sender)
        outcome.extend(self._table.tick())
        self._latest = (outcome, self._table.step)
        self._on_change()
        return outcome

    def screen(self) -> Screen:
        for action in self._controls.follow(self._scene(), self._clock()):
            self._act(action)
        return replace(building.screen_of(self._scene(), self._controls, self._clock()), menu=None)

    def touch(self, touch: Touch, stamp: str) -> bool:
        inputs = building.inputs(self.screen(), touch, stamp)
        for given in inputs:
            all(map(self._act, self._controls.take(given, self._scene(), self._clock())))
        return bool(inputs)

    def _record(self) -> records.Record:
        return records.record_of(self._table.journal.header, self._table.journal.entries)

    def _scene(self) -> Scene:
        table, language, record = self._table, self._console.language, self._record()
        view, called = table.view(), table.role_view()
        outcome = self._latest[0] if self._latest[1] == view.step else Outcome()
        answers = called.answers if called else ()
        known = Scene(
            language,
            view,
            table.host_view(),
            names=record.names,
            secrets=(*answers, *(it for it in outcome.secrets if it not in answers)),
            refusal=script.reason(language, outcome.refusal) if outcome.refusal else "",
            round=round_at(table),
            results=results_of(record) if view.phase is Phase.OVER else (),
        )
        return for_viewer(known, table, self._controls, self.sender)

    def _act(self, action: Action) -> bool:
        """False if it is refused, and what was to follow it must not."""
        notes = []
        match action:
            case Command():
                return not self.command(action).refusal
            case Declined():
                self._table.drop_question(self.sender)
            case Passed():
                notes = [action.note()]
            case Awarded():
                notes = list(notes_of(action, self._record()))
        for note in notes:
            self._table.journal.add_note(note)
            self._on_change()
        return True
