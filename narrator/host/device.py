"""One screen with its keys, at the table or in a browser. Each has its own entry, held keys and open menu."""

import time
from collections.abc import Callable
from dataclasses import replace

from narrator.errors import Worded
from narrator.game.commands import Command
from narrator.host import errands
from narrator.host.evening import Evening
from narrator.host.menus import main as main_menu
from narrator.host.menus.navigator import Navigator
from narrator.host.scenes import notes_of, scene_of
from narrator.screen import building
from narrator.screen.controls import Controls
from narrator.screen.dealing import Passed
from narrator.screen.inputs import Input, MenuKey, Quit, Touch
from narrator.screen.model import Screen
from narrator.screen.scene import Action, Awarded, Declined, Paired, Scene, Talk
from narrator.table.door import KEYS, Sender
from narrator.table.outcome import Outcome


class Device:
    def __init__(self, evening: Evening, *, has_screen: bool = True, is_remote: bool = False) -> None:
        self.has_screen = has_screen
        self.controls = Controls(has_screen, handheld=is_remote)
        self.menu = Navigator(evening, spoken=not has_screen)
        self.on_pair: Callable[[str], None] | None = None
        self._evening = evening
        self.sender = Sender("keys", str(id(self))) if is_remote else KEYS

    def scene(self) -> Scene:
        evening = self._evening
        scene = scene_of(evening, self.menu.page(), self.controls, self.sender, pairs=self.on_pair is not None)
        rows = evening.offered(self.menu)
        return replace(scene, offer=(rows[0].label.text, rows[0].note.text)) if rows else scene

    def follow(self) -> Scene:
        """Keep up with the clock, and with what the voice and other devices have done."""
        now = time.monotonic()
        self.menu.tick(now)
        for action in (actions := self.controls.follow(scene := self.scene(), now)):
            self.act(action)
        return self.scene() if actions else scene

    def screen(self) -> Screen:
        return building.screen_of(self.follow(), self.controls, time.monotonic())

    def give(self, given: Input) -> None:
        for action in self.controls.take(given, self.follow(), time.monotonic()):
            if not isinstance(action, Command):
                self.act(action)
            elif self.command(action).refusal:
                break  # A vote must not close without the count that has just been refused.

    def command(self, command: Command) -> Outcome:
        outcome = self._evening.submit(command, self.sender, blind=not self.has_screen)
        if outcome.command:
            self._evening.audio.ear.keyed(outcome.command)
        errands.carry_out(outcome.command, self._evening, self.menu)
        return outcome

    def touch(self, touch: Touch, stamp: str) -> bool:
        """From a screen that may be out of date. False if the touch is dropped, since it no longer means the same."""
        inputs = building.inputs(self.screen(), touch, stamp)
        for given in inputs:
            self.give(given)
        return bool(inputs)

    def act(self, action: Action) -> None:
        evening = self._evening
        match action:
            case Quit():
                try:
                    evening.quit()
                except Worded as problem:
                    evening.passing("no_quit", str(problem))
            case Passed():
                evening.pass_keypad(action)
            case Awarded():
                for note in notes_of(action, evening.record()):
                    evening.add_note(note)
            case Talk(held):
                evening.audio.ear.push_to_talk(held)
            case Paired(code):
                assert self.on_pair
                self.on_pair(code)
            case Command():
                self.command(action)
            case Declined():
                evening.table.drop_question(self.sender)
            case MenuKey.OPEN:
                self.menu.open(main_menu.page(evening, self.menu))
            case MenuKey.FIRST:
                self.act(MenuKey.OPEN)
                self.menu.take(MenuKey.CHOOSE)
            case _:
                self.menu.take(action)
