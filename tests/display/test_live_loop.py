"""The display as the live loop feeds it, with the keypad's own keys."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from narrator.display import rendering
from tests.host.room import Room


def night_on_the_display(monkeypatch, home, flags, keys):
    """Each change that the server is given in the first night, with its moment. `keys` are pressed in every call."""
    monkeypatch.setenv("NARRATOR_HOME", str(home))
    room, changes = Room(monkeypatch, flags=flags), {}

    def show(content, deadline=None):
        view = content.view if deadline is None else replace(content.view, seconds=None)
        shown = (rendering.board(content), str(rendering.state(replace(content, view=view))), deadline)
        changes.setdefault(shown, room.clock.now)

    room.deal().keys("+ +")
    room.evening.display._server = SimpleNamespace(show=show)
    while room.state.calls:
        if not room.evening.table.announcing and room.evening.table.view().seconds > 3:
            room.keys(keys)
        else:
            room.keys("")
        room.run(1, pace=1)
    return changes, room.state.choices


@pytest.mark.parametrize("flags", ["--rules party --players 7", "--rules party --players 7 --no-host"])
def test_at_night_no_key_changes_what_the_server_is_given_or_when(monkeypatch, tmp_path, flags):
    quiet, no_choices = night_on_the_display(monkeypatch, tmp_path / "quiet", flags, "")
    busy, choices = night_on_the_display(monkeypatch, tmp_path / "busy", flags, "3 Enter 4 Enter - 2 Enter / .")
    assert choices and not no_choices
    assert list(busy.items()) == list(quiet.items())
    assert len(quiet) >= 5
