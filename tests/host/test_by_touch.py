"""A whole game with no host, by touch alone, in the real window. Only the clock and the speaker are on paper."""

import pygame
import pytest

from narrator.keypad.pad import Pad
from narrator.screen.inputs import Key, MenuKey, Pick, Press, Touched
from tests.keypad.xvfb import xvfb

pytestmark = pytest.mark.devices


@pytest.fixture
def touch(room, monkeypatch):
    with xvfb() as display:
        for name, value in display.env.items():
            monkeypatch.setenv(name, value)
        pad = room.loop.pad = Pad(screen=True)

        def click(*targets):
            for target in targets:
                gives = Press(target) if isinstance(target, Key) else target
                room.run(0.5)
                display.click(*next(rect.center for rect, given in pad._window._painter.spots[::-1] if given == gives))
                # A round trip on the window's own connection: its events come before the answer.
                pygame.mouse.get_pos(desktop=True)
                room.run(0.5)

        yield click
        pad.close()


def test_five_friends_play_from_the_first_screen_to_the_last(room, touch):
    def row(label, key=MenuKey.CHOOSE):
        return Touched([item.label for item in room.scene.page.items].index(label), key)

    touch(Key.MENU)
    touch(row("No host"))
    touch(*[row("Head count", MenuKey.LESS)] * 5, MenuKey.BACK, Key.NEXT, *[Key.DOT, Key.ENTER] * 5, Key.NEXT)
    touch(Key.NEXT, Key.ENTER)
    seats = {role: seat for seat, role in room.state.roles.items()}
    for role, target in {"mafia": "citizen", "detective": "mafia", "doctor": "doctor"}.items():
        room.until("night", role=role)
        touch(Pick(seats[target]), Key.ENTER)
        assert room.state.choices[role] == seats[target]
    assert seats["citizen"] not in room.until("discussion").state.alive
    touch(Key.NEXT)
    room.until("vote")
    touch(Pick(seats["mafia"]), Pick(3), Key.ENTER, Key.NEXT)
    assert "out of four" in " ".join(room.said)
    room.run(2)
    touch(Key.ENTER)
    assert room.scene.view.winner == "town"
    assert {result.seat: result.role for result in room.scene.results} == room.state.roles
